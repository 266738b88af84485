"""Who gave a run's scores, so that two runs are compared only on the same scale."""

from tooljudge.conversations.base.record import JsonObject, Record, digest_of
from tooljudge.judge.methods.questions.judging import questions_key
from tooljudge.judge.methods.verdict import verdict_key
from tooljudge.plaintext import short_digest
from tooljudge.store import Store
from tooljudge.store.records import Run


class JudgeIdentity(Record):
    """What must be equal for two judges to score on the same scale."""

    name: str
    digest: str = ""
    method: str = "verdict"
    settings: JsonObject = {}

    def __str__(self) -> str:
        details = filter(None, (short_digest(self.digest), f"by {self.method}"))
        settings = (f"{name} {value}" for name, value in self.settings.items())
        return f"{self.name} ({', '.join([*details, *settings])})"

    def is_same(self, other: "JudgeIdentity") -> bool:
        known = self.digest and other.digest
        same = self.digest == other.digest if known else self.name == other.name
        return same and (self.method, self.settings) == (other.method, other.settings)


class Scorer(Record):
    judges: tuple[JudgeIdentity, ...] = ()
    """Empty where the rules give the scores."""
    rubrics_digest: str = ""
    distrusted: tuple[str, ...] = ()
    """The rubrics on which a judge failed its audit. All of them, if it failed as a whole."""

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
    return Scorer(
        judges=tuple(
            JudgeIdentity(
                name=judge.info.name,
                digest=judge.info.digest or "",
                method=judge.method,
                settings=judge.settings | judge.thresholds | larger,
            )
            for judge in setup.judges
        ),
        rubrics_digest=digest_of(*map(key, setup.rubrics)) if setup.judges else "",
        distrusted=store.distrusted(run.id),
    )
