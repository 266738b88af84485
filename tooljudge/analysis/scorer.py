"""Who gave a run's scores, so that two runs are compared only on the same scale."""

from collections.abc import Mapping

from tooljudge.conversations.base.record import JsonObject, Record, digest_of
from tooljudge.judge.methods.questions.judging import questions_key
from tooljudge.judge.methods.verdict import verdict_key
from tooljudge.plaintext import short_digest
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.store import Store
from tooljudge.store.records import Judge, Run


class JudgeIdentity(Record):
    """What must be equal for two judges to score on the same scale."""

    name: str
    digest: str = ""
    method: str = "verdict"
    settings: JsonObject = {}
    server: str = ""
    """Its address, where it tells no digest."""
    model: str = ""
    """Its family and size, which every quantisation shares."""

    def __str__(self) -> str:
        details = filter(None, (short_digest(self.digest) or self.server, f"by {self.method}"))
        settings = (f"{name} {value}" for name, value in self.settings.items())
        return f"{self.name} ({', '.join([*details, *settings])})"

    def is_same(self, other: "JudgeIdentity") -> bool:
        known = self.digest and other.digest
        servers = {self.server, other.server} - {""}
        same = (
            self.digest == other.digest if known else self.name == other.name and len(servers) < 2
        )
        return same and (self.method, self.settings) == (other.method, other.settings)


class Scorer(Record):
    judges: tuple[JudgeIdentity, ...] = ()
    """Empty where the rules give the scores."""
    rubrics_digest: str = ""
    distrusted: tuple[str, ...] = ()
    """The rubrics whose scores hold the word of a judge that has not passed its check."""
    barred: tuple[str, ...] = ()
    """The rubrics that the judges have not earned, and so were not asked about."""
    larger: JudgeIdentity | None = None

    def kinship(self, info: ModelInfo) -> int:
        """2 for a judge's own build under any name, 1 for another build of its model, else 0."""
        judges = [*self.judges, *filter(None, [self.larger])]
        for judge in judges:
            known = judge.digest and info.digest
            if judge.digest == info.digest if known else judge.name == info.name:
                return 2
        model = _model_of(info)
        return int(any(one.name == info.name or (model and one.model == model) for one in judges))

    def change_to(self, other: "Scorer") -> str:
        """Why the two give scores on different scales, or nothing if they do not."""
        unmatched = any(
            not any(judge.is_same(one) for one in theirs.judges)
            for ours, theirs in ((self, other), (other, self))
            for judge in ours.judges
        )
        if unmatched:
            a, b = (", ".join(map(str, side.judges)) or "none" for side in (self, other))
            return f"The sides differ in judge: {a} for A, {b} for B."
        if self.judges and self.rubrics_digest != other.rubrics_digest:
            return "The sides differ in the text of the rubrics that the judge was given."
        return ""


def scorer_of(store: Store, run: Run) -> Scorer:
    setup = run.setup
    larger = {"unsure to": setup.larger_judge.info.name} if setup.larger_judge else {}
    key = questions_key if any(one.method == "questions" for one in setup.judges) else verdict_key
    trusts = [trust for judge in setup.judges for trust in (judge.trust or {}).values()]
    return Scorer(
        judges=tuple(_identity_of(judge, larger) for judge in setup.judges),
        larger=setup.larger_judge and _identity_of(setup.larger_judge, {}),
        barred=tuple(
            rubric.id
            for rubric in setup.rubrics
            if trusts and not any(trust.covers(rubric.id) for trust in trusts)
        ),
        rubrics_digest=digest_of(*map(key, setup.rubrics)) if setup.judges else "",
        distrusted=store.distrusted(run.id),
    )


def _identity_of(judge: Judge, more: Mapping[str, str]) -> JudgeIdentity:
    """A check in another store sets nearly the same thresholds, so their values are left out."""
    info = judge.info
    is_tuned = any(trust.thresholds for trust in (judge.trust or {}).values())
    tuning = {"thresholds": "from its check"} if is_tuned else {}
    return JudgeIdentity(
        name=info.name,
        digest=info.digest or "",
        method=judge.method,
        settings={**judge.settings, **judge.thresholds, **tuning, **more},
        server="" if info.digest else info.endpoint,
        model=_model_of(info),
    )


def _model_of(info: ModelInfo) -> str:
    return f"{info.family} {info.size}".casefold() if info.family and info.size else ""
