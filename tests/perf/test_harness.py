"""The speed benchmark still fits the product, and refuses to time a job that was not done."""

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def measures(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "perf")
    return importlib.import_module("measures")


@pytest.fixture
def bench(measures, tmp_path):
    return measures.Bench(measures.Launcher(tmp_path), measures.Inspect(tmp_path / "unused"), 2)


def test_the_job_is_scored_and_its_store_can_be_multiplied(measures, bench):
    assert [row.measure for row in measures.scaling(bench)] == [
        "`report` CPU at 10 and 100 conversations",
        "`export` CPU at 10 and 100 conversations",
    ]


def test_a_contender_that_skips_conversations_gets_no_figure(measures, bench):
    class Shirker(measures.BareLoop):
        def command(self, url, size, folder):
            return super().command(url, size._replace(scenarios=1), folder)

    with pytest.raises(SystemExit, match="call: 1, and not 2"):
        bench.done(Shirker(), measures.Size(2))


@pytest.mark.skipif(sys.platform != "linux", reason="it pins a process and reads /proc")
def test_the_service_answers_every_caller(measures, bench):
    assert list(measures.service(bench))[-1].figures == ["20 answered"]
