"""The process in which a Python file's tools run in a sandbox, since it needs its own folder.

It reads orders from standard input and writes events to standard output, each a line of JSON.
"""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import unquote

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.suite.toolsources.python_file import load_module
from tooljudge.conversations.suite.toolsources.python_tools import calling, tools_of
from tooljudge.conversations.suite.toolsources.sandbox import VARIABLE, Sandbox, named_path

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    f"from {__name__} import main; main(*sys.argv[2:])"
)
_WRITES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.truncate", "os.chmod", "os.mkdir"), (0,)),
    **dict.fromkeys(("open", "sqlite3.connect", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.rename", "os.link"), (0, 1)),
    "os.symlink": (1,),
}
"""Python's audit events that may write, and which of their arguments are the paths."""


def host_command(file: str, box: Sandbox) -> list[str]:
    search_path = json.dumps([os.path.abspath(entry) for entry in sys.path])  # noqa: PTH100
    places = (file, str(box.folder), str(box.path))
    return [sys.executable, "-P", "-u", "-c", _START, search_path, *places]


def main(file: str, folder: str, copy: str) -> None:
    # The tools' own output, and that of their subprocesses, must stay out of the events.
    events, orders = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(0))
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def tell(event: JsonObject) -> None:
        print(json.dumps(event), file=events, flush=True)

    async def serve(module: ModuleType, guard: _Guard) -> None:
        async with calling(module, on_threads=False) as call:
            tell({"loaded": True})
            while line := await asyncio.to_thread(orders.readline):
                order = json.loads(line)
                if "names" in order:
                    tools = await tools_of(module, order["names"], order["hooks"])
                    tell({"tools": [tool.model_dump(mode="json") for tool in tools]})
                    continue
                try:
                    event: JsonObject = {"result": await call(order["name"], order["arguments"])}
                except InputError as error:
                    event = {"refused": vars(error)}
                except (Exception, SystemExit) as error:
                    event = {
                        "result": [
                            {"name": type(error).__name__, "message": Masker()(str(error))},
                            True,
                        ]
                    }
                tell({"refused": vars(guard.refusal)} if guard.refusal else event)

    guard = _Guard(Path(folder), file)
    try:
        asyncio.run(serve(_load(Path(file), Path(folder), Path(copy), guard), guard))
    except InputError as error:
        named = (error.file or "").replace(copy, folder) or None
        tell({"refused": vars(guard.refusal or error) | {"file": named or file}})


def _load(file: Path, folder: Path, copy: Path, guard: Callable[[str, Any], None]) -> ModuleType:
    os.chdir(copy)
    os.environ[VARIABLE] = str(copy)
    sys.dont_write_bytecode = file.parent.is_relative_to(folder) or sys.dont_write_bytecode
    sys.addaudithook(guard)
    module = load_module(copy / file.relative_to(folder) if file.is_relative_to(folder) else file)
    own = [one for name, one in sys.modules.items() if name.startswith(module.__name__)]
    for names in map(vars, own):
        # A constant such as `DB = HERE / "data/shop.db"` is pointed at the copy.
        for name, value in list(names.items()):
            is_path = isinstance(value, Path) or (isinstance(value, str) and os.sep in value)
            path = named_path(str(value), file.parent) if is_path else None
            if path and path.is_relative_to(folder) and not name.startswith("__"):
                is_whole = Path(value).expanduser().is_absolute() or file.parent != folder
                if is_whole and not path.is_relative_to(copy):
                    names[name] = type(value)(copy / path.relative_to(folder))
    return module


class _Guard:
    """Stops Python code that would write to the user's folder in place of its copy."""

    def __init__(self, folder: Path, file: str) -> None:
        self._folder, self._file = folder, file
        self.refusal: InputError | None = None

    def __call__(self, event: str, arguments: Any) -> None:
        if event not in _WRITES:
            return
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        for given in (arguments[at] for at in _WRITES[event]):
            if not isinstance(given, str | bytes | os.PathLike):
                continue
            written = os.fsdecode(given)
            if written.startswith("file:"):
                written = unquote(written.removeprefix("file:").partition("?")[0])
            path = Path(os.path.realpath(written))
            is_there = event == "os.mkdir" and path.exists()
            if (
                path.is_relative_to(self._folder)
                and not is_there
                and "__pycache__" not in path.parts
            ):
                self.refusal = InputError(
                    f"the tools would write to {path} itself, and not to its copy",
                    f"Open it by a path relative to the sandbox, or from the variable {VARIABLE}.",
                    file=self._file,
                )
                raise PermissionError(self.refusal.problem)
