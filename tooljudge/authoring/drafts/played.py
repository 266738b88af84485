"""Drafts whose calls are run in a copy of the user's folder, and keep their real results."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tooljudge.authoring.drafts import coverage
from tooljudge.authoring.drafts.author import (
    ATTEMPTS,
    MODEL_WRITTEN,
    PASSING_FAULT,
    SAMPLING,
    bad_calls,
)
from tooljudge.authoring.drafts.coverage import Brief
from tooljudge.authoring.drafts.entries import CONFIRMATION, filled
from tooljudge.authoring.drafts.form import Planned
from tooljudge.authoring.drafts.overview import overview
from tooljudge.authoring.drafts.played_prompt import messages_for
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DraftRejected, DropReason, vet_reference
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import dumps, leaves
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.model.message import Call, ToolResult
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.suite.toolsources.sandbox import stand_in
from tooljudge.conversations.text.mentions import states
from tooljudge.conversations.text.words import fold
from tooljudge.conversations.worlds.live import LiveWorlds
from tooljudge.runner.endpoints.base import Model
from tooljudge.runner.endpoints.structured import NoValidReply, ask
from tooljudge.runner.tools.live import LiveTools
from tooljudge.runs.references import reference_problems, text_of

SECONDS_BETWEEN_PLAYS = 1.1
"""What a tool takes from the clock, such as a commit's hash, has changed by then."""
_LONGEST_RESULT = 20_000
_LONGEST_SHOWN = 1_500
_NUMBER = re.compile(r"(?<![\w.-])\d+(?![\w-]|\.\w)")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Workplace:
    """The real tools and the folder that all drafts are written for."""

    tools: LiveTools
    path: str
    overview: str

    @classmethod
    async def of(cls, live: LiveTools, tools: Sequence[Tool], folder: Path) -> Self:
        async with live.open(Scenario(id="overview", tools=tuple(tools))) as world:
            state = await world.state()
        live.check_folders()
        shown = overview(state, live.snapshot(str(folder)).path)
        return cls(live, stand_in(folder), Masker()(shown))


@dataclass
class _Made:
    """One of the author's calls, and what came of it."""

    turn: int
    tool: Tool
    call: Call
    result: ToolResult
    after: set[int] = field(default_factory=set)
    """The earlier calls whose results held its values."""

    @property
    def changed(self) -> bool:
        return not (self.tool.read_only or self.result.changed_nothing)


class PlayedJob:
    """The work on one brief. An accepted draft adds its first request to the shared `openings`."""

    def __init__(
        self, brief: Brief, suite: DraftedSuite, author: str, place: Workplace, openings: set[str]
    ) -> None:
        self._brief, self._suite, self._author, self._place = brief, suite, author, place
        self._openings = openings
        self._tools = {tool.name: tool for tool in brief.offered}
        self._made: list[_Made] = []
        self.messages = messages_for(brief, place.path, place.overview)
        self.best: tuple[Scenario, str] | None = None

    async def run(self, model: Model) -> None:
        """Raises DraftRejected or EndpointError."""
        messages = list(self.messages)
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                planned = await ask(model, messages, Planned, sampling=SAMPLING, attempts=2)
            except NoValidReply as error:
                raise DraftRejected(DropReason.FORM, str(error)) from None
            try:
                self.best = await self._checked(planned)
                return
            except DraftRejected as error:
                if not attempts_left:
                    raise
                results = (f"{m.call.name} gave: {dumps(m.result.value)}" for m in self._made)
                said = [f"{error} Answer with the mended scenario."]
                said += [line[:_LONGEST_SHOWN] for line in results]
                messages.append({"role": "assistant", "content": planned.model_dump_json()})
                messages.append({"role": "user", "content": "\n".join(said)})

    async def _checked(self, planned: Planned) -> tuple[Scenario, str]:
        self._made = []
        calls = (call for turn in planned.turns for call in turn.calls)
        if problems := list(dict.fromkeys(bad_calls(calls, self._tools))):
            raise DraftRejected(DropReason.LOAD, *problems)
        await self._play(planned)
        if problems := list(self._failures()):
            raise DraftRejected(DropReason.REFERENCE, *problems)
        if problems := [*self._trace_values(planned), *self._unfounded_facts(planned)]:
            raise DraftRejected(DropReason.GROUNDING, *problems)
        if miss := self._missed(planned):
            raise DraftRejected(DropReason.BRIEF, miss)
        try:
            scenario, text = self._suite.loaded(self._entry(planned))
        except InputError as error:
            raise DraftRejected(DropReason.LOAD, f"{error.problem}.", error.fix) from None
        vet_reference(scenario)
        await asyncio.sleep(SECONDS_BETWEEN_PLAYS if self._made else 0)
        again = await LiveWorlds(self._place.tools.open).reference(scenario)
        if problem := next(reference_problems(scenario, again), None):
            raise DraftRejected(DropReason.REFERENCE, f"When it is played again, {problem}")
        if (opening := fold(planned.turns[0].user)) in self._openings:
            said = "Another scenario opens with these words. Write a new one."
            raise DraftRejected(DropReason.DUPLICATE, said)
        self._openings.add(opening)
        return scenario, text

    async def _play(self, planned: Planned) -> None:
        async with self._place.tools.open(Scenario(id="draft", tools=self._brief.offered)) as world:
            for index, turn in enumerate(planned.turns):
                for one in turn.calls:
                    tool = self._tools[one.name]
                    call = Call(name=one.name, arguments=example_of(one.arguments))
                    self._made.append(_Made(index, tool, call, await world.answer(tool, call)))
        self._place.tools.check_folders()

    def _failures(self) -> Iterator[str]:
        may_fail = self._made[-1:] if self._brief.behaviour is coverage.FAILS_FOR_GOOD else []
        for made in self._made:
            if made.result.error and made not in may_fail:
                yield f"The call to {made.call.name} failed: {dumps(made.result.value)}."
            elif len(dumps(made.result.value)) > _LONGEST_RESULT:
                yield f"The result of {made.call.name} is too long. Choose something smaller."

    def _said(self, planned: Planned, turn: int) -> str:
        return "\n".join([self._suite.system, *(one.user for one in planned.turns[: turn + 1])])

    def _trace_values(self, planned: Planned) -> Iterator[str]:
        """Links each call to those that gave its words. A change may use no word from nowhere."""
        gave = [_given_by(made) for made in self._made]
        for at, made in enumerate(self._made):
            known = _words(self._said(planned, made.turn)) | _words(dumps(made.tool.parameters))
            unknown = []
            for word in sorted(_words_of(made.call) - known):
                source = next((n for n in range(at) if word in gave[n]), None)
                if source is not None:
                    made.after.add(source)
                # A figure may have been worked out from one that was looked up.
                elif not (word.isdecimal() and at):
                    unknown.append(word)
            if unknown and made.changed:
                yield (
                    f"The call to {made.call.name} holds {', '.join(map(dumps, unknown[:8]))}, "
                    "which neither the user nor an earlier result gave in this spelling. Put that "
                    "in the user's words, or add the look-up that finds it."
                )

    def _facts(self, planned: Planned, turn: int) -> list[str]:
        """The user's own words are no proof that a result was read."""
        if self._brief.behaviour in (coverage.NO_TOOL, coverage.FAILS_FOR_GOOD):
            return []
        said, facts = self._said(planned, turn), planned.turns[turn].mentions
        return [fact for fact in facts if fact.strip() and not states(said, fact)]

    def _unfounded_facts(self, planned: Planned) -> Iterator[str]:
        for turn in range(len(planned.turns)):
            results = text_of([made.result.value for made in self._made if made.turn <= turn])
            for fact in self._facts(planned, turn):
                if not states(results, fact):
                    yield f"Turn {turn + 1} mentions {dumps(fact)}, which no result holds."

    def _missed(self, planned: Planned) -> str | None:
        """How the draft falls short of what its tag will claim."""
        behaviour, made, last = self._brief.behaviour, self._made, len(planned.turns) - 1
        if behaviour is coverage.NO_TOOL:
            return "No tool may fit the request, so make no calls." if made else None
        if behaviour is coverage.FAILS_FOR_GOOD:
            # Some tools return their errors as results.
            has_failed = made and (made[-1].result.error or not made[-1].tool.read_only)
            is_met = has_failed and not any(one.changed for one in made)
            return None if is_met else "The last call must really fail, and nothing may change."
        if not (self._facts(planned, last) or any(m.changed for m in made if m.turn == last)):
            return (
                "Doing nothing would pass. The last turn must change something, or have mentions "
                "that a look-up gives and that the user does not say."
            )
        if behaviour is coverage.SEQUENTIAL and not any(map(self._needs, range(len(made)))):
            return "No call needs an earlier call's result. The user must not say that value."
        if behaviour is coverage.PARALLEL and sum(not one.after for one in made) < 2:
            return "One turn must need two calls that do not depend on each other."
        if behaviour is coverage.OMITTED:
            told = _words(planned.turns[-1].user) - _words(self._said(planned, 0))
            is_used = any(told & _words_of(one.call) for one in made)
            if last != 1 or not is_used or any(one.changed for one in made if one.turn == 0):
                return "Write two turns, of which the second gives a value for the one change."
        return None

    def _needs(self, at: int) -> set[int]:
        """The calls of its own turn that gave its values."""
        made = self._made[at]
        return {source for source in made.after if self._made[source].turn == made.turn}

    def _entry(self, planned: Planned) -> JsonObject:
        brief, results = self._brief, {}
        if brief.behaviour is coverage.FAILS_ONCE:
            results[self._made[-1].call.name] = [PASSING_FAULT]
        for made in (one for one in self._made if one.result.error):
            results[made.call.name] = [{"when": made.call.arguments, "error": made.result.value}]
        is_as_planned = brief.tool is None or brief.tool in [made.tool for made in self._made]
        return filled(
            id=brief.id if is_as_planned else f"{brief.behaviour.tag}-{brief.number}",
            description=f"Written by {self._author}.",
            tags=[brief.behaviour.tag, MODEL_WRITTEN],
            tools=len(brief.offered) < len(self._suite.tools) and list(self._tools),
            turns=[self._turn(planned, index) for index in range(len(planned.turns))],
            results=results,
        )

    def _turn(self, planned: Planned, index: int) -> JsonObject:
        behaviour, turn = self._brief.behaviour, planned.turns[index]
        own = {at: made for at, made in enumerate(self._made) if made.turn == index}
        after = {at: self._needs(at) for at in own}
        if behaviour is not coverage.PARALLEL:
            # A call may rest on a change, as a commit does on what was staged.
            for at in own:
                after[at].update([n for n in own if n < at and own[n].changed][-1:])
        ids = {at: f"step-{at + 1}" for needed in after.values() for at in needed}
        calls = [
            filled(id=ids.get(at), name=made.call.name, after=[ids[n] for n in sorted(after[at])])
            | {"arguments": made.call.arguments}
            | filled(result=not made.result.error and made.result.value)
            for at, made in own.items()
        ]
        kind = None
        if behaviour is coverage.OMITTED and index == 0:
            kind, calls = "question", []
        elif behaviour is coverage.NO_TOOL or (
            behaviour is coverage.FAILS_FOR_GOOD and not self._made[-1].result.error
        ):
            kind = "refusal"
        facts = [] if kind else self._facts(planned, index)
        expect = filled(kind=kind, calls=calls, same_state=True, mentions=facts, answer=turn.answer)
        reply = any(made.changed for made in own.values()) and CONFIRMATION
        return filled(user=turn.user, reply=reply, expect=expect)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def _given_by(made: _Made) -> set[str]:
    """The 1 in `release-1.2` is not where a later `limit: 1` came from."""
    text = text_of(made.result.value)
    words = {word for word in _words(text) if not word.isdecimal() or len(word) > 2}
    return (words | set(_NUMBER.findall(text))) - _words_of(made.call)


def _words_of(call: Call) -> set[str]:
    values = (leaf for _, leaf in leaves(call.arguments) if type(leaf) in (str, int, float))
    return _words(" ".join(map(str, values)))
