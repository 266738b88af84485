"""The order of models, so that a shared server loads each of them once."""

from collections.abc import Sequence
from typing import TypeVar

from tooljudge.runner.endpoints.settings import parse_spec
from tooljudge.store.records import Judge, Target

M = TypeVar("M", Judge, Target)


def _places(model: Judge | Target) -> set[str]:
    kind = parse_spec(model.spec).kind
    return {server.address for server in model.servers} if kind == "server" else {kind}


def is_same_model(first: Judge | Target, second: Judge | Target) -> bool:
    return (first.spec, first.servers) == (second.spec, second.servers)


def lanes(models: Sequence[M]) -> list[list[M]]:
    """Models that share a server are in one lane, in their order. Lanes run side by side."""
    groups: list[tuple[set[str], list[int]]] = []
    for index, model in enumerate(models):
        places, members = _places(model), [index]
        for group in [group for group in groups if group[0] & places]:
            groups.remove(group)
            places, members = places | group[0], members + group[1]
        groups.append((places, members))
    return [[models[index] for index in sorted(members)] for _, members in groups]


def playing_order(targets: Sequence[Target], judges: Sequence[Judge]) -> list[Target]:
    """A target that also judges plays last, and so is still loaded when judging starts."""
    return sorted(targets, key=lambda target: _rank(target, judges[::-1]))


def judging_order(judges: Sequence[Judge], targets: Sequence[Target]) -> list[Judge]:
    return sorted(judges, key=lambda judge: not _rank(judge, targets))


def _rank(model: Judge | Target, others: Sequence[Judge | Target]) -> int:
    return next((at for at, other in enumerate(others, 1) if is_same_model(model, other)), 0)
