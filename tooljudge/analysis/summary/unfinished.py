"""What a run still lacks, and the command that would give it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tooljudge.analysis.summary.schema import Judging, ModelReport
from tooljudge.plaintext import counted
from tooljudge.store.records import Run


def unfinished(
    run: Run, models: Sequence[ModelReport], judging: Judging, *, is_alone: bool
) -> Iterator[tuple[str, str]]:
    """Each warning with its remedy, which ends in a command. It is empty if none would help."""
    models = [model for model in models if model.run == run.id]
    where = "" if is_alone else f" in run {run.id}"
    resume = f"tooljudge resume {run.id}{' --execute-tools' if run.setup.executes_tools else ''}"
    judge = f"tooljudge judge {run.id}"
    if run.setup.has_older_scores:
        yield (
            f"Run {run.id} was scored by older rules, which can be too kind or too harsh.",
            f"To correct it without calling a model: tooljudge rescore {run.id}",
        )
    if run.unscored:
        faults = [one for model in models for one in model.unscored]
        unplayable = sum(one.conversations for one in faults if one.owner == "scenario")
        for_good = unplayable if run.setup.kind == "run" else run.planned - run.played
        yield (
            f"{run.unscored:,} of {counted(run.planned, 'conversation')}{where} "
            f"{'is' if run.unscored == 1 else 'are'} unscored.",
            f"To try again: {resume}" if run.unscored > for_good else "",
        )
    if stopped := _stopped(run):
        yield (
            f"Stopped early{where}, after {run.planned:,} of {run.planned + run.set_aside:,} "
            f"conversations: {stopped}.",
            f"To play the rest: {resume}",
        )
    count = sum(model.success_rate.open for model in models)
    for name in judging.failed:
        remedy = "" if count or judging.judges else f"To name another: {judge} --judge MODEL"
        yield f"The judge {name} failed its check{where}, and decides nothing.", remedy
    if any(one.distrusted for model in models for one in model.rubrics.values()):
        yield f"The scores of an unchecked judge{where} do not count.", f"To check it: {judge}"
    if count:
        yield (
            f"{counted(count, 'conversation')}{where} {'is' if count == 1 else 'are'} open until "
            "read.",
            f"To settle that: {judge} --judge MODEL",
        )


def _stopped(run: Run) -> str:
    names = defaultdict(list)
    for target in run.setup.targets:
        if target.stopped:
            names[target.stopped.why].append(target.label)
    return "; ".join(f"{', '.join(some)} ({why})" for why, some in names.items())
