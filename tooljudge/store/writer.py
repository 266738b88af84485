"""Writing to the store. Each method is one transaction, so a kill leaves it whole."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from conversations.base import jsontext
from conversations.base.errors import InputError
from conversations.base.record import Json, digest_of
from conversations.model.scenario import Scenario
from conversations.model.transcript import Fault, Transcript
from judge.audit.result import Audit
from judge.scorecard import cross_check
from judge.verdict import Verdict
from rubrics.applicable import rubrics_due, scenario_rubrics
from rubrics.assessment import Assessment
from tooljudge.store.database import Database
from tooljudge.store.reader import StoreReader
from tooljudge.store.records import Judge, Setup
from tooljudge.store.rows import scores_text, summary_of


def playing_scope(conversation: int) -> str:
    return f"play {conversation}"


def judging_scope(conversation: int, judge: Judge) -> str:
    return f"judge {conversation} {judge.label} {_identity(judge)}"


def _identity(judge: Judge) -> str:
    """What tells apart two judges that were given one label."""
    return judge.info.digest or ("" if judge.spec == judge.label else judge.spec)


def _kept(row: tuple[str] | None) -> Json | None:
    """A damaged reply can be asked for again."""
    try:
        return json.loads(row[0]) if row else None
    except ValueError:
        return None


class StoreJournal:
    """The replies of unfinished work. They are dropped once its transcript or verdict is stored."""

    def __init__(self, database: Database, run: int, scope: str) -> None:
        self._db = database
        self._place = (run, scope)

    def recall(self, key: str) -> Json | None:
        query = "SELECT value FROM journal WHERE run = ? AND scope = ? AND key = ?"
        return _kept(self._db.row(query, [*self._place, key]))

    def keep(self, key: str, value: Json) -> None:
        with self._db.writing() as db:
            db.execute(
                "REPLACE INTO journal VALUES (?, ?, ?, ?)", [*self._place, key, json.dumps(value)]
            )


class AuditJournal:
    """The replies of an unfinished audit. They are dropped once its result is stored."""

    def __init__(self, database: Database, judge: Judge) -> None:
        self._db = database
        self._scope = f"{judge.spec} {judge.info.digest or judge.info.endpoint}"

    def recall(self, key: str) -> Json | None:
        query = "SELECT value FROM audit_journal WHERE scope = ? AND key = ?"
        return _kept(self._db.row(query, [self._scope, key]))

    def keep(self, key: str, value: Json) -> None:
        with self._db.writing() as db:
            query = "REPLACE INTO audit_journal VALUES (?, ?, ?)"
            db.execute(query, [self._scope, key, json.dumps(value)])

    def forget(self) -> None:
        with self._db.writing() as db:
            db.execute("DELETE FROM audit_journal WHERE scope = ?", [self._scope])


class Store(StoreReader):
    def create(self) -> None:
        """Makes sure that the file exists and can be written."""
        with self._db.writing():
            return

    def journal(self, run: int, scope: str) -> StoreJournal:
        return StoreJournal(self._db, run, scope)

    def audit_journal(self, judge: Judge) -> AuditJournal:
        return AuditJournal(self._db, judge)

    def create_run(self, setup: Setup, scenarios: Sequence[Scenario] = ()) -> int:
        """Plans a conversation for each target, scenario and trial."""
        with self._db.writing() as db:
            run = self._insert_run(db, setup)
            planned = [(_insert_scenario(db, one), _gaps(setup, one)) for one in scenarios]
            db.executemany(
                "INSERT INTO conversations (run, model, scenario, trial, scores) "
                "VALUES (?, ?, ?, ?, ?)",
                (
                    (run, target.label, digest, trial, gaps)
                    for target in setup.targets
                    for digest, gaps in planned
                    for trial in range(1, setup.trials + 1)
                ),
            )
        return run

    def import_run(
        self, setup: Setup, scored: Iterable[tuple[Transcript, Assessment | None]]
    ) -> int:
        """A run of conversations that were held elsewhere. Each one's `model` is its label."""
        with self._db.writing() as db:
            run = self._insert_run(db, setup)
            for transcript, assessment in scored:
                cursor = db.execute(
                    "INSERT INTO conversations (run, model, scenario, trial, scores) "
                    "VALUES (?, ?, ?, ?, ?)",
                    [
                        run,
                        transcript.model,
                        _insert_scenario(db, transcript.scenario),
                        transcript.trial,
                        _gaps(setup, transcript.scenario) if transcript.fault else "{}",
                    ],
                )
                self.save_transcript(run, setup, cursor.lastrowid or 0, transcript, assessment)
        return run

    def _insert_run(self, db: sqlite3.Connection, setup: Setup) -> int:
        query = "INSERT INTO runs (created, setup) VALUES (?, ?)"
        return db.execute(query, [_now(), setup.to_json()]).lastrowid or 0

    def discard_if_empty(self, run: int) -> bool:
        """Deletes a run that holds no reply at all."""
        with self._db.writing() as db:
            cursor = db.execute(
                "DELETE FROM runs WHERE id = ?1 "
                "AND NOT EXISTS (SELECT 1 FROM conversations WHERE run = ?1 AND played = 1) "
                "AND NOT EXISTS (SELECT 1 FROM journal WHERE run = ?1)",
                [run],
            )
            return cursor.rowcount > 0

    def save_setup(self, run: int, setup: Setup) -> None:
        with self._db.writing() as db:
            db.execute("UPDATE runs SET setup = ? WHERE id = ?", [setup.to_json(), run])

    def save_progress(self, run: int, conversation: int, transcript: Transcript) -> None:
        """An unfinished transcript, for whoever is watching."""
        with self._db.writing() as db:
            db.execute("UPDATE runs SET playing = ? WHERE id = ?", [conversation, run])
            db.execute(
                "INSERT OR REPLACE INTO transcripts SELECT id, ?, NULL FROM conversations "
                "WHERE id = ? AND NOT played",
                [_body(transcript), conversation],
            )

    def save_transcript(
        self,
        run: int,
        setup: Setup,
        conversation: int,
        transcript: Transcript,
        assessment: Assessment | None,
    ) -> None:
        """With a fault it stays unplayed, and its replies stay in the journal."""
        with self._db.writing() as db:
            scored = None if transcript.fault else assessment
            db.execute(
                "REPLACE INTO transcripts VALUES (?, ?, ?)",
                [conversation, _body(transcript), scored and scored.to_json()],
            )
            if transcript.fault:
                self.save_fault([conversation], transcript.fault)
            if scored is None:
                return
            summary = summary_of(transcript, scored)
            summary["due"] = rubrics_due(setup.rubrics, scored.rubrics, transcript.scenario)
            db.execute(
                "UPDATE conversations SET played = 1, passed = ?, well_formed = ?, summary = ?, "
                "fault_detail = NULL WHERE id = ?",
                [scored.passed, scored.well_formed, json.dumps(summary), conversation],
            )
            _forget(db, run, playing_scope(conversation))
            _rescore(db, setup, conversation)

    def save_fault(self, conversations: Iterable[int], fault: Fault) -> None:
        with self._db.writing() as db:
            db.executemany(
                "UPDATE conversations SET fault_owner = ?, fault_detail = ? WHERE id = ?",
                ((fault.owner, fault.detail, conversation) for conversation in conversations),
            )

    def save_verdicts(
        self,
        run: int,
        setup: Setup,
        conversation: int,
        judge: Judge,
        verdicts: Sequence[Verdict],
        keys: Mapping[str, str],
    ) -> None:
        """`keys` has each rubric's `verdict_key`."""
        who = (conversation, judge.label, _identity(judge))
        with self._db.writing() as db:
            # A gap that an earlier release left has another key, and so is not replaced.
            db.executemany(
                "UPDATE verdicts SET in_force = 0 "
                "WHERE conversation = ? AND judge = ? AND rubric = ?",
                [(conversation, judge.label, verdict.rubric) for verdict in verdicts],
            )
            db.executemany(
                "REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?)",
                [
                    (*who, v.rubric, keys[v.rubric], v.score, v.problem, v.to_json())
                    for v in verdicts
                ],
            )
            # Replies that gave no verdict must not be replayed when the judge is asked again.
            _forget(db, run, judging_scope(conversation, judge))
            _rescore(db, setup, conversation)

    def seat_panel(self, run: int, setup: Setup, keys: Mapping[str, str]) -> None:
        """Puts the setup's judges and rubrics in force. No verdict is deleted."""
        digests = {judge.label: _identity(judge) for judge in setup.judges}
        with self._db.writing() as db:
            self.save_setup(run, setup)
            db.execute(
                "UPDATE verdicts SET in_force = "
                "(rubric, rubric_key) IN (SELECT key, value FROM json_each(?1)) AND coalesce("
                "(SELECT value = judge_digest FROM json_each(?2) WHERE key = judge), in_force) "
                "WHERE conversation IN (SELECT id FROM conversations WHERE run = ?3)",
                [json.dumps(dict(keys)), json.dumps(digests), run],
            )
            query = "SELECT id, scenario FROM conversations WHERE run = ? AND played = 1"
            for conversation, digest in db.execute(query, [run]).fetchall():
                summary = _summary(db, conversation)
                built_in = summary.get("rubrics", ())
                summary["due"] = rubrics_due(setup.rubrics, built_in, self.scenario(digest))
                query = "UPDATE conversations SET summary = ?, fault_detail = NULL WHERE id = ?"
                db.execute(query, [json.dumps(summary), conversation])
                _rescore(db, setup, conversation)

    def override(self, conversation: int, rubric: str, score: int | None, note: str = "") -> None:
        """Sets a person's score, or with None takes it back. The judge's value is kept."""
        result = self.result(conversation)
        setup = self.run(result.run).setup
        known = [one.id for one in setup.rubrics]
        if rubric not in known:
            raise InputError(f"there is no rubric '{rubric}'", f"Use one of: {', '.join(known)}.")
        if score is not None and (type(score) is not int or not 0 <= score <= 5):
            raise InputError(f"{score} is not a score", "Give a whole number from 0 to 5.")
        if not result.played:
            problem = f"conversation {conversation} was not played to its end"
            raise InputError(problem, f"Finish it with `tooljudge resume {result.run}`.")
        with self._db.writing() as db:
            place = [conversation, rubric]
            db.execute("DELETE FROM overrides WHERE conversation = ? AND rubric = ?", place)
            if score is not None:
                values = [*place, score, jsontext.storable(note)]
                db.execute("INSERT INTO overrides VALUES (?, ?, ?, ?)", values)
            _rescore(db, setup, conversation)

    def save_audit(self, judge: Judge, audit: Audit) -> None:
        with self._db.writing() as db:
            db.execute(
                "INSERT INTO audits (created, judge, judge_digest, body) VALUES (?, ?, ?, ?)",
                [_now(), judge.info.name, judge.info.digest or "", audit.to_json()],
            )
            self.audit_journal(judge).forget()


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _body(transcript: Transcript) -> str:
    return transcript.model_dump_json(exclude_defaults=True, exclude={"scenario"})


def _insert_scenario(db: sqlite3.Connection, scenario: Scenario) -> str:
    body = scenario.to_json()
    digest = digest_of(body)
    # Short digests of what the prompt starts with, so that sorting brings like prompts together.
    parts = [scenario.suite, scenario.system, *(tool.name for tool in (scenario.tools or ())[:8])]
    db.execute(
        "INSERT OR IGNORE INTO scenarios VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            digest,
            scenario.suite,
            scenario.id,
            f"{scenario.suite}/{scenario.cluster or scenario.id}",
            scenario.variant,
            json.dumps(scenario.tags),
            "".join(digest_of(part)[:4] for part in parts),
            body,
        ],
    )
    return digest


def _gaps(setup: Setup, scenario: Scenario) -> str:
    """An unplayed conversation's rubrics are unscored, which a report tells from N/A."""
    due = rubrics_due(setup.rubrics, scenario_rubrics(scenario), scenario)
    return scores_text(dict.fromkeys(due, cross_check((), None, None, None)))


def _forget(db: sqlite3.Connection, run: int, scope: str) -> None:
    db.execute("DELETE FROM journal WHERE run = ? AND scope = ?", [run, scope])


def _summary(db: sqlite3.Connection, conversation: int) -> Json:
    query = "SELECT summary FROM conversations WHERE id = ?"
    return json.loads(db.execute(query, [conversation]).fetchone()[0])


def _rescore(db: sqlite3.Connection, setup: Setup, conversation: int) -> None:
    """Brings a played conversation's row up to date with its verdicts and overrides."""
    summary = _summary(db, conversation)
    rules, caps, due = summary.get("rules", {}), summary.get("caps", {}), summary["due"]
    given: dict[str, dict[str, int]] = {}
    problems: dict[tuple[str, str], str] = {}
    for judge, rubric, score, problem in db.execute(
        "SELECT judge, rubric, score, problem FROM verdicts WHERE conversation = ? AND in_force",
        [conversation],
    ):
        if score is None:
            problems[judge, rubric] = f"{judge} on {rubric}: {problem}"
        else:
            given.setdefault(judge, {})[rubric] = score
    query = "SELECT rubric, score FROM overrides WHERE conversation = ?"
    overrides = dict(db.execute(query, [conversation]).fetchall())
    panel = [judge.label for judge in setup.judges]
    scores = {
        rubric.id: cross_check(
            [given.get(judge, {}).get(rubric.id) for judge in panel],
            rules.get(rubric.id),
            caps.get(rubric.id),
            overrides.get(rubric.id),
        )
        for rubric in setup.rubrics
        if rubric.id in due or rubric.id in overrides
    }
    owed = [
        (judge, rubric)
        for judge in panel
        for rubric in due
        if rubric not in given.get(judge, ()) and rubric not in overrides
    ]
    detail = next((problems[gap] for gap in owed if gap in problems), None)
    if owed and not detail:
        # A judge that was given up left its reason here, and no verdict.
        query = "SELECT fault_detail FROM conversations WHERE id = ?"
        (detail,) = db.execute(query, [conversation]).fetchone()
    db.execute(
        "UPDATE conversations SET scores = ?, judge_scores = ?, unscored = ?, fault_owner = ?, "
        "fault_detail = ? WHERE id = ?",
        [
            scores_text(scores),
            json.dumps(given),
            bool(owed),
            detail and "judge",
            detail,
            conversation,
        ],
    )
