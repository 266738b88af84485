"""Our findings beside the outcome that imported logs carry."""

from collections import Counter, defaultdict

from tooljudge.analysis.summary.schema import LoggedOutcomes
from tooljudge.conversations.model.label import word_of_reward
from tooljudge.store import Store
from tooljudge.store.records import Run


def logged_outcomes(store: Store, run: Run) -> tuple[LoggedOutcomes, ...]:
    """One for each model with labels or rewards. An unscored log counts only if it has failed."""
    facts = store.log_facts(run.id) if run.setup.kind != "run" else {}
    cells: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for one in store.results(run.id) if facts else ():
        word = one.label or (word_of_reward(facts[one.id].reward) if one.id in facts else None)
        we_failed = one.failed_unlabelled
        if word and (we_failed or not one.unscored):
            cells[one.model][word == "good", we_failed] += 1
    return tuple(
        LoggedOutcomes(
            model=model,
            successes=counts[True, False] + counts[True, True],
            successes_flagged=counts[True, True],
            failures=counts[False, False] + counts[False, True],
            failures_flagged=counts[False, True],
            agreement=(counts[True, False] + counts[False, True]) / counts.total(),
        )
        for model, counts in cells.items()
    )
