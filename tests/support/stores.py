"""Real stores, filled without a model."""

from tests.support.trust import vouched_for
from tooljudge.judge.verdict import Verdict
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.scoring import import_run, save_verdicts, verdict_keys
from tooljudge.store.records import Setup, Target


def store_run(store, transcripts, judges=(), **setup):
    """Stores the transcripts as one run, scored by the rules, and returns its id."""
    transcripts = list(transcripts)
    labels = dict.fromkeys(transcript.model for transcript in transcripts)
    defaults = {
        "targets": [Target(label=label, info=info_from_name(label)) for label in labels],
        "judges": [vouched_for(name) for name in judges],
        "rubrics": load_rubrics(),
        "trials": max(transcript.trial for transcript in transcripts),
    }
    return import_run(store, Setup(**defaults | setup), [(t, assess(t)) for t in transcripts])


def store_verdicts(store, run, decide):
    """`decide(judge_label, result, rubric_id)` gives a score, None for a gap, or a Verdict."""
    setup = store.run(run).setup
    for result in [result for result in store.results(run) if result.played]:
        for judge in setup.judges:
            verdicts = [_verdict(r, decide(judge.label, result, r)) for r in result.scores]
            save_verdicts(store, run, setup, result.id, judge, verdicts, verdict_keys(setup))


def _verdict(rubric, decided):
    if isinstance(decided, Verdict):
        return decided
    if decided is None:
        return Verdict(rubric=rubric, problem="the reply was not JSON")
    return Verdict(rubric=rubric, score=decided, reason=f"It earns {decided}.")
