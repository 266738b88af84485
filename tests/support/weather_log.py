"""A log of the `oslo` scenario in the command line's weather suite."""

from tests.support.server import calling

_CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": _CITY}}]


def weather_messages(city="Oslo"):
    return [
        {"role": "user", "content": "What is the weather in Oslo?"},
        calling(("get_weather", {"city": city})),
        {"role": "tool", "tool_call_id": "call00000", "content": '{"sky": "drizzle"}'},
        {"role": "assistant", "content": "There is drizzle in Oslo."},
    ]
