"""Who gave a run's scores, and which of them may decide nothing."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from tooljudge.conversations.base.record import JsonObject, Record, digest_of
from tooljudge.judge.audit.trust import trust_in
from tooljudge.judge.methods.questions.hearing import questions_key
from tooljudge.judge.methods.verdict import verdict_key
from tooljudge.judge.verdict import Score, failed_rubrics
from tooljudge.plaintext import short_digest
from tooljudge.store import Store
from tooljudge.store.records import Result, Run


class Seated(Record):
    """A judge, by what makes its scores the same scale from run to run."""

    name: str
    digest: str = ""
    method: str = "verdict"
    settings: JsonObject = {}

    def __str__(self) -> str:
        details = filter(None, (short_digest(self.digest), f"by {self.method}"))
        settings = (f"{name} {value}" for name, value in self.settings.items())
        return f"{self.name} ({', '.join([*details, *settings])})"

    def is_same(self, other: "Seated") -> bool:
        known = self.digest and other.digest
        same = self.digest == other.digest if known else self.name == other.name
        return same and (self.method, self.settings) == (other.method, other.settings)


class Scorer(Record):
    judges: tuple[Seated, ...] = ()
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


def rests_on(result: Result, rubrics: Collection[str]) -> bool:
    """Whether `succeeded` says more than the rules do, by a judge's word on these rubrics."""
    if not rubrics or result.succeeded in (result.passed, None):
        return False
    deciding = list(result.scores) if result.succeeded else failed_rubrics(result.scores)
    among = [one in rubrics and result.scores[one].override is None for one in deciding]
    # A success needs every score, and a failure needs only one.
    return any(among) if result.succeeded else bool(among) and all(among)


def scorer_of(store: Store, run: Run) -> Scorer:
    setup = run.setup
    trusts = [trust_in(store.audit(judge)) for judge in setup.judges]
    larger = {"unsure to": setup.larger_judge.info.name} if setup.larger_judge else {}
    key = questions_key if any(one.method == "questions" for one in setup.judges) else verdict_key
    return Scorer(
        judges=tuple(
            Seated(
                name=judge.info.name,
                digest=judge.info.digest or "",
                method=judge.method,
                settings=judge.settings | judge.thresholds | larger,
            )
            for judge in setup.judges
        ),
        rubrics_digest=digest_of(*map(key, setup.rubrics)) if setup.judges else "",
        distrusted=tuple(
            rubric.id
            for rubric in setup.rubrics
            if any(one.status == "failed" or rubric.id in one.failed_rubrics for one in trusts)
        ),
    )


def marked(scores: dict[str, Score], distrusted: Collection[str]) -> dict[str, Score]:
    """A person's override is not the judge's word, and so is left unmarked."""
    return scores | {
        rubric: score.replace(distrusted=True)
        for rubric, score in scores.items()
        if rubric in distrusted and score.judge is not None and score.override is None
    }


def marked_results(store: Store, run: int, model: str | None = None) -> Iterator[Result]:
    """As `store.results`, with a mark on each score from a judge that failed its audit on it."""
    unfit = scorer_of(store, store.run(run)).distrusted
    for result in store.results(run, model):
        yield replace(result, scores=marked(result.scores, unfit)) if unfit else result


def marked_result(store: Store, conversation: int) -> Result:
    result = store.result(conversation)
    unfit = scorer_of(store, store.run(result.run)).distrusted
    return replace(result, scores=marked(result.scores, unfit))
