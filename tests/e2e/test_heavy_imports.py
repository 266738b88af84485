"""Which slow libraries our own code asks for. What a dependency loads by itself is its affair."""

from tests.support.cli import finished

HEAVY = {"numpy", "scipy", "matplotlib"}
WATCH = """
import builtins, sys
usual = builtins.__import__

def watched(name, globals=None, *rest, **options):
    if (globals or {}).get("__name__", "").partition(".")[0] == "tooljudge":
        print("imports", name.partition(".")[0], file=sys.stderr)
    return usual(name, globals, *rest, **options)

builtins.__import__ = watched
"""


def watched(cli, *words):
    outcome = finished(cli.spawn(*words, first=WATCH))
    assert outcome.status == 0, outcome.err[-2000:]
    return outcome.out, {name for name in HEAVY if f"imports {name}\n" in outcome.err}


def test_a_judged_run_and_its_closing_table_load_none_and_a_chart_loads_its_own(cli):
    cli.serve()
    out, heavy = watched(cli, "run", "good:1b", "--suite", "weather.yaml", "--judge", "wise")
    assert ("100% (44–100)" in out, heavy) == (True, set())
    assert watched(cli, "report", "--chart", "scores.svg")[1] == {"matplotlib"}


WATCH_THREADS = """
import sys, threading

def watched(event, arguments):
    if event == "import" and arguments[0] == "openai":
        on_the_loop = threading.current_thread() is threading.main_thread()
        print("openai holds up requests:", on_the_loop, file=sys.stderr)

sys.addaudithook(watched)
"""


def test_the_slow_part_of_instructor_loads_beside_the_requests_in_flight(cli):
    cli.serve()
    words = ("run", "good:1b", "--suite", "weather.yaml", "--judge", "wise")
    outcome = finished(cli.spawn(*words, first=WATCH_THREADS))
    assert outcome.status == 0, outcome.err[-2000:]
    assert "openai holds up requests: False" in outcome.err
