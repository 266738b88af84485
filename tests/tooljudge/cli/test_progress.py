from tooljudge.cli.progress import Display
from tooljudge.runs.events import Progress


def test_a_display_that_is_used_twice_draws_its_bars_both_times(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    display = Display()
    for task in ("playing", "judging"):
        with display:
            display(Progress(task, 0, 2))
            display(Progress(task, 2, 2))
        assert task in capsys.readouterr().err
