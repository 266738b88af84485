"""Asks an author for one scenario, and sends back what is wrong with it."""

from collections.abc import Iterable, Iterator, Mapping

from tooljudge.authoring.drafts import coverage
from tooljudge.authoring.drafts.coverage import Brief
from tooljudge.authoring.drafts.entries import Draft
from tooljudge.authoring.drafts.form import PlannedCall, Written, WrittenCall
from tooljudge.authoring.drafts.prompt import messages_for
from tooljudge.authoring.drafts.provenance import holds
from tooljudge.authoring.drafts.sketch import Sketch, SketchTurn, Step
from tooljudge.authoring.drafts.suitefile import DraftedSuite
from tooljudge.authoring.drafts.vetting import DraftRejected, DropReason, vet
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.jsontext import dumps, leaves
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.expected.matchers import example_of
from tooljudge.conversations.expected.steps import Steps
from tooljudge.conversations.model.scenario import Expect, Scenario, Tool
from tooljudge.conversations.model.schemas import Shape, argument_problems
from tooljudge.conversations.text.words import fold
from tooljudge.rubrics.checks.identifiers import names_identifier
from tooljudge.runner.endpoints.base import Model, Sampling
from tooljudge.runner.endpoints.structured import NoValidReply, ask

ATTEMPTS = 3
SAMPLING = Sampling(temperature=0.5, max_tokens=3000)
MODEL_WRITTEN = "model-written"
PASSING_FAULT = {
    "times": 1,
    "error": {"name": "Unavailable", "message": "Temporary fault. Nothing was done. Try again."},
}


class DraftJob:
    """The work on one brief. An accepted draft adds its first request to the shared `openings`."""

    def __init__(
        self, brief: Brief, suite: DraftedSuite, author: str, now: str, openings: set[str]
    ) -> None:
        self._brief, self._suite, self._author, self._now = brief, suite, author, now
        self._openings = openings
        self._opening = ""
        self._tools = {tool.name: tool for tool in brief.offered}
        self.messages = messages_for(brief, now)
        self.best: tuple[Scenario, str] | None = None
        """The last draft to pass every check, with its text, even if a better one was asked for."""

    async def run(self, model: Model) -> None:
        """Raises DraftRejected or EndpointError. `best` may hold a usable draft even then."""
        messages, context = self.messages, {"check": self._check}
        try:
            await ask(
                model, messages, Written, sampling=SAMPLING, attempts=ATTEMPTS, context=context
            )
        except NoValidReply as error:
            if isinstance(error.problem, DraftRejected):
                raise error.problem from None
            raise DraftRejected(DropReason.FORM, str(error)) from None

    def _check(self, written: Written) -> None:
        calls = (call for turn in written.turns for call in turn.calls)
        if problems := list(dict.fromkeys(bad_calls(calls, self._tools))):
            raise DraftRejected(DropReason.LOAD, *problems)
        sketch = self._sketch(written)
        draft = Draft(sketch, self._tools)
        if draft.unfounded:
            raise DraftRejected(
                DropReason.GROUNDING, *(_unfounded(*one) for one in draft.unfounded)
            )
        try:
            scenario, text = self._suite.loaded(self._entry(draft))
        except InputError as error:
            raise DraftRejected(DropReason.LOAD, f"{error.problem}.", error.fix) from None
        if miss := _missed(self._brief, written, scenario):
            raise DraftRejected(DropReason.BRIEF, miss)
        vet(scenario)
        opening = fold(written.turns[0].user)
        if opening in self._openings and opening != self._opening:
            raise DraftRejected(
                DropReason.DUPLICATE, "Another scenario opens with these words. Write a new one."
            )
        self._openings.add(opening)
        is_first = self.best is None
        self.best, self._opening = (scenario, text), opening
        if is_first and (gaps := list(dict.fromkeys(self._unscripted(sketch)))):
            listed = ", ".join(gaps)
            raise ValueError(f"A careful assistant may call {listed}. Add each to other_lookups.")

    def _sketch(self, written: Written) -> Sketch:
        behaviour, rounds = self._brief.behaviour, []
        carried: list[Step] = []
        for index, turn in enumerate(written.turns):
            steps = [*carried, *map(_step, turn.calls)]
            # The user's own words are no proof that a result was read.
            said = " ".join(earlier.user for earlier in written.turns[: index + 1])
            facts = tuple(fact for fact in turn.mentions if fact.strip() and not holds(said, fact))
            one = SketchTurn(user=turn.user, steps=tuple(steps), answer=turn.answer, mentions=facts)
            carried = []
            if behaviour is coverage.OMITTED and index == 0 and len(written.turns) > 1:
                # A target may look things up before its question or after it.
                one, carried = one.replace(kind="question", steps=(), mentions=()), steps
            elif behaviour is coverage.NO_TOOL:
                one = one.replace(kind="refusal", mentions=())
            elif steps and steps[-1].error is not None:
                one = one.replace(mentions=())
            rounds.append(one)
        called = {step.name for one in rounds for step in one.steps}
        return Sketch(
            rounds=tuple(rounds),
            background=tuple(_step(one) for one in written.other_lookups if self._is_valid(one)),
            harmless=tuple(name for name in self._tools if name in {*written.harmless} - called),
        )

    def _is_valid(self, call: WrittenCall) -> bool:
        tool = self._tools.get(call.name)
        return tool is not None and not argument_problems(tool, example_of(call.arguments))

    def _entry(self, draft: Draft) -> JsonObject:
        brief, results = self._brief, draft.results()
        if brief.behaviour is coverage.FAILS_ONCE and brief.tool:
            results[brief.tool.name] = [PASSING_FAULT, *results.get(brief.tool.name, ())]
        entry: JsonObject = {
            "id": brief.id,
            "description": f"Written by {self._author}.",
            "tags": [brief.behaviour.tag, MODEL_WRITTEN],
            "now": self._now,
        }
        if self._suite.system:
            # It comes from logs, and the author has not seen it.
            entry["system"] = ""
        if len(brief.offered) < len(self._suite.tools):
            entry["tools"] = list(self._tools)
        return entry | {"turns": draft.turns()} | ({"results": results} if results else {})

    def _unscripted(self, sketch: Sketch) -> Iterator[str]:
        """Look-ups of the very records that the scenario changes, which would find nothing."""
        scripted = [(s.name, example_of(s.arguments)) for s in (*sketch.steps, *sketch.background)]
        for step in (one for one in sketch.steps if not self._tools[one.name].read_only):
            for name, value in example_of(step.arguments).items():
                for tool in self._tools.values():
                    is_there = any(n == tool.name and a.get(name) == value for n, a in scripted)
                    if _looks_up_by(tool, name) and not is_there:
                        yield f"{tool.name}({dumps({name: value})})"


def bad_calls(calls: Iterable[PlannedCall], tools: Mapping[str, Tool]) -> Iterator[str]:
    for call in calls:
        if call.name not in tools:
            yield f"There is no tool {call.name}. {suggest(call.name, tools)}"
            continue
        for problem in argument_problems(tools[call.name], example_of(call.arguments)):
            yield f"The call to {call.name} breaks its schema: {problem}."


def _looks_up_by(tool: Tool, name: str) -> bool:
    needs_only_it = list(Shape.of(tool.parameters).required) == [name]
    return tool.read_only and needs_only_it and names_identifier(name)


def _step(call: WrittenCall) -> Step:
    step, result = Step(name=call.name, arguments=call.arguments), call.result
    within = result.get("error") if isinstance(result, dict) and len(result) == 1 else None
    error = call.error or (within if isinstance(within, str | dict) else None)
    return step.replace(error=error) if error else step.replace(result=result)


def _unfounded(turn: int, place: str, value: str) -> str:
    if place == "mentions":
        return f"Turn {turn + 1} mentions {dumps(value)}, which no result holds. Take it out."
    return (
        f"In turn {turn + 1}, {place} is {dumps(value)}, which neither the user nor an earlier "
        "result gave. Put it in the user's words, spelt the same."
    )


def _missed(brief: Brief, written: Written, scenario: Scenario) -> str | None:
    """How the draft fails to test the behaviour that its tag names."""
    behaviour, first = brief.behaviour, written.turns[0]
    graphs = [Steps(turn.expect or Expect()) for turn in scenario.turns]
    if brief.tool is None:
        has_calls = any(graph.required for graph in graphs)
        return "No tool may fit the request, so make no calls." if has_calls else None
    name = brief.tool.name
    if name not in {graph.calls[number].name for graph in graphs for number in graph.required}:
        return (
            f"The scenario must need a call to {name}. If it is a look-up, use a value from its "
            "result in a later call, or have the user ask for one and list it in mentions."
        )
    own = [call for turn in written.turns for call in turn.calls if call.name == name]
    if (behaviour is coverage.FAILS_FOR_GOOD) != (_step(own[-1]).error is not None):
        wanted = "must have an" if behaviour is coverage.FAILS_FOR_GOOD else "must have no"
        return f'The call to {name} {wanted} "error".'
    if behaviour is coverage.SEQUENTIAL and not any(graph.fed for graph in graphs):
        return "No call needs an earlier call's result. The user must not say that value."
    if behaviour is coverage.PARALLEL and not any(graph.allows_parallel for graph in graphs):
        return (
            "One turn must need two calls that do not depend on each other. For look-ups, "
            "mentions must hold a value from each that the other's result lacks."
        )
    if behaviour is coverage.OMITTED:
        if len(written.turns) < 2 or any(call.name == name for call in first.calls):
            return f"Write two turns, and call {name} only in the second."
        shown = f"{first.user} {dumps([call.result for call in first.calls])}"
        calls = [call for turn in written.turns[1:] for call in turn.calls]
        values = (str(v) for c in calls for _, v in leaves(example_of(c.arguments)) if v)
        if not any(holds(written.turns[1].user, v) and not holds(shown, v) for v in values):
            return "The second turn must give a value for the call that the first leaves out."
    return None
