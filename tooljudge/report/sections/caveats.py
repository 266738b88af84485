"""What happened during a run that bears on its scores."""

from collections import defaultdict
from collections.abc import Iterator

from tooljudge.analysis.summary.models import NOT_PLAYED
from tooljudge.analysis.summary.schema import Report
from tooljudge.plaintext import counted, percent, shortened
from tooljudge.report.sections.judging import in_run, scorer_lines
from tooljudge.report.sections.settings import adapted


def caveats(report: Report) -> list[str]:
    return [
        *scorer_lines(report),
        *_unscored(report),
        *_tester_faults(report),
        *_cut_off(report),
        *(line for run in report.runs for line in adapted(report, run)),
        *skipped_checks(report),
        *logged_outcomes(report),
        *(in_run(note, run, report) for run in report.runs for note in run.notes),
    ]


def _unscored(report: Report) -> Iterator[str]:
    for model in report.models:
        for gap in model.unscored:
            cause = gap.owner if gap.owner == NOT_PLAYED else f"{gap.owner} fault"
            example = f" First: {shortened(gap.example, 200)}" if gap.example else ""
            yield (
                f"{model.name}: {gap.conversations:,} of "
                f"{counted(model.conversations, 'conversation')} unscored "
                f"({cause}).{example}"
            )


def _tester_faults(report: Report) -> Iterator[str]:
    for model in report.models:
        if tester := model.tester:
            kinds = ", ".join(f"{kind.replace('_', ' ')} {n:,}" for kind, n in tester.kinds.items())
            yield (
                f"{model.name}: the tester was asked again for {tester.asked_again:,} of "
                f"{counted(tester.lines, 'line')} ({tester.fault_rate:.0%}), and voided "
                f"{tester.voided:,} of {counted(tester.conversations, 'conversation')} "
                f"({tester.voided_rate:.0%})."
                + (f" Replies turned down: {kinds}." if kinds else "")
            )


def _cut_off(report: Report) -> Iterator[str]:
    """A limit that is too low for a model would pass for the model's own failure."""
    for model in report.models:
        if (spent := model.spending).truncated:
            thinking = spent.cut_off_thinking
            yield (
                f"{model.name}: {spent.truncated:,} of {spent.replies:,} replies reached the token "
                f"limit{f', {thinking:,} while still thinking' if thinking else ''}, and are "
                "scored as they stand."
            )


def logged_outcomes(report: Report) -> Iterator[str]:
    for one in (one for run in report.runs for one in run.logged_outcomes):
        yield (
            f"{one.model}: tooljudge agrees with the logs' own outcome in "
            f"{percent(one.agreement)} of "
            f"{counted(one.successes + one.failures, 'conversation')}. It finds a failure "
            f"in {one.failures_flagged:,} of the {one.failures:,} that failed, and in "
            f"{one.successes_flagged:,} of the {one.successes:,} that succeeded."
        )


def skipped_checks(report: Report) -> list[str]:
    names: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for model in report.models:
        if model.skipped_checks:
            most = counted(max(model.skipped_checks.values()), "conversation")
            names[tuple(model.skipped_checks)].append(f"{model.name} ({most})")
    return [
        f"Checks skipped for lack of tool definitions: {', '.join(checks)}. "
        f"This affects {', '.join(models)}."
        for checks, models in names.items()
    ]
