"""What `run` prints: the answer, the ranking with its scores, and what to do next."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tooljudge.analysis.summary.schema import Report
from tooljudge.judge.causes import LOW_REWARD
from tooljudge.plaintext import counted
from tooljudge.report.document import Block, Paragraph, bullets
from tooljudge.report.sections import caveats, logs, recommendation, scores
from tooljudge.report.sections.judging import scorer_lines
from tooljudge.report.sections.remarks import remarks
from tooljudge.report.sections.write_up import habit
from tooljudge.rubrics.checks.delivery import undelivered_call


class Summary(NamedTuple):
    opening: list[Block]
    notes: list[str]
    """Without these the opening could mislead."""
    extras: list[str]
    """They are shown as far as there is room, so the most useful come first."""
    steps: list[str]

    def blocks(self, extras: int) -> list[Block]:
        lines = [*self.extras[:extras], *self.notes]
        return [*self.opening, *bullets(lines), Paragraph("Next:"), *bullets(self.steps)]


def summary(report: Report, store: str = "") -> Summary:
    opening: list[Block] = [recommendation.answer(report)]
    if report.logs:
        opening = logs.brief_causes(report.logs)
    if not report.logs or any(one.rank for one in report.ranking):
        opening.append(recommendation.scored_ranking(report))
        legend = " ".join([*recommendation.ranking_notes(report), *scores.legend(report)])
        notes = [*report.recommendation.notes, *filter(None, [legend])]
    else:
        notes = []
    if report.agreement:
        opening.insert(1, Paragraph("This is agreement with logs. To differ need not be wrong."))
    notes += [one for one in report.warnings if one not in report.remedies]
    # An import's own notes say which logs lack their tools.
    notes += [] if report.logs else caveats.skipped_checks(report)
    # A run that is played has said these at its start.
    notes += [note for run in report.runs if run.kind != "run" for note in run.notes]
    extras = [
        *scores.differing_builds(report),
        *remarks(report),
        *(() if report.logs else _habits(report)),
        *caveats.logged_outcomes(report),
        *scorer_lines(report),
    ]
    return Summary(opening, notes, extras, next_steps(report, store, has_report=False))


def next_steps(report: Report, store: str = "", *, has_report: bool = True) -> list[str]:
    steps = [f"{warning} {remedy}{store}" for warning, remedy in report.remedies.items()]
    steps += _set_up_steps(report)
    if report.recommendation.advice and not report.logs:
        steps.append(report.recommendation.advice)
    run = " ".join(str(one.id) for one in report.runs)
    is_own = len(report.runs) == 1 and not report.runs[0].file
    if is_own and not report.logs and any(one.failures for one in report.models):
        steps.append(f"To see what failed: tooljudge show {run} --failed --list{store}")
    if is_own:
        steps += _log_steps(report, store)
    if not has_report:
        what = "every cause" if report.logs and report.logs.causes else "each model's write-up"
        steps.append(f"For {what}: tooljudge report {run}{store}")
    return steps


def _log_steps(report: Report, store: str) -> Iterator[str]:
    if not report.logs:
        return
    run, causes = report.runs[0], {one.name for one in report.logs.causes}
    # Open logs have already brought the advice to judge.
    if LOW_REWARD in causes and not run.judging.judges and not report.logs.open:
        judge = f"tooljudge judge {run.id} --judge MODEL{store}"
        yield f"To look for the reasons of the low rewards: {judge}"
    if causes:
        listing = f"tooljudge show {run.id} --list --cause CAUSE[:TOOL]{store}"
        yield f"To list a cause's conversations: {listing}"
    # A low reward alone does not say where to cut a log.
    if causes - {LOW_REWARD}:
        draft = f"tooljudge draft --from-run {run.id} --failed -o suite.yaml{store}"
        yield f"To make tests of the failures: {draft}"


def _habits(report: Report) -> Iterator[str]:
    models = {model.name: model for model in report.models}
    for one in report.ranking:
        for failure in models[one.model].failures[:1]:
            times = counted(failure.conversations, "conversation")
            yield f"{one.model} {habit(failure, report)} in {times}."


def _set_up_steps(report: Report) -> Iterator[str]:
    """Where a setting, rather than the model, may be what failed."""
    played = [model for model in report.models if model.settings]
    lost = [one for one in played if any(f.cause == undelivered_call.name for f in one.failures)]
    if lost:
        name = shlex.quote(lost[0].info.name)
        yield f"Calls never reached the app. Try --protocol prompted, or: tooljudge doctor {name}"
    if limits := [one.sampling.max_tokens for one in played if one.spending.cut_off_thinking]:
        yield f"Replies ran out of tokens while thinking. Raise --max-tokens from {max(limits):,}."
    elif cut := sum(model.spending.truncated for model in played):
        yield f"Replies cut off: {cut:,}. Unless they were just running on, raise --max-tokens."
