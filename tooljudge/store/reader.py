"""Reading runs, results and their evidence."""

import json
import os
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from tooljudge.conversations.base.errors import InputError, suggest
from tooljudge.conversations.base.record import Record
from tooljudge.conversations.model.label import Label, Word
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.judge.audit.result import EDITION, Audit, LabelAudit, Part
from tooljudge.judge.audit.trust import upheld
from tooljudge.judge.verdict import Score, Verdict
from tooljudge.rubrics.assessment import Assessment
from tooljudge.store.columns import RESULT_QUERY, result_of, scores_of, success_of, tags_of
from tooljudge.store.database import StoreFile
from tooljudge.store.locks import is_running
from tooljudge.store.records import (
    Conversation,
    Judge,
    LogFacts,
    Override,
    Pace,
    Result,
    Run,
    Setup,
)

R = TypeVar("R", bound=Record)
_JOBS = """SELECT c.id, c.scenario, c.trial, {failed_before} AS failed_before,
s.variant = '' AND c.passed IS NOT 0 AS is_decisive FROM conversations c
JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ? AND NOT c.set_aside"""
_RUNS_FOR_PACES = 100


class Job(NamedTuple):
    conversation: int
    scenario: str
    """Its digest."""
    trial: int
    failed_before: bool = False
    is_decisive: bool = True
    """Whether a verdict could change the ranking, which leaves out variants and proven failures."""


class Outstanding(NamedTuple):
    """A conversation that is still to be played or judged."""

    conversation: int
    model: str
    cluster: str
    is_new: bool
    """Whether it has never been tried."""


class Counts(NamedTuple):
    planned: int
    played: int
    scored: int
    faults: int


class ScoreGroup(NamedTuple):
    """Scenarios of one model whose trials all got the same scores."""

    trials: list[tuple[bool, dict[str, Score]]]
    """Whether each trial was played, and its scores."""
    scenarios: int


class Listed(NamedTuple):
    """What a list of conversations shows of one. Equal `scores` are one shared dict."""

    id: int
    model: str
    scenario: str
    variant: str
    trial: int
    played: bool
    unscored: bool
    passed: bool | None
    tags: tuple[str, ...]
    scores: dict[str, Score]
    succeeded: bool | None
    label: Word | None = None


def _storable_id(number: int) -> int:
    return max(0, min(number, 2**63 - 1))


class StoreReader:
    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("TOOLJUDGE_DB") or "tooljudge.db").expanduser()
        self._file = StoreFile(self.path)
        self.scenario = lru_cache(maxsize=256)(self._scenario)
        self._protocols = lru_cache(maxsize=1)(self._planned_protocols)
        self._distrusted = lru_cache(maxsize=16)(self._read_distrusted)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def runs(self) -> list[Run]:
        """Oldest first."""
        return [self.run(run) for run in self._file.values("SELECT id FROM runs ORDER BY id")]

    def run(self, run: int | None = None) -> Run:
        """The latest by default."""
        query = "SELECT max(id) FROM runs WHERE id = coalesce(?, id)"
        found = self._file.value(query, [run and _storable_id(run)])
        if found is None and self._file.value("SELECT 1 FROM runs LIMIT 1"):
            fix = "`tooljudge runs` lists them."
            raise InputError(f"there is no run {run}", fix, file=self.path)
        if found is None:
            fix = "Start one with `tooljudge run MODEL`, or name another store with --db."
            raise InputError("there are no runs yet", fix, file=self.path)
        (row,) = self._file.rows(
            "SELECT id, created, setup, planned, played, unscored FROM runs, (SELECT count(*) "
            "AS planned, total(played) AS played, total(unscored) AS unscored "
            "FROM conversations WHERE run = ?1 AND NOT set_aside) WHERE id = ?1",
            [found],
        )
        row["setup"] = self._parsed(Setup, row["setup"])
        if is_running(self.path, found):
            return Run(**row, status="running")
        return Run(**row, status="incomplete" if row["unscored"] else "done")

    def run_called(self, name: int | str) -> Run:
        """By its number, or the latest with this label."""
        if isinstance(name, int) or name.isdecimal():
            return self.run(int(name))
        labelled = {run.setup.label: run for run in self.runs() or [self.run()] if run.setup.label}
        if name not in labelled:
            fix = suggest(name, labelled) if labelled else "`tooljudge runs` lists the runs."
            raise InputError(f"no run has the label '{name}'", fix, file=self.path)
        return labelled[name]

    def counts(self, run: int) -> dict[str, Counts]:
        """For each model."""
        rows = self._file.rows(
            "SELECT model, count(*), sum(played), sum(NOT unscored), count(fault_owner) "
            "FROM conversations WHERE run = ? AND NOT set_aside GROUP BY model",
            [run],
        )
        return {model: Counts(*counts) for model, *counts in map(dict.values, rows)}

    def distrusted(self, run: int) -> tuple[str, ...]:
        """The rubrics on which stored scores hold a judge's word that must decide nothing.

        Either the run is older than the check, or its judge has failed a full audit since.
        """
        query = "SELECT setup, (SELECT max(id) FROM audits) FROM runs WHERE id = ?"
        rows = list(self._file.rows(query, [run]))
        return self._distrusted(*rows[0].values()) if rows else ()

    def _read_distrusted(self, setup_text: str, latest_audit: int | None) -> tuple[str, ...]:
        """`latest_audit` is only part of the cache's key, so that a new audit takes effect."""
        setup = self._parsed(Setup, setup_text)
        rubrics = [rubric.id for rubric in setup.rubrics]
        lost: set[str] = set()
        for judge in setup.judges:
            if judge.checks:
                lost.update(judge.checks.distrusted)
            elif judge.trust is None:
                audits = self.audits(judge) if setup.kind == "run" else ()
                lost |= set(rubrics).difference(*(upheld(one, rubrics) for one in audits))
            elif not judge.is_vouched_for:
                for part, then in judge.trust.items():
                    if latest := self.audit(judge, part, then.rubrics_digest):
                        lost |= set(filter(then.covers, rubrics)) - set(upheld(latest, rubrics))
        return tuple(rubric for rubric in rubrics if rubric in lost)

    def score_groups(self, run: int) -> dict[str, list[ScoreGroup]]:
        """The scores of each model's plain scenarios. Grouping them is what makes this quick."""
        # This and `listing` fetch a single row, because each fetch waits for any busy thread.
        packed = self._file.value(
            "SELECT json_group_array(json_array(model, trials, alike)) FROM ("
            "SELECT model, trials, count(*) AS alike FROM ("
            "SELECT c.model, group_concat(c.played || c.scores, char(10)) AS trials "
            "FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ? AND s.variant = '' "
            "AND NOT c.set_aside GROUP BY c.model, s.suite, s.name) GROUP BY 1, 2)",
            [run],
        )
        groups: dict[str, list[ScoreGroup]] = {}
        scores = cache(partial(scores_of, distrusted=self.distrusted(run)))
        with self._file.decoding():
            for model, texts, count in json.loads(packed or "[]"):
                trials = [(text[0] == "1", scores(text[1:])) for text in texts.split("\n")]
                groups.setdefault(model, []).append(ScoreGroup(trials, count))
        return groups

    def listing(self, run: int) -> list[Listed]:
        """Every conversation, in the order planned. Much quicker than `results`."""
        packed = self._file.value(
            "SELECT json_group_array(json_array(c.id, c.model, s.name, s.variant, c.trial, "
            "c.played, c.unscored, c.passed, s.tags, c.scores, "
            "json_extract(c.summary, '$.provably_failed'), json_extract(c.summary, '$.to_read'), "
            "l.word, json_extract(c.summary, '$.reward'))) "
            "FROM conversations c LEFT JOIN labels l ON l.conversation = c.id "
            "JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ? AND NOT c.set_aside",
            [run],
        )
        distrusted, listed = self.distrusted(run), []
        scores = cache(partial(scores_of, distrusted=distrusted))
        with self._file.decoding():
            for row in json.loads(packed or "[]"):
                *names, played, unscored, passed, tags, text, failed, to_read, label, reward = row
                state = (bool(played), bool(unscored), None if passed is None else bool(passed))
                success = success_of(
                    passed, failed, tuple(to_read or ()), text, distrusted, unscored, label, reward
                )
                outcome = (scores(text), success, label)
                listed.append(Listed._make((*names, *state, tags_of(tags), *outcome)))
        return sorted(listed)

    def log_facts(self, run: int) -> dict[int, LogFacts]:
        rows = self._file.rows(
            "SELECT c.id, json_extract(t.body, '$.logged_id', '$.time', '$.metadata', '$.reward') "
            "FROM conversations c JOIN transcripts t ON t.conversation = c.id WHERE c.run = ?",
            [run],
        )
        with self._file.decoding():
            return {
                id: LogFacts(name or "", time or "", metadata or {}, reward)
                for id, text in map(dict.values, rows)
                for name, time, metadata, reward in [json.loads(text)]
            }

    def has_conversation(self, conversation: int) -> bool:
        query = "SELECT 1 FROM conversations WHERE id = ?"
        return bool(self._file.value(query, [_storable_id(conversation)]))

    def label(self, conversation: int) -> Label | None:
        query = "SELECT word, message, note FROM labels WHERE conversation = ?"
        return next((Label(**row) for row in list(self._file.rows(query, [conversation]))), None)

    def faults(self, run: int) -> list[tuple[str, str, int]]:
        """Each owner and detail, with its number of conversations, the commonest first."""
        query = (
            "SELECT fault_owner, fault_detail, count(*) FROM conversations "
            "WHERE run = ? AND fault_owner NOT NULL AND NOT set_aside "
            "GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
        )
        return [tuple(row.values()) for row in self._file.rows(query, [run])]

    def results(self, run_id: int, model: str | None = None) -> Iterator[Result]:
        """In the order planned, unplayed ones too, but none that is set aside."""
        if model is None:
            # The plus keeps SQLite from using an index, after which it would sort every row.
            return self._results(
                "c.id BETWEEN (SELECT min(id) FROM conversations WHERE run = ?1) "
                "AND (SELECT max(id) FROM conversations WHERE run = ?1) AND +c.run = ?1 "
                "AND NOT c.set_aside",
                run_id,
            )
        return self._results("c.run = ? AND c.model = ? AND NOT c.set_aside", run_id, model)

    def _results(self, condition: str, *parameters: object) -> Iterator[Result]:
        rows = self._file.rows(f"{RESULT_QUERY} WHERE {condition} ORDER BY c.id", parameters)
        distrusted = cache(self.distrusted)
        with self._file.decoding():
            for row in rows:
                yield result_of(row, distrusted(row["run"]))

    def result(self, conversation: int) -> Result:
        found = list(self._results("c.id = ?", _storable_id(conversation)))
        if not found:
            fix = "`tooljudge show` gives each conversation's number."
            raise InputError(f"there is no conversation {conversation}", fix, file=self.path)
        return found[0]

    def conversation(self, conversation: int | Result) -> Conversation:
        result = self.result(conversation) if isinstance(conversation, int) else conversation
        transcript = self.transcript(Job(result.id, result.scenario_digest, result.trial))
        return Conversation(
            result=result,
            transcript=transcript.replace(model=result.model, trial=result.trial),
            assessment=self.assessment(result.id),
            verdicts=self.verdicts(result.id),
            overrides=self.overrides(result.id),
            label=self.label(result.id) if result.label else None,
        )

    def assessment(self, conversation: int) -> Assessment | None:
        query = "SELECT assessment FROM transcripts WHERE conversation = ?"
        text = self._file.value(query, [conversation])
        return self._parsed(Assessment, text) if text else None

    def verdicts(self, conversation: int) -> dict[str, dict[str, Verdict]]:
        """The verdicts in force, by judge and then by rubric."""
        query = "SELECT * FROM verdicts WHERE conversation = ? AND in_force ORDER BY judge, rubric"
        found: dict[str, dict[str, Verdict]] = {}
        for row in self._file.rows(query, [conversation]):
            found.setdefault(row["judge"], {})[row["rubric"]] = self._parsed(Verdict, row["body"])
        return found

    def verdict_keys(self, conversation: int) -> dict[str, dict[str, tuple[str, str]]]:
        """For those same verdicts, the digests of the judge and of what it was asked."""
        query = "SELECT * FROM verdicts WHERE conversation = ? AND in_force ORDER BY judge, rubric"
        found: dict[str, dict[str, tuple[str, str]]] = {}
        for row in self._file.rows(query, [conversation]):
            digests = row["judge_digest"], row["rubric_key"]
            found.setdefault(row["judge"], {})[row["rubric"]] = digests
        return found

    def prompt_versions(self, run: int) -> list[tuple[str, str, int]]:
        """Each judge and version of the verdict prompt, with how many scores in force it gave."""
        rows = self._file.rows(
            "SELECT judge, coalesce(json_extract(body, '$.prompt_version'), '1'), count(*) "
            "FROM verdicts JOIN conversations c ON c.id = conversation WHERE run = ? AND in_force "
            "AND score NOT NULL "
            "AND coalesce(json_extract(body, '$.method'), 'verdict') = 'verdict' "
            "GROUP BY 1, 2 ORDER BY 1, 2",
            [run],
        )
        return [tuple(row.values()) for row in rows]

    def overrides(self, conversation: int) -> dict[str, Override]:
        rows = self._file.rows("SELECT * FROM overrides WHERE conversation = ?", [conversation])
        return {row["rubric"]: Override(score=row["score"], note=row["note"]) for row in rows}

    def _planned_protocols(self, run: int) -> dict[str, Protocol]:
        return {target.label: target.protocol for target in self.run(run).setup.targets}

    def playing(self, run: int) -> Conversation | None:
        """The conversation that was updated last, as far as it has been played."""
        moved = self._file.value("SELECT playing FROM runs WHERE id = ?", [run])
        return self.conversation(moved) if moved else None

    def search(self, run: int, text: str) -> set[int]:
        """Conversations whose messages hold the text. Only ASCII letters ignore case."""
        stored = json.dumps(text, ensure_ascii=False)[1:-1]
        found = self._file.values(
            "SELECT c.id FROM conversations c JOIN transcripts t ON t.conversation = c.id "
            "WHERE c.run = ? AND instr(lower(t.body), lower(?)) AND EXISTS ("
            # The quick test above also matches the stored JSON's own keys.
            "SELECT 1 FROM json_tree(t.body, '$.messages') WHERE instr(lower(atom), lower(?)) "
            "AND (key IN ('content', 'reasoning', 'name') OR fullkey LIKE '%.arguments.%'))",
            [run, stored, text],
        )
        return set(found)

    def audit(self, judge: Judge, part: Part, rubrics_digest: str) -> Audit | None:
        """The latest with a result, of this server and build, by this method and edition."""
        bodies = self._file.values(
            "SELECT body FROM audits WHERE judge_digest = ? ORDER BY id DESC", [judge.identity]
        )
        for audit in (self._parsed(Audit, body) for body in bodies):
            is_due = (audit.part, audit.rubrics_digest, audit.edition) == (
                part,
                rubrics_digest,
                EDITION,
            )
            if is_due and audit.status != "too_few_cases":
                return audit
        return None

    def audits(self, judge: Judge) -> list[Audit]:
        """Those that a run's judge rests on. Earlier releases kept one by the judge's name."""
        if judge.checks:
            return list(judge.checks.audits)
        if judge.trust is not None:
            found = (
                self.audit(judge, part, one.rubrics_digest) for part, one in judge.trust.items()
            )
            return list(filter(None, found))
        body = self._file.value(
            "SELECT body FROM audits WHERE judge = ?1 AND judge_digest = ?2 "
            "AND (NOT json_valid(body) OR ifnull(json_extract(body, '$.method'), 'verdict') = ?3) "
            "ORDER BY id DESC LIMIT 1",
            [judge.info.name, judge.info.digest or "", judge.method],
        )
        return [self._parsed(Audit, body)] if body else []

    def label_audits(self, judge: Judge) -> list[LabelAudit]:
        """Those of this server and build by its method, the latest first."""
        if judge.checks:
            return list(judge.checks.label_audits)
        query = "SELECT body FROM label_audits WHERE judge_digest = ? ORDER BY id DESC"
        audits = (self._parsed(LabelAudit, b) for b in self._file.values(query, [judge.identity]))
        return [audit for audit in audits if audit.method == judge.method]

    def unplayed(self, run: int, model: str) -> list[Job]:
        """Earlier failures come last, or a few that always fail would pass for an outage."""
        jobs = _JOBS.format(
            failed_before="c.fault_owner NOT NULL "
            "AND EXISTS (SELECT 1 FROM transcripts WHERE conversation = c.id)"
        )
        query = f"{jobs} AND c.model = ? AND NOT c.played ORDER BY failed_before, c.id"
        return [Job(*row.values()) for row in self._file.rows(query, [run, model])]

    def unjudged(self, run: int) -> list[Job]:
        """An override settles a score, but a judge is still asked, to be measured against it."""
        jobs = _JOBS.format(
            failed_before="EXISTS "
            "(SELECT 1 FROM verdicts WHERE conversation = c.id AND in_force AND score IS NULL)"
        )
        rows = self._file.rows(
            f"{jobs} AND c.played = 1 "
            "AND (c.unscored OR c.id IN (SELECT conversation FROM overrides)) "
            "ORDER BY failed_before, s.name, c.id",
            [run],
        )
        return [Job(*row.values()) for row in rows]

    def outstanding(self, run: int) -> list[Outstanding]:
        rows = self._file.rows(
            "SELECT c.id, c.model, s.cluster, NOT c.played AND c.fault_owner IS NULL "
            "FROM conversations c JOIN scenarios s ON s.digest = c.scenario "
            "WHERE c.run = ? AND c.unscored",
            [run],
        )
        return [Outstanding(*row.values()) for row in rows]

    def clusters(self, run: int) -> dict[str, str]:
        """Each with a key for the system text and the tools of its plain scenarios."""
        rows = self._file.rows(
            "SELECT s.cluster, min(s.variant || ' ' || s.prefix) AS prefix FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ? GROUP BY 1",
            [run],
        )
        return {row["cluster"]: row["prefix"] for row in rows}

    def names(self, run: int) -> list[str]:
        """The ids and tags of a run's scenarios, including those that are set aside."""
        return self._file.values(
            "SELECT DISTINCT value FROM scenarios, json_each(json_insert(tags, '$[#]', name)) "
            "WHERE digest IN (SELECT scenario FROM conversations WHERE run = ?)",
            [run],
        )

    def count_set_aside(self, run: int, model: str) -> int:
        """Counts the plain scenarios that were set aside, without their variants."""
        if origin := self.run(run).setup.origin:
            return origin.set_aside.get(model, 0)
        query = (
            "SELECT count(DISTINCT digest) FROM conversations JOIN scenarios ON digest = scenario "
            "WHERE run = ? AND model = ? AND set_aside AND variant = ''"
        )
        return int(self._file.value(query, [run, model]))

    def planned(self, run: int, system: str | None) -> dict[tuple[str, int], bool]:
        """Each scenario and trial under this system prompt, and whether any model kept it."""
        labels = [one.label for one in self.run(run).setup.targets if one.system == system]
        rows = self._file.rows(
            "SELECT scenario, trial, NOT min(set_aside) AS counts FROM conversations WHERE run = ? "
            "AND model IN (SELECT value FROM json_each(?)) GROUP BY 1, 2 ORDER BY min(id)",
            [run, json.dumps(labels)],
        )
        return {(row["scenario"], row["trial"]): bool(row["counts"]) for row in rows}

    def plain_scenarios(self, run: int) -> list[tuple[str, str, str]]:
        """The digest, suite and id of each that is not set aside for every model."""
        rows = self._file.rows(
            "SELECT digest, suite, name FROM scenarios WHERE variant = '' AND digest IN "
            "(SELECT scenario FROM conversations WHERE run = ? AND NOT set_aside) ORDER BY digest",
            [run],
        )
        return [tuple(row.values()) for row in rows]

    def paces(self) -> dict[str, Pace]:
        """For each model, the latest that a recent run measured."""
        rows = self._file.rows(
            "SELECT key, value FROM (SELECT id, setup FROM runs WHERE json_valid(setup) "
            "ORDER BY id DESC LIMIT ?) recent, json_each(setup, '$.paces') ORDER BY recent.id",
            [_RUNS_FOR_PACES],
        )
        return {row["key"]: self._parsed(Pace, row["value"]) for row in rows}

    def scenarios(self, run: int) -> Iterator[Scenario]:
        query = "SELECT DISTINCT scenario FROM conversations WHERE run = ?"
        return map(self.scenario, self._file.values(query, [run]))

    def transcript(self, job: Job) -> Transcript:
        """A conversation that was never started has no messages."""
        query = "SELECT body FROM transcripts WHERE conversation = ?"
        scenario = self.scenario(job.scenario)
        if body := self._file.value(query, [job.conversation]):
            with self._file.decoding():
                return Transcript(**json.loads(body), scenario=scenario)
        if scenario.prompt:
            return Transcript(scenario=scenario, protocol=scenario.prompt.syntax)
        result = self.result(job.conversation)
        protocol = self._protocols(result.run).get(result.model, "native")
        return Transcript(scenario=scenario, protocol=protocol)

    def owed(self, conversation: int, judge: str) -> list[str]:
        """The rubrics that apply and have no score from this judge."""
        return self._file.values(
            "SELECT due.value FROM conversations c, json_each(c.summary, '$.due') due "
            "WHERE c.id = ?1 AND due.value NOT IN (SELECT rubric FROM verdicts "
            "WHERE conversation = ?1 AND judge = ?2 AND in_force AND score NOT NULL)",
            [conversation, judge],
        )

    def _scenario(self, digest: str) -> Scenario:
        body = self._file.value("SELECT body FROM scenarios WHERE digest = ?", [digest])
        return self._parsed(Scenario, body or "")

    def _parsed(self, kind: type[R], text: str) -> R:
        with self._file.decoding():
            return kind.model_validate_json(text)
