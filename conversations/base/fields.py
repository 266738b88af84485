"""The fields of an object that another program wrote, whatever the letter case of its keys."""

from tooljudge.conversations.base.record import Json, JsonObject

_COMPOUND_KEYS = (
    "tool_calls tool_call_id function_call finish_reason task_id input_schema is_error well_formed"
)
_SNAKE_CASE = {name.replace("_", ""): name for name in _COMPOUND_KEYS.split()}


def folded(value: Json) -> JsonObject:
    """An object with its own keys in lower case. Anything else has no keys."""
    if not isinstance(value, dict):
        return {}
    return {_SNAKE_CASE.get(low := key.strip().lower(), low): item for key, item in value.items()}


def label(fields: JsonObject, *keys: str) -> str:
    """The first of these keys that holds a name or a number."""
    values = (str(fields[key]).strip() for key in keys if type(fields.get(key)) in (str, int))
    return next(filter(None, values), "")


def listed(value: Json) -> list[Json]:
    """One value stands for a list of it, and null for none."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
