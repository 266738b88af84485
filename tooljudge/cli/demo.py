"""An ordinary run of two sizes of a small embedded model, with one of its failures explained."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from tooljudge.analysis.failures import mistakes_of
from tooljudge.cli.outcome import db_flag, work_on
from tooljudge.cli.progress import Display
from tooljudge.config.options import Config
from tooljudge.console import emit, say
from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.model.message import Message
from tooljudge.evaluator import Evaluator
from tooljudge.plaintext import clock, shortened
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
MAX_TOKENS = 250
_LONGEST = 200

_WELCOME = (
    "Which size of SmolLM2 can run a shop's three tools? Both play the same easy scenarios.\n"
    "This downloads 1 GB once, needs 2 GB of memory, and takes about a minute on two cores."
)
_YOUR_TURN = Paragraph(
    "Some of these scores rest on one scenario. To rank your own models on more, with a judge: "
    "tooljudge run MODEL MODEL --suite quick --judge MODEL"
)


class _Narrated(Display):
    """A model's first reply takes as long as ten others, so it is announced."""

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress) and not event.done:
            say(f"Loading {event.task}. Its first reply is the slowest, as it reads the tools.")
        super().__call__(event)

    def _outlook(self, event: Progress, spent: float) -> str:
        """In so short a run, that reply would make any forecast several times too long."""
        return f"{clock(spent)} so far" if event.done else "loading"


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
    """The clearest case of the commonest failure of the best model that has one."""
    report = evaluator.report(run)
    failures = {model.name: model.failures for model in report.models}
    for one in report.ranking:
        if failures[one.model]:
            return evaluator.conversation(failures[one.model][0].example.conversation)
    return None


def _explained(failure: Conversation, db: Path) -> Iterator[Block]:
    result, transcript = failure.result, failure.transcript
    mistake = mistakes_of(failure)[0]
    reply = transcript.messages[mistake.message or -1]
    ((asked, expected),) = expectations(transcript).items()
    yield Paragraph(f"One failure of {result.model}:")
    yield from bullets(
        [
            f"Asked: {transcript.messages[asked].content}",
            *(f"Expected {one.what}: {one.text}" for one in expected if one.is_wanted),
            *(shortened(line, _LONGEST) for line in _lines_of(reply)),
            f"Why it failed: {mistake.reason}",
            f"To read it all: tooljudge show --id {result.id}{db_flag(db)}",
        ]
    )


def _lines_of(reply: Message) -> Iterator[str]:
    for call in reply.calls:
        yield f"It called: {call.name} {dumps(call.arguments)}"
    if reply.invented_result:
        yield f"It made up: {reply.invented_result}"
    if reply.text or not (reply.calls or reply.invented_result):
        yield f"It said: {reply.text or reply.content or 'nothing'}"
