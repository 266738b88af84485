"""The scoreboard, the review and the comparison, on stored runs."""

import random
import re
import sqlite3

import pytest

from tests.support.reports import from_before_checks, outage, played, stored, sweep
from tests.support.stores import store_run, store_verdicts
from tooljudge.analysis.statistics.means import run_means
from tooljudge.conversations.suite.loader import load_suite
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.report import build_report
from tooljudge.runs.scoring import override_score
from tooljudge.tui.quotes import locate
from tooljudge.tui.widgets.heatmap import board_of_means, board_of_report
from tooljudge.tui.widgets.lines import MARK
from tooljudge.tui.widgets.transcript import Highlight, transcript_blocks

BASE, QAT = "gemma3:4b-it-q8_0", "gemma3:4b-it-qat"


def listed(user):
    return [(entry.listed.model, entry.listed.scenario) for entry in user.screen.list.rows]


def marked(texts):
    return [t.plain[s.start : s.end] for t in texts for s in t.spans if s.style == MARK]


def highlighted(user):
    return marked(user.screen.transcript.lines)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_paint_has_the_figures_of_the_report(store, seed):
    chance = random.Random(seed)
    plays = [
        played(model, f"s{name}", chance.random() < 0.6, trial=trial, variant=variant)
        for model in ("a", "b")
        for name in range(7)
        for trial in (1, 2, 3)
        for variant in ("", "masked")
        if chance.random() < 0.9
    ]
    run = stored(store, [*plays, outage("c", "s0")], ["one", "two"] * bool(seed))
    store_verdicts(store, run, lambda *_: chance.choice([None, None, 0, 1, 2, 3, 4, 5]))
    override_score(store, next(one.id for one in store.results(run) if one.played), "planning", 2)
    first = board_of_means(store.run(run), run_means(store, run)).tiles
    full = board_of_report(build_report(store, [run])).tiles
    for model, row in first.items():
        for key, cell in row.items():
            # Only the report works out the range that unscored conversations leave.
            assert cell.share == full[model][key].share
            assert cell.text == full[model][key].text or "–" in full[model][key].text


@pytest.mark.parametrize("judges", [[], ["silent"]])
def test_the_first_paint_makes_no_mean_of_one_failures_ceiling(store, judges):
    transcript, assessment = played("m", "bad", False)
    unscored = assessment.replace(scores={}, caps={})
    rest = [(played("m", name)[0], unscored) for name in ("a", "b")]
    run = stored(store, [(transcript, unscored.replace(caps={"selection": 1})), *rest], judges)
    assert run_means(store, run)["m"].rubrics["selection"] is None
    assert build_report(store, [run]).models[0].rubrics["selection"].mean is None


def test_a_gap_lifts_no_model_in_the_order(store):
    plays = [played("lucky", "s0"), outage("lucky", "s1"), outage("lucky", "s2")]
    plays += [played("steady", f"s{number}", number > 0) for number in range(3)]
    tiles = board_of_report(build_report(store, [stored(store, plays)])).tiles
    success = {
        model: (row["=success"].text, row["=success"].ranking_value) for model, row in tiles.items()
    }
    assert success == {"lucky": ("33–100%", 1 / 3), "steady": ("67%", 2 / 3)}


async def test_sorting_puts_a_model_without_a_score_last_either_way(drive, store):
    stored(store, [outage("down", "s"), played("weak", "s", False), played("strong", "s")])
    async with drive() as user:
        await user.press("enter", "v", "o")
        assert user.screen.scores.models == ["strong", "weak", "down"]
        await user.press("o")
        assert user.screen.scores.models == ["weak", "strong", "down"]
        await user.click("#scores", offset=(3, 1))
        assert user.screen.scores.models == ["down", "strong", "weak"]


async def test_eight_builds_fit_a_small_screen_in_both_views(drive, store):
    builds = [f"gemma3:{size}b-it-{bits}" for size in (1, 4, 12, 27) for bits in ("q8_0", "q4_K_M")]
    stored(store, [played(build, f"s{at}") for build in builds for at in range(50)])
    async with drive((80, 24)) as user:
        await user.press("enter")
        assert "Recommended: gemma3:1b-it-q4_K_M." in user.text()
        assert all(re.search(rf"1–8 +{build} ", user.text()) for build in builds)
        await user.press("v")
        assert (
            len(set(re.findall(r"gemma3:\d+b(?:…|-it-)(?:q8_0|q4_K_M) +█100%", user.text()))) == 8
        )


async def test_a_common_failure_opens_its_example(drive, store):
    wrong, assessment = played("m", "s2", False, city="Narvik")
    worse = played("m", "s1", False)[0], assessment.replace(findings=(), scores={"selection": 0})
    stored(store, [played("m", "s0"), worse, (wrong, assessment)])
    async with drive() as user:
        await user.press("enter")
        assert "1× Called the right tool with other values. s2" in user.text()
        await user.press("tab", "down", "enter")
        assert user.screen.list.current.listed.scenario == "s2"
        assert listed(user)[0] == ("m", "s1")


async def test_a_failure_that_only_a_person_found_is_marked_in_a_comparison(drive, store):
    run = stored(store, [played("a", "s"), played("b", "s")])
    override_score(store, next(iter(store.results(run, "b"))).id, "output", 1)
    async with drive() as user:
        await user.press("c")
        assert "✗ output A person gave output 1." in user.text()


async def test_an_unchecked_judges_scores_are_marked_in_the_review(drive, store):
    run = sweep(store)
    from_before_checks(store, run)
    async with drive((160, 50)) as user:
        await user.press("enter")
        await user.press("enter")
        assert user.screen.PAGE == "review"
        assert re.search(r"[✓✗] \?", user.text())
        assert "unchecked Function Selection" in user.text()


async def test_a_cell_lists_the_conversations_behind_it_worst_first(drive, store):
    sweep(store)
    async with drive() as user:
        await user.press("enter", "v", "down", "right", "right", "right", "enter")
        assert listed(user) == [(QAT, "first"), (QAT, "second"), (QAT, "third")]
        assert highlighted(user) == ["Bergen"]
        await user.press("escape")
        assert user.screen.scores.place == (QAT, "extraction")


async def test_filters_and_search_narrow_the_list(drive, store):
    sweep(store)
    failed = [(QAT, "first"), (QAT, "first"), (BASE, "first")]
    overridden = (BASE, "second")
    async with drive() as user:
        await user.press("r", "f")
        assert listed(user) == [*failed[:2], overridden, failed[2]]
        await user.press("f")
        assert (user.screen.wanted.state, listed(user)) == ("disputed", failed)
        await user.press("f")
        assert (user.screen.wanted.state, listed(user)) == ("open", [])
        await user.press("f")
        assert {model for model, _ in listed(user)} == {QAT}
        await user.press("f", "f", "t", "down", "enter")
        assert listed(user) == [(QAT, "first"), (BASE, "first")]
        await user.press("slash")
        await user.type("bergen")
        assert (listed(user), highlighted(user)) == ([(QAT, "first")], ["Bergen"])
        await user.type(" and Rome")
        assert "Nothing matches." in user.text()
        await user.press("escape")
        assert len(listed(user)) == 2


async def test_a_finding_scrolls_to_its_quote(drive, store):
    transcript, assessment = played("m", "long", False)
    messages = list(transcript.messages)
    messages[1] = messages[1].replace(reasoning="Bergen, perhaps.\n" * 200)
    finding = assessment.findings[0].replace(quote="Bergen", call=0)
    stored(
        store,
        [(transcript.replace(messages=(*messages,)), assessment.replace(findings=(finding,)))],
    )
    async with drive((80, 24)) as user:
        await user.press("r")
        assert "→ call" in user.text()
        user.screen.transcript.scroll_home(animate=False, immediate=True)
        await user.press("e")
        assert "→ call" in user.text()
        (line,) = [one.plain for one in user.screen.transcript.lines if marked([one])]
        assert (highlighted(user), "perhaps" in line) == (["Bergen"], False)


@pytest.mark.parametrize(
    ("spot", "expected"),
    [
        (Highlight(1, 'CALL #c1 weather({"city":"Oslo"})'), 'call c1 weather {"city": "Oslo'),
        (Highlight(3, "> It is 4 °C"), "It is 4 °C"),
        (Highlight(1, "not there", call=0), '→ call c1 weather {"city": "Oslo"}'),
        (Highlight(3, "not there"), "[3] assistant"),
    ],
)
def test_a_quote_is_found_as_the_judge_saw_it(store, spot, expected):
    stored(store, [played("m", "s")])
    blocks = transcript_blocks(store.conversation(1), spot)
    assert marked(block.text for block in blocks) == [expected]


def test_a_short_quote_prefers_a_whole_word():
    assert locate("4", "o-204 costs 4") == (12, 13)


def test_a_huge_reply_is_cut_around_its_quote(store):
    stored(store, [played("m", "s", False, city="fjord " * 50_000 + "Narvik")])
    texts = [
        block.text for block in transcript_blocks(store.conversation(1), Highlight(3, "Narvik"))
    ]
    assert marked(texts) == ["Narvik"]
    assert max(map(len, texts)) < 9000


async def test_one_key_settles_a_dispute_and_moves_on_and_can_be_undone(drive, store):
    sweep(store)
    async with drive((80, 24)) as user:
        await user.press("d")
        first, second, third = (entry.listed.id for entry in user.screen.list.rows)
        await user.press("0", "4")
        assert user.screen.conversation.result.id == third
        scores = [store.result(one).scores["extraction"] for one in (first, second, third)]
        assert [(one.judge, one.override) for one in scores] == [(4, 0), (4, 4), (4, None)]
        await user.press("u")
        assert user.screen.conversation.result.id == second
        assert store.conversation(second).overrides == {}
        await user.press("escape", "d")
        assert [entry.listed.id for entry in user.screen.list.rows] == [second, third]


async def test_a_key_scores_nothing_until_a_rubric_is_chosen(drive, store):
    sweep(store)
    async with drive() as user:
        await user.press("r", "3")
        assert store.conversation(user.screen.conversation.result.id).overrides == {}
        assert "Choose a score" in user.notices[0]


async def test_an_override_shows_on_the_scoreboard_and_can_be_taken_back(drive, store):
    stored(store, [played("m", "s")])
    async with drive() as user:
        await user.press("enter", "v", "right", "right", "enter", "2", "escape")
        assert user.screen.scores.board.tiles["m"]["selection"].text == "2.00"
        await user.press("enter", "delete", "escape")
        assert user.screen.scores.board.tiles["m"]["selection"].text == "5.00"


async def test_a_comparison_gives_its_verdict_and_both_sides_of_a_flip(drive, store):
    plays = [played(m, f"s{n}", m == "old" or n > 24) for m in ("old", "new") for n in range(30)]
    stored(store, plays)
    async with drive() as user:
        await user.press("c", "j")
        assert "WORSE" in user.text()
        assert "25 lost, 0 gained" in user.text()
        a, b = (reader.lines[-1].plain for reader in user.screen.pair.readers)
        assert (a, b) == ("│ It is 4 °C in Oslo.", "│ It is 4 °C in Bergen.")
        await user.press("x")
        assert "BETTER" in user.text()


async def test_a_lone_model_is_compared_with_itself_in_an_earlier_run(drive, store):
    for model in ("m", "other", "m"):
        stored(store, [played(model, "s")])
    async with drive() as user:
        await user.press("c")
        assert (user.screen.comparison.a.run, user.screen.comparison.b.run) == (1, 3)


async def test_the_mouse_and_the_palette_get_around(drive, store):
    sweep(store)
    async with drive() as user:
        await user.click("#tab-review")
        await user.click("#list", offset=(5, 3))
        assert user.screen.conversation.result.id == user.screen.list.rows[2].listed.id
        await user.click("#tab-runs")
        assert user.screen.PAGE == "runs"
        await user.press("ctrl+p")
        await user.type("Compare")
        await user.press("enter")
        assert user.screen.PAGE == "compare"


async def test_a_file_that_is_no_store_is_explained(drive, store):
    store.path.write_text("Not a database, and long enough for SQLite to say so. " * 9)
    async with drive((80, 24)) as user:
        assert "this is not a tooljudge store" in user.text()


async def test_a_damaged_transcript_is_explained_and_never_shown_as_another(drive, store):
    stored(store, [played("m", "sound", False), played("m", "damaged")])
    with sqlite3.connect(store.path) as db:
        db.execute("UPDATE transcripts SET body = '{' WHERE conversation = 2")
    db.close()
    async with drive() as user:
        await user.press("r", "j")
        assert "the store is damaged" in user.text()
        assert "Bergen" not in user.text()
        await user.press("k")
        assert "the store is damaged" not in user.text()


async def test_a_score_whose_wording_nobody_read_is_marked_as_an_upper_bound(drive, store):
    store_run(store, [reference_transcript(load_suite("smoke").scenarios[0]).replace(model="m")])
    async with drive() as user:
        await user.press("r")
        assert "✓ ≤5" in user.text()
        assert any("upper bound" in item.text.plain for item in user.screen.evidence.items)
