"""The public Python API. docs/api.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING

from tooljudge.parts import check_parts
from tooljudge.version import VERSION as __version__

# Names load on first use, so that the command line starts quickly.

if TYPE_CHECKING:
    from conversations.errors import InputError
    from judge.audit_result import Audit
    from runner.endpoints.base import EndpointError
    from tooljudge.batch.events import Event, Notice, Progress, Started
    from tooljudge.batch.forecast import Forecast
    from tooljudge.compare import Comparison
    from tooljudge.config import Config, load_config
    from tooljudge.evaluator import Evaluator
    from tooljudge.records import Conversation, Result, Run
    from tooljudge.report import Report

_HOMES = {
    "Audit": "judge.audit_result",
    "Comparison": "tooljudge.compare",
    "Config": "tooljudge.config",
    "Conversation": "tooljudge.records",
    "EndpointError": "runner.endpoints.base",
    "Evaluator": "tooljudge.evaluator",
    "Event": "tooljudge.batch.events",
    "Forecast": "tooljudge.batch.forecast",
    "InputError": "conversations.errors",
    "Notice": "tooljudge.batch.events",
    "Progress": "tooljudge.batch.events",
    "Report": "tooljudge.report",
    "Result": "tooljudge.records",
    "Run": "tooljudge.records",
    "Started": "tooljudge.batch.events",
    "load_config": "tooljudge.config",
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
