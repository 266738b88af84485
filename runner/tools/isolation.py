"""Whether a run's real tools can give each conversation a world of its own."""

from collections.abc import Sequence

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.model.scenario import Scenario, Tool

HOW_TO_ISOLATE = (
    "In `tools_from`, give a `sandbox` or a `reset` function, or say with `shared: true` that "
    "conversations cannot harm each other. Mark tools that change nothing `read_only`."
)
_MOST_LISTED = 5


def check_execution(scenarios: Sequence[Scenario], execute_tools: bool, plays: int) -> None:
    """`plays` is how often each scenario is played."""
    own = [scenario for scenario in scenarios if scenario.benchmark is None]
    tools = {tool.name: tool for one in own for tool in one.tools or () if tool.binding}
    if not execute_tools:
        if live := next((one for one in own if one.has_live_state), None):
            problem = f"the scenario '{live.id}' is scored by what its real tools leave behind"
            raise InputError(problem, "Add --execute-tools.")
    elif not any(tool.binding for one in scenarios for tool in one.tools or ()):
        raise InputError(
            "--execute-tools has nothing to execute: no tool is tied to code",
            "Name a Python file or an MCP server in the suite's `tools_from`, draft it with "
            "--execute-tools, or leave the option out.",
        )
    elif plays * len(own) > 1:
        check_isolation(list(tools.values()))


def check_isolation(tools: Sequence[Tool]) -> None:
    """Otherwise the order of play would decide the ranking."""
    writers: dict[str, list[str]] = {}
    for tool in tools:
        binding = tool.binding
        if binding and not (tool.read_only or binding.reset or binding.shared):
            is_fresh = binding.per_conversation and not binding.outside
            if not is_fresh:
                writers.setdefault(binding.outside or "one process", []).append(binding.name)
    for place, names in writers.items():
        listed = ", ".join([*names[:_MOST_LISTED], *(["…"] if names[_MOST_LISTED:] else [])])
        raise InputError(
            f"{listed} may write to {place}, which cannot be started afresh for each conversation",
            HOW_TO_ISOLATE,
        )
