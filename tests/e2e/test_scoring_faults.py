"""Ordinary answers that rules misjudge easily, each played through the command line."""

import json
from pathlib import Path

import pytest

from tests.support.server import in_turn

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
CASES = [
    case
    for case in json.loads((FAULTS / "index.json").read_text(encoding="utf-8"))
    if case["how"] == "scoring" and not case["kind"].startswith("tester")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_play_gets_its_right_verdict(cli, case):
    play = json.loads((FAULTS / case["file"]).read_text(encoding="utf-8"))
    cli.write("suite.yaml", json.dumps({"scenarios": [{"id": play["id"], **play["scenario"]}]}))
    cli.serve(in_turn(*play["target"]))
    cli.ok("run", "target", "--suite", "suite.yaml")
    [line] = cli.export()
    assert line["passed"] is case["expected"]["passed"], line["findings"]
