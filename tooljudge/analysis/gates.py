"""Gates for CI. One passes if it holds in the worst case, and fails if even the best misses."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from tooljudge.analysis.failures import failure_of
from tooljudge.analysis.statistics import TOP_SCORE, Estimate
from tooljudge.analysis.summary.examples import place_of
from tooljudge.analysis.summary.schema import ModelReport, Place, Report
from tooljudge.config.options import Config
from tooljudge.config.selection import check_must_pass
from tooljudge.conversations.base.record import Record
from tooljudge.rubrics.assessment import Finding
from tooljudge.rubrics.checks.registry import NEED_EXPECTATIONS
from tooljudge.store import Store
from tooljudge.store.records import Result

GateOutcome = Literal["passed", "failed", "undecided"]
MOST_CULPRITS = 5
_ROUNDING = 1e-9
_DISTRUSTED = "a judge that has not passed its check"


class Culprit(Record):
    place: Place
    finding: Finding | None


class Gate(Record):
    """One gate on one model."""

    option: str
    """Its flag, with the name that it was given, such as `--forbid forbidden_call`."""
    model: str
    run: int
    outcome: GateOutcome
    reason: str
    """It continues a sentence that starts with the model's name."""
    culprits: tuple[Culprit, ...] = ()
    """The first few conversations that failed the gate, or that left it undecided."""
    has_open: bool = False
    """Whether some of the model's conversations passed the rules, and wait to be read."""


class _GateResult(NamedTuple):
    outcome: GateOutcome
    reason: str
    results: Sequence[Result] = ()


def check_gates(store: Store, report: Report, config: Config) -> list[Gate]:
    if config.must_pass:
        check_must_pass(config, {name for run in report.runs for name in store.names(run.id)})
    return [gate for model in report.models for gate in _ModelGates(store, model).gates(config)]


class _ModelGates:
    def __init__(self, store: Store, model: ModelReport) -> None:
        self._store, self._model = store, model
        run = store.run(model.run)
        self._is_judged = bool(run.setup.judges)
        self._unreadable = run.setup.unreadable
        self._aside = store.count_set_aside(model.run, model.model) if model.stopped else 0

    def gates(self, config: Config) -> Iterator[Gate]:
        if config.fail_under is not None:
            yield self._gate("--fail-under", self._fail_under(config.fail_under))
        if config.min_pass_rate is not None:
            yield self._gate("--min-pass-rate", self._min_pass_rate(config.min_pass_rate))
        for name in config.must_pass:
            yield self._gate(f"--must-pass {name}", self._must_pass(name))
        for check in config.forbid:
            yield self._gate(f"--forbid {check}", self._forbid(check), check)

    def _results(self) -> Iterator[Result]:
        return self._store.results(self._model.run, self._model.model)

    def _gate(self, option: str, decided: _GateResult, check: str = "") -> Gate:
        def culprit(result: Result) -> Culprit:
            conversation = self._store.conversation(result)
            finding = next((one for one in conversation.findings if one.check == check), None)
            if not check and result.succeeded is False:
                finding = failure_of(conversation)
            return Culprit(place=place_of(result), finding=finding)

        return Gate(
            option=option,
            model=self._model.name,
            run=self._model.run,
            outcome=decided.outcome,
            reason=decided.reason,
            has_open=bool(self._model.success_rate.open and self._model.pass_rate.applies),
            culprits=tuple(map(culprit, decided.results[:MOST_CULPRITS])),
        )

    def _fail_under(self, least: float) -> _GateResult:
        is_unread = not self._is_judged and any(
            one.upper_bound or one.unread for one in self._model.rubrics.values()
        )
        found = self._model.overall_estimate
        decided = self._threshold("scored", found, least, TOP_SCORE, is_unread=is_unread)
        needs_advice = is_unread and decided.outcome == "undecided"
        return (
            decided._replace(reason=f"{decided.reason} Name a --judge.")
            if needs_advice
            else decided
        )

    def _min_pass_rate(self, least: float) -> _GateResult:
        return self._threshold("succeeded at a rate of", self._model.success_rate, least, 1.0)

    def _threshold(
        self, verb: str, found: Estimate, least: float, top: float, *, is_unread: bool = False
    ) -> _GateResult:
        if found.worst is None or found.best is None:
            return _GateResult("undecided", "has no score, so the gate cannot tell.")
        # Any of the logs that could not be imported may be this model's.
        known = self._model.scenarios / (self._model.scenarios + self._unreadable + self._aside)
        worst, best = found.worst * known, found.best * known + top * (1 - known)
        low, high = (f"{round(value, 4):g}" for value in (worst, best))
        plain = (one for one in self._results() if not one.variant)
        if best < least - _ROUNDING:
            reason = f"{verb} {high}{'' if low == high else ' at best'}, under {least:g}."
            failed = [one for one in plain if self._success(one) is False]
            return _GateResult("failed", reason, failed)
        if worst >= least - _ROUNDING:
            return _GateResult("passed", f"{verb} {low}{'' if low == high else ' at worst'}.")
        causes = {
            "unscored conversations": found.gaps - found.open,
            "open conversations": found.open,
            "logs that could not be imported": self._unreadable,
            "stopping early": self._aside,
            "wording that nobody read": is_unread,
            _DISTRUSTED: found.distrusted,
        }
        why = " and ".join(cause for cause, applies in causes.items() if applies)
        reason = f"{verb} between {low} and {high}, and needs {least:g}. That is due to {why}."
        return _GateResult("undecided", reason, [one for one in plain if one.fault or one.is_open])

    def _success(self, result: Result) -> bool | None:
        return None if result.is_distrusted else result.succeeded

    def _must_pass(self, name: str) -> _GateResult:
        chosen = [
            one for one in self._results() if not one.variant and name in (one.scenario, *one.tags)
        ]
        if not chosen:
            return _GateResult("undecided", "was not given it, so the gate cannot tell.")
        if failed := [one for one in chosen if self._success(one) is False]:
            return _GateResult("failed", f"failed {_share(failed, len(chosen))}.", failed)
        if unknown := [one for one in chosen if self._success(one) is None]:
            is_unfit = any(one.is_distrusted for one in unknown)
            lack = f"only the word of {_DISTRUSTED}" if is_unfit else "no result"
            reason = f"has {lack} for {_share(unknown, len(chosen))}, so the gate cannot tell."
            return _GateResult("undecided", reason, unknown)
        return self._clean(f"succeeded in {_share(chosen, len(chosen))}.")

    def _forbid(self, check: str) -> _GateResult:
        total = self._model.conversations
        if found := [one for one in self._results() if check in one.checks]:
            return _GateResult("failed", f"has that finding in {_share(found, total)}.", found)
        lacks: dict[str, Callable[[Result], bool]] = {
            "they were not played to the end": lambda one: not one.played,
            "they have no tool definitions": lambda one: check in one.skipped,
            "they have no expectations": lambda one: (
                check in NEED_EXPECTATIONS and one.passed is None
            ),
        }
        for why, is_unchecked in lacks.items():
            if unknown := list(filter(is_unchecked, self._results())):
                reason = f"was not checked in {_share(unknown, total)}, as {why}."
                return _GateResult("undecided", reason, unknown)
        return self._clean(f"has that finding in {_share((), total)}.")

    def _clean(self, reason: str) -> _GateResult:
        """The result of a gate that one conversation can fail, when no known conversation did."""
        if not (self._unreadable or self._model.stopped):
            return _GateResult("passed", reason)
        why = "some logs could not be imported" if self._unreadable else "it was stopped early"
        return _GateResult("undecided", f"{reason} But {why}, so the gate cannot tell.")


def _share(some: Sequence[Result], total: int) -> str:
    return f"{len(some)} of {total} conversation{'' if total == 1 else 's'}"
