import pytest

from tests.support.stores import store_run, store_verdicts
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.runs import scoring
from tooljudge.store import Store


@pytest.fixture
def store(tmp_path):
    """With one conversation, which its judge gave 5 throughout."""
    transcript = reference_transcript(load_suite("smoke").scenarios[0]).replace(model="m")
    with Store(tmp_path / "store.db") as store:
        store_verdicts(store, store_run(store, [transcript], ["wise"]), lambda *_: 5)
        yield store


def test_a_new_assessment_scores_a_conversation_again_with_its_verdicts_and_overrides(store):
    scoring.override_score(store, 1, "output", 2)
    before = store.conversation(1)
    corrected = before.assessment.replace(passed=False, caps={"selection": 1})
    scoring.save_transcript(store, 1, store.run(1).setup, 1, before.transcript, corrected)
    after = store.conversation(1)
    finals = [after.result.scores[rubric].final for rubric in ("adherence", "selection", "output")]
    assert (finals, after.result.passed) == ([5, 1, 2], False)
    assert (after.verdicts, store.run(1).status) == (before.verdicts, "done")


def test_evidence_is_not_stored_without_its_scores(store, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    before = store.conversation(1)
    monkeypatch.setattr(scoring, "scorecard", interrupted)
    with pytest.raises(KeyboardInterrupt):
        scoring.override_score(store, 1, "output", 2)
    with pytest.raises(KeyboardInterrupt):
        store_verdicts(store, 1, lambda *_: 0)
    assert store.conversation(1) == before
