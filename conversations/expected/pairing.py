"""One-to-one pairing. A greedy pass can reject a valid answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

W = TypeVar("W")
G = TypeVar("G")


def pair_fitting(
    wanted: Iterable[W], given: Sequence[G], fits: Callable[[W, G], bool]
) -> dict[int, int]:
    """From the position of each wanted item to that of a given one of its own, if one fits."""
    options = ([at for at, item in enumerate(given) if fits(one, item)] for one in wanted)
    return pair_up(dict(enumerate(options)))


def pair_up(options: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """Gives as many keys as possible one of their options each. Earlier keys come first."""
    holder: dict[int, int] = {}

    def seat(key: int, tried: set[int]) -> bool:
        free = next((option for option in options[key] if option not in holder), None)
        if free is not None:
            holder[free] = key
            return True
        for option in options[key]:
            if option not in tried:
                tried.add(option)
                if seat(holder[option], tried):
                    holder[option] = key
                    return True
        return False

    for key in options:
        seat(key, set())
    return {key: option for option, key in holder.items()}
