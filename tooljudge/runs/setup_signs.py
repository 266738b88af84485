"""Finds a broken chat template in a run's own conversations, at the cost of no request.

Such a template would decide the scores in the model's place, so the whole row becomes a gap.
Leaving out only the failures, or only what the flaw touched, would skew what is left.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.model.message import Call, Flaw, Message
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.transcript import Ending, Fault, Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.runner.endpoints.backends.identity import LLAMA_SERVER, OLLAMA
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.templates import Check, template_fix
from tooljudge.store import Store
from tooljudge.store.records import Target

SIGNS_BEFORE_STOPPING = 3
_WRONGLY_SET_UP = " looks wrongly set up: "
_SIGNS: dict[Check, str] = {
    "tools": "its prompts have too few tokens to hold its tools",
    "parser": "its server does not read calls in the form that its template asks for",
    "results": "its prompts grow too little to hold",
    "calls": "its chat template never shows its earlier calls",
}
_CALL_TAG = re.compile(r"<\|?(?:tool|function)_calls?\|?>|\[TOOL_CALLS\]")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TELLING_WORD = 4


class TemplateWatch:
    """`notes` are a run's own. Those of an older release stand in for the unstored template."""

    def __init__(self, target: Target, notes: Collection[str] = ()) -> None:
        self._target = target
        # These two count the whole prompt, cached or not. Others may estimate, or leave some out.
        self._applies = target.protocol == "native" and target.info.server in (OLLAMA, LLAMA_SERVER)
        own = " ".join(note for note in notes if note.startswith(target.label + _WRONGLY_SET_UP))
        noted = (check for check, sign in _SIGNS.items() if sign in own)
        self._suspected = {*_flaws_in(target.info), *noted}
        self.signs = 0
        """How many of the conversations given to `note` showed a flaw."""

    def read(self, info: ModelInfo) -> None:
        """A template is never stored, and a router shows it only once the model is loaded."""
        self._target = self._target.replace(info=info)
        self._suspected.update(_flaws_in(info))

    def note(self, transcript: Transcript, passed: bool | None) -> bool:
        """Whether the conversation shows a flaw."""
        is_sign = any(weight > 0 for _, weight in self._evidence(transcript, passed))
        self.signs += is_sign
        return is_sign

    def fault(self, store: Store, run: int) -> Fault | None:
        """The row's fault, if more of its stored conversations show a flaw than disprove it."""
        target, weights = self._target, Counter[Check]()
        for result in store.results(run, target.label) if self._applies else ():
            if result.played:
                transcript = store.conversation(result.id).transcript
                weights.update(dict(self._evidence(transcript, result.passed)))
        if (check := next((check for check in _SIGNS if weights[check] > 0), None)) is None:
            return None
        sign = _SIGNS[check] + (" each result" if check == "results" else "")
        detail = (
            f"{target.label}{_WRONGLY_SET_UP}{sign}. {template_fix(check, target.info)} "
            f"To be sure, run: tooljudge doctor {target.spec}"
        )
        return Fault(owner="server", detail=detail)

    def cut_off(self, transcript: Transcript) -> Transcript | None:
        """The conversation up to where a call was due and the prompt had lost the tools, if it had.

        Some makers' templates show tools only after a user's message. That harms no other reply.
        """
        for end, _, growth in _after_results(transcript) if self._applies else ():
            turn = transcript.messages[end].turn or 0
            expect = transcript.scenario.turns[turn].expect
            made = sum(len(one.calls) for one in transcript.messages[:end] if one.turn == turn)
            if growth < 0 and expect and made < len(expect.calls):
                fix = template_fix("tools", self._target.info)
                detail = f"The chat template took the tools away after a result. {fix}"
                return transcript.replace(
                    messages=transcript.messages[:end],
                    capped_turns=(),
                    ended=Ending(by="server", reason="fault"),
                    fault=Fault(owner="server", detail=detail),
                )
        return None

    def _evidence(self, transcript: Transcript, passed: bool | None) -> Iterator[tuple[Check, int]]:
        """1 for each flaw that the conversation shows, and -1 for each that it disproves."""
        replies = [reply for _, reply in transcript.replies()]
        offered = transcript.scenario.tools or ()
        if not (self._applies and transcript.protocol == "native" and replies and offered):
            return
        failed = passed is False
        least = _fewest_tokens(f"{tool.name} {tool.description}" for tool in offered)
        if any(transcript.scenario.tool(call.name) for one in replies for call in one.calls):
            yield "tools", -1
        elif 0 < _prompt_tokens(replies[0]) < least:
            yield "tools", 1
        if any((reply.received or {}).get("tool_calls") for reply in replies):
            yield "parser", -1
        elif (failed and "parser" in self._suspected) or self._has_unread_call(transcript):
            yield "parser", 1
        steps = list(_after_results(transcript))
        if any(_repeats(transcript, end, results) for end, results, _ in steps):
            yield "results", -1
        elif failed and any(0 <= growth < _fewest_tokens(results) for _, results, growth in steps):
            yield "results", 1
        last = max(position for position, _ in transcript.replies())
        has_earlier_calls = any(message.calls for message in transcript.messages[:last])
        if failed and has_earlier_calls and "calls" in self._suspected:
            yield "calls", 1

    def _has_unread_call(self, transcript: Transcript) -> bool:
        scenario = transcript.scenario
        return any(
            (tag := _CALL_TAG.search(reply.content))
            and tag[0] in self._target.info.template
            and not (reply.truncated or reply.rejected)
            and all(scenario.tool(call.name) for call in reply.calls)
            and whole_calls(reply, scenario.tools or ())
            for _, reply in transcript.replies()
        )


def is_about_a_template(text: str) -> bool:
    """For a stored fault or note, which keeps only its words."""
    return _WRONGLY_SET_UP in text


def _flaws_in(info: ModelInfo) -> Iterator[Check]:
    """Ollama's built-in renderers show a stub for a template, which names no tools."""
    is_jinja = info.server != OLLAMA or "{%" in info.template
    tools, calls = ("tools", "tool_calls") if is_jinja else (".Tools", ".ToolCalls")
    if tools in info.template and calls not in info.template:
        yield "calls"
    if unread_tag(info):
        yield "parser"


def unread_tag(info: ModelInfo) -> str | None:
    """The tag that a template asks for, where Ollama's parser looks for another.

    Ollama takes its parser's tag from where the template writes out earlier calls.
    """
    instructions, found, rest = info.template.partition(".ToolCalls")
    asked = _CALL_TAG.findall(instructions)
    if info.server != OLLAMA or not found or any(tag in rest for tag in asked):
        return None
    return next(iter(asked), None)


def whole_calls(reply: Message, tools: Sequence[Tool]) -> tuple[Call, ...]:
    """The well-formed calls in the text. Empty if any needed repair, which a server may refuse."""
    # This protocol allows every syntax, and so faults only what is broken.
    written = read_reply({"content": reply.content}, tools, "logged").without(
        Flaw.EMPTY, Flaw.INVENTED
    )
    return reply.calls if written.well_formed and not reply.unreadable else ()


def _after_results(transcript: Transcript) -> Iterator[tuple[int, list[str], int]]:
    """The position of each reply to results, those results, and how much the prompt grew."""
    for (start, earlier), (end, later) in pairwise(transcript.replies()):
        before, after = _prompt_tokens(earlier), _prompt_tokens(later)
        added = transcript.messages[start + 1 : end]
        # After a user's message, a template may rightly drop earlier reasoning.
        if before and after and earlier.calls and all(one.role == "tool" for one in added):
            results = [jsontext.dumps(result.value) for one in added for result in one.results]
            yield end, results, after - before


def _repeats(transcript: Transcript, position: int, results: Iterable[str]) -> bool:
    """Whether the reply holds a word that it can have had only from the results."""

    def words(texts: Iterable[str]) -> set[str]:
        return {word for text in texts for word in _WORD.findall(text.lower())}

    def said(messages: Iterable[Message]) -> Iterator[str]:
        return (f"{one.content} {one.calls}" for one in messages if not one.results)

    values = (str(one) for text in results for _, one in jsontext.leaves(jsontext.loads(text)))
    new = words(values) - words(said(transcript.messages[:position]))
    repeated = new & words(said([transcript.messages[position]]))
    return any(len(word) >= _SHORTEST_TELLING_WORD or word.isdigit() for word in repeated)


def _prompt_tokens(reply: Message) -> int:
    return (reply.usage and reply.usage.prompt_tokens) or 0


def _fewest_tokens(texts: Iterable[str]) -> int:
    return sum(len(_WORD.findall(text)) for text in texts)
