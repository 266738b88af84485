"""Who failed what, on the smallest screen."""

from tests.support.reports import played, stored
from tests.support.stores import store_verdicts
from tooljudge.judge.verdict import Verdict
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.store.records import Target


def sides(user):
    return [(one.border_title, one.lines[-1].plain) for one in user.screen.pair.readers]


async def test_a_disagreement_opens_side_by_side_and_the_other_side_can_be_changed(drive, store):
    cities = {"a": "Oslo", "b": "Bergen", "c": "Bodø"}
    plays = [played(model, "easy") for model in cities]
    stored(store, plays + [played(m, "split", m == "a", city=city) for m, city in cities.items()])
    async with drive((80, 24)) as user:
        await user.press("i")
        assert "easy" in user.text()
        await user.press("f", "right", "enter")
        assert "easy" not in user.text()
        assert sides(user) == [("b", "│ It is 4 °C in Bergen."), ("a", "│ It is 4 °C in Oslo.")]
        await user.press("b")
        assert sides(user)[1] == ("c", "│ It is 4 °C in Bodø.")
        await user.press("escape")
        assert "It is 4" not in user.text()
        await user.press("e")
        assert (user.screen.conversation.result.model, user.screen.PAGE) == ("b", "review")


async def test_the_cursor_brings_each_of_many_models_into_view(drive, store):
    stored(store, [played(f"model-{n:02}", "s", n != 12) for n in range(1, 13)])
    async with drive((80, 24)) as user:
        await user.press("i")
        assert "✗" not in user.text()
        user.screen.cells.action_shift(11)
        await user.settle()
        assert "✗" in user.text()


async def test_a_model_that_does_not_fit_is_marked_in_the_ranking_and_the_grid(drive, store):
    sizes = {"small": 2 * 10**9, "large": 9 * 10**9}
    targets = [Target(label=m, info=ModelInfo(name=m, file_bytes=n)) for m, n in sizes.items()]
    stored(store, [played(m, "s") for m in sizes], targets=targets, config={"max_memory": "8GB"})
    async with drive((80, 24)) as user:
        for key in "si":
            await user.press(key)
            (marked,) = (line for line in user.text().splitlines() if "does not fit" in line)
            assert "large" in marked


async def test_a_rule_that_the_judge_found_broken_stands_in_the_transcript(drive, store):
    run = stored(store, [played(model, "s") for model in "ab"], ["judge"])

    def decide(_, result, rubric):
        broken = Verdict(rubric=rubric, score=1, reason="It guessed.", broken_rules=["Ask first."])
        return broken if (result.model, rubric) == ("a", "output") else 5

    store_verdicts(store, run, decide)
    async with drive((160, 50)) as user:
        await user.press("i")
        assert "✗ broke the rule “Ask first.” It guessed." in user.text()
