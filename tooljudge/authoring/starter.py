"""The files that `tooljudge init` writes."""

import json
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.json_schema import suite_json_schema
from tooljudge.conversations.suite.loader import CONFIG_NAME

_TEMPLATES = Path(__file__).with_name("starter_files")


def write_starter(folder: str | Path) -> list[Path]:
    """Writes a suite, a config and the suite's schema, or nothing if any of them exists."""
    folder = Path(folder)
    contents = {
        folder / name: (_TEMPLATES / name).read_text(encoding="utf-8")
        for name in ("suite.yaml", CONFIG_NAME)
    }
    contents[folder / "suite.schema.json"] = json.dumps(suite_json_schema(), indent=2) + "\n"
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in contents.items():
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for path in written:
            path.unlink()
        exists = isinstance(error, FileExistsError)
        problem = "already exists" if exists else f"cannot be written: {error.strerror}"
        fix = "Nothing was changed. Name another folder: tooljudge init FOLDER"
        raise InputError(problem, fix, file=error.filename or folder) from None
    return written
