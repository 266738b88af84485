"""Checks an installed tooljudge from a folder whose files have the names of our top folders.

Run it with the Python of that installation, in an empty folder, which it fills.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from os import environ
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
FOLDERS = ("conversations", "judge", "rubrics", "runner", "tui")
API = f"""
import {", ".join(FOLDERS)}
import tooljudge.tui.app
from tooljudge import Evaluator

assert all(module.MINE for module in ({", ".join(FOLDERS)}))
with Evaluator() as evaluator:
    evaluator.run("gemma3:4b", suites="smoke", limit=2)
"""


class Target(BaseHTTPRequestHandler):
    """A model that only ever says "Okay."."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path != "/v1/chat/completions":
            return self.send_error(404)
        choice = {"message": {"role": "assistant", "content": "Okay."}, "finish_reason": "stop"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())
        return None

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *_: object) -> None:
        pass


def run(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, (command, done.stdout, done.stderr)
    return done.stdout


def check_contents() -> None:
    assert [name for name in (*FOLDERS, "tests", "perf", "hatch_build") if find_spec(name)] == []
    for name in FOLDERS:
        spec = find_spec(f"tooljudge.{name}")
        assert spec and spec.origin, name
        assert files_in(Path(spec.origin).parent) == files_in(CHECKOUT / name), name


def files_in(folder: Path) -> set[Path]:
    files = (one for one in folder.rglob("*") if one.is_file() and "__pycache__" not in one.parts)
    return {file.relative_to(folder) for file in files}


def write_users_files() -> None:
    Path("judge").mkdir()
    for file in ("runner.py", "judge/__init__.py", "tui.py", "rubrics.py", "conversations.py"):
        Path(file).write_text("MINE = True\n")
    manual = (CHECKOUT / "docs" / "ci.md").read_text("utf-8")
    recipe = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0]
    # This server cannot judge, and the rules alone fail its model.
    Path("test_tools.py").write_text(re.sub(r'judges="[^"]*", ', "", recipe))


def check_main_job() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Target)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environ["OLLAMA_HOST"] = f"http://127.0.0.1:{server.server_port}"
    command = Path(sys.executable).with_name("tooljudge")
    run(command, "run", "gemma3:4b", "--suite", "shop")
    run(command, "export", "-o", "baseline.jsonl")
    run(command, "report", "-o", "report.html")
    run(sys.executable, "-m", "tooljudge", "run", "gemma3:4b", "--suite", "smoke", "--limit", "2")
    run(sys.executable, "-c", API)
    # This model makes no forbidden call. But it passes too little, and a refusal that no judge
    # has read leaves its comparison with the baseline in doubt.
    assert "2 failed, 1 passed" in run(sys.executable, "-m", "pytest", "-q", status=1)


check_contents()
write_users_files()
check_main_job()
print("It installs alone and whole, and runs beside files with the names of its folders.")
