"""What the first release's store shows today. A change here is a change that users see.

Each format's layout has its own snapshot in tests/tooljudge/report.
"""

import pytest

from tests.support.judges import fixed_judge

RATES = ("success_rate", "pass_rate", "well_formed", "overall_estimate")


def number(value):
    return "-" if value is None else f"{value:.3g}"


def estimate(found):
    mean, low, high = (number(found[key]) for key in ("mean", "low", "high"))
    return f"{mean} ({low} to {high}), n {found['n']}, left out {found['left_out']}"


@pytest.mark.parametrize("run", [1, 2, 3, 4])
def test_the_scores_of_each_model(released, snapshot, run):
    report = released("report", run, "--format", "json").json
    lines = [report["recommended_reason"], *report["warnings"]]
    for model in report["models"]:
        lines.append(model["model"])
        for name, found in ({key: model[key] for key in RATES} | model["rubrics"]).items():
            if found["n"] or found["left_out"]:
                lines.append(f"  {name}: {estimate(found)}")
    assert "\n".join(lines) == snapshot


@pytest.mark.parametrize("run", [1, 3, 4])
def test_the_outcome_of_each_conversation(released, snapshot, run):
    lines = []
    for line in released.export(run):
        outcome = ", ".join(f"{key} {line[key]}" for key in ("passed", "succeeded", "fault"))
        scores = " ".join(number(score["final"]) for score in line["scores"].values())
        checks = " ".join(finding["check"] for finding in line["findings"])
        lines.append(f"{line['model']} {line['scenario']}: {outcome}; {scores} {checks}".strip())
    assert "\n".join(lines) == snapshot


@pytest.mark.parametrize("command", ["runs", "compare shop:4b-q8_0 shop:4b-q4_0"])
def test_a_short_command_as_it_is_printed(released, snapshot, command):
    outcome = released(*command.split())
    assert f"exit {outcome.status}\n{outcome.out}" == snapshot


@pytest.mark.parametrize("format", ["md", "html", "junit", "csv"])
def test_each_format_holds_every_model(released, format):
    text = released("report", 1, "--format", format).out.replace("\\", "")
    assert [model for model in released.models(1) if model not in text] == []


def test_an_audit(released, snapshot):
    released.serve(fixed_judge(5, output=2), ["wise:27b"], ollama=True)
    outcome = released("audit", "wise:27b", "--limit", "8")
    assert f"exit {outcome.status}\n{outcome.out}" == snapshot
