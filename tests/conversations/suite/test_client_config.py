import json
from pathlib import Path

import pytest

from tests.support.sandboxes import files_server
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.format import ToolSource
from tooljudge.conversations.suite.toolsources.client_config import Launch, read_launch
from tooljudge.conversations.suite.toolsources.launching import pointed_at, shown_command
from tooljudge.conversations.suite.toolsources.sandbox import Sandbox
from tooljudge.conversations.suite.toolsources.sources import imported_tools, named_source
from tooljudge.runner.tools.isolation import check_isolation

VS_CODE = """{
  // Comments and trailing commas are allowed.
  "servers": {"a": {
    "command": "npx", "args": ["${workspaceFolder}/data", "http://x//y", 80,],
    "env": {"KEY": "${env:TEST_KEY}", "MODE": "${TEST_UNSET:-fast}", "ASKED": "${input:test-key}"},
    "envFile": "${workspaceFolder}/.env", /* too */
  },},
}"""


def config(folder, **servers):
    (folder / "client.json").write_text(json.dumps({"mcpServers": servers}))
    return folder / "client.json"


def test_a_config_is_read_as_its_client_would(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "k")
    (tmp_path / ".vscode").mkdir()
    (path := tmp_path / ".vscode/mcp.json").write_text(VS_CODE, "utf-8-sig")
    (tmp_path / ".env").write_text('MORE="m"\nKEY=other\n')
    env = {"KEY": "k", "MODE": "fast", "ASKED": "k", "MORE": "m"}
    command = ("npx", f"{tmp_path}/data", "http://x//y", "80")
    assert read_launch(path, "a") == Launch(command, tmp_path, env)
    assert named_source(f"{path}#a").mcp == (f"{path}#a",)


def test_several_servers_make_one_list_and_one_can_be_chosen(tmp_path):
    off = {"command": "./absent", "disabled": True}
    config(tmp_path, one=files_server("."), two=files_server("."), off=off)
    names = [tool.name for tool in imported_tools(ToolSource(mcp=("client.json",)), tmp_path)]
    assert len(names) == 12 and {"one_read_file", "two_read_file"} <= set(names)
    chosen = ToolSource(mcp=("client.json#two",), functions=("read_file",))
    [tool] = imported_tools(chosen, tmp_path)
    assert (tool.read_only, tool.binding.server, tool.binding.command) == (True, "two", ())


def test_a_neighbour_with_keys_and_no_folder_is_not_taken_to_be_in_the_sandbox(tmp_path):
    (tmp_path / "box").mkdir()
    config(tmp_path, files=files_server(), mail=files_server("inbox", env={"TOKEN": "t"}))
    with pytest.raises(InputError, match="the server 'mail'"):
        check_isolation(imported_tools(ToolSource(mcp=("client.json",), sandbox="box"), tmp_path))


@pytest.mark.parametrize(
    ("text", "choice", "problem"),
    [
        ('{"mcpServers": {\n"a": {"command" "x"}}}', "", r"client\.json:2: invalid JSON"),
        ('{"mcpServers": {}}', "", "no server that is enabled"),
        ("{}", "", "neither 'mcpServers' nor 'servers'"),
        ('{"mcpServers": {"files": {}}}', "#file", "Did you mean 'files'"),
        ('{"mcpServers": {"a": {"args": []}}}', "", "'a' needs a 'command'"),
        ('{"mcpServers": {"a": {"command": "${TEST_UNSET}"}}}', "", "TEST_UNSET, which is unset"),
    ],
)
def test_a_bad_config_says_what_is_wrong(tmp_path, text, choice, problem):
    (tmp_path / "client.json").write_text(text)
    with pytest.raises(InputError, match=problem):
        imported_tools(ToolSource(mcp=(f"client.json{choice}",)), tmp_path)


def test_each_folder_of_data_gives_way_to_the_copy_and_the_servers_code_stays(tmp_path):
    for name in ("box/sub", "other", "code"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "server.py").touch()
    words = f"uv --directory code run server.py box/sub --also=other {tmp_path}/box:/data"
    with Sandbox(tmp_path / "box") as box:
        launch = pointed_at(Launch(tuple(words.split()), tmp_path, {"DB": "box/new.db"}), box)
    assert launch.command == (
        *("uv", "--directory", f"{tmp_path}/code", "run", f"{tmp_path}/server.py"),
        *(f"{box.path}/sub", f"--also={box.path}", f"{box.path}:/data"),
    )
    assert (launch.directory, launch.env["DB"]) == (box.path, f"{box.path}/new.db")


def test_a_command_is_shown_without_its_keys():
    words = ("run", "--api-key", "one", "--token=two", "db://me:three@host", "four", "--port", "80")
    shown = shown_command(Launch(words, Path(), {"KEY": "four"}))
    assert "--port 80" in shown
    assert not any(key in shown for key in ("one", "two", "three", "four"))
