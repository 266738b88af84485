import pytest

from tests.support.judges import fixed_judge
from tests.support.shop_logs import import_logs, log, outcomes


def test_a_label_decides_outlasts_judging_and_can_be_taken_back(cli):
    import_logs(cli, log("a"), log("b", "o-999"), log("c"))
    assert outcomes(cli) == [None, False, None]
    cli.ok("label", 1, "bad", "--message", 3, "--note", "Not confirmed")
    cli.ok("label", "b", "GOOD")
    cli.serve(fixed_judge(5))
    cli.ok("judge", "--judge", "wise")
    cli.ok("rescore")
    assert outcomes(cli) == [False, True, True]
    cli.ok("export", "-o", "run.jsonl")
    cli.ok("import", "run.jsonl")
    first = cli.export(2)[0]
    assert [first[key] for key in ("label", "label_message", "label_note")] == [
        *("bad", 3, "Not confirmed")
    ]
    assert outcomes(cli, 2) == [False, True, True]
    cli.ok("label", 2, "--clear")
    assert outcomes(cli, 1) == [False, False, True]


def test_a_reward_settles_an_open_log_and_clears_no_failure(cli):
    rewarded = [log("a", reward="0"), log("b", reward=1), log("c", "o-999", reward=1)]
    import_logs(cli, *rewarded, log("d", "o-999", label="good"), log("e", label="bad", reward=1))
    assert outcomes(cli) == [False, True, False, True, False]


@pytest.mark.parametrize(
    "text",
    [
        "id,label\n1,bad\n2,good\n",
        "\ufeffOur review;;\r\n\r\nLabel;Note;ID\r\nBAD;a, b; A \r\nGood;;b\r\n;;c\r\n",
        "sep=;\nid;label\n1.0;0\n2.0;1\n",
        "a\tfail\nb\tpass\n",
    ],
)
def test_a_spreadsheet_gives_the_same_labels_as_a_clean_file(cli, text):
    import_logs(cli, log("a"), log("b"), log("c"))
    cli.ok("label", cli.write("labels.csv", text))
    assert outcomes(cli) == [False, True, None]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("zzz,good,", "no conversation 'zzz'"),
        ("b,fine,", "'fine' is not a label"),
        ("a,good,", "the other label on line 2"),
        ("b,bad,2", "not a reply"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(cli, row, problem):
    import_logs(cli, log("a"), log("b"))
    outcome = cli("label", cli.write("labels.csv", f"id,label,message\na,bad,\n{row}\n"))
    assert outcome.status == 2 and "labels.csv:3" in outcome.err and problem in outcome.err
    assert outcomes(cli) == [None, None]


def test_numbers_that_could_be_either_kind_of_id_are_not_guessed(cli):
    import_logs(cli, log("2"), log("1"))
    assert "could be" in cli("label", cli.write("labels.csv", "id,label\n1,bad\n")).err
    cli.ok("label", cli.write("labels.csv", "log,label\n1,bad\n"))
    assert outcomes(cli) == [None, False]
    cli.ok("label", cli.write("labels.csv", "conversation,label\n1,good\n"))
    assert outcomes(cli) == [True, False]
