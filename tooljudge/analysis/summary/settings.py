"""Where rows differ in their settings, and where a setting was not honoured."""

from collections.abc import Iterator, Sequence

from tooljudge.analysis.footprint import has_spilled
from tooljudge.analysis.summary.schema import ModelReport
from tooljudge.conversations.base.record import JsonObject


def conditions(model: ModelReport) -> JsonObject:
    """A row's settings, and what its server told of itself."""
    info = model.info
    server = " ".join(filter(None, (info.server, info.server_version)))
    return model.settings | {"server": server or "unknown", "cache": info.cache_type or "unknown"}


def differing(models: Sequence[ModelReport]) -> list[str]:
    """The names of the conditions that are not the same in every row that was played here."""
    played = [conditions(model) for model in models if model.settings]
    names = dict.fromkeys(name for settings in played for name in settings)
    return [name for name in names if len({str(one.get(name)) for one in played}) > 1]


def _spills(models: Sequence[ModelReport]) -> Iterator[str]:
    for model in models:
        if has_spilled(model.info, (one.info for one in models)):
            share = model.info.gpu_share or 0
            yield (
                f"{model.name} spilled from the GPU, which held {int(share * 100)}% of it, so its "
                "speed says little."
            )


def setting_warnings(models: Sequence[ModelReport]) -> Iterator[str]:
    if names := [name for name in differing(models) if name != "protocol"]:
        yield f"The rows differ in their settings: {', '.join(names)}."
    yield from _spills(models)
    for model in models:
        think, spent = model.sampling.think, model.spending
        if think == "off" and spent.reasoning_tokens:
            yield f"{model.name} thought although think was off: its server did not honour that."
        elif think not in (None, "off") and spent.replies and not spent.reasoning_tokens:
            yield (
                f"{model.name} showed no thinking although think was {think}: its server did not "
                "honour that or hides the reasoning, or the model chose not to think."
            )
