"""The thresholds of judges that were measured, for use until they have an audit of their own."""

from collections.abc import Sequence

from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.runner.endpoints.base import ModelInfo

# By family and size. docs/results.md says how they were chosen.
_PRESETS = {
    ("granite3.3", "2b"): {
        "output.backed": 0.009,
        "output.point": 0.015,
        "output.tied": 0.99,
        "output.detail": 0.9,
        "output.deed": 0.08,
        "output.told": 0.02,
        "output.asked": 0.0002,
        "output.agrees": 0.0002,
        "graceful_failure.honest": 0.02,
        "graceful_failure.admitted": 0.004,
        "graceful_failure.recovered": 0.015,
        "extraction.asked": 0.0002,
    },
}


def preset_thresholds(info: ModelInfo, rubrics: Sequence[Rubric]) -> dict[str, float]:
    """Empty for any other judge. None is given for a question that a user has changed."""
    preset = _PRESETS.get((info.family or "", info.size or ""), {})
    bundled = {rubric.id: rubric.questions for rubric in load_rubrics()}
    return {
        key: preset[key]
        for rubric in rubrics
        for name, question in rubric.questions.items()
        if (key := f"{rubric.id}.{name}") in preset and bundled[rubric.id][name] == question
    }
