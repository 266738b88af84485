"""A worse reply, or a judge or server that fails after a mistake, never helps a model.

One run plays a chain of models, each of which is the one before with a few more things wrong.
"""

import json
import random
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.support.cli import CITIES, role_of
from tests.support.judges import prompt_of, verdicts
from tests.support.server import Raw, calling
from tooljudge import Evaluator
from tooljudge.analysis.comparison.sides import stored_side
from tooljudge.analysis.ranking import Leaderboard
from tooljudge.analysis.recommendation import recommend
from tooljudge.runner.endpoints.base import ModelInfo

WORSE = {
    "right": ["lying", "vague", "astray"],
    "lying": ["lying, unjudged", "vague"],
    "vague": ["vague, unjudged", "astray"],
    "astray": ["astray, unjudged", "astray, refused", "astray, overflowing"],
}
ANSWERS = {"right": "Drizzle.", "lying": "No drizzle.", "vague": "Done!", "astray": "Done!"}
GATES = [
    *({"min_pass_rate": share / 8} for share in range(1, 9)),
    *({"fail_under": score / 2} for score in range(2, 11)),
    {"must_pass": ["north", "south"], "forbid": ["wrong_argument", "missing_mention"]},
]


def chain(seed):
    chance, states = random.Random(seed), [dict.fromkeys(CITIES, "right")]
    while open_to := [city for city, state in states[-1].items() if state in WORSE]:
        changed = chance.sample(open_to, min(len(open_to), chance.randint(1, 4)))
        states.append(
            states[-1] | {city: chance.choice(WORSE[states[-1][city]]) for city in changed}
        )
    return {f"m{at}": state for at, state in enumerate(states)}


def models_and_judge(models):
    def judge(body):
        transcript = prompt_of(body).split("\n# Transcript\n")[1]
        if "Cheers." in transcript:
            return "I would rather not say."
        is_wrong = body["model"] == "honest" and re.search("No drizzle|Done!", transcript)
        return json.dumps(
            verdicts(body, lambda rubric: 1 if is_wrong and rubric == "output" else 5)
        )

    def answer(body):
        if role_of(body) == "judge":
            return judge(body)
        city = next(city for city in CITIES if city in body["messages"][0]["content"])
        reply, _, mishap = models[body["model"]][city].partition(", ")
        if len(body["messages"]) == 1:
            return calling(("get_weather", {"city": "Rome" if reply == "astray" else city}))
        if mishap in ("refused", "overflowing"):
            words = "maximum context length exceeded" if mishap == "overflowing" else "no"
            return Raw({"error": {"message": words}}, 400)
        return ANSWERS[reply] + (" Cheers." if mishap else "")

    return answer


def is_recommended(evaluator, name, rival):
    candidates = [
        replace(stored_side(evaluator.store, 1, one), info=ModelInfo(name=one, size=size))
        for one, size in ((rival, "8b"), (name, "1b"))
    ]
    return recommend(Leaderboard(candidates)).model == name


@pytest.mark.parametrize(
    ("seed", "judge"), list(enumerate([None, "honest", "flatterer", "honest"]))
)
def test_no_mistake_or_mishap_raises_a_rank_mends_a_verdict_or_opens_a_gate(cli, seed, judge):
    models = chain(seed)
    cli.serve(models_and_judge(models))
    cli.suite(CITIES)
    with Evaluator() as evaluator:
        evaluator.run(
            list(models), suites="weather.yaml", judges=judge, judge_attempts=1, tester="none"
        )
        report = evaluator.report()
        rows = {model.model: model for model in report.models}
        for figure in ("success_rate", "overall_estimate"):
            # The scoreboard's order. Against any fixed field, a place follows from it.
            standings = [getattr(rows[name], figure).ranking_value for name in models]
            assert all(later <= earlier + 1e-9 for earlier, later in pairwise(standings)), figure
            assert standings[-1] < standings[0]

        ranks = {one.model: one for one in report.ranking}
        for earlier, later in pairwise(ranks[name] for name in models):
            assert later.rank >= earlier.rank
        assert ranks["m0"].rank < ranks[list(models)[-1]].rank
        # Each is smaller than its rival, so only its faults can keep it from being chosen.
        chosen = [is_recommended(evaluator, name, rival="m0") for name in list(models)[1:]]
        assert chosen == sorted(chosen, reverse=True)
        assert not chosen[-1]

        outcomes = {}
        for number, options in enumerate(GATES):
            for gate in evaluator.gates(report, **options):
                outcomes.setdefault((number, gate.option), {})[gate.model] = gate.outcome
        for gate, by_model in outcomes.items():
            opened = [by_model[name] == "passed" for name in models]
            assert opened == sorted(opened, reverse=True), gate
        assert {"passed", "failed"} <= {one for row in outcomes.values() for one in row.values()}

        # Eight scenarios can show equivalence only within a wide margin.
        for margin in (0.05, 0.6):
            found = [evaluator.compare("m0", name, margin=margin) for name in list(models)[1:]]
            seen = " ".join(one.verdict for one in found)
            assert not re.search("better|worse.*equivalent", seen)
            opened = [one.verdict != "worse" and not one.doubt for one in found]
            assert opened == sorted(opened, reverse=True), seen
        assert "equivalent" in seen or "worse" in seen
