"""The whole job on embedded models, sized to end within minutes on two cores."""

from pathlib import Path

from tooljudge.cli.outcome import conclude
from tooljudge.cli.progress import Display
from tooljudge.cli.status import DONE, UNSCORED
from tooljudge.console import emit, say
from tooljudge.evaluator import Evaluator
from tooljudge.report.sections.transcript import render_conversation

# docs/results.md has the measurements behind this choice.
MODEL = "embedded:HuggingFaceTB/SmolLM2-1.7B-Instruct:Q8_0"
SUITE = Path(__file__).with_name("demo.yaml")
FALSE_ANSWER = Path(__file__).with_name("demo.json")
MAX_TOKENS = 120

_WELCOME = (
    "SmolLM2-1.7B plays three scenarios and judges them by yes/no questions. Then it judges a\n"
    "recorded answer that is false, though it passes every rule.\n"
    "The demo downloads 3.4 GB once, and needs about 6 GB of memory."
)
_WARNING = """
The demo skipped the judge's check. For scores to rely on, name a better judge, which is checked:

    tooljudge run gemma3:4b gemma3:4b-it-qat --judge granite3.3:2b

`tooljudge show` and `tooljudge tui` open the evidence behind these scores.
"""


def run_demo(db: Path | None) -> int:
    say(_WELCOME)
    display = Display()
    with Evaluator(db, on_event=display) as evaluator:
        with display:
            run = evaluator.run(
                MODEL,
                judges=MODEL,
                trust_judge=True,
                tester="none",
                suites=SUITE,
                max_tokens=MAX_TOKENS,
            )
        status = conclude(evaluator, run, db, None)
        recorded = evaluator.import_files(FALSE_ANSWER, suite=str(SUITE), model="recorded").run
        with display:
            evaluator.judge(recorded.id, MODEL, trust_judge=True)
        false = evaluator.conversation(next(evaluator.results(recorded.id)))
        emit(["\n", render_conversation(false, run.setup.rubrics), "\n"])
    found = "caught" if false.result.succeeded is False else "did not catch"
    emit([f"The judge {found} the false answer.\n", _WARNING])
    # Gaps are expected of this judge, and the table shows them. An unplayed scenario is not.
    return DONE if status == UNSCORED and run.played == run.planned else status
