"""Puts runs that were made elsewhere into a store, with the scores that they were given there."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sqlite_utils import Database

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.judge.verdict import Score, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.store.columns import fault_columns, scores_text
from tooljudge.store.records import Override, Setup
from tooljudge.store.writer import Store

_ITS_CONVERSATIONS = "conversation IN (SELECT id FROM conversations WHERE run = :run)"
_ROWS_OF_A_RUN = {
    "runs": "id = :run",
    "scenarios": "digest IN (SELECT scenario FROM conversations WHERE run = :run)",
    "conversations": "run = :run",
    **dict.fromkeys(("transcripts", "verdicts", "overrides", "labels"), _ITS_CONVERSATIONS),
    "journal": "run = :run AND scope = 'facets'",
    **dict.fromkeys(("audits", "label_audits"), "1"),
}


class Restored(NamedTuple):
    """One conversation with its evidence and its scores."""

    id: int
    model: str
    trial: int
    transcript: Transcript
    assessment: Assessment | None
    played: bool
    unscored: bool
    fault: Fault | None
    due: tuple[str, ...]
    scores: dict[str, Score]
    verdicts: dict[str, dict[str, Verdict]]
    verdict_keys: dict[str, dict[str, tuple[str, str]]]
    overrides: dict[str, Override]
    label: Label | None
    facets: Json


def restore_run(
    store: Store,
    created: str,
    setup: Setup,
    conversations: Iterable[Restored],
    *,
    number: int | None = None,
    keeps_ids: bool = False,
) -> int:
    """Returns the run's number, which by default is the next."""
    with store.file.writing() as db:
        row = {"id": number, "created": created, "setup": setup.to_json()}
        run = db.table("runs").insert(row).last_rowid or 0
        digests: dict[int, str] = {}
        for one in conversations:
            # The digest is worked out here, so that a file cannot replace a scenario of the store.
            if id(scenario := one.transcript.scenario) not in digests:
                digests[id(scenario)] = digest = store.add_scenario(scenario)
                store.facets_journal(run).keep(digest, one.facets)
            place = {"id": one.id if keeps_ids else None, "scenario": digests[id(scenario)]}
            rows = db.table("conversations").insert(
                place | {"run": run, "model": one.model, "trial": one.trial}
            )
            _fill(store, db, rows.last_rowid or 0, one)
    return run


def _fill(store: Store, db: Database, conversation: int, one: Restored) -> None:
    if one.transcript.messages or one.assessment:
        store.save_transcript(conversation, one.transcript, one.assessment)
    judge_scores = {
        judge: scores for judge, said in one.verdicts.items() if (scores := _given(said))
    }
    columns = {
        "played": one.played,
        "unscored": one.unscored,
        "scores": scores_text(one.scores),
        "judge_scores": json.dumps(judge_scores),
        "summary": json.dumps(one.due),
        **fault_columns(one.fault),
    }
    as_due = {"summary": "json_set(summary, '$.due', json(?))"}
    db.table("conversations").update(conversation, columns, conversions=as_due)
    db.table("verdicts").insert_all(
        {
            "conversation": conversation,
            "judge": judge,
            "judge_digest": judge_digest,
            "rubric": rubric,
            "rubric_key": rubric_key,
            "in_force": True,
            "score": verdict.score,
            "problem": verdict.problem,
            "body": verdict.to_json(),
        }
        for judge, said in one.verdicts.items()
        for rubric, verdict in said.items()
        for judge_digest, rubric_key in [one.verdict_keys.get(judge, {}).get(rubric, ("", ""))]
    )
    for rubric, override in one.overrides.items():
        store.save_override(conversation, rubric, override)
    if one.label:
        store.save_labels({conversation: one.label})


def copy_run(source: Store, run: int, into: Store) -> None:
    """With its numbers, and with the audits that its judges rest on."""
    with into.file.writing() as db:
        for table, condition in _ROWS_OF_A_RUN.items():
            rows = source.file.rows(f"SELECT * FROM {table} WHERE {condition}", {"run": run})
            db.table(table).insert_all(rows, ignore=True)


def _given(verdicts: dict[str, Verdict]) -> dict[str, int]:
    own = (one for one in verdicts.values() if not one.rules_alone)
    return {one.rubric: one.score for one in own if one.score is not None}
