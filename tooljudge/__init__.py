"""The public Python API. docs/api.md describes it."""

from importlib import import_module
from typing import TYPE_CHECKING

from tooljudge.parts import check_parts
from tooljudge.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from tooljudge.public import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The names load on first use, because `tooljudge --help` imports this file too."""
    check_parts()
    public = vars(import_module("tooljudge.public"))
    names = [one for one in public if not one.startswith("_")]
    if name == "__all__":
        return [*names, "__version__"]
    if name not in names:
        raise AttributeError(f"module 'tooljudge' has no attribute '{name}'")
    return public[name]
