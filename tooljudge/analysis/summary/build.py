"""Builds a report's data from the store."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from tooljudge.analysis.choice import limits_of
from tooljudge.analysis.comparable import footing_notes, footing_of, scales, with_rows_apart
from tooljudge.analysis.comparison import compare
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.analysis.ranking import Leaderboard, rank
from tooljudge.analysis.recommendation import recommend
from tooljudge.analysis.statistics import Estimate
from tooljudge.analysis.summary.agreement import agreement_of, as_agreement
from tooljudge.analysis.summary.families import base_of, build_order
from tooljudge.analysis.summary.judging import CrossCheck, prompt_warnings
from tooljudge.analysis.summary.logs import logs_report
from tooljudge.analysis.summary.models import model_report
from tooljudge.analysis.summary.outcomes import logged_outcomes
from tooljudge.analysis.summary.schema import (
    BaseComparison,
    Judging,
    ModelReport,
    Report,
    RunReport,
)
from tooljudge.analysis.summary.settings import setting_warnings
from tooljudge.analysis.summary.unfinished import unfinished
from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.rubrics.assessment import RUBRIC_IDS, in_rubric_order
from tooljudge.store import Store
from tooljudge.store.records import Run


def build_report(store: Store, run_ids: Sequence[int] = (), asked: Config | None = None) -> Report:
    """With no ids, it covers the latest run. The limits in `asked` replace the runs' own."""
    runs = [store.run(run_id) for run_id in dict.fromkeys(run_ids)] or [store.run(None)]
    _check_methods([run for run in runs if not run.setup.origin])
    footing, names = footing_of(store, runs), _row_names(runs)
    untimed: list[str] = []
    models, sources, run_reports = [], [], []
    warnings: list[str] = []
    remedies: dict[str, str] = {}
    for run in runs:
        cross_check = CrossCheck(run)
        for target in run.setup.targets:
            name = names[run.id, target.label]
            model, source = model_report(store, run, target, name, cross_check)
            if footing.is_elsewhere(run, target) and source.footprint.seconds_per_conversation:
                untimed.append(name)
                spending = model.spending.replace(median_seconds=None, p90_seconds=None)
                model = model.replace(spending=spending)
            models.append(model)
            sources.append(footing.ranked(run, target, source))
        judging = cross_check.judging(store)
        run_reports.append(_run_report(store, run, judging))
        for warning, remedy in unfinished(run, models, judging, is_alone=len(runs) == 1):
            warnings.append(warning)
            remedies |= {warning: remedy} if remedy and not run.setup.origin else {}
        warnings += prompt_warnings(store, run)

    titles = rubric_titles(runs, (model.rubrics for model in models))
    models.sort(key=lambda model: build_order(model.info))
    blanks = dict.fromkeys(titles, Estimate())
    models = [model.replace(rubrics=blanks | model.rubrics) for model in models]
    leaderboard = Leaderboard(sources)
    advice = recommend(leaderboard, limits_of(runs, asked))
    advice = advice.replace(notes=(*advice.notes, *footing_notes(footing, untimed)))
    advice = with_rows_apart(advice, footing, sources)
    scale_of = scales(footing, runs, sources)
    agreement = agreement_of(store, [(one.name, one.run, one.model) for one in models])
    advice = as_agreement(advice) if agreement else advice
    return Report(
        agreement=agreement,
        ranking=rank(leaderboard),
        recommended=advice.model,
        recommended_reason=advice.reason,
        recommendation=advice,
        logs=logs_report(store, runs),
        models=tuple(models),
        rubrics=titles,
        base_comparisons=tuple(
            BaseComparison(
                base=base.name,
                model=model.name,
                comparison=compare(
                    *(stored_side(store, one.run, one.model) for one in (base, model))
                ),
            )
            for model in models
            if (base := base_of(model, [m for m in models if footing.are_alike(m.run, model.run)]))
        ),
        runs=tuple(one.replace(scale=scale_of.get(one.id, one.id)) for one in run_reports),
        remedies=remedies,
        warnings=tuple(dict.fromkeys([*warnings, *_table_warnings(runs, models, leaderboard)])),
    )


def _row_names(runs: Sequence[Run]) -> dict[tuple[int, str], str]:
    """By run and label. A model that is there twice is told apart by its file, else its run."""
    repeats = Counter(target.label for run in runs for target in run.setup.targets)
    files = {run.id: PurePath(run.setup.origin.file).name for run in runs if run.setup.origin}
    places = {run.id: f"run {run.id}" for run in runs}
    places |= {n: f"from {file}" for n, file in files.items() if [*files.values()].count(file) == 1}
    rows = ((run.id, one.label) for run in runs for one in run.setup.targets)
    return {(n, name): f"{name} ({places[n]})" if repeats[name] > 1 else name for n, name in rows}


def _check_methods(runs: Sequence[Run]) -> None:
    """The two methods give scores on different scales, which no table may rank together."""
    methods = {run.id: run.setup.judges[0].method for run in runs if run.setup.judges}
    first = next(iter(methods.values()), None)
    if others := [run for run, method in methods.items() if method != first]:
        listed = ", ".join(f"run {run} by {method}" for run, method in methods.items())
        fix = " && ".join(f"tooljudge judge {run} --judge-method {first}" for run in others)
        raise InputError(
            f"the runs were judged by different methods ({listed}), so no table can hold them",
            f"Report on them one by one, or judge them alike: {fix}",
        )


def rubric_titles(runs: Sequence[Run], scored: Iterable[Iterable[str]]) -> dict[str, str]:
    """The columns of a score table: the built-in rubrics, and any other that a model has."""
    known = {rubric.id: rubric.title for run in runs for rubric in run.setup.rubrics}
    used = set(RUBRIC_IDS).union(*scored)
    return {rubric: known.get(rubric, rubric) for rubric in in_rubric_order(used)}


def _run_report(store: Store, run: Run, judging: Judging) -> RunReport:
    setup = {name: value for name, value in run.setup if name in RunReport.model_fields}
    roles = {f"the judge {judge.label}": judge for judge in run.setup.judges}
    if tester := run.setup.tester_model:
        roles[f"the tester {tester.label}"] = tester
    setup["settings"] = {role: one.settings for role, one in roles.items() if one.settings}
    setup["adaptations"] = {role: one.adaptations for role, one in roles.items() if one.adaptations}
    setup["file"] = run.setup.origin.file if run.setup.origin else ""
    setup["suites"] = tuple(one.shareable() for one in run.setup.suites)
    setup["logged_outcomes"] = logged_outcomes(store, run)
    return RunReport(id=run.id, created=run.created, status=run.status, judging=judging, **setup)


def _table_warnings(
    runs: Sequence[Run], models: Sequence[ModelReport], leaderboard: Leaderboard
) -> Iterator[str]:
    """Why rows that stand side by side may not be comparable."""
    # Between runs, the ranking has already made up for a difference in scenarios.
    is_uneven = len({(model.run, model.scenarios_digest) for model in models}) > len(runs)
    if is_uneven and any(run.set_aside for run in runs):
        yield "The ranking compares models on what both played. Other figures are each model's own."
    elif is_uneven:
        yield "The models did not all take the same scenarios, so their rows are not comparable."
    elif len({frozenset(suite.digest for suite in run.setup.suites) for run in runs}) > 1:
        yield "The runs differ in suite."
    if leaderboard.judges_differ:
        yield "The runs differ in judge, so their scores are not comparable."
    yield from setting_warnings(models)
