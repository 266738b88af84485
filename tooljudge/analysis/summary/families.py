"""Orders models by family, size and precision, and finds the base of each quantised build."""

from collections.abc import Sequence

from tooljudge.analysis.summary.schema import ModelReport
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.naming import bits_a_weight, parameters


def precision(info: ModelInfo) -> tuple[int, int]:
    """Bits per weight, then the file's size. Zero where unknown."""
    return (bits_a_weight(info), info.file_bytes or 0)


def family_and_size(info: ModelInfo) -> tuple[str, str]:
    return ((info.family or "").casefold(), (info.size or "").casefold())


def build_order(info: ModelInfo) -> tuple[object, ...]:
    family, size = family_and_size(info)
    bits, file_bytes = precision(info)
    return (not family, family, parameters(size) or 0, size, info.qat, -bits, -file_bytes)


def base_of(model: ModelReport, models: Sequence[ModelReport]) -> ModelReport | None:
    """The most precise build without QAT of the same family and size, if that is another one."""
    if not all(family_and_size(model.info)):
        return None
    bits, file_bytes = precision(model.info)
    if not model.qat and not bits:
        return None

    def more_precise(other: ModelReport) -> bool:
        theirs = precision(other.info)
        is_known = theirs[0] > bits or file_bytes > 0
        return other.quantisation != model.quantisation and is_known and theirs > (bits, file_bytes)

    def fitness(other: ModelReport) -> tuple[object, ...]:
        alike = (other.protocol == model.protocol, other.sampling == model.sampling)
        theirs = precision(other.info)
        return (theirs[0], *alike, other.run == model.run, theirs, other.run)

    candidates = [
        other
        for other in models
        if family_and_size(other.info) == family_and_size(model.info)
        and not other.qat
        and (model.qat or more_precise(other))
    ]
    return max(candidates, key=fitness, default=None)
