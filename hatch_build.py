"""Builds five of the repository's top folders into the `tooljudge` package."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("conversations", "judge", "rubrics", "runner", "tui")


class MapFolders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the folders where they are. A copy would hide them.
        if version != "editable":
            build_data["force_include"] |= {name: f"tooljudge/{name}" for name in FOLDERS}
