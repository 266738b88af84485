"""Where rows differ in their settings, and where a setting was not honoured."""

from collections.abc import Iterator, Sequence

from tooljudge.analysis.summary.schema import ModelReport


def differing(models: Sequence[ModelReport]) -> list[str]:
    """The names of the settings that are not the same in every row that was played here."""
    played = [model.settings for model in models if model.settings]
    names = dict.fromkeys(name for settings in played for name in settings)
    return [name for name in names if len({str(one.get(name)) for one in played}) > 1]


def setting_warnings(models: Sequence[ModelReport]) -> Iterator[str]:
    if names := [name for name in differing(models) if name != "protocol"]:
        yield f"The rows differ in their settings: {', '.join(names)}."
    for model in models:
        think, spent = model.sampling.think, model.spending
        if think == "off" and spent.reasoning_tokens:
            yield f"{model.name} thought although think was off: its server did not honour that."
        elif think not in (None, "off") and spent.replies and not spent.reasoning_tokens:
            yield (
                f"{model.name} showed no thinking although think was {think}: its server did not "
                "honour that or hides the reasoning, or the model chose not to think."
            )
