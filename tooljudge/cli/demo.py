"""The whole job on embedded models, sized to end within minutes on two cores."""

from pathlib import Path

from tooljudge.cli.console import emit, say
from tooljudge.cli.outcome import conclude
from tooljudge.cli.progress import Display
from tooljudge.cli.status import DONE, UNSCORED
from tooljudge.evaluator import Evaluator
from tooljudge.report.sections.transcript import render_conversation

# docs/results.md has the measurements behind these choices.
TARGET = "embedded:HuggingFaceTB/SmolLM2-1.7B-Instruct:Q8_0"
JUDGE = "embedded:HuggingFaceTB/SmolLM2-360M-Instruct:Q8_0"
SUITE = Path(__file__).with_name("demo.yaml")
MAX_TOKENS = 120

_WELCOME = (
    "The demo plays three scenarios with SmolLM2-1.7B, and SmolLM2-360M judges them.\n"
    "It downloads 4.2 GB once, and needs about 6 GB of memory."
)
_WARNING = """
So small a judge is not to be trusted. Its scores show the machinery at work, and only the rules'
findings say anything about the model. For scores to rely on, audit a strong judge and use that:

    tooljudge audit gemma3:27b
    tooljudge run gemma3:4b gemma3:4b-it-qat --judge gemma3:27b

`tooljudge show` and `tooljudge tui` open the evidence behind this table.
"""


def run_demo(db: Path | None) -> int:
    say(_WELCOME)
    display = Display()
    with Evaluator(db, on_event=display) as evaluator:
        with display:
            run = evaluator.run(
                TARGET,
                judges=JUDGE,
                tester="none",
                judge_attempts=1,
                suites=SUITE,
                max_tokens=MAX_TOKENS,
            )
        first = evaluator.conversation(next(evaluator.results(run.id)))
        emit([render_conversation(first, run.setup.rubrics), "\n"])
        status = conclude(evaluator, run, db, None)
    emit([_WARNING])
    # Gaps are expected of this judge, and the table shows them. An unplayed scenario is not.
    return DONE if status == UNSCORED and run.played == run.planned else status
