"""The public Python API. docs/api.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING

from tooljudge.parts import check_parts
from tooljudge.version import VERSION as __version__

# Names load on first use, so that the command line starts quickly.

if TYPE_CHECKING:
    from conversations.base.errors import InputError
    from judge.audit.result import Audit
    from runner.endpoints.base import EndpointError
    from tooljudge.analysis.comparison import Comparison
    from tooljudge.config.options import Config, load_config
    from tooljudge.evaluator import Evaluator
    from tooljudge.report import Report
    from tooljudge.runs.events import Event, Notice, Progress, Started
    from tooljudge.runs.forecast import Forecast
    from tooljudge.store.records import Conversation, Result, Run

_HOMES = {
    "Audit": "judge.audit.result",
    "Comparison": "tooljudge.analysis.comparison",
    "Config": "tooljudge.config.options",
    "Conversation": "tooljudge.store.records",
    "EndpointError": "runner.endpoints.base",
    "Evaluator": "tooljudge.evaluator",
    "Event": "tooljudge.runs.events",
    "Forecast": "tooljudge.runs.forecast",
    "InputError": "conversations.base.errors",
    "Notice": "tooljudge.runs.events",
    "Progress": "tooljudge.runs.events",
    "Report": "tooljudge.report",
    "Result": "tooljudge.store.records",
    "Run": "tooljudge.store.records",
    "Started": "tooljudge.runs.events",
    "load_config": "tooljudge.config.options",
}
__all__ = [
    "Audit",
    "Comparison",
    "Config",
    "Conversation",
    "EndpointError",
    "Evaluator",
    "Event",
    "Forecast",
    "InputError",
    "Notice",
    "Progress",
    "Report",
    "Result",
    "Run",
    "Started",
    "__version__",
    "load_config",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tooljudge' has no attribute '{name}'")
    check_parts()
    return getattr(import_module(_HOMES[name]), name)
