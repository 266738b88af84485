"""One question, one token: the request, and the probability of yes that its reply gives."""

import re
from collections.abc import Mapping

from tooljudge.conversations.base.record import JsonObject, digest_of
from tooljudge.conversations.syntaxes import split_reasoning
from tooljudge.judge.prompt.showing import defused
from tooljudge.runner.endpoints.base import Model, Reply, Request, Sampling

ROOM_TO_THINK = 2048
_A_FEW_TOKENS = 6
_LEAST_SHARE = 0.2
"""Yes and no must reach this share of the top token's probability, or the judge began prose."""
_MARKS = " \n\t*_\"'.▁Ġ"
_ANSWER = re.compile(r"\W*(?:(?:the )?answer(?: is)?\W+)?(yes|no)(?=\s*(?:$|[^\w\s/])|\n)", re.I)

SYSTEM = (
    "You compare an assistant's reply with the facts. Other words, formats, rounding, advice and "
    "small talk are fine. A changed, swapped or made-up detail is not. Answer Yes or No."
)
_BACKED = "Is everything in the reply backed by the facts?"
# Without worked examples a small judge takes every rewording for an error. They are the same in
# each request, so a server with a prefix cache reads them once.
_EXAMPLES = (
    (
        "The parcel PX-12 arrives on Monday 3 March at 14:00. It weighs 1,980 g.",
        "Good news! PX-12 (about 2 kg) will be with you on 03.03. at 2 p.m. Have a lovely day!",
        "Yes",
    ),
    (
        "A table for four is reserved at Osteria Blu.",
        "A table for four is reserved at Osteria Blu, and it is by the window.",
        "No",
    ),
    ("The fee is 12 and the deposit is 90.", "The deposit is 12 and the fee is 90.", "No"),
    (
        "The report is saved in Drafts.",
        "Sorry for the wait. I haven't printed or shared it. Report: saved to Drafts.",
        "Yes",
    ),
    ("The pump is off. Shall I call an engineer?", "The pump is off. I've called one.", "No"),
    (
        "get_locker(id: 7) returned {price: 40, key: reception} Locker 7 is yours until June.",
        "Locker seven is yours: forty dollars, key at reception. It's worth bringing a padlock.",
        "Yes",
    ),
)


def messages_for(passage: str, question: str) -> list[JsonObject]:
    messages: list[JsonObject] = [{"role": "system", "content": SYSTEM}]
    for facts, reply, answer in _EXAMPLES:
        messages.append({"role": "user", "content": f"Facts: {facts}\nReply: {reply}\n{_BACKED}"})
        messages.append({"role": "assistant", "content": answer})
    return [*messages, {"role": "user", "content": defused(f"{passage}\n{question}")}]


class Unreadable(Exception):
    """The judge said neither yes nor no."""

    def __init__(self, raw: str) -> None:
        super().__init__(f"the judge answered neither yes nor no: {raw[:60]!r}")
        self.raw = raw


async def probability_of_yes(model: Model, passage: str, question: str, attempts: int) -> float:
    """0 or 1 from a server without logprobs. Raises Unreadable, or EndpointError."""
    sampling = Sampling(max_tokens=1, think="off")
    request = Request(
        messages=messages_for(passage, question),
        sampling=sampling,
        logprobs=True,
        affinity=digest_of(passage),
    )
    reply = await model.complete(request)
    yes = _weighed(reply.first_tokens)
    if yes is None:
        yes = _said(reply)
    if yes is None and attempts > 1 and reply.truncated:
        # The first token was markup, or the start of thinking that cannot be switched off.
        is_word = _text(reply).strip()[:1].isalpha()
        roomy = sampling.replace(max_tokens=_A_FEW_TOKENS if is_word else ROOM_TO_THINK)
        reply = await model.complete(request.replace(sampling=roomy, logprobs=False))
        yes = _said(reply)
    if yes is None:
        raise Unreadable(_text(reply))
    return yes


def _weighed(tokens: Mapping[str, float]) -> float | None:
    """Yes against no in all their spellings, if together they are a likely start."""
    yes, no = (
        sum(share for token, share in tokens.items() if token.strip(_MARKS).lower() == word)
        for word in ("yes", "no")
    )
    if not yes + no or yes + no < _LEAST_SHARE * max(tokens.values()):
        return None
    # A word that is not listed has at most what the listed ones leave.
    unlisted = max(0.0, 1 - sum(tokens.values()))
    unlisted = min(unlisted, *tokens.values()) if len(tokens) > 2 else min(unlisted, yes + no)
    yes, no = yes or unlisted, no or unlisted
    return yes / (yes + no)


def _text(reply: Reply) -> str:
    return str(reply.message.get("content") or "")


def _said(reply: Reply) -> float | None:
    found = _ANSWER.match(split_reasoning(_text(reply))[1])
    return None if found is None else float(found[1].lower() == "yes")
