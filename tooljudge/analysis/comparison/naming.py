"""Finds the two sides of a comparison from the names that a user gives them."""

from collections.abc import Iterator
from pathlib import Path

from tooljudge.analysis.comparison.baseline import exported_sides
from tooljudge.analysis.comparison.sides import Source, stored_side
from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.store import Store
from tooljudge.store.records import Run


def named_sides(store: Store, a: str, b: str) -> tuple[Source, Source]:
    """One name given twice means its last two runs.

    A side that has several models takes the one that the other side names.
    """
    runs = store.runs()[::-1]
    later = _found(store, runs, b)
    earlier = _found(store, runs, a)
    if a == b:
        latest = next(iter(later.values())).side.run
        earlier = next(_matches(store, [run for run in runs if run.id < latest], a), later)
    one, other = _chosen(a, earlier, later), _chosen(b, later, earlier)
    if one.side == other.side:
        fix = "Name two models, or two runs of one, such as 1/MODEL and 2/MODEL."
        raise InputError(f"both sides are {one.side.name}", fix)
    return one, other


def _found(store: Store, runs: list[Run], name: str) -> dict[str, Source]:
    if found := next(_matches(store, runs, name), None):
        return found
    for place, model in _splits(name):
        if is_file(Path(place)):
            return _narrowed(exported_sides(Path(place)), model, place)
    if (number := name.partition("/")[0]).isdecimal():
        store.run(int(number))
    if name.lower().endswith((".jsonl", ".json")):
        raise InputError("no such file", "Check the path.", file=name)
    known = [target.label for run in runs or [store.run()] for target in run.setup.targets]
    known += [run.setup.label for run in runs if run.setup.label]
    raise InputError(f"no run has a model or a label called '{name}'", suggest(name, known))


def is_file(path: Path) -> bool:
    """A pipe counts, such as the shell makes of `<(git show main:baseline.jsonl)`."""
    try:
        return path.exists() and not path.is_dir()
    except OSError:
        return False


def _matches(store: Store, runs: list[Run], name: str) -> Iterator[dict[str, Source]]:
    """A model's name takes precedence over a run's number or label."""
    for run in runs:
        if any(target.label == name for target in run.setup.targets):
            yield {name: stored_side(store, run.id, name)}
    for place, model in _splits(name):
        for run in runs:
            if place and place in (str(run.id), run.setup.label):
                labels = (target.label for target in run.setup.targets)
                sides = {label: stored_side(store, run.id, label) for label in labels}
                yield _narrowed(sides, model, f"run {run.id}")


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read it as PLACE or PLACE/MODEL. Labels, paths and models all hold slashes."""
    parts = name.split("/")
    for at in range(len(parts), 0, -1):
        yield "/".join(parts[:at]), "/".join(parts[at:])


def _narrowed(sides: dict[str, Source], model: str, place: str) -> dict[str, Source]:
    if model and model not in sides:
        raise InputError(f"{place} has no model called '{model}'", suggest(model, sides))
    return {model: sides[model]} if model else sides


def _chosen(name: str, own: dict[str, Source], others: dict[str, Source]) -> Source:
    first = next(iter(own))
    if len(own) == 1:
        return own[first]
    if len(others) == 1 and (model := next(iter(others))) in own:
        return own[model]
    place = f"run {name}" if name.isdecimal() else name
    raise InputError(f"{place} has several models", f"Write {name}/{first}.")
