"""What each command prints for a fixed store. A change here is a change that users see."""

import pytest

from tests.support.judges import fixed_judge

PAIR = "shop:4b-q8_0 shop:4b-q4_0"
COMMANDS = [
    *(f"report 1 --format {format}" for format in ("md", "json", "csv", "html", "junit")),
    *(f"report {run}" for run in (2, 3, 4)),
    *(f"export {run}" for run in (1, 3, 4)),
    f"compare {PAIR}",
    f"compare {PAIR} --format json",
    "compare good:4b bad:4b",
    "show 1 --model shop:4b-q4_0",
    "runs",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_on_the_first_releases_store(released, snapshot, command):
    outcome = released(*command.split())
    assert f"exit {outcome.status}\n{outcome.out}" == snapshot


@pytest.mark.parametrize("format", ["md", "json"])
def test_an_audit(released, snapshot, format):
    released.serve(fixed_judge(5, output=2), ["wise:27b"], ollama=True)
    outcome = released("audit", "wise:27b", "--limit", "8", "--format", format)
    assert f"exit {outcome.status}\n{outcome.out}" == snapshot
