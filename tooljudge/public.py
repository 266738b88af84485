"""The names that `tooljudge` offers."""

from tooljudge.analysis.comparison import Comparison as Comparison
from tooljudge.analysis.gates import Gate as Gate
from tooljudge.authoring.drafts.outcome import Drafted as Drafted
from tooljudge.authoring.tuning import Dataset as Dataset
from tooljudge.config.options import Config as Config
from tooljudge.config.options import load_config as load_config
from tooljudge.conversations.base.errors import InputError as InputError
from tooljudge.evaluator import Evaluator as Evaluator
from tooljudge.evaluator import score as score
from tooljudge.evaluator import score_async as score_async
from tooljudge.in_memory import Scored as Scored
from tooljudge.judge.audit.result import Audit as Audit
from tooljudge.judge.audit.result import LabelAudit as LabelAudit
from tooljudge.report import Report as Report
from tooljudge.runner.endpoints.base import EndpointError as EndpointError
from tooljudge.runs.events import Event as Event
from tooljudge.runs.events import Notice as Notice
from tooljudge.runs.events import Progress as Progress
from tooljudge.runs.events import Started as Started
from tooljudge.runs.forecast import Forecast as Forecast
from tooljudge.store.records import Conversation as Conversation
from tooljudge.store.records import Result as Result
from tooljudge.store.records import Run as Run
