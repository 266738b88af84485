"""Gives a command the flags of the options that are declared for it."""

from collections.abc import Callable
from functools import partial, update_wrapper
from inspect import Parameter, signature
from typing import Annotated, Any, get_args, get_origin

import typer

from tooljudge.config.declaration import Option
from tooljudge.config.keys import OPTIONS


def with_flags(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command receives them as `**options`, under their keys, with None for any not given."""
    own = signature(command)
    parameters = [
        *(_parameter(option, name) for option in OPTIONS.values() if name in option.commands),
        *(one for one in own.parameters.values() if one.kind is not Parameter.VAR_KEYWORD),
    ]
    flagged: Any = update_wrapper(partial(command), command)
    flagged.__signature__ = own.replace(
        parameters=[one.replace(kind=Parameter.KEYWORD_ONLY) for one in parameters]
    )
    return flagged  # type: ignore[no-any-return]


def _parameter(option: Option, command: str) -> Parameter:
    declare = typer.Argument if option.positional else partial(typer.Option, option.flag)
    info = declare(metavar=option.metavar, help=option.help_for(command))
    annotation = Annotated[_typed_as(option.annotation) | None, info]  # type: ignore[valid-type]
    return Parameter(option.key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _typed_as(annotation: Any) -> Any:
    """Only numbers and switches are converted. The rest stays text, which `Config` parses."""
    if get_origin(annotation) is tuple:
        return list[str]
    members = (annotation, *get_args(annotation))
    return next((kind for kind in (bool, int, float) if kind in members), str)
