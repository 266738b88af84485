"""The commands that work on what is stored."""

import json
import os
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from tooljudge.cli import options as shared
from tooljudge.console import choice, emit, say, telling_masked
from tooljudge.conversations.base.errors import InputError
from tooljudge.plaintext import table

_Force = Annotated[
    bool, Option("--force", help="Replace a file that tooljudge did not write, but never an input.")
]


def runs(db: shared.Db = None) -> None:
    """List the stored runs."""
    from tooljudge.evaluator import Evaluator

    with Evaluator(db) as evaluator:
        rows = [
            [
                f"{run.id} {run.setup.label}",
                run.created,
                f"{run.status}, stopped early" if run.set_aside else run.status,
                f"{run.planned - run.unscored}/{run.planned + run.set_aside}",
                ", ".join(suite.name for suite in run.setup.suites) or run.setup.kind,
                ", ".join(judge.label for judge in run.setup.judges) or "rules",
                ", ".join(target.label for target in run.setup.targets),
            ]
            for run in evaluator.runs()
        ]
    if rows:
        emit([table([["Run", "Started", "Status", "Scored", "Suites", "Judge", "Models"], *rows])])
    else:
        say(f"{evaluator.path} has no runs. Start one: tooljudge run MODEL --suite smoke")


def show(
    run: Annotated[str | None, Argument(metavar="[RUN]", help="Default: the latest.")] = None,
    scenario: Annotated[str | None, Argument(metavar="[SCENARIO]", help="Default: all.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Only this model's.")] = None,
    number: Annotated[int | None, Option("--id", metavar="N", help="One conversation.")] = None,
    failed: Annotated[bool, Option("--failed", help="Only those that failed.")] = False,
    disputed: Annotated[bool, Option("--disputed", help="Only those with a dispute.")] = False,
    unscored: Annotated[bool, Option("--unscored", help="Only the unscored ones.")] = False,
    as_list: Annotated[bool, Option("--list", help="One line for each, with its reason.")] = False,
    cause: Annotated[
        str | None,
        Option("--cause", metavar="CAUSE", help="A check, a tool, or words of a broken rule."),
    ] = None,
    tags: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Only those with any of these.")
    ] = None,
    where: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Only logs with this metadata.")
    ] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="Only logs from then on.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Only logs up to then.")] = None,
    db: shared.Db = None,
) -> None:
    """Print transcripts with their findings, scores and the judge's reasons."""
    from tooljudge.evaluator import Evaluator
    from tooljudge.report.sections.listing import listed_lines
    from tooljudge.report.sections.transcript import render_conversation

    if run and not run.isdecimal():
        if scenario:
            fix = "Give a run's number before the scenario. `tooljudge runs` lists them."
            raise InputError(f"'{run}' is not a run's number", fix)
        run, scenario = None, run
    given = {"cause": cause, "tags": tags, "where": _pairs(where), "since": since, "until": until}
    narrowed = {key: value for key, value in given.items() if value}
    with Evaluator(db) as evaluator:
        if number is None:
            results = evaluator.results(int(run) if run else None, model, **narrowed)
        else:
            results = iter([evaluator.conversation(number).result])
        chosen = (
            result
            for result in results
            if scenario in (None, result.scenario)
            and (not failed or result.succeeded is False)
            and (not disputed or any(score.disputed for score in result.scores.values()))
            and (not unscored or not result.played or result.fault)
        )
        if first := next(chosen, None):
            stored = evaluator.stored_run(first.run)
            rubrics = stored.setup.rubrics
            for warning in stored.warnings:
                say(warning)
            if as_list:
                emit(listed_lines(chain([first], chosen), evaluator.conversation, cause))
                return
            emit(
                ("" if result is first else f"\n{'─' * 80}\n\n")
                + render_conversation(evaluator.conversation(result), rubrics)
                for result in chain([first], chosen)
            )
        elif scenario and not (failed or disputed or unscored or narrowed):
            fix = "Leave it out to see them all."
            raise InputError(f"the run has no scenario '{scenario}'", fix)
        else:
            say("No conversation matches.")


def _pairs(where: list[str] | None) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for text in where or ():
        key, mark, value = text.partition("=")
        if not mark:
            raise InputError(f"--where '{text}' has no value", "Write it like plan=free.")
        pairs.setdefault(key.strip(), []).append(value.strip())
    return pairs


def report(
    runs: Annotated[
        list[str] | None,
        Argument(
            metavar="[RUN]...",
            help="Numbers, labels or export files. Default: the latest run.",
        ),
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="md|json|csv|html|junit", help="Default: from the file's name, else md."),
    ] = None,
    output: shared.Output = None,
    full: Annotated[bool, Option("--full", help="Add every breakdown, and the commands.")] = False,
    title: Annotated[str | None, Option(metavar="TEXT", help="The page's heading.")] = None,
    readme: Annotated[
        Path | None, Option(metavar="FILE", help="Refresh this file's marked section.")
    ] = None,
    chart: Annotated[
        Path | None, Option(metavar="FILE.svg", help="Draw the charts, and link them.")
    ] = None,
    force: Annotated[
        bool,
        Option(
            "--force",
            help="Replace a file of your own, or a README's table of other models.",
        ),
    ] = False,
    db: shared.Db = None,
    **options: Any,
) -> None:
    """Write the report of one or more runs."""
    from tooljudge import report as reports
    from tooljudge.cli.outcome import db_flag, take_gates, tell_gates
    from tooljudge.config.keys import LIMITS
    from tooljudge.evaluator import Evaluator

    limits = {key: options[key] for key in LIMITS}
    gates = take_gates(options)
    by_suffix = {".json": "json", ".csv": "csv", ".html": "html", ".xml": "junit"}
    implied = by_suffix.get(output.suffix.lower() if output else "", "md")
    format = choice(format or implied, reports.FORMATS)
    if readme and (output or format != "md"):
        raise InputError("--readme takes Markdown alone", "Leave out --format and --output.")
    if chart and (text_file := readme or output) and chart.resolve() == text_file.resolve():
        raise InputError("the chart would replace the report", "Name another file.", file=chart)
    with Evaluator(db) as evaluator, evaluator.gathered(*runs or ()) as (joined, numbers):
        for path in filter(None, (output, chart)):
            evaluator.check_output(path, force=force)
        # Before any output, so that a misspelt name writes nothing.
        checked = joined.gates(*numbers, **gates) if gates else []
        link = None
        if chart:
            drawn = reports.chart_svg(joined.report(*numbers, **limits))
            link = Path(os.path.relpath(chart, (readme or output or Path()).parent)).as_posix()
        text = joined.render(
            *numbers,
            format=format,
            full=full,
            title=title,
            chart=link,
            advise=lambda step: say(step + db_flag(db)),
            **limits,
        )
        parts = telling_masked([text])
        if readme:
            evaluator.check_output(readme, force=True)
            reports.update_readme(readme, "".join(parts), force=force)
        elif output:
            evaluator.save(output, parts, format=format, force=force)
        else:
            emit(parts)
        if chart:
            evaluator.save(chart, [drawn], format="svg", force=force)
        if gates:
            raise Exit(tell_gates(joined, checked, db))


def compare(
    a: Annotated[
        str,
        Argument(
            metavar="A",
            help="The base: a model, RUN/model, a run's number or label, or an export file.",
        ),
    ],
    b: Annotated[str, Argument(metavar="B", help="What to set against it, named likewise.")],
    format: shared.PageFormat = "text",
    fail_on_worse: Annotated[
        bool, Option("--fail-on-worse", help="Exit 1 if B is worse, and 3 if that is left open.")
    ] = False,
    margin: Annotated[
        float | None, Option(metavar="SHARE", help="Of equivalence. Default: 0.05 of the scale.")
    ] = None,
    db: shared.Db = None,
) -> None:
    """Say whether B is worse than A, better, equivalent, or that the run cannot tell."""
    from tooljudge.cli import outcome
    from tooljudge.evaluator import Evaluator
    from tooljudge.report import render_comparison

    format = choice(format, shared.PAGE_FORMATS)
    with Evaluator(db) as evaluator:
        comparison = evaluator.compare(a, b, margin=margin)
    emit(telling_masked([render_comparison(comparison, format)]))
    if fail_on_worse:
        raise Exit(outcome.fail_on_worse(comparison))


def export(
    run: shared.RunId = None,
    output: shared.Output = None,
    force: _Force = False,
    db: shared.Db = None,
) -> None:
    """Write a run as JSON Lines, one conversation a line."""
    from tooljudge.evaluator import Evaluator

    with Evaluator(db) as evaluator:
        for warning in evaluator.stored_run(run).warnings:
            say(warning)
        lines = telling_masked(json.dumps(line) + "\n" for line in evaluator.export(run))
        if output:
            evaluator.save(output, lines, force=force)
        else:
            emit(lines)


def override(
    conversation: Annotated[int, Argument(metavar="ID", help="As `show` and `export` give it.")],
    rubric: Annotated[str, Argument(metavar="RUBRIC", help="Such as output.")],
    score: Annotated[int | None, Argument(metavar="[SCORE]", help="From 0 to 5.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    clear: Annotated[bool, Option("--clear", help="Take the override back.")] = False,
    db: shared.Db = None,
) -> None:
    """Set one score yourself. The judge's value is kept."""
    from tooljudge.evaluator import Evaluator

    if clear == (score is not None):
        raise InputError("a score or --clear is needed, and not both", "Give one of them.")
    with Evaluator(db) as evaluator:
        result = evaluator.override(conversation, rubric.lower(), score, note)
    now = result.scores.get(rubric.lower())
    final = "N/A" if now is None else "unscored" if now.final is None else f"{now.final:g}"
    say(f"{result.model} on {result.scenario}: {rubric.lower()} is now {final}.")
