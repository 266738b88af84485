"""From a sketch to the `results` and `turns` of a scenario, as a suite file has them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tooljudge.authoring.drafts.looseness import loosened, other_orders
from tooljudge.authoring.drafts.provenance import ShownSoFar, fixed_values, gives, holds
from tooljudge.authoring.drafts.results import RecordedCall, scripted
from tooljudge.authoring.drafts.sketch import Sketch, SketchTurn, Step
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape

CONFIRMATION = "Yes, I confirm. Please go ahead."
_SMALL = 100


@dataclass
class _Node:
    """A step in the graph of a whole conversation."""

    step: Step
    turn: int
    tool: Tool
    arguments: JsonObject
    """With matchers."""
    needs: dict[str, int] = field(default_factory=dict)
    """The values that it takes from earlier steps, each with that step's number."""
    supplies: set[str] = field(default_factory=set)
    """The values for which a required step or an answer needs it."""
    alternatives: list[JsonObject] = field(default_factory=list)
    required: bool = False

    def values(self) -> Iterator[tuple[str, str]]:
        return fixed_values(self.arguments, Shape.of(self.tool.parameters))


class Draft:
    """Every step must name one of `tools`."""

    def __init__(self, sketch: Sketch, tools: Mapping[str, Tool]) -> None:
        self._sketch, self._tools = sketch, tools
        self._nodes: list[_Node] = []
        self._by_turn: dict[int, dict[int, _Node]] = defaultdict(dict)
        self._first_made: dict[str, int] = {}
        self._first_used: dict[str, int] = {}
        self._awaited: dict[int, set[str]] = defaultdict(set)
        """By turn, the look-ups that need a value which the user first gave in it."""
        self.unfounded: list[tuple[int, str, str]] = []
        """The turn, place and value of each argument that nothing earlier had supplied."""
        known = ShownSoFar(sketch.given)
        for turn, one in enumerate(sketch.rounds):
            if turn and sketch.rounds[turn - 1].kind == "question":
                self._awaited[turn] = self._needing_answer(one, known)
            known.add_request(f"{one.user}\n{one.reply}")
            for step in one.steps:
                self._add(step, turn, known)
            for fact in one.mentions:
                if (source := known.source(fact)) is not None:
                    self._nodes[source].supplies.add(fact)
                elif not known.has(fact):
                    self.unfounded.append((turn, "mentions", fact))
        self._background = [self._node(step, -1, known) for step in sketch.background]
        self._settle()

    def _node(self, step: Step, turn: int, known: ShownSoFar) -> _Node:
        tool = self._tools[step.name]
        shape = Shape.of(tool.parameters)
        arguments = {
            name: value
            for name, value in loosened(step.arguments, shape, known.said).items()
            if name not in tool.free or _was_asked_for(value, shape.member(name), known)
        }
        return _Node(step, turn, tool, arguments)

    def _add(self, step: Step, turn: int, known: ShownSoFar) -> None:
        node, number = self._node(step, turn, known), len(self._nodes)
        for name, value in node.values():
            if (source := known.source(value, step.reply)) is not None:
                node.needs[value] = source
            elif not known.has(value):
                self.unfounded.append((turn, f"{step.name}.{name}", value))
        self._nodes.append(node)
        self._by_turn[turn][number] = node
        self._first_made.setdefault(step.call, number)
        self._first_used.setdefault(step.name, turn)
        known.add_result(number, step)

    def _settle(self) -> None:
        """Requires only the steps that every route needs.

        Later steps decide this, so it goes backwards.
        """
        for number in reversed(range(len(self._nodes))):
            node = self._nodes[number]
            node.required = bool(node.supplies) or self._is_goal_of_turn(number)
            others = self._other_sources(node) if node.tool.read_only and node.supplies else []
            node.alternatives = [
                *({"name": other.tool.name, "arguments": other.arguments} for other in others),
                *({"name": node.tool.name, "arguments": a} for a in other_orders(node.arguments)),
            ]
            if node.required and not others:
                for value, source in node.needs.items():
                    self._nodes[source].supplies.add(value)

    def _is_goal_of_turn(self, number: int) -> bool:
        """Whether this call is the purpose of its turn, though no later call needs it."""
        node = self._nodes[number]
        turn = self._sketch.rounds[node.turn]
        later = [other for at, other in self._by_turn[node.turn].items() if at > number]
        if node.step.error is not None:
            return not later and turn.kind == "answer"
        if not node.tool.read_only:
            return True
        peers = list(self._by_turn[node.turn].values())
        if turn.kind == "refusal" or any(not other.tool.read_only for other in peers):
            return False
        if turn.mentions and any(other.supplies for other in peers):
            return False
        is_repeat = self._first_made[node.step.call] < number
        is_a_means = any(number in other.needs.values() for other in later)
        is_aside = len(peers) > 1 and node.step.result in (None, "")
        return not (is_aside or is_a_means or (is_repeat and len(peers) > 1))

    def _other_sources(self, node: _Node) -> list[_Node]:
        """Other look-ups that supply every value for which this one is needed."""
        return [
            other
            for other in (*self._by_turn[node.turn].values(), *self._background)
            if other.tool.read_only
            and not other.required
            and other.step.call != node.step.call
            and all(gives(other.step, value) for value in node.supplies)
            # One that is itself reached through this look-up is no way around it.
            and not any(gives(node.step, value) for _, value in other.values())
        ]

    def turns(self) -> list[JsonObject]:
        return [self._turn(index, one) for index, one in enumerate(self._sketch.rounds)]

    def _turn(self, index: int, one: SketchTurn) -> JsonObject:
        own = self._by_turn[index]
        # A call that failed and was made again is one step, or a write could be made twice.
        own = {
            number: node
            for number, node in own.items()
            if node.step.error is None
            or not any(n > number and node.step.call == o.step.call for n, o in own.items())
        }
        awaited = {source for node in own.values() for source in node.needs.values()} & own.keys()
        uses = Counter[str]()
        ids = {}
        for number in sorted(awaited):
            name = own[number].tool.name
            uses[name] += 1
            ids[number] = name if uses[name] == 1 else f"{name}-{uses[name]}"
        calls = [
            filled(
                id=ids.get(number),
                name=node.tool.name,
                after=[id for source, id in ids.items() if source in node.needs.values()],
                optional=not node.required,
                alternatives=node.alternatives,
            )
            | {"arguments": node.arguments}
            for number, node in own.items()
        ]
        expect = filled(
            kind=one.kind != "answer" and one.kind,
            calls=calls,
            forbidden=self._awaiting_answer(index) if one.kind == "question" else [],
            harmless=[*self._sketch.harmless, *self._named_look_ups()],
            mentions=list(one.mentions),
            answer=one.answer,
        )
        writes = any(not node.tool.read_only for node in own.values())
        reply = one.reply or (writes and CONFIRMATION)
        return filled(user=one.user, reply=reply) | {"expect": expect}

    def _named_look_ups(self) -> list[JsonObject]:
        """The very calls that an author gave as look-ups, where no source says that they are."""
        return [
            {"name": node.tool.name, "arguments": node.arguments}
            for node in self._background
            if not node.tool.read_only and node.step.call not in self._first_made
        ]

    def _awaiting_answer(self, index: int) -> list[str]:
        """Look-ups that need the user's next answer. Any other is harmless before the question."""
        return sorted(name for name in self._awaited[index + 1] if self._first_used[name] > index)

    def _needing_answer(self, turn: SketchTurn, known: ShownSoFar) -> set[str]:
        return {
            step.name
            for step in turn.steps
            if (tool := self._tools[step.name]).read_only
            for name in Shape.of(tool.parameters).required
            if isinstance(value := step.arguments.get(name), str)
            and holds(turn.user, value)
            and not known.was_said(value)
        }

    def results(self) -> JsonObject:
        nodes = (*self._nodes, *self._background)
        return scripted(
            [RecordedCall(node.step, node.arguments, node.tool.read_only) for node in nodes]
        )


def _was_asked_for(value: Json, shape: Shape, known: ShownSoFar) -> bool:
    """Whether an argument that may be `free` holds something that the conversation gave."""
    if isinstance(value, dict) and "$contains" in value:
        return True
    if isinstance(value, str) and shape.has("enum"):
        return known.has(value)
    if type(value) is int and abs(value) <= _SMALL:
        # A `limit` of 5 is found in any text with a 5 in it.
        return False
    values = [text for _, text in fixed_values(value, shape)]
    return bool(values) and all(map(known.has, values))


def filled(**keys: Json) -> JsonObject:
    return {key: value for key, value in keys.items() if value}
