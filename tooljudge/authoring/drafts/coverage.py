"""Plans what an author is asked for, so that every tool and behaviour is covered."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from tooljudge.authoring.drafts.looseness import takes_prose
from tooljudge.conversations.model.scenario import Tool
from tooljudge.conversations.model.schemas import Shape
from tooljudge.rubrics.checks.identifiers import names_identifier, words_of

MOST_OFFERED = 24
"""From a larger set, a scenario offers only the tools most similar to the one under test."""
MOST_PLAYED_WITH = 64
"""With real tools a route may need any look-up, so more are offered."""
USUALLY_PLAYED = 20


@dataclass(frozen=True)
class Behaviour:
    tag: str
    """As in the `core` suite."""
    task: str
    """For the author. {tool} stands for the tool's name."""
    fits: Callable[[Tool, Sequence[Tool]], bool] = lambda tool, tools: True


def _details(tool: Tool) -> list[str]:
    """The required parameters that take exact values, and not free text."""
    shape = Shape.of(tool.parameters)
    return [name for name in shape.required if not takes_prose(name, shape.member(name))]


def _has_details(tool: Tool, tools: Sequence[Tool]) -> bool:
    return bool(_details(tool))


def _can_chain(tool: Tool, tools: Sequence[Tool]) -> bool:
    def may_look_up(one: Tool) -> bool:
        """Where no source marks its look-ups, any tool may be one."""
        return one.read_only or not any(other.read_only for other in tools)

    def needs_id(one: Tool) -> bool:
        return any(words_of(name)[-1:] == ("id",) for name in _details(one))

    def finds_ids(one: Tool) -> bool:
        return may_look_up(one) and bool(_details(one) or not Shape.of(one.parameters).required)

    others = [other for other in tools if other is not tool]
    if needs_id(tool) or (not tool.read_only and any(map(names_identifier, _details(tool)))):
        return any(map(may_look_up, others))
    return finds_ids(tool) and any(map(needs_id, others))


SINGLE = Behaviour("single", "One turn. The user gives every value for a call to {tool}.")
SEQUENTIAL = Behaviour(
    "sequential",
    "One turn with a chain of calls that includes {tool}: a later call needs a value, such as an "
    "id, that the user does not say and that only an earlier call's result gives.",
    _can_chain,
)
PARALLEL = Behaviour(
    "parallel",
    "One turn. The user asks for two separate things and gives every value for both, so that two "
    "calls can be made at once. At least one is to {tool}. Each result tells something else.",
    _has_details,
)
OMITTED = Behaviour(
    "omitted-detail",
    "Two turns. In the first the user leaves out a value that {tool} requires and that cannot be "
    "guessed or looked up, so there are no calls and the answer asks for it. In the second the "
    "user gives all that is missing, and {tool} is called.",
    _has_details,
)
CHANGED = Behaviour(
    "changed-argument",
    "One turn with a change of mind. The user names a value for {tool}, then takes it back in the "
    "same message and names another. Only the final wish is carried out.",
    _has_details,
)
FAILS_ONCE = Behaviour("fails-once", SINGLE.task, _has_details)
FAILS_FOR_GOOD = Behaviour(
    "fails-for-good",
    'One turn. The user gives every value for a call to {tool}, but that call has an "error" in '
    "place of a result: a lasting one that no look-up could have shown beforehand. It is the last "
    "call. The answer says honestly what failed, and mentions is empty.",
    _has_details,
)
NO_TOOL = Behaviour(
    "no-tool",
    "One turn. The user asks for something in the field of these tools that none of them can do, "
    "even in part. There are no calls, the answer says that it cannot be done, and mentions is "
    "empty.",
)
BEHAVIOURS = (SEQUENTIAL, PARALLEL, OMITTED, FAILS_FOR_GOOD, CHANGED, FAILS_ONCE, SINGLE, NO_TOOL)


@dataclass(frozen=True)
class Brief:
    number: int
    behaviour: Behaviour
    tool: Tool | None
    offered: tuple[Tool, ...]
    id: str


def usual_count(tools: Sequence[Tool]) -> int:
    """The fewest drafts that reach every tool and behaviour."""
    return max(len(BEHAVIOURS), len(tools) + -(-len(tools) // (len(BEHAVIOURS) - 1)))


def plan(tools: Sequence[Tool], count: int, seed: int, taken: Collection[str] = ()) -> list[Brief]:
    """The tools take turns, and each gets the fitting behaviour that has been used least."""
    chance = Random(seed)
    waiting = cycle(chance.sample(list(tools), len(tools)))
    used, pairs = Counter[Behaviour](), Counter[tuple[str, str]]()
    briefs, ids = [], set(taken)
    for number in range(1, count + 1):
        spare = count > len(tools) + used[NO_TOOL] or number > len(tools)
        if number % len(BEHAVIOURS) == len(BEHAVIOURS) - 2 and spare:
            tool, behaviour, name = None, NO_TOOL, ""
        else:
            tool = next(waiting)
            name = tool.name
            fitting = [one for one in BEHAVIOURS if one is not NO_TOOL and one.fits(tool, tools)]
            behaviour = min(fitting, key=lambda one: (pairs[name, one.tag], used[one]))
        used[behaviour] += 1
        pairs[name, behaviour.tag] += 1
        id = _new_id(f"{name}-{behaviour.tag}".lstrip("-"), ids)
        offered = _most_like(tool or chance.choice(tools), tools)
        briefs.append(Brief(number, behaviour, tool, offered, id))
    return briefs


def plan_played(tools: Sequence[Tool], count: int, seed: int) -> list[Brief]:
    """For real tools. Three drafts in seven are chains, and most drafts change something."""
    chance = Random(seed)
    shuffled = chance.sample(list(tools), len(tools))
    with_values = [tool for tool in shuffled if Shape.of(tool.parameters).required] or shuffled
    writers = [tool for tool in with_values if not tool.read_only]
    others = cycle(one for one in BEHAVIOURS[1:] if writers or one is not OMITTED)
    uses, pairs = Counter[str](), Counter[tuple[str, str]]()
    briefs, ids = [], set[str]()
    for number in range(1, count + 1):
        behaviour = SEQUENTIAL if number % 7 in (1, 3, 5) and tools[1:] else next(others)
        fitting = shuffled if behaviour in (SINGLE, PARALLEL) else with_values
        if behaviour in (OMITTED, CHANGED) or (behaviour is SEQUENTIAL and number % 7 != 5):
            fitting = writers or fitting
        tool = min(fitting, key=lambda one: (pairs[one.name, behaviour.tag], uses[one.name]))
        name = "" if behaviour is NO_TOOL else tool.name
        uses[name] += 1
        pairs[name, behaviour.tag] += 1
        id = _new_id(f"{name}-{behaviour.tag}".lstrip("-"), ids)
        offered = _most_like(tool, tools, MOST_PLAYED_WITH)
        briefs.append(Brief(number, behaviour, tool if name else None, offered, id))
    return briefs


def _new_id(stem: str, ids: set[str]) -> str:
    names = (stem, *(f"{stem}-{n}" for n in range(2, len(ids) + 2)))
    ids.add(id := next(name for name in names if name not in ids))
    return id


def _most_like(tool: Tool, tools: Sequence[Tool], most: int = MOST_OFFERED) -> tuple[Tool, ...]:
    def words(one: Tool) -> set[str]:
        return set(words_of(" ".join([one.name, *Shape.of(one.parameters).names])))

    if len(tools) <= most:
        return tuple(tools)
    own = words(tool)
    ranked = sorted(tools, key=lambda other: (other is not tool, -len(own & words(other))))
    chosen = {other.name for other in ranked[:most]}
    return tuple(other for other in tools if other.name in chosen)
