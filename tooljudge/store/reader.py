"""Reading runs, results and their evidence."""

import json
import math
import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from conversations.base.errors import InputError
from conversations.base.record import Record
from conversations.model.scenario import Scenario
from conversations.model.transcript import Transcript
from judge.audit.result import Audit
from judge.verdict import Score, Verdict
from rubrics.assessment import Assessment
from tooljudge.store.database import Database
from tooljudge.store.locks import is_running
from tooljudge.store.records import Conversation, Judge, Override, Result, Run, Setup
from tooljudge.store.rows import RESULT_QUERY, result_of, scores_of, tags_of

R = TypeVar("R", bound=Record)
_LARGEST_ID = 2**63 - 1


class Job(NamedTuple):
    conversation: int
    scenario: str
    """Its digest."""
    trial: int


class Counts(NamedTuple):
    planned: int
    played: int
    scored: int
    faults: int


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


class Means(NamedTuple):
    """A model's row of the report's score table, without the intervals."""

    rubrics: dict[str, float | None]
    """Those that apply. None where one is wholly unscored."""
    overall: float | None


def _means(values: dict[str, list[float]]) -> Means:
    rubrics = {key: math.fsum(one) / len(one) if one else None for key, one in values.items()}
    known = [mean for mean in rubrics.values() if mean is not None]
    return Means(rubrics, math.fsum(known) / len(known) if known else None)


class StoreReader:
    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("TOOLJUDGE_DB") or "tooljudge.db").expanduser()
        self._db = Database(self.path)
        self.scenario = lru_cache(maxsize=256)(self._scenario)
        self._protocols = lru_cache(maxsize=1)(self._planned_protocols)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def runs(self) -> list[Run]:
        """Oldest first."""
        return [self.run(id_) for (id_,) in list(self._db.rows("SELECT id FROM runs ORDER BY id"))]

    def run(self, run: int | None = None) -> Run:
        """The latest by default."""
        query = "SELECT id, created, setup FROM runs WHERE id = coalesce(?, id) ORDER BY id DESC"
        row = self._db.row(f"{query} LIMIT 1", [run and max(0, min(run, _LARGEST_ID))])
        if row is None and self._db.row("SELECT 1 FROM runs LIMIT 1"):
            raise InputError(
                f"there is no run {run}", "`tooljudge runs` lists them.", file=self.path
            )
        if row is None:
            fix = "Start one with `tooljudge run MODEL`, or name another store with --db."
            raise InputError("there are no runs yet", fix, file=self.path)
        planned, played, unscored = self._db.row(
            "SELECT count(*), total(played), total(unscored) FROM conversations WHERE run = ?",
            [row[0]],
        )
        return Run(
            id=row[0],
            created=row[1],
            setup=self._parsed(Setup, row[2]),
            status="running"
            if is_running(self.path, row[0])
            else "incomplete"
            if unscored
            else "done",
            planned=planned,
            played=int(played),
            unscored=int(unscored),
        )

    def counts(self, run: int) -> dict[str, Counts]:
        """For each model."""
        rows = self._db.rows(
            "SELECT model, count(*), sum(played), sum(NOT unscored), count(fault_owner) "
            "FROM conversations WHERE run = ? GROUP BY model",
            [run],
        )
        return {row[0]: Counts(*row[1:]) for row in rows}

    def means(self, run: int) -> dict[str, Means]:
        """For each model. Much quicker than a report, as like scenarios are summed together."""
        # One row, here and in `listing`: each further row would wait for any busy thread.
        (packed,) = self._db.row(
            "SELECT json_group_array(json_array(model, trials, alike)) FROM ("
            "SELECT model, trials, count(*) AS alike FROM ("
            "SELECT c.model, group_concat(c.scores, char(10)) AS trials FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ? AND s.variant = '' "
            "GROUP BY c.model, s.suite, s.name) GROUP BY 1, 2)",
            [run],
        ) or ("[]",)
        values: dict[str, dict[str, list[float]]] = {}
        scores = cache(scores_of)
        try:
            for model, texts, alike in json.loads(packed):
                trials, rubrics = list(map(scores, texts.split("\n"))), values.setdefault(model, {})
                for rubric in set().union(*trials):
                    finals = (trial[rubric].final for trial in trials if rubric in trial)
                    known = [final for final in finals if final is not None]
                    found = rubrics.setdefault(rubric, [])
                    found += [sum(known) / len(known)] * alike if known else []
        except (ValueError, TypeError) as error:
            raise self._db.damaged(error) from None
        return {model: _means(rubrics) for model, rubrics in values.items()}

    def listing(self, run: int) -> list[Listed]:
        """Every conversation, in the order planned. Much quicker than `results`."""
        (packed,) = self._db.row(
            "SELECT json_group_array(json_array(c.id, c.model, s.name, s.variant, c.trial, "
            "c.played, c.unscored, c.passed, s.tags, c.scores)) FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario WHERE c.run = ?",
            [run],
        ) or ("[]",)
        scores = cache(scores_of)
        try:
            return sorted(
                Listed._make(
                    (*head, bool(played), bool(unscored), passed, tags_of(tags), scores(text))
                )
                for *head, played, unscored, outcome, tags, text in json.loads(packed)
                for passed in [None if outcome is None else bool(outcome)]
            )
        except (ValueError, TypeError) as error:
            raise self._db.damaged(error) from None

    def faults(self, run: int) -> list[tuple[str, str, int]]:
        """Each owner and detail, with its number of conversations, the commonest first."""
        query = (
            "SELECT fault_owner, fault_detail, count(*) FROM conversations "
            "WHERE run = ? AND fault_owner NOT NULL GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
        )
        return list(self._db.rows(query, [run]))

    def results(self, run_id: int, model: str | None = None) -> Iterator[Result]:
        """In the order in which they were planned, unplayed ones too."""
        if model is None:
            # The plus keeps SQLite from using an index, after which it would sort every row.
            span = "SELECT min(id), max(id) FROM conversations WHERE run = ?"
            first, last = self._db.row(span, [run_id]) or (0, 0)
            return self._results("c.id BETWEEN ? AND ? AND +c.run = ?", first, last, run_id)
        return self._results("c.run = ? AND c.model = ?", run_id, model)

    def _results(self, condition: str, *parameters: object) -> Iterator[Result]:
        for row in self._db.rows(f"{RESULT_QUERY} WHERE {condition} ORDER BY c.id", parameters):
            try:
                yield result_of(row)
            except (ValueError, TypeError, AttributeError) as error:
                raise self._db.damaged(error) from None

    def result(self, conversation: int) -> Result:
        found = list(self._results("c.id = ?", max(0, min(conversation, _LARGEST_ID))))
        if not found:
            fix = "`tooljudge show` gives each conversation's number."
            raise InputError(f"there is no conversation {conversation}", fix, file=self.path)
        return found[0]

    def conversation(self, conversation: int | Result) -> Conversation:
        result = self.result(conversation) if isinstance(conversation, int) else conversation
        body, assessment = self._db.row(
            "SELECT body, assessment FROM transcripts WHERE conversation = ?", [result.id]
        ) or (self._unstarted(result), None)
        verdicts: dict[str, dict[str, Verdict]] = {}
        for judge, rubric, text in self._db.rows(
            "SELECT judge, rubric, body FROM verdicts WHERE conversation = ? AND in_force "
            "ORDER BY judge, rubric",
            [result.id],
        ):
            verdicts.setdefault(judge, {})[rubric] = self._parsed(Verdict, text)
        overrides = self._db.rows(
            "SELECT rubric, score, note FROM overrides WHERE conversation = ?", [result.id]
        )
        transcript = self._transcript(body, result.scenario_digest)
        return Conversation(
            result=result,
            transcript=transcript.replace(model=result.model, trial=result.trial),
            assessment=self._parsed(Assessment, assessment) if assessment else None,
            verdicts=verdicts,
            overrides={
                rubric: Override(score=score, note=note) for rubric, score, note in overrides
            },
        )

    def _unstarted(self, result: Result) -> str:
        """The body of a transcript that has no message yet."""
        prompt = self.scenario(result.scenario_digest).prompt
        protocol = prompt.syntax if prompt else self._protocols(result.run).get(result.model)
        return json.dumps({"protocol": protocol or "native"})

    def _planned_protocols(self, run: int) -> dict[str, str]:
        return {target.label: target.protocol for target in self.run(run).setup.targets}

    def playing(self, run: int) -> Conversation | None:
        """The conversation that last moved, as far as it has got."""
        row = self._db.row("SELECT playing FROM runs WHERE id = ?", [run])
        return self.conversation(row[0]) if row and row[0] else None

    def search(self, run: int, text: str) -> set[int]:
        """Conversations whose messages hold the text. Only ASCII letters ignore case."""
        stored = json.dumps(text, ensure_ascii=False)[1:-1]
        rows = self._db.rows(
            "SELECT c.id FROM conversations c JOIN transcripts t ON t.conversation = c.id "
            "WHERE c.run = ? AND instr(lower(t.body), lower(?)) AND EXISTS ("
            # The quick test above also matches the stored JSON's own keys.
            "SELECT 1 FROM json_tree(t.body, '$.messages') WHERE instr(lower(atom), lower(?)) "
            "AND (key IN ('content', 'reasoning', 'name') OR fullkey LIKE '%.arguments.%'))",
            [run, stored, text],
        )
        return {id_ for (id_,) in rows}

    def audit(self, judge: Judge) -> Audit | None:
        """The latest of this judge. An audit of other weights under the same name is not its."""
        row = self._db.row(
            "SELECT body FROM audits WHERE judge = ?1 AND (judge_digest IN ('', ?2) OR ?2 = '') "
            "ORDER BY id DESC LIMIT 1",
            [judge.info.name, judge.info.digest or ""],
        )
        return self._parsed(Audit, row[0]) if row else None

    def unplayed(self, run: int, model: str) -> list[Job]:
        """Scenarios that begin alike come together, for the server's prefix cache.

        Those that failed before come last, or a few that always fail would pass for an outage.
        """
        rows = self._db.rows(
            "SELECT c.id, c.scenario, c.trial FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario "
            "WHERE c.run = ? AND c.model = ? AND NOT c.played ORDER BY c.fault_owner NOT NULL "
            "AND EXISTS (SELECT 1 FROM transcripts WHERE conversation = c.id), s.prefix, c.id",
            [run, model],
        )
        return [Job(*row) for row in rows]

    def unjudged(self, run: int) -> list[Job]:
        """An override settles a score, but a judge is still asked, to be measured against it."""
        rows = self._db.rows(
            "SELECT c.id, c.scenario, c.trial FROM conversations c "
            "JOIN scenarios s ON s.digest = c.scenario "
            "WHERE c.run = ? AND c.played = 1 "
            "AND (c.unscored OR c.id IN (SELECT conversation FROM overrides)) ORDER BY EXISTS "
            "(SELECT 1 FROM verdicts WHERE conversation = c.id AND in_force AND score IS NULL), "
            "s.prefix, s.name, c.id",
            [run],
        )
        return [Job(*row) for row in rows]

    def scenarios(self, run: int) -> Iterator[Scenario]:
        query = "SELECT DISTINCT scenario FROM conversations WHERE run = ?"
        return (self.scenario(digest) for (digest,) in list(self._db.rows(query, [run])))

    def transcript(self, job: Job) -> Transcript:
        query = "SELECT body FROM transcripts WHERE conversation = ?"
        (body,) = self._db.row(query, [job.conversation]) or ("{}",)
        return self._transcript(body, job.scenario)

    def owed(self, conversation: int, judge: str) -> list[str]:
        """The rubrics that apply and have no score from this judge."""
        due, given = self._db.row(
            "SELECT json_extract(summary, '$.due'), json(judge_scores) FROM conversations "
            "WHERE id = ?",
            [conversation],
        )
        have = json.loads(given).get(judge, {})
        return [rubric for rubric in json.loads(due or "[]") if rubric not in have]

    def _transcript(self, body: str, scenario: str) -> Transcript:
        try:
            return Transcript(**json.loads(body), scenario=self.scenario(scenario))
        except (ValueError, TypeError) as error:
            raise self._db.damaged(error) from None

    def _scenario(self, digest: str) -> Scenario:
        (body,) = self._db.row("SELECT body FROM scenarios WHERE digest = ?", [digest]) or ("",)
        return self._parsed(Scenario, body)

    def _parsed(self, record: type[R], text: str) -> R:
        try:
            return record.model_validate_json(text)
        except ValueError as error:
            raise self._db.damaged(error) from None
