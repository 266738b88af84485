"""What the benchmarks do without the `benchmarks` extra."""

import sys

import pytest
from scipy.special import stdtrit

from tooljudge.rubrics.benchmarks.numerics import t_95


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 30, 51, 3000])
def test_the_critical_value_agrees_with_scipy(degrees):
    assert t_95(degrees) == pytest.approx(stdtrit(degrees, 0.975), rel=1e-9)


@pytest.mark.parametrize(("format", "library"), [("hammer", "scipy"), ("wildtoolbench", "jieba")])
def test_a_missing_extra_is_named_before_any_request(cli, monkeypatch, format, library):
    server = cli.serve()
    monkeypatch.setitem(sys.modules, library, None)
    outcome = cli("run", "good", "--suite", f"{format}:{cli.write('cases.json', '[]')}")
    assert (outcome.status, server.seen) == (2, [])
    assert "needs the 'benchmarks' extra" in outcome.err
