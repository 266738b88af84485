"""JSON from outside, read so that it can always be stored again."""

import json
import math
import re
from collections.abc import Iterator

from tooljudge.conversations.base.record import Json

MAX_DEPTH = 64
_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(value: Json, depth: int = 0) -> Json:
    """Replaces lone surrogates. Raises ValueError for endless numbers and deep nesting."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a JSON number")
    if not isinstance(value, dict | list | tuple):
        return value
    if depth >= MAX_DEPTH:
        raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    return [storable(item, depth + 1) for item in value]


def loads(text: str | bytes) -> Json:
    """Raises ValueError, and nothing else, for what is not storable JSON."""
    try:
        return storable(json.loads(text))
    except RecursionError:
        raise ValueError(f"nested more than {MAX_DEPTH} levels deep") from None


def dumps(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def leaves(value: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Json]]:
    """Every scalar, with the keys that lead to it. Lists add no key."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    else:
        yield path, value
