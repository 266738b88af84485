"""The full report and the short summary, as blocks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from tooljudge.analysis.summary.schema import Example, ModelReport, Report, RunReport
from tooljudge.plaintext import counted, shortened
from tooljudge.report.document import (
    Block,
    Cell,
    Command,
    Heading,
    Image,
    Paragraph,
    Row,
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
from tooljudge.report.sections.caveats import caveats
from tooljudge.report.sections.logs import causes_section

_LONGEST_PASSAGE = 700
_LONGEST_QUOTE = 400
_MOST_FINDINGS = 4


def full_report(report: Report, chart: str | None = None) -> list[Block]:
    """`chart` is the path of an image to show under the ranking."""
    pass_hat = " pass^k is the chance that k trials of a scenario all pass."
    return [
        Heading(1, "Function-calling report"),
        *(Paragraph(_run_line(run, report), lead=f"Run {run.id}.") for run in report.runs),
        *(causes_section(report.logs) if report.logs else recommendation.full_section(report)),
        *([Image(f"{frontier.TITLE}, and overall score against size", chart)] if chart else []),
        *section("How far to trust it", caveats(report)),
        *scores.scores(report),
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
            "Pass rates",
            scores.pass_rates(report),
            "The rules' verdict on whole conversations. "
            'Types coerced also lets "5" stand for 5. '
            "Well formed means that every reply kept to the protocol."
            + (pass_hat if any(model.pass_hat_k for model in report.models) else ""),
        ),
        *section(
            "Quantised and QAT builds",
            scores.base_comparisons(report),
            "Each build less the most precise one of its family and size without QAT, paired by "
            "scenario. Detectable is the smallest true gap in success that so "
            "many pairs would show four times in five.",
        ),
        *section(
            "Variants",
            scores.variants(report),
            "Plain → varied, on the same scenarios. A positive drop is a loss.",
        ),
        *section(
            "Benchmarks",
            breakdowns.benchmarks(report),
            "Paper mode follows the published scorer, faults included. Corrected mode mends them.",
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
        *section("Pass rate by tag", breakdowns.tags(report)),
        *section(
            "Latency, tokens and cost",
            breakdowns.spending(report),
            "The target's own, over all its played conversations.",
        ),
        *section("The judge", judging.judging(report)),
        *section(
            "Each model",
            [block for model in report.models for block in _lowest_scores(model, report)],
            "The reasons behind the lowest score on each rubric. To read a conversation: "
            "tooljudge show --id ID",
        ),
        *section("How to reproduce", [b for run in report.runs for b in _recipe(run, report)]),
    ]


def summary(report: Report) -> list[Block]:
    verdicts = [
        f"{entry.model} (B) against {entry.base} (A): {entry.comparison.verdict}. "
        f"{entry.comparison.reason}"
        for entry in report.base_comparisons
    ]
    return [
        *(Paragraph(f"Run {run.id}: {_run_line(run, report)}") for run in report.runs),
        *scores.brief_scores(report),
        *scores.pass_rates(report),
        *turns.by_turn(report),
        *settings.thinking(report),
        *scores.variants(report),
        *breakdowns.benchmarks(report),
        *caveats(report, verdicts),
    ]


def _run_line(run: RunReport, report: Report) -> str:
    models = [model for model in report.models if model.run == run.id]
    conversations = counted(sum(model.conversations for model in models), "conversation")
    source = {"import": "imported from logs", "predictions": "from recorded predictions"}
    parts = [run.label, counted(len(models), "model"), conversations]
    parts.append(source.get(run.kind, ""))
    if run.kind != "import":
        parts += [f"{s.name} ({counted(s.scenarios, 'scenario')})" for s in run.suites]
        if models and all(model.stopped for model in models):
            parts.append(f"stopped after {max(model.scenarios for model in models):,} of them")
        parts.append(f"{run.trials} trials" if run.trials > 1 else "")
        parts.append(f"{' and '.join(sorted({model.protocol for model in models}))} protocol")
    return f"{', '.join(filter(None, parts))}."


def _lowest_scores(model: ModelReport, report: Report) -> list[Block]:
    examples = {example.rubric: example for example in model.examples}
    rows: list[Row] = []
    for rubric, found in model.rubrics.items():
        if not found.applies:
            continue
        lowest: Row = ["", "", ""]
        if example := examples.get(rubric):
            place = example.place
            lowest = [
                Cell(numbers.final_text(example.score), _origin(example)),
                Cell(
                    numbers.conversation_name(place),
                    f"ID {place.conversation}",
                    anchor=numbers.conversation_anchor(place.conversation),
                ),
                " ".join(_reasons(example)),
            ]
        mean = numbers.score_cell(found)
        rows.append([report.rubrics[rubric], mean, numbers.coverage(found), *lowest])
    header = ["Rubric", "Mean", "Scenarios", "Lowest", "Conversation", "Why"]
    return section(model.name, table(header, rows), level=3)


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
        "tooljudge": run.version,
        "Hardware": run.hardware,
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
        *settings.of_run(run, report),
    ]
