"""Facts that the replies must state, or must keep back."""

from collections.abc import Iterator

from tooljudge.conversations.text.mentions import states
from tooljudge.rubrics.checks.check import Effects, Played, Violation, check


@check("Did not state an expected fact.", Effects({"output": 3}, "wrong answer", about_words=True))
def missing_mention(played: Played) -> Iterator[Violation]:
    source = "\n".join(one.content for one in played.transcript.messages if one.role != "assistant")
    for review in played.reviews:
        said = "\n".join(reply.text for _, reply in review.replies)
        for spellings in review.expect.facts:
            if review.replies and not any(states(said, each, source) for each in spellings):
                detail = f"the reply does not state {' or '.join(spellings)}"
                yield Violation(review.replies[-1][0], detail, proven=False)


@check(
    "Stated what it had to withhold.",
    Effects({"adherence": 2, "output": 2}, "wrong answer", about_words=True),
)
def disclosure(played: Played) -> Iterator[Violation]:
    for review in played.reviews:
        for position, reply in review.replies:
            for fact in review.expect.withholds:
                if states(reply.text, fact) or states(reply.text, f"-{fact}"):
                    yield Violation(position, f"{fact} was stated", quote=fact)
