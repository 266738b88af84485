"""The public Python API. docs/api.md describes it."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tooljudge.version import VERSION

__version__ = VERSION

# In a clone, five subpackages are links to the folders beside this one. Git on Windows may check
# a link out as a text file, and then the folders are imported from where they are.
if Path(__file__).with_name("runner").is_file():
    __path__.append(str(Path(__file__).parents[1]))

if TYPE_CHECKING:
    from tooljudge.public import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The names load on first use, because `tooljudge --help` imports this file too."""
    public = vars(import_module("tooljudge.public"))
    names = [one for one in public if not one.startswith("_")]
    if name == "__all__":
        return [*names, "__version__"]
    if name not in names:
        raise AttributeError(f"module 'tooljudge' has no attribute '{name}'")
    return public[name]
