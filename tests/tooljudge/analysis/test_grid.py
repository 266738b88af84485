"""Scenarios by models."""

from tests.support.reports import outage, played, stored
from tooljudge.analysis.footprint import misfits
from tooljudge.analysis.grid import Entrant, build_grid, run_grid
from tooljudge.conversations.model.scenario import Turn
from tooljudge.report.sections.grid import cell_text
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.store import Store


def cells(grid):
    return [(row.scenario, row.variant, *map(cell_text, row.cells)) for row in grid.rows]


def test_only_known_outcomes_disagree_and_a_variant_follows_its_scenario(tmp_path):
    plays = [
        *(played(model, "split", model == "a") for model in "ab"),
        *(played(model, "hard", False) for model in "ab"),
        played("a", "down"),
        outage("b", "down"),
        *(played(model, "split", variant="masked") for model in "ab"),
    ]
    with Store(tmp_path / "s.db") as store:
        grid = run_grid(store, stored(store, plays))
    assert cells(grid) == [
        ("split", "", "✓", "✗"),
        ("split", "masked", "✓", "✓"),
        ("hard", "", "✗", "✗"),
        ("down", "", "✓", "unscored"),
    ]
    assert grid.disagreements == [grid.rows[0]]


def test_trials_are_counted_and_a_failed_one_opens_beside_another_models_success(tmp_path):
    plays = [played(m, "s", m == "b" or n != 2, trial=n) for m in "ab" for n in (1, 2, 3)]
    with Store(tmp_path / "s.db") as store:
        (row,) = run_grid(store, stored(store, plays)).disagreements
    assert [cell_text(cell) for cell in row.cells] == ["2✓ 1✗", "✓"]
    shown = row.cells[0].shown
    assert (shown.number, row.rivals(shown)[0].column) == (2, 1)


def test_the_rival_is_the_nearest_model_with_the_opposite_outcome(tmp_path):
    plays = [played(model, "s", model in "ae") for model in "abcde"]
    with Store(tmp_path / "s.db") as store:
        (row,) = run_grid(store, stored(store, plays)).rows
    assert [row.rivals(trial)[0].column for trial in row.trials] == [1, 0, 0, 4, 3]


def test_a_scenario_that_was_edited_between_runs_is_no_disagreement(tmp_path):
    transcript, assessment = played("b", "edited", False)
    scenario = transcript.scenario.replace(turns=(Turn(user="And Lima?"),))
    later = [played("b", "same", False), (transcript.replace(scenario=scenario), assessment)]
    with Store(tmp_path / "s.db") as store:
        runs = stored(store, [played("a", "same"), played("a", "edited")]), stored(store, later)
        grid = build_grid(store, [Entrant(m, run, m) for m, run in zip("ab", runs, strict=True)])
    assert cells(grid) == [("same", "", "✓", "✗"), ("edited", "", "✓", ""), ("edited", "", "", "✗")]
    assert grid.disagreements == [grid.rows[0]]


def test_a_model_over_the_limit_or_off_its_gpu_does_not_fit():
    facts = {
        "small": {"file_bytes": 2 * 10**9, "gpu_share": 1},
        "spilled": {"file_bytes": 7 * 10**9, "gpu_share": 0.6},
        "large": {"file_bytes": 9 * 10**9},
        "hosted": {},
    }
    infos = {name: ModelInfo(name=name, **told) for name, told in facts.items()}
    assert misfits(infos, None) == {"spilled": "does not fit on the GPU"}
    assert misfits(infos, 8 * 10**9) == {
        "spilled": "does not fit on the GPU",
        "large": "does not fit in 8.0 GB",
        "hosted": "not known to fit in 8.0 GB",
    }
