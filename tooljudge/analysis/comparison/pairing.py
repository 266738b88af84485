"""Which scenarios of two sides are the same test, and what else differs between the sides."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tooljudge.analysis.comparison.schema import Change
from tooljudge.analysis.comparison.sides import Facets, Source
from tooljudge.analysis.statistics.tally import Key, ScenarioEntry, Tally

Pairs = dict[Key, tuple[ScenarioEntry, ScenarioEntry]]
_MOST_TOOLS = 8
_TOOL_PARTS = ("tool descriptions", "tool parameters", "tool results")


@dataclass
class Pairing:
    """The scenarios that two sides share. Its counts leave out variants."""

    by_variant: dict[str, Pairs] = field(default_factory=lambda: defaultdict(dict))
    """The pairs, played or not, under side A's keys."""
    only_a: int = 0
    only_b: int = 0
    edited: int = 0
    by_name: int = 0
    """Paired though it is unknown whether their turns and expectations are the same."""
    changed: Counter[str] = field(default_factory=Counter)
    tools: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names of the tools that changed, by what changed in them."""

    def note_changes(self, a: Facets, b: Facets) -> None:
        self.changed["system prompt"] += a.system != b.system
        self.changed["clock or starting state"] += a.world != b.world
        self.tools["tools added"] |= b.tools.keys() - a.tools.keys()
        self.tools["tools removed"] |= a.tools.keys() - b.tools.keys()
        for at, part in enumerate(_TOOL_PARTS):
            shared = a.tools.keys() & b.tools.keys()
            self.tools[part] |= {name for name in shared if a.tools[name][at] != b.tools[name][at]}


def pair(a: Source, left: Tally, b: Source, right: Tally) -> Pairing:
    found = Pairing()
    # A suite takes its name from its file, so an edited copy of one has another.
    renamed = defaultdict(list)
    for key, entry in right.entries.items():
        if key not in left.entries:
            renamed[key.scenario, key.variant].append(entry)
    for key, one in left.entries.items():
        is_plain = not key.variant
        other = right.entries.get(key)
        if other is None and len(namesakes := renamed.get(key[1:], [])) == 1:
            other = namesakes.pop()
        if other is None:
            found.only_a += is_plain
            continue
        if one.digest != other.digest or a.side.file or b.side.file:
            before, after = a.facets(one.digest), b.facets(other.digest)
            if not (before and after):
                found.by_name += is_plain
            elif before.task != after.task:
                found.edited += is_plain
                continue
            elif is_plain:
                found.note_changes(before, after)
        found.by_variant[key.variant][key] = (one, other)
    found.only_b = sum(len(rest) for (_, variant), rest in renamed.items() if not variant)
    return found


def changes(a: Source, b: Source, pairing: Pairing) -> Iterator[Change]:
    for what, one in a.settings.items():
        other = b.settings.get(what, one)
        # Another model has other weights as a matter of course.
        is_implied = what == "weights" and a.settings.get("model") != b.settings.get("model")
        if one != other and not is_implied:
            before, after = ("none" if value in (None, "") else value for value in (one, other))
            yield Change(what=what, detail=f"{before} for A, {after} for B")
    for what, count in pairing.changed.items():
        if count:
            yield Change(what=what, detail=f"in {count} of {len(pairing.by_variant[''])} scenarios")
    for what, names in pairing.tools.items():
        if names:
            more = f" and {len(names) - _MOST_TOOLS} more" if len(names) > _MOST_TOOLS else ""
            yield Change(what=what, detail=", ".join(sorted(names)[:_MOST_TOOLS]) + more)
    if pairing.edited:
        shared = pairing.edited + len(pairing.by_variant[""])
        detail = f"in {pairing.edited} of {shared} scenarios, which are left out"
        yield Change(what="turns or expectations", detail=detail)
