"""Small runs with stated assessments, so that a change to the rules moves no report's snapshot."""

from tests.support.stores import store_verdicts
from tests.support.trust import vouched_for
from tooljudge.conversations.model.message import Call, Message, ToolResult, Usage
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.judge.verdict import CheckAnswer, Verdict
from tooljudge.rubrics.assessment import Assessment, Finding
from tooljudge.rubrics.definitions.loader import load_rubrics
from tooljudge.runner.endpoints.naming import info_from_name
from tooljudge.runs.scoring import create_run, override_score, save_transcript
from tooljudge.store.records import Setup, SuiteInfo, Target

_RUBRICS = ("selection", "extraction", "output")
_EXPECT = Expect(calls=[ExpectedCall(name="weather", arguments={"city": "Oslo"})], mentions=["4"])


def played(model, name, passed=True, *, city="Bergen", trial=1, well_formed=True, **fields):
    """A transcript and its assessment. A failing one asks for `city` instead of Oslo."""
    scenario = Scenario(
        id=name,
        suite="weather",
        rubrics=_RUBRICS,
        tools=[Tool(name="weather")],
        turns=[Turn(user="How warm is Oslo?", expect=_EXPECT)],
        **fields,
    )
    city = "Oslo" if passed else city
    usage = Usage(prompt_tokens=100, completion_tokens=10, seconds=0.5)
    call = Call(id="c1", name="weather", arguments={"city": city})
    answer = f"It is 4 °C in {city}."
    messages = [
        Message(role="user", content="How warm is Oslo?", turn=0),
        Message(role="assistant", reasoning="Look it up.", calls=[call], turn=0, usage=usage),
        Message(role="tool", results=[ToolResult(call_id="c1", value={"celsius": 4})], turn=0),
        Message(role="assistant", content=answer, text=answer, turn=0, usage=usage),
    ]
    wrong = Finding(check="wrong_argument", message=1, detail=f"city is {city}, not Oslo")
    assessment = Assessment(
        rubrics=_RUBRICS,
        findings=() if passed else (wrong,),
        passed=passed,
        well_formed=well_formed,
        scores={"selection": 5, "extraction": 5 if passed else 1},
        caps={} if passed else {"extraction": 3},
        measures={"task_success": float(passed)},
        error_kinds=() if passed else ("wrong argument",),
    )
    return Transcript(scenario=scenario, model=model, trial=trial, messages=messages), assessment


def outage(model, name):
    transcript, assessment = played(model, name)
    fault = Fault(owner="server", detail="HTTP 503")
    return transcript.replace(messages=transcript.messages[:1], fault=fault), assessment


def stored(store, plays, judges=(), **setup):
    """Plans every scenario for every model, as a run does, and saves those that were played."""
    labels = dict.fromkeys(transcript.model for transcript, _ in plays)
    scenarios = {(t.scenario.id, t.scenario.variant): t.scenario for t, _ in plays}
    plain = sum(not variant for _, variant in scenarios)
    defaults = {
        "targets": [Target(label=label, info=info_from_name(label)) for label in labels],
        "judges": [vouched_for(name) for name in judges],
        "rubrics": load_rubrics(),
        "suites": [SuiteInfo(name="weather", digest="5ca1ab1e", scenarios=plain)],
        "trials": max(transcript.trial for transcript, _ in plays),
    }
    setup = Setup(**defaults | setup)
    run = create_run(store, setup, list(scenarios.values()))
    ids = {(r.model, r.scenario, r.variant, r.trial): r.id for r in store.results(run)}
    for transcript, assessment in plays:
        scenario = transcript.scenario
        conversation = ids[transcript.model, scenario.id, scenario.variant, transcript.trial]
        save_transcript(store, run, setup, conversation, transcript, assessment)
    return run


def from_before_checks(store, run):
    """Makes a run's judges unchecked, as an earlier release stored them."""
    setup = store.run(run).setup
    judges = tuple(judge.replace(trust=None, is_vouched_for=False) for judge in setup.judges)
    store.save_setup(run, setup.replace(judges=judges))


def sweep(store):
    """A base and its QAT build, with a variant, an outage, a judge's gap and an override."""
    base, qat = "gemma3:4b-it-q8_0", "gemma3:4b-it-qat"
    plays = [
        played(qat, "first", False, tags=["hard"]),
        played(qat, "second", well_formed=False),
        outage(qat, "third"),
        played(qat, "first", False, variant="masked"),
        played(base, "first", tags=["hard"]),
        played(base, "second"),
        played(base, "third"),
        played(base, "first", False, variant="masked"),
    ]
    run = stored(
        store,
        plays,
        ["gemma3:27b"],
        command="tooljudge run 'gemma3:4b-*' --judge gemma3:27b",
        version="1.0",
        hardware="2 cores",
        variants=["masked"],
        notes=["The server was shared."],
    )

    def decide(_, result, rubric):
        if rubric == "output" and result.model == qat:
            return None
        if rubric == "extraction" and not result.passed:
            check = CheckAnswer(check="grounded", passed=False, message=1, quote="Bergen")
            return Verdict(rubric=rubric, score=4, reason="Another city.", checks=[check])
        return 5

    store_verdicts(store, run, decide)
    override_score(store, list(store.results(run))[5].id, "output", 3, "Too curt.")
    return run
