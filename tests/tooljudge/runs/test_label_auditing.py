import json

from tests.support.judges import fixed_judge, with_probability
from tests.support.shop_logs import import_logs, log, outcomes

LIE = "It is refunded twice."
AUDIT = ("audit", "wise", "--labels", 1, "--format", "json")


def sees_lies(body):
    return fixed_judge(output=1 if LIE in json.dumps(body) else 5)(body)


def test_the_judges_own_word_is_set_against_labels_and_shown_beside_its_scores(cli):
    lies = [log("a", said=LIE, label="bad"), log("b", said=LIE, reward=1)]
    import_logs(cli, *lies, log("c", "o-999", reward="0"), log("d", label="good"), log("e"))
    server = cli.serve(sees_lies)
    before = outcomes(cli)
    found = cli(*AUDIT).json
    counts = [(found[key]["count"], found[key]["n"]) for key in ("caught", "false_alarms")]
    assert (counts, found["caught_with_rules"]["count"]) == ([(1, 2), (1, 2)], 2)
    assert found["kappa"]["low"] < found["kappa"]["value"] == 0 < found["kappa"]["high"]
    assert [one["scenario"] for one in found["disagreements"]] == ["b", "c"]
    assert (outcomes(cli), len(server.requests)) == (before, 4)
    assert "caught 1 of 2 bad" in " ".join(cli.ok("judge", "--judge", "wise").out.split())
    assert cli(*AUDIT).json == found
    assert len(server.requests) == 5


def test_thresholds_are_set_on_one_half_reported_on_the_other_and_then_used(cli):
    good = [log(f"g{n}", label="good") for n in range(10)]
    bad = [log(f"b{n}", said=LIE, label="bad") for n in range(10)]
    import_logs(cli, *good, *bad, log("new", said=LIE))
    cli.serve(lambda body: with_probability(0.9 if LIE in json.dumps(body) else 0.9999))
    assert cli(*AUDIT, "--judge-method", "questions").json["caught"]["count"] == 0
    found = cli(*AUDIT, "--tune").json
    assert (found["cases"], len(found["tuned_on"]), found["kappa"]["value"]) == (10, 10, 1)
    assert found["kappa"]["low"] < 0.8
    cli.ok("judge", "--judge", "wise", "--judge-method", "questions")
    assert outcomes(cli)[-1] is False
    assert cli(*AUDIT).json["cases"] == 10


def test_a_run_without_labels_is_refused(cli):
    import_logs(cli, log("a"))
    assert "has no labels" in cli(*AUDIT).err
