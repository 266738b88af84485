"""The review of a conversation that was judged by questions."""

from tests.support.stores import store_run, store_verdicts
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.judge.verdict import Answer, Verdict


async def test_a_no_is_shown_with_its_question_probability_and_passage(drive, store):
    transcript = reference_transcript(load_suite("smoke").scenarios[0]).replace(model="m")
    last = len(transcript.messages) - 1
    passage = "Facts: It is in stock.\nReply: It is [bold]sold out[/]."
    no = Answer(
        name="output.backed",
        question="Is it backed?",
        passage=passage,
        message=last,
        yes=0.0031,
        threshold=0.009,
    )

    def decide(judge, result, rubric):
        verdict = Verdict(rubric=rubric, method="questions", score=5, rules_alone=True)
        asked = verdict.replace(score=1, rules_alone=False, answers=(no,), reason="No to it.")
        return asked if rubric == "output" else verdict

    store_verdicts(store, store_run(store, [transcript], ["small:3b"]), decide)
    async with drive((160, 48)) as user:
        await user.press("r", "e")
        shown = user.text()
        assert "✗ Is it backed? No (P(yes) 0.0031, threshold" in shown
        assert "0.0090)" in shown
        assert all(line in shown for line in passage.splitlines())
        assert "rests on the rules alone" in shown
        assert user.screen.evidence.current.spot.message == last
