"""A report, as blocks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from tooljudge.analysis.summary.schema import Example, ModelReport, Report, RunReport
from tooljudge.plaintext import counted, listed, shortened
from tooljudge.report.document import (
    Block,
    Cell,
    Command,
    Heading,
    Image,
    Paragraph,
    Row,
    Warnings,
    bullets,
    section,
    table,
)
from tooljudge.report.sections import (
    breakdowns,
    frontier,
    judging,
    numbers,
    recommendation,
    scores,
    settings,
    turns,
)
from tooljudge.report.sections.agreement import agreement_blocks
from tooljudge.report.sections.caveats import caveats
from tooljudge.report.sections.logs import causes_section
from tooljudge.report.sections.remarks import remarks
from tooljudge.report.sections.summary import next_steps
from tooljudge.report.sections.write_up import write_ups

TITLE = "Function-calling report"
EACH_MODEL, METHOD = "Each model", "How it was measured"
_LONGEST_PASSAGE = 700
_LONGEST_QUOTE = 400
_MOST_FINDINGS = 4


def report_page(
    report: Report, *, full: bool = False, title: str | None = None, chart: str | None = None
) -> list[Block]:
    """`chart` is the path of an image to show under the ranking.

    Without `full` it is a page to publish, so it holds no command and no advice.
    """
    return [
        Heading(1, title or TITLE),
        *(causes_section(report.logs) if report.logs else _answer(report)),
        *([Warnings(report.warnings)] if report.warnings else []),
        *([Image(f"{frontier.TITLE}, and overall score against size", chart)] if chart else []),
        *scores.scores(report, intervals=full),
        *section(
            "Each build against its base",
            scores.base_comparisons(report),
            "The base is the most precise build of the same model. The two are compared scenario "
            "by scenario, and the verdict is inconclusive where those cannot tell them apart.",
        ),
        *section(
            "Benchmarks",
            breakdowns.benchmarks(report),
            "Paper mode follows the published scorer, faults included. Corrected mode mends them.",
        ),
        *section(EACH_MODEL, write_ups(report)),
        *section(METHOD, _method(report)),
        *(_details(report) if full else []),
    ]


def _answer(report: Report) -> list[Block]:
    return [
        recommendation.answer(report),
        recommendation.ranking_table(report),
        *bullets([*report.recommendation.notes, *remarks(report)]),
        *agreement_blocks(report),
    ]


def _method(report: Report) -> list[Block]:
    meaning = "it did as the logs did" if report.agreement else "an app would have worked"
    terms = (
        f"{report.measure} is the share of scenarios in which {meaning}. Scores are means from 0 "
        "to 5, and a range in brackets is a 95% interval."
    )
    lines = [judging.in_run(_run_line(run, report), run, report) for run in report.runs]
    return [Paragraph(terms), *bullets([*lines, *caveats(report)]), *settings.builds(report)]


def _run_line(run: RunReport, report: Report) -> str:
    models = [model for model in report.models if model.run == run.id]
    conversations = counted(sum(model.conversations for model in models), "conversation")
    source = {"import": " from logs", "predictions": " from recorded predictions"}
    parts = [f"{conversations}{source.get(run.kind, '')}"]
    if run.kind != "import" and run.suites:
        suites = [f"{one.name} ({counted(one.scenarios, 'scenario')})" for one in run.suites]
        parts[0] += f" of {listed(suites)}"
    parts.append(f"{run.trials} trials each" if run.trials > 1 and run.kind == "run" else "")
    parts.append(f"with {run.tester} as the user" if run.tester else "")
    parts.append(f"by tooljudge {run.version} on {run.created[:10]}" if run.version else "")
    driver = f" Run from: {run.hardware}." if run.hardware and run.kind == "run" else ""
    return f"{f'{run.label}: ' if run.label else ''}{', '.join(filter(None, parts))}.{driver}"


def _details(report: Report) -> list[Block]:
    pass_hat = " pass^k is the chance that k trials of a scenario all pass."
    return [
        *section("What to do next", bullets(next_steps(report))),
        *section(
            "Commonest failures",
            recommendation.failures_table(report),
            "With the number of conversations, and one example.",
        ),
        *section(
            "Accuracy by turn and by behaviour",
            turns.by_turn(report),
            "The share that the rules pass. A turn that never came, after a loop, counts as wrong. "
            "A behaviour is a tag of the turns that call for it.",
        ),
        *section(
            "Thinking",
            settings.thinking(report),
            "Where a server does not count reasoning tokens, they are estimated from the "
            "reasoning's share of the reply's characters.",
        ),
        *section("Where the rows differ in their settings", settings.differences(report)),
        *section(
            "Other rates",
            scores.rates(report),
            'Those that differ from success. Types coerced lets "5" stand for 5. '
            "Well formed means that every reply kept to the protocol."
            + (pass_hat if any(model.pass_hat_k for model in report.models) else ""),
        ),
        *section(
            "Variants",
            scores.variants(report),
            "Plain → varied, on the same scenarios. A positive drop is a loss.",
        ),
        *section("Rule-based measures", breakdowns.measures(report)),
        *section(
            "Errors by kind",
            breakdowns.error_kinds(report),
            "The share of scenarios with each kind of error. A cautious model refuses needlessly, "
            "and an eager one calls needlessly.",
        ),
        *section(
            "Findings",
            breakdowns.findings(report),
            "The conversations, variants included, in which each check found something.",
        ),
        *section("Passed the rules, by tag", breakdowns.tags(report)),
        *section(
            "Latency, tokens and cost",
            breakdowns.spending(report),
            "The target's own, over all its played conversations.",
        ),
        *section("The judge", judging.judging(report)),
        *section(
            "Lowest scores",
            [block for model in report.models for block in _lowest_scores(model, report)],
            "The worst conversation on each rubric. To read one: tooljudge show --id ID",
        ),
        *section("How to reproduce", [b for run in report.runs for b in _recipe(run, report)]),
    ]


def _lowest_scores(model: ModelReport, report: Report) -> list[Block]:
    rows: list[Row] = [
        [
            report.rubrics[example.rubric],
            Cell(numbers.final_text(example.score), _origin(example)),
            Cell(
                numbers.conversation_name(example.place),
                f"ID {example.place.conversation}",
                anchor=numbers.conversation_anchor(example.place.conversation),
            ),
            " ".join(_reasons(example)),
        ]
        for example in model.examples
    ]
    return section(model.name, table(["Rubric", "Lowest", "Conversation", "Why"], rows), level=3)


def _origin(example: Example) -> str:
    score = example.score
    is_plain = score.judge is None and score.override is None and not score.rules_alone
    return "" if is_plain else numbers.score_parts(score)


def _reasons(example: Example) -> Iterator[str]:
    for said in example.justifications:
        judge = said.judge if len(example.justifications) > 1 else "Judge"
        yield f"{judge}: {_sentence(said.reason or 'no reason given')}"
        for message, quote in dict.fromkeys((item.message, item.quote) for item in said.evidence):
            yield f"Message {message}: “{shortened(quote, _LONGEST_QUOTE)}”."
        for reply in said.answers[:_MOST_FINDINGS]:
            passage = shortened(" ".join(reply.passage.splitlines()), _LONGEST_PASSAGE)
            about = f", about “{passage}”" if passage else ""
            yield f"{numbers.answer_text(reply)}{about}."
    places: dict[str, set[int]] = defaultdict(set)
    for finding in example.findings:
        places[finding.detail].add(finding.message)
    for detail, messages in islice(places.items(), _MOST_FINDINGS):
        noun = "messages" if len(messages) > 1 else "message"
        yield f"Rules, {noun} {', '.join(map(str, sorted(messages)))}: {_sentence(detail)}"
    if (more := len(places) - _MOST_FINDINGS) > 0:
        yield f"And {counted(more, 'more finding')}."
    if example.override_note:
        yield f"Override: {_sentence(example.override_note)}"


def _sentence(text: str) -> str:
    text = shortened(text.strip(), _LONGEST_QUOTE)
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."


def _recipe(run: RunReport, report: Report) -> list[Block]:
    facts = {
        f"Run {run.id}": run.created,
        **{
            f"Suite {suite.name}": f"{counted(suite.scenarios, 'scenario')}, digest {suite.digest}"
            for suite in run.suites
        },
        "Variants": ", ".join(run.variants),
        "Trials": str(run.trials) if run.kind == "run" else "",
        "Judges": ", ".join(judge.judge for judge in run.judging.judges),
        "Tester": run.tester or ("none" if run.kind == "run" else ""),
    }
    return [
        *([Command(run.command)] if run.command else []),
        *bullets([f"{name}: {value}" for name, value in facts.items() if value]),
        *bullets(settings.of_run(run, report)),
    ]
