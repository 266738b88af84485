"""A folder, a client's config for a server of its files, and targets that follow a script."""

import json
import sys
from pathlib import Path

from tests.support.server import calling

SERVER = str(Path(__file__).with_name("files_server.py"))
FILES = {"app.json": '{\n  "port": 80,\n  "debug": false\n}\n', "todo.txt": "milk\n"}
KEY = "a-key-of-the-server"


def files_server(folder="box", **more):
    return {"command": sys.executable, "args": ["-S", SERVER, str(folder)], **more}


def set_up_box(cli):
    for name, text in FILES.items():
        cli.write(f"box/{name}", text)
    server = files_server(cli.folder / "box", env={"FILES_KEY": KEY})
    cli.write("client.json", json.dumps({"mcpServers": {"files": server}}))
    return cli


def box_holds(cli):
    return {path.name: path.read_text() for path in (cli.folder / "box").iterdir()}


def one_scenario(cli, source, *calls, user="Do it.", scenario=None, **expect):
    """The command that plays a suite whose one turn expects these (name, arguments)."""
    expect["calls"] = [{"name": name, "arguments": arguments} for name, arguments in calls]
    entry = {"id": "a", "turns": [{"user": user, "expect": expect}], **(scenario or {})}
    cli.write("suite.yaml", json.dumps({"tools_from": [source], "scenarios": [entry]}))
    return "--suite", "suite.yaml", "--execute-tools"


def following(**routes):
    """Each model makes its own calls, one to a reply, and then says that it is done."""

    def answer(body):
        left = routes[body["model"]][sum(one["role"] == "tool" for one in body["messages"]) :]
        return calling(left[0]) if left else "Done."

    return answer


def verdicts(cli, command, **routes):
    """By model: whether it passed, and what was found."""
    cli.serve(following(**routes))
    cli.ok("run", *routes, *command)
    return {line["model"]: (line["passed"], str(line["findings"])) for line in cli.export()}
