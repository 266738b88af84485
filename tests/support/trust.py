"""Mock judges count as with --trust-judge, unless a test asks for the `checks` fixture."""

import pytest

from tooljudge.judge.audit.trust import Trust
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs import methods
from tooljudge.store.records import Judge

_is_vouched_for = methods.is_vouched_for
# This is no fixture, because runs are also made by fixtures that outlive a test.
methods.is_vouched_for = lambda judge, config: True


@pytest.fixture
def checks(monkeypatch, tmp_path):
    """Judges are checked, as they are for users."""
    monkeypatch.setattr(methods, "is_vouched_for", _is_vouched_for)
    monkeypatch.setattr("tooljudge.in_memory.user_cache_path", lambda name: tmp_path / name)


def vouched_for(name):
    trust = {"suites": Trust(), "logs": Trust()}
    return Judge(label=name, spec=name, info=info_from_name(name), trust=trust, is_vouched_for=True)
