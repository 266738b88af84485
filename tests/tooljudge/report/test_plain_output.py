"""What `run` prints, and the page that `report` writes by default."""

import re

import pytest
from rich.cells import cell_len

from tests.support.cli import CITIES, roles
from tests.support.reports import outage, played, stored, sweep
from tests.support.stores import store_verdicts
from tooljudge.judge.verdict import CheckAnswer, Verdict
from tooljudge.report import build_report, render, render_summary
from tooljudge.store import Store

MARKDOWN = re.compile(r"\*\*|```|\\[_*\[\]|]|&[lg]t;|^#|^\| ", re.MULTILINE)
BUILDS = ["gemma3:4b-it-q8_0", "gemma3:4b-it-q4_0", "gemma3:4b-it-qat"]
LONG = [f"hf.co/bartowski/Qwen2.5-7B-Instruct-GGUF:{one}" for one in ("Q8_0", "Q4_K_M", "IQ2_XS")]


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db") as store:
        yield store


def field(store, names):
    """Each model fails more often than the one before, and the last meets an outage."""
    plays = [played(name, f"s{n}", n >= 4 * at) for at, name in enumerate(names) for n in range(20)]
    return stored(store, [*plays[:-1], outage(names[-1], "s19")])


def write_up(store, run):
    return render(store, [run]).partition("## Each model")[2].partition("\n## ")[0]


@pytest.mark.parametrize("names", [BUILDS, LONG, ["*[x](y)_", "模型" * 20, "<b>"]])
def test_a_run_prints_a_screenful_with_whole_names_and_no_escapes(store, names):
    shown = render_summary(build_report(store, [field(store, names)]))
    lines = shown.splitlines()
    assert (len(lines) <= 25, max(map(cell_len, lines)) <= 100) == (True, True)
    assert all(re.search(rf"^\d\S* +{re.escape(name)}", shown, re.MULTILINE) for name in names)
    assert not MARKDOWN.search(shown)
    assert "1 of 60 conversations is unscored. To try again: tooljudge resume 1" in shown


def test_markdown_is_printed_only_where_it_is_asked_for(cli):
    cli.serve()
    for words in (
        ["run", "good_", "bad_", "--suite", "weather.yaml"],
        ["compare", "good_", "bad_"],
    ):
        done = cli.ok(*words)
        assert not MARKDOWN.search(done.out + done.err)
        assert max(map(len, done.out.splitlines())) <= 100
    assert MARKDOWN.search(cli.ok("compare", "good_", "bad_", "--format", "md").out)


def test_a_suggested_command_works_on_the_same_store(cli):
    cli.serve()
    shown = cli.run("bad", "--db", "other.db").out
    commands = re.findall(r": tooljudge (.*)", shown)
    assert [cli(*command.split()).status for command in commands] == [0, 0]


def test_a_score_with_unscored_conversations_is_a_range_and_not_their_mean(store):
    run = stored(store, [played("m", "a"), outage("m", "b")])
    assert re.search(r"m +50% to 100% .* 2\.5–5\.0", render_summary(build_report(store, [run])))


def test_the_default_report_is_short_and_holds_no_command(store):
    page = render(store, [field(store, BUILDS)], title="Gemma 3 | QAT")
    assert page.startswith("# Gemma 3 \\| QAT\n")
    assert len(page.splitlines()) <= 120
    sections = ["Scores", "Each build against its base", "Each model", "How it was measured"]
    assert re.findall(r"^## (.*)", page, re.MULTILINE) == sections
    for text in (page, render(store, [sweep(store)])):
        assert not re.search(r"tooljudge [a-z]| --[a-z]|[†‡§≥≈]|\bgaps?\b|unread|ceiling", text)


def test_the_owner_of_a_report_is_told_what_its_readers_are_not(cli):
    with Store(cli.db) as store:
        field(store, BUILDS)
    assert "tooljudge resume 1" in cli.ok("report").err
    assert "tooljudge resume 1" in cli.ok("report", "--full").out


def test_a_score_is_explained_by_its_usual_mistake_and_not_by_its_worst(store):
    transcript, assessment = played("m", "worst", False, city="Atlantis")
    plays = [(transcript, assessment.replace(scores={"selection": 5, "extraction": 0}))]
    plays += [played("m", f"s{n}", n >= 3) for n in range(19)]
    text = write_up(store, stored(store, plays))
    assert "Atlantis" not in text
    assert (
        "It went wrong in 4 of 20 conversations, where it called the right tool with other values. "
        'Asked “How warm is Oslo?”, it called weather({"city": "Bergen"}); '
        "city is Bergen, not Oslo."
    ) in text
    assert "it can be trusted to choose the right tool. It cannot be trusted to fill in" in text


def test_a_judges_finding_is_told_in_the_models_words_with_the_judges_reason(store):
    run = stored(store, [played("m", f"s{n}") for n in range(10)], ["judge"])
    check = CheckAnswer(check="backed", passed=False, message=3, quote="4 °C in Oslo")

    def decide(_, result, rubric):
        if rubric == "output" and result.scenario < "s3":
            return Verdict(rubric=rubric, score=2, reason="No result says so.", checks=[check])
        return 5

    store_verdicts(store, run, decide)
    text = write_up(store, run)
    assert "3 of 10 conversations, where the judge marked it down." in text
    assert "it said “4 °C in Oslo”. The judge's reason: No result says so." in text
    assert "It cannot be trusted to report results accurately." in text


@pytest.mark.parametrize(("scenarios", "passes"), [(3, True), (20, False)])
def test_no_trust_is_claimed_on_a_few_scenarios_or_for_a_model_that_fails(store, scenarios, passes):
    run = stored(store, [played("m", f"s{n}", passes) for n in range(scenarios)])
    assert "can be trusted to" not in write_up(store, run)


def test_a_judge_is_the_tester_only_of_a_suite_that_needs_one_and_the_run_says_so(cli):
    server = cli.serve()
    goals = cli.suite(CITIES[:1], key="goal")
    assert "the judge wise is one too" in cli.run("good", "--judge", "wise").err
    assert roles(server.requests)["tester"]
    server.requests.clear()
    opening = "- opening: What is the weather in Oslo?\n        goal:"
    goals.write_text(goals.read_text().replace("- goal:", opening))
    assert "tester" not in cli.run("good", "--judge", "wise").err
    assert not roles(server.requests)["tester"]


def test_a_model_whose_conversations_are_all_open_is_listed_before_one_that_failed(store):
    plays = [played("failing", f"s{n}", False) for n in range(12)]
    for transcript, assessment in (played("unread", f"s{n}") for n in range(12)):
        plays.append((transcript, assessment.replace(to_read=("graceful_failure",))))
    report = build_report(store, [stored(store, plays)])
    assert [(one.model, one.rank) for one in report.ranking] == [("unread", 1), ("failing", 1)]
    assert report.recommended_reason == (
        "No model is known to have succeeded yet. 12 open conversations could change the answer."
    )


def test_no_chance_is_given_that_unscored_conversations_could_overturn(store):
    plays = [played("a", f"s{n}", n > 3) for n in range(20)]
    plays += [outage("b", f"s{n}") for n in range(20)]
    assert "hance" not in render(store, [stored(store, plays)])


def test_a_mistake_is_told_under_its_own_rubric_alone(store):
    transcript, assessment = played("m", "s", False)
    run = stored(
        store, [(transcript, assessment.replace(scores={"selection": 2, "extraction": 1}))]
    )
    selection, extraction = write_up(store, run).split("\n- ")[1:3]
    assert ("Bergen" in selection, "Bergen" in extraction) == (False, True)


def test_a_few_scenarios_are_not_too_little_to_say_what_is_then_said(store):
    text = write_up(store, stored(store, [played("m", f"s{n}", False) for n in range(4)]))
    assert "It cannot be trusted to" in text
    assert "too little to say" not in text


def test_builds_with_no_scenario_in_common_are_not_compared(store):
    run = stored(store, [played(name, name) for name in BUILDS])
    assert "against its base" not in render(store, [run])


def test_no_trust_is_claimed_on_a_rubric_that_often_lost_marks(store):
    plays = [played("m", f"s{n}") for n in range(14)]
    for transcript, assessment in (played("m", f"bad{n}", False) for n in range(6)):
        plays.append((transcript, assessment.replace(scores={"selection": 4, "extraction": 1})))
    assert "can be trusted to choose" not in write_up(store, stored(store, plays))
