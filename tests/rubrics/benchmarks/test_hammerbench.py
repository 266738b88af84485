import pytest

from tests.support.benchmarks import answered, hammerbench_row, load, passes, table
from tooljudge.rubrics.benchmarks.metrics import score_case
from tooljudge.rubrics.benchmarks.rouge import rouge_l

GOLD = [{}, {"city": "Oslo"}, {"city": "Oslo", "day": "Friday"}, {"city": "Oslo", "size": "2"}]


@pytest.mark.parametrize(
    ("reference", "prediction", "score"),
    [
        ("april 1, 2023", "on april 1, 2023", 0.857),
        ("yue b67890", "b67890", 0.667),
        ("1.5", "5.1", 1),
        ("a a a b", "a b", 1),
        ("...", "a", 0),
    ],
)
def test_rouge_follows_the_package(reference, prediction, score):
    assert rouge_l(reference, prediction) == pytest.approx(score, abs=1e-3)


@pytest.fixture
def conversation(tmp_path):
    return load("hammerbench", tmp_path / "HammerBench_Based.json", [hammerbench_row(*GOLD, id=0)])


@pytest.mark.parametrize("mode", ["paper", "corrected"])
def test_an_extra_key_in_the_third_of_four_snapshots(conversation, mode):
    given = [GOLD[0], GOLD[1], GOLD[2] | {"size": "4"}, GOLD[3]]
    played = [answered(c, [("Food.book", a)]) for c, a in zip(conversation, given, strict=True)]
    assert table(played, "Based", mode) == {
        "Func Acc": 1,
        "Args Acc": 0.75,
        "hallucination rate": 0.25,
        "missing rate": 0,
        "progress rate": 0.5,
        "success rate": 0,
    }


def test_a_first_miss_zeroes_the_conversation_in_paper_mode_only(conversation):
    calls = [("Food.cancel", {}), ("Food.book", {}), *(("Food.book", a) for a in GOLD[2:])]
    played = [answered(case, [call]) for case, call in zip(conversation, calls, strict=True)]
    unfinished = {"progress rate": 0, "success rate": 0}
    assert table(played, "Based", "paper") == {"Func Acc": 0, "Args Acc": 0, **unfinished}
    assert table(played, "Based") == {
        "Func Acc": 0.75,
        "Args Acc": 0.5,
        "hallucination rate": 0,
        "missing rate": 1 / 3,
        **unfinished,
    }


def test_an_irrelevance_case_wants_no_call_despite_its_label(tmp_path):
    first, second = load("hammerbench", tmp_path / "ir_ST_Perfect.json", [hammerbench_row({})] * 2)
    played = [answered(first, "No tool does that."), answered(second, [("Food.book", {})])]
    assert table(played, "ir-ST-Perfect") == {"irrelevance": 0.5}


@pytest.mark.parametrize(
    ("request_text", "gold", "given", "paper", "corrected"),
    [
        ("Book", "April 1, 2023", "on april 1, 2023!", 1, 1),
        ("Book", "Yue B67890", "B67890", 0, 0),
        ("Book", "1.5", "5.1", 1, 0),
        ("Book", 2, 2.0, 0, 1),
        ("Book", "08540", "8540", 0, 0),
        ("订座", "广州", "广州市。", 1, 1),
        ("订座", "广州", "深圳", 0, 0),
        ("订座", "KFC", "kfc", 0, 0),
    ],
)
def test_values_match_by_language_and_mode(tmp_path, request_text, gold, given, paper, corrected):
    row = hammerbench_row({"city": gold}, request=request_text)
    [case] = load("hammerbench", tmp_path / "ST_Perfect.json", [row])
    played = [answered(case, [("Food.book", {"city": given})])]
    label = score_case(played[0])[1]["slices"]["type"]
    assert table(played, label, "paper")["Args Acc"] == paper
    assert table(played, label)["Args Acc"] == corrected


def test_empty_values_are_not_inventions(conversation):
    assert passes(conversation[0], [("Food.book", {"city": "", "day": "\\"})])
    assert not passes(conversation[0], [("Food.book", {"city": "unknown"})])
