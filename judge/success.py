"""Whether a conversation succeeded, which means that the user's app would have worked."""

from collections.abc import Collection, Mapping

from tooljudge.conversations.model.label import Word, word_of_reward
from tooljudge.judge.verdict import Score, failed_rubrics
from tooljudge.rubrics.assessment import FAILURE_RUBRIC, WORDING_RUBRICS


def succeeded(
    passed: bool | None,
    scores: Mapping[str, Score],
    *,
    provably_failed: bool,
    to_read: Collection[str],
    unscored: bool,
    label: Word | None = None,
    reward: float | None = None,
) -> bool | None:
    """None for a gap: it is unplayed, is owed a verdict, or is open until somebody reads it.

    `to_read` is the assessment's. A known failure counts despite missing scores. A label has the
    last word. A log's reward tells only of the outcome, so a full one clears no failure.
    """
    if label:
        return label == "good"
    if provably_failed or failed_rubrics(scores) or (passed is False and not to_read):
        return False
    if passed is None and reward is not None and (word_of_reward(reward) == "bad" or not unscored):
        return word_of_reward(reward) == "good"
    if unscored:
        return None
    judged = {key for key, one in scores.items() if one.judge is not None and not one.distrusted}
    read = judged | {key for key, one in scores.items() if one.override is not None}
    has_read_words = not read.isdisjoint(WORDING_RUBRICS)
    if passed is None:
        return True if judged or has_read_words else None
    # A suspicion stands until somebody has looked at it.
    if set(to_read) - read - {FAILURE_RUBRIC}:
        return False
    return None if FAILURE_RUBRIC in to_read and not has_read_words else True


def without_judge(scores: Mapping[str, Score], rubrics: Collection[str]) -> dict[str, Score]:
    return {key: one.replace(judge=None) if key in rubrics else one for key, one in scores.items()}


def is_unread(scores: Mapping[str, Score], set_aside: Collection[str] = ()) -> bool:
    """Whether it has scores, and the rules gave them all. A judge's on `set_aside` do not count."""
    return any(one.final is not None for one in scores.values()) and all(
        one.override is None and (one.judge is None or key in set_aside)
        for key, one in scores.items()
    )
