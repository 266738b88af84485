"""Writing to the store. Each method is one transaction, so a kill leaves it whole."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import NamedTuple

from tooljudge.conversations.base.files import noted_inputs
from tooljudge.conversations.base.jsontext import storable
from tooljudge.conversations.base.record import digest_of
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Fault, Transcript
from tooljudge.judge.audit.result import Audit, LabelAudit
from tooljudge.judge.verdict import Score, Scorecard, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.store.columns import fault_columns, outcome_columns, scenario_columns, scores_text
from tooljudge.store.database import StoreFile
from tooljudge.store.journal import StoredJournal
from tooljudge.store.reader import StoreReader
from tooljudge.store.records import Judge, Override, Setup


class Planned(NamedTuple):
    model: str
    scenario: str
    """Its digest."""
    trial: int
    scores: dict[str, Score]


class Store(StoreReader):
    @property
    def file(self) -> StoreFile:
        """For the modules of this package alone."""
        return self._file

    def create(self) -> None:
        """Makes sure that the file exists and can be written."""
        with self._file.writing():
            return

    def transaction(self) -> AbstractContextManager[object]:
        """Makes the reads and writes within it one. Other writers wait, so never await in it."""
        return self._file.writing()

    def play_journal(self, run: int, conversation: int) -> StoredJournal:
        return StoredJournal(self._file, "journal", run=run, scope=f"play {conversation}")

    def tester_journal(self, run: int) -> StoredJournal:
        return StoredJournal(self._file, "journal", run=run, scope="tester")

    def judge_journal(self, run: int, conversation: int, judge: Judge) -> StoredJournal:
        scope = f"judge {conversation} {judge.label} {judge.identity}"
        return StoredJournal(self._file, "journal", run=run, scope=scope)

    def facets_journal(self, run: int) -> StoredJournal:
        """For a run from an export, the digests that its scenarios had before they were masked."""
        return StoredJournal(self._file, "journal", run=run, scope="facets")

    def audit_journal(self, judge: Judge) -> StoredJournal:
        return StoredJournal(self._file, "audit_journal", scope=judge.identity)

    def add_run(self, setup: Setup, planned: Iterable[Planned]) -> int:
        setup = setup.replace(inputs=tuple(storable(noted_inputs())))
        with self._file.writing() as db:
            runs = db.table("runs").insert({"created": _now(), "setup": setup.to_json()})
            run = runs.last_rowid or 0
            self.add_conversations(run, planned)
        return run

    def add_conversations(self, run: int, planned: Iterable[Planned]) -> None:
        with self._file.writing() as db:
            db.table("conversations").insert_all(
                one._asdict() | {"run": run, "scores": scores_text(one.scores)} for one in planned
            )

    def add_scenario(self, scenario: Scenario) -> str:
        """Returns its digest."""
        body = scenario.to_json()
        digest = digest_of(body)
        keys = {"digest": digest, "prefix": scenario.prefix}
        columns = scenario_columns(scenario) | keys | {"body": body}
        with self._file.writing() as db:
            db.table("scenarios").insert(columns, ignore=True)
        return digest

    def discard_if_empty(self, run: int) -> bool:
        """Deletes a run that holds no reply at all."""
        with self._file.writing() as db:
            cursor = db.execute(
                "DELETE FROM runs WHERE id = ?1 "
                "AND NOT EXISTS (SELECT 1 FROM conversations WHERE run = ?1 AND played = 1) "
                "AND NOT EXISTS (SELECT 1 FROM journal WHERE run = ?1)",
                [run],
            )
            return cursor.rowcount > 0

    def discard_unplayed(self, run: int, models: Iterable[str]) -> bool:
        """Deletes these models' conversations, if not one of them holds a reply."""
        theirs = "run = ?1 AND model IN (SELECT value FROM json_each(?2))"
        with self._file.writing() as db:
            cursor = db.execute(
                f"DELETE FROM conversations WHERE {theirs} AND NOT EXISTS ("
                f"SELECT 1 FROM conversations c WHERE {theirs} AND (played OR EXISTS ("
                "SELECT 1 FROM journal j WHERE j.run = ?1 AND scope = 'play ' || c.id)))",
                [run, json.dumps(list(models))],
            )
            if cursor.rowcount > 0:
                db.table("runs").update(run, {"playing": None})
            return cursor.rowcount > 0

    def save_setup(self, run: int, setup: Setup) -> None:
        with self._file.writing() as db:
            db.table("runs").update(run, {"setup": setup.to_json()})

    def set_aside(self, conversations: Iterable[int]) -> None:
        """The conversations keep their evidence, but do not count until they are restored."""
        with self._file.writing() as db:
            db.execute(
                "UPDATE conversations SET set_aside = 1 "
                "WHERE id IN (SELECT value FROM json_each(?))",
                [json.dumps(list(conversations))],
            )

    def restore_set_aside(self, run: int) -> None:
        with self._file.writing() as db:
            db.execute("UPDATE conversations SET set_aside = 0 WHERE run = ? AND set_aside", [run])

    def save_progress(self, run: int, conversation: int, transcript: Transcript) -> None:
        """An unfinished transcript, for whoever is watching."""
        with self._file.writing() as db:
            db.table("runs").update(run, {"playing": conversation})
            if self.assessment(conversation) is None:
                self.save_transcript(conversation, transcript, None)

    def save_transcript(
        self, conversation: int, transcript: Transcript, assessment: Assessment | None
    ) -> None:
        """With an assessment and no fault it counts as played."""
        evidence = {
            "conversation": conversation,
            "body": transcript.model_dump_json(
                exclude_defaults=True, exclude={"scenario", "label"}
            ),
            "assessment": assessment and assessment.to_json(),
        }
        with self._file.writing() as db:
            db.table("transcripts").insert(evidence, replace=True)
            if assessment:
                outcome = outcome_columns(transcript, assessment)
                db.table("conversations").update(conversation, outcome)

    def save_fault(self, conversations: Iterable[int], fault: Fault | None) -> None:
        with self._file.writing() as db:
            for conversation in conversations:
                db.table("conversations").update(conversation, fault_columns(fault))

    def save_gap(self, conversation: int, scores: dict[str, Score], fault: Fault) -> None:
        """Takes back a conversation's outcome, so that it counts as unplayed."""
        columns = {"played": False, "unscored": True, "passed": None, "well_formed": None}
        empty = {"summary": "{}", "scores": scores_text(scores), "judge_scores": "{}"}
        with self._file.writing() as db:
            db.table("conversations").update(conversation, columns | empty | fault_columns(fault))

    def forget_verdicts(self, conversations: Iterable[int]) -> None:
        """For those about to be played anew, whose verdicts and labels were of another play."""
        chosen = [json.dumps(list(conversations))]
        with self._file.writing() as db:
            for table in ("verdicts", "overrides", "labels"):
                db.table(table).delete_where(
                    "conversation IN (SELECT value FROM json_each(?))", chosen
                )

    def save_verdicts(
        self, conversation: int, judge: Judge, verdicts: Sequence[Verdict], keys: Mapping[str, str]
    ) -> None:
        """`keys` has each rubric's `verdict_key`."""
        whose = {"conversation": conversation, "judge": judge.label}
        shared = whose | {"judge_digest": judge.identity, "in_force": True}
        rows = [
            {
                **shared,
                "rubric": verdict.rubric,
                "rubric_key": keys[verdict.rubric],
                "score": verdict.score,
                "problem": verdict.problem,
                "body": verdict.to_json(),
            }
            for verdict in verdicts
        ]
        with self._file.writing() as db:
            # A gap that an earlier release left has another key, and so is not replaced.
            db.execute(
                "UPDATE verdicts SET in_force = 0 WHERE conversation = :conversation "
                "AND judge = :judge AND rubric IN (SELECT value FROM json_each(:rubrics))",
                whose | {"rubrics": json.dumps([verdict.rubric for verdict in verdicts])},
            )
            db.table("verdicts").insert_all(rows, replace=True)

    def put_in_force(self, run: int, judges: Iterable[Judge], keys: Mapping[str, str]) -> None:
        """Makes only the verdicts of these judges, on rubrics with these keys, count."""
        digests = {judge.label: judge.identity for judge in judges}
        with self._file.writing() as db:
            db.execute(
                "UPDATE verdicts SET in_force = "
                "(rubric, rubric_key) IN (SELECT key, value FROM json_each(?1)) AND coalesce("
                "(SELECT value = judge_digest FROM json_each(?2) WHERE key = judge), in_force) "
                "WHERE conversation IN (SELECT id FROM conversations WHERE run = ?3)",
                [json.dumps(dict(keys)), json.dumps(digests), run],
            )

    def retire_verdicts(self, run: int, judge: Judge, prompt_version: str) -> int:
        """Counts those from other prompts. Each is kept, under a key that is never in force."""
        version = "coalesce(json_extract(body, '$.prompt_version'), '1')"
        with self._file.writing() as db:
            return db.execute(
                f"UPDATE OR REPLACE verdicts SET in_force = 0, rubric_key = rubric_key || ' ' || "
                f"{version} WHERE in_force AND judge = ?2 AND score NOT NULL AND {version} != ?3 "
                "AND coalesce(json_extract(body, '$.method'), 'verdict') = 'verdict' "
                "AND conversation IN (SELECT id FROM conversations WHERE run = ?1)",
                [run, judge.label, prompt_version],
            ).rowcount

    def save_override(self, conversation: int, rubric: str, override: Override | None) -> None:
        """None removes the override."""
        place = {"conversation": conversation, "rubric": rubric}
        with self._file.writing() as db:
            overrides = db.table("overrides")
            overrides.delete_where("conversation = :conversation AND rubric = :rubric", place)
            if override:
                overrides.insert(place | override.model_dump())

    def save_labels(self, labels: Mapping[int, Label | None]) -> None:
        """By conversation. None removes its label."""
        with self._file.writing() as db:
            table = db.table("labels")
            for conversation, label in labels.items():
                table.delete_where("conversation = ?", [conversation])
                if label:
                    table.insert({"conversation": conversation, **label.model_dump()})

    def save_scorecard(self, conversation: int, card: Scorecard, fault: Fault | None) -> None:
        """`fault` is what keeps it from being fully scored."""
        columns = {
            "scores": scores_text(card.scores),
            "judge_scores": json.dumps(card.judge_scores),
            "unscored": bool(card.owed or fault),
            "summary": json.dumps(card.due),
            **fault_columns(fault),
        }
        as_due = {"summary": "json_set(summary, '$.due', json(?))"}
        with self._file.writing() as db:
            db.table("conversations").update(conversation, columns, conversions=as_due)

    def save_audits(self, judge: Judge, audits: Iterable[Audit]) -> None:
        whose = {"judge": judge.info.name, "judge_digest": judge.identity}
        with self._file.writing() as db:
            for audit in audits:
                db.table("audits").insert({"created": _now(), **whose, "body": audit.to_json()})
            self.audit_journal(judge).forget()

    def save_label_audit(self, judge: Judge, audit: LabelAudit) -> None:
        with self._file.writing() as db:
            db.table("label_audits").insert(
                {"judge_digest": judge.identity, "body": audit.to_json()}
            )


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
