"""Stores evidence together with the scores that follow from it, in one transaction."""

from collections.abc import Mapping, Sequence

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.judge.methods.questions.judging import questions_key
from tooljudge.judge.methods.verdict import verdict_key
from tooljudge.judge.scorecard import scorecard
from tooljudge.judge.verdict import Score, Verdict
from tooljudge.rubrics.applicable import rubrics_due, scenario_rubrics
from tooljudge.rubrics.assessment import RULES_VERSION, Assessment
from tooljudge.rubrics.rules import assess
from tooljudge.runner.blame import stored_error, with_blame, with_outage
from tooljudge.runs.setup_signs import TemplateWatch, is_about_a_template
from tooljudge.store import Store
from tooljudge.store.records import Judge, Override, Setup
from tooljudge.store.writer import Planned


def create_run(
    store: Store,
    setup: Setup,
    scenarios: Sequence[Scenario],
    by_system: Mapping[str, Sequence[Scenario]] | None = None,
) -> int:
    """Plans a conversation for each target, scenario and trial."""
    with store.transaction():
        stored = {
            system: [(store.add_scenario(one), gaps_of(setup, one)) for one in played]
            for system, played in (by_system or {"": scenarios}).items()
        }
        planned = (
            Planned(target.label, digest, trial, gaps)
            for target in setup.targets
            for digest, gaps in stored[target.system or ""]
            for trial in range(1, setup.trials + 1)
        )
        return store.add_run(setup.replace(rules_version=RULES_VERSION), planned)


def import_run(
    store: Store, setup: Setup, assessed: Sequence[tuple[Transcript, Assessment | None]]
) -> int:
    """A run of conversations that were held elsewhere. Each one's `model` is its label."""
    with store.transaction():
        planned = []
        for one, _ in assessed:
            gaps = gaps_of(setup, one.scenario) if one.fault else {}
            planned.append(Planned(one.model, store.add_scenario(one.scenario), one.trial, gaps))
        run = store.add_run(setup.replace(rules_version=RULES_VERSION), planned)
        for listed, (transcript, assessment) in zip(store.listing(run), assessed, strict=True):
            save_transcript(store, run, setup, listed.id, transcript, assessment)
            if transcript.label and not transcript.fault:
                store.save_labels({listed.id: transcript.label})
    return run


def gaps_of(setup: Setup, scenario: Scenario) -> dict[str, Score]:
    """Empty scores for an unplayed conversation, so that a report can tell unscored from N/A."""
    return dict.fromkeys(rubrics_due(setup.rubrics, scenario_rubrics(scenario), scenario), Score())


def save_transcript(
    store: Store,
    run: int,
    setup: Setup,
    conversation: int,
    transcript: Transcript,
    assessment: Assessment | None,
) -> None:
    """With a fault it stays unplayed, its findings stand, and its replies stay in the journal.

    Saving a played conversation with a new assessment scores it again, and keeps its verdicts.
    """
    has_findings = transcript.tester or (assessment and assessment.findings)
    # An earlier assessment must be replaced, even by one that finds nothing.
    if transcript.fault and not has_findings and not store.assessment(conversation):
        assessment = None
    with store.transaction():
        store.save_transcript(conversation, transcript, assessment)
        if transcript.fault:
            store.save_fault([conversation], transcript.fault)
        else:
            store.play_journal(run, conversation).forget()
        _rescore(store, setup, conversation)


def rescore_run(store: Store, run: int) -> None:
    """Applies today's rules to the stored transcripts. Verdicts and overrides are kept."""
    setup = store.run(run).setup
    for listed in store.listing(run):
        stored = store.conversation(listed.id)
        transcript, fault = stored.transcript, stored.transcript.fault
        if fault and is_about_a_template(fault.detail):
            continue
        if fault and fault.owner == "server" and setup.kind == "run":
            transcript = with_blame(transcript, stored_error(fault.detail))
        transcript = with_outage(transcript)
        if fault or listed.played:
            save_transcript(store, run, setup, listed.id, transcript, assess(transcript))
    for target in setup.targets:
        if broken := TemplateWatch(target, setup.notes).fault(store, run):
            void_row(store, run, setup, target.label, broken)
    # Older releases only warned of a broken template.
    notes = tuple(note for note in setup.notes if not is_about_a_template(note))
    store.save_setup(run, setup.replace(rules_version=RULES_VERSION, notes=notes))


def void_row(store: Store, run: int, setup: Setup, label: str, fault: Fault) -> None:
    """Makes gaps of all of a target's conversations. Their transcripts are kept."""
    with store.transaction():
        for result in list(store.results(run, label)):
            transcript = store.conversation(result.id).transcript
            if transcript.messages:
                store.save_transcript(result.id, transcript.replace(fault=fault), None)
            store.save_gap(result.id, gaps_of(setup, transcript.scenario), fault)
            store.play_journal(run, result.id).forget()


def save_verdicts(
    store: Store,
    run: int,
    setup: Setup,
    conversation: int,
    judge: Judge,
    given: Sequence[Verdict],
    keys: Mapping[str, str],
) -> None:
    """`keys` are the setup's `verdict_keys`."""
    with store.transaction():
        store.save_verdicts(conversation, judge, given, keys)
        # Replies that gave no verdict must not be replayed when the judge is asked again.
        # Answers to questions stay, so that other thresholds cost no request.
        if judge.method == "verdict" or any(verdict.score is None for verdict in given):
            for asked in filter(None, (judge, setup.larger_judge)):
                store.judge_journal(run, conversation, asked).forget()
        _rescore(store, setup, conversation)


def save_panel(store: Store, run: int, setup: Setup) -> None:
    """Puts the setup's judges and rubrics in force. No verdict is deleted."""
    with store.transaction():
        store.save_setup(run, setup)
        # With no judge left, no verdict counts, and those that were paid for can still be read.
        if setup.judges:
            store.put_in_force(run, setup.judges, verdict_keys(setup))
        played = [listed.id for listed in store.listing(run) if listed.played]
        store.save_fault(played, None)
        for conversation in played:
            _rescore(store, setup, conversation)


def override_score(
    store: Store, conversation: int, rubric: str, score: int | None, note: str = ""
) -> None:
    """Sets a person's score, or with None takes it back. The judge's value is kept."""
    result = store.result(conversation)
    setup = store.run(result.run).setup
    known = [one.id for one in setup.rubrics]
    if rubric not in known:
        raise InputError(f"there is no rubric '{rubric}'", f"Use one of: {', '.join(known)}.")
    if score is not None and (type(score) is not int or not 0 <= score <= 5):
        raise InputError(f"{score} is not a score", "Give a whole number from 0 to 5.")
    if not result.played:
        problem = f"conversation {conversation} was not played to its end"
        raise InputError(problem, f"Finish it with `tooljudge resume {result.run}`.")
    override = None if score is None else Override(score=score, note=jsontext.storable(note))
    with store.transaction():
        store.save_override(conversation, rubric, override)
        _rescore(store, setup, conversation)


def verdict_keys(setup: Setup) -> dict[str, str]:
    """Verdicts by another method or other thresholds have other keys, and so never count."""
    if not any(judge.method == "questions" for judge in setup.judges):
        return {rubric.id: verdict_key(rubric) for rubric in setup.rubrics}
    larger = setup.larger_judge
    trusts = (one.trust or {} for one in (*setup.judges, larger) if one)
    tuning = [trust.thresholds for parts in trusts for trust in parts.values() if trust.thresholds]
    how = jsontext.dumps([tuning, larger and (larger.label, larger.identity)])
    return {rubric.id: digest_of(questions_key(rubric), how) for rubric in setup.rubrics}


def _rescore(store: Store, setup: Setup, conversation: int) -> None:
    """Brings a conversation's scores up to date with its stored evidence."""
    assessment = store.assessment(conversation)
    if assessment is None:
        return
    result = store.result(conversation)
    scenario, verdicts = store.scenario(result.scenario_digest), store.verdicts(conversation)
    barred: set[tuple[str, str]] = set()
    for judge in (one for one in setup.judges if one.trust is not None):
        if trust := judge.trust_on(scenario):
            barred |= {(judge.label, one.id) for one in setup.rubrics if not trust.covers(one.id)}
        else:
            # Until its check has a result, the judge still owes every score.
            verdicts.pop(judge.label, None)
    card = scorecard(
        setup.rubrics,
        scenario,
        assessment,
        panel=[judge.label for judge in setup.judges],
        verdicts=verdicts,
        barred=barred,
        overrides={rubric: one.score for rubric, one in store.overrides(conversation).items()},
    )
    # A judge that was given up left its reason as the fault, and no verdict.
    fault = Fault(owner="judge", detail=card.problem) if card.problem else result.fault
    store.save_scorecard(conversation, card, fault if card.owed or not result.played else None)
