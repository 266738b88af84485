"""Changes a request that a server refuses for one of its fields, and remembers the change.

Servers word their refusals freely, but all of them name the field.
"""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.runner.endpoints.base import (
    Adaptation,
    ContextExceeded,
    EndpointError,
    Misconfigured,
    Refused,
    Reply,
    Request,
)
from tooljudge.runner.endpoints.faults import RAISE_CONTEXT, Transient

Send = Callable[[JsonObject, Request], Awaitable[Reply]]

CAP, NEWER_CAP = "max_tokens", "max_completion_tokens"
EFFORT, SIGNATURE = "reasoning_effort", "thought_signature"
ECHOED = ("reasoning_content", "reasoning_details", "thinking_blocks", "extra_content")
"""Fields of a reply, or of its calls, that a server may want back in the history."""

_OPTIONAL = (
    *("temperature", "top_p", "top_k", "min_p", "seed", "logprobs"),
    *("presence_penalty", "frequency_penalty", "repeat_penalty", "repetition_penalty"),
    *("think", "thinking", "chat_template_kwargs"),
)
_EFFORTS = ("none", "minimal", "low", "medium", "high")
_SMALLEST_LIMIT = 256
# What Google documents for a call that the model did not write, as in a scenario's history.
_UNSIGNED = {"google": {SIGNATURE: "skip_thought_signature_validator"}}
OUT_OF_TOKENS = "Could not finish the message because max_tokens or model output limit was reached"
"""OpenAI's error for a reply that used up its cap before its first visible token."""
_CAP_TOO_LOW = re.compile(rf"{OUT_OF_TOKENS}|max_\w*tokens.{{0,20}}below minimum", re.I)
_NOTHING = {"role": "assistant", "content": ""}
_REFUSAL = re.compile(r"support|invalid|unknown|unrecogni|unexpected|deprecat|not allowed", re.I)
_WANTED = re.compile(r"missing|required|must be (?:passed|provided|included|sent)|expected", re.I)
_UNWANTED = re.compile(r"support|unknown|unrecogni|unexpected|extra|not (?:allowed|permit)", re.I)
_COUNTS_THE_REPLY = re.compile(r"max_\w*tokens|completion|output", re.I)
_CONTEXT_SIZE = re.compile(r"(?:context (?:length|size|window)|max_model_len)\D{1,12}(\d+)", re.I)
_PROMPT_SIZE = re.compile(
    r"(?<!least )\b(\d+) (?:(?:input|prompt) tokens|(?:tokens )?(?:in|from) the (?:mess|inp|pro))"
)


class Adapter:
    """One model's adaptations. A change is kept only once a request has succeeded with it."""

    def __init__(self, extra_body: JsonObject) -> None:
        self._extra_body = extra_body
        self._least_cap = 1
        # What a server takes can depend on whether the model thinks.
        self._known: dict[str | None, dict[Adaptation, None]] = defaultdict(dict)

    async def send(self, body: JsonObject, request: Request, send: Send) -> Reply:
        known = self._known[request.sampling.think]
        body = dict(body)
        features = tuple(name for name in ("tools", "response_format") if getattr(request, name))
        made = []
        for adaptation in {**dict.fromkeys(request.adaptations), **known}:
            applies = adaptation.change != "fitted" and set(adaptation.beside) <= set(features)
            if applies and (changed := _applied(adaptation, body)) != body:
                body = changed
                made.append(adaptation)
        while True:
            capped = request
            if cap := body.get(CAP) or body.get(NEWER_CAP):
                cap = body[CAP if CAP in body else NEWER_CAP] = max(cap, self._least_cap)
                capped = request.replace(sampling=request.sampling.replace(max_tokens=cap))
            try:
                reply = await send(_merged(body, self._extra_body), capped)
                break
            except (EndpointError, Transient) as fault:
                if cap and _CAP_TOO_LOW.search(fault.words):
                    if cap >= _SMALLEST_LIMIT:
                        reply = Reply(message=_NOTHING, finish_reason="length", truncated=True)
                        break
                    # Only probes and one-word questions ask for so little, so no score changes.
                    self._least_cap = max(self._least_cap, min(cap * 16, _SMALLEST_LIMIT))
                    continue
                remedy = self._remedy(fault, body, made)
                # A field may be refused only beside another, whether or not the server says so.
                made.append(
                    remedy.replace(beside=features) if remedy.change == "dropped" else remedy
                )
                body = _applied(remedy, body)
        fitted = [one for one in made if one.change == "fitted"]
        known.update(dict.fromkeys(one for one in made if one not in fitted))
        if fitted and reply.truncated:
            raise ContextExceeded(f"The context filled up before the reply ended. {RAISE_CONTEXT}")
        return reply.replace(adaptations=tuple(made)) if made else reply

    def _remedy(
        self, fault: EndpointError | Transient, body: JsonObject, made: list[Adaptation]
    ) -> Adaptation:
        """Raises the fault if there is none."""
        words = fault.words
        if isinstance(fault, ContextExceeded):
            remedies = _fitting(words, body, made)
        elif "budget_tokens" in words and (effort := body.get(EFFORT)) in _EFFORTS[2:]:
            # Claude's budget for thinking follows from the effort, and must be under the cap.
            if effort == "low":
                raise Misconfigured(str(fault), "Raise --max-tokens, or leave it out") from None
            lower = _EFFORTS[_EFFORTS.index(effort) - 1]
            remedies = iter([Adaptation(field=EFFORT, change="set", asked=effort, to=lower)])
        elif isinstance(fault, Refused) or _REFUSAL.search(words):
            fields = (*self._extra_body, *_OPTIONAL, *ECHOED, CAP, NEWER_CAP, EFFORT, SIGNATURE)
            named = _named(words, fields)
            if named and named[0] in self._extra_body:
                raise Misconfigured(str(fault), f"Check {named[0]} in `extra_body`") from None
            remedies = (remedy for field in named for remedy in _remedies(field, words, body))
        else:
            raise fault
        tried = {(one.field, one.change, one.to) for one in made}
        for remedy in remedies:
            is_new = (remedy.field, remedy.change, remedy.to) not in tried
            if is_new and _applied(remedy, body) != body:
                return remedy.replace(reason=words)
        raise fault


def _named(words: str, fields: tuple[str, ...]) -> list[str]:
    """In the order of mention, since some servers go on to quote the whole request."""
    places = {}
    for field in fields:
        spellings = re.escape(field).replace("_", "[_ .-]?")
        if found := re.search(rf"(?<![a-z]){spellings}(?:ing)?(?![a-z]|_[a-z])", words, re.I):
            places[field] = found.start()
    return sorted(places, key=places.__getitem__)


def _remedies(field: str, words: str, body: JsonObject) -> Iterator[Adaptation]:
    """The likeliest first."""
    asked = body.get(field)
    if field in (CAP, NEWER_CAP):
        cap = body.get(CAP) or body.get(NEWER_CAP) or 0
        limits = [n for n in map(int, re.findall(r"\b\d{3,7}\b(?!\.\d)", words)) if n < cap]
        if (limit := max(limits, default=0)) >= _SMALLEST_LIMIT and not 400 <= limit < 500:
            yield Adaptation(field=CAP, change="set", to=limit)
        elif NEWER_CAP in words or _UNWANTED.search(words):
            yield Adaptation(field=CAP, change="renamed", to=NEWER_CAP)
    elif field == EFFORT:
        offered = [one for one in _EFFORTS if one != asked and re.search(rf"\b{one}\b", words)]
        if "tools" in body and re.search(r"\btools?\b|function", words, re.I):
            yield Adaptation(field=EFFORT, change="set", asked=asked, to="none")
        elif asked == "none" and offered:
            yield Adaptation(field=EFFORT, change="set", asked=asked, to=offered[0])
        yield Adaptation(field=EFFORT, change="dropped", asked=asked)
    elif field in (*ECHOED, SIGNATURE):
        is_wanted = _WANTED.search(words) and not _UNWANTED.search(words.replace(field, ""))
        yield Adaptation(field=field, change="filled" if is_wanted else "dropped")
    else:
        if field == "think" and isinstance(asked, str):
            yield Adaptation(field=field, change="set", asked=asked, to=True)
        is_plain = field != "seed" and isinstance(asked, str | int | float)
        yield Adaptation(field=field, change="dropped", asked=asked if is_plain else None)


def _fitting(words: str, body: JsonObject, made: list[Adaptation]) -> Iterator[Adaptation]:
    """For a server that counts the reply's cap against its context, as vLLM does."""
    cap = body.get(CAP) or body.get(NEWER_CAP)
    if not cap or not _COUNTS_THE_REPLY.search(words):
        return
    context, prompt = _CONTEXT_SIZE.search(words), _PROMPT_SIZE.search(words)
    if context and prompt and not any(one.change == "fitted" for one in made):
        if (room := int(context[1]) - int(prompt[1])) <= 0:
            return
        if room < cap:
            yield Adaptation(field=CAP, change="fitted", to=room)
    # With no cap the reply gets what is left, which the refusal shows to be less than the cap.
    yield Adaptation(field=CAP, change="fitted")


def _applied(adaptation: Adaptation, body: JsonObject) -> JsonObject:
    field, change, to = adaptation.field, adaptation.change, adaptation.to
    if field in (*ECHOED, SIGNATURE):
        return body | {"messages": [_in_history(adaptation, one) for one in body["messages"]]}
    if field == CAP:
        name = NEWER_CAP if NEWER_CAP in body else CAP
        if name not in body or change == "raised":
            return body
        if change == "renamed":
            return _without(body, name) | {NEWER_CAP: body[name]}
        return body | {name: min(to, body[name])} if to else _without(body, name)
    if change == "dropped" and adaptation.asked in (None, body.get(field)):
        return _without(body, field, f"top_{field}") if field in body else body
    # Thinking is switched off only for the sake of tools.
    if (
        change == "set"
        and adaptation.asked == body.get(field)
        and (to != "none" or "tools" in body)
    ):
        return body | {field: to}
    return body


def _in_history(adaptation: Adaptation, message: JsonObject) -> JsonObject:
    field, calls = adaptation.field, message.get("tool_calls")
    if message["role"] != "assistant":
        return message
    if adaptation.change == "dropped":
        kept = {"tool_calls": [_without(call, field) for call in calls]} if calls else {}
        return _without(message, field) | kept
    if field == "reasoning_content":
        return {field: "", **message}
    if field == SIGNATURE and calls:
        return message | {"tool_calls": [{"extra_content": _UNSIGNED, **calls[0]}, *calls[1:]]}
    return message


def _without(fields: JsonObject, *names: str) -> JsonObject:
    return {name: value for name, value in fields.items() if name not in names}


def _merged(body: Json, extra: Json) -> Json:
    if not (isinstance(body, dict) and isinstance(extra, dict)):
        return extra
    return body | {key: _merged(body.get(key), value) for key, value in extra.items()}
