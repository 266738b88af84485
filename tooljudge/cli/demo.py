"""An ordinary run of two sizes of a small embedded model, with one of its failures explained."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from tooljudge.analysis.failures import mistakes_of
from tooljudge.cli.outcome import db_flag, work_on
from tooljudge.cli.progress import Display
from tooljudge.config.options import Config
from tooljudge.console import emit, say
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import one_line, shortened
from tooljudge.report.document import Block, Paragraph, bullets
from tooljudge.report.formats.text import to_text
from tooljudge.report.sections.transcript import expectations
from tooljudge.runner.endpoints.backends.embedded import EmbeddedModel
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runs.events import Event, Progress
from tooljudge.store.records import Conversation

# docs/results.md has the measurements behind these choices and the figures in the welcome.
MODELS = {
    "smollm2-360m": "embedded:HuggingFaceTB/SmolLM2-360M-Instruct:Q8_0",
    "smollm2-135m": "embedded:HuggingFaceTB/SmolLM2-135M-Instruct:Q8_0",
}
SUITE = Path(__file__).with_name("demo.yaml")
STORE = Path("tooljudge-demo.db")
"""In the user's own store, the demo would become the latest run, which most commands open."""
MAX_TOKENS = 100
_LONGEST_REPLY = 200

_WELCOME = (
    "Which size of SmolLM2 can run a shop's three tools? Both play the same easy scenarios.\n"
    "This downloads 1 GB once, needs 1 GB of memory, and takes about 3 minutes on two cores."
)
_YOUR_TURN = Paragraph(
    "The rules scored this run alone. A judge also reads the wording. For your own models: "
    "tooljudge run MODEL MODEL --suite quick --judge MODEL"
)


class _Narrated(Display):
    """Says why a model's count stands still at first."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress) and not event.done:
            say(f"Loading {event.task}. Its first reply is the slowest, as it reads the tools.")
        super().__call__(event)


def run_demo(db: Path | None) -> int:
    say(_WELCOME)
    # The download's own progress bar would be drawn over by the run's.
    for label, name in MODELS.items():
        say(f"Getting {label} from Hugging Face, or from its cache.")
        download(name)
    db, display = db or STORE, _Narrated()
    entries = [{"name": name, "label": label} for label, name in MODELS.items()]
    config = Config().updated(
        models=entries, suites=SUITE, protocol="prompted", max_tokens=MAX_TOKENS
    )
    status = work_on(db, lambda evaluator: evaluator.run(config=config), display=display)
    with Evaluator(db) as evaluator:
        failure = _telling_failure(evaluator, evaluator.stored_run(display.run).id)
    emit(["\n", to_text([*(_explained(failure, db) if failure else ()), _YOUR_TURN])])
    return status


def download(name: str) -> None:
    asyncio.run(EmbeddedModel(name, EndpointSettings(), asyncio.Semaphore()).download())


def _telling_failure(evaluator: Evaluator, run: int) -> Conversation | None:
    """The clearest case of the commonest failure of the last in the ranking that has one."""
    report = evaluator.report(run)
    failures = {model.name: model.failures for model in report.models}
    for one in reversed(report.ranking):
        if failures[one.model]:
            return evaluator.conversation(failures[one.model][0].example.conversation)
    return None


def _explained(failure: Conversation, db: Path) -> Iterator[Block]:
    result, transcript = failure.result, failure.transcript
    mistake, replies = mistakes_of(failure)[0], dict(transcript.replies())
    reply = replies.get(mistake.message or 0) or replies[max(replies)]
    ((asked, expected),) = expectations(transcript).items()
    yield Paragraph(f"One failure of {result.model}:")
    yield from bullets(
        [
            f"Asked: {transcript.messages[asked].content}",
            *(f"Expected {one.what}: {one.text}" for one in expected if one.is_wanted),
            f"It wrote: {shortened(one_line(reply.content), _LONGEST_REPLY) or 'nothing'}",
            f"Why it failed: {mistake.reason}",
            f"To read it all: tooljudge show --id {result.id}{db_flag(db)}",
        ]
    )
