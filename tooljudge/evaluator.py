"""The service, as the command line, the terminal interface and programs all use it."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from tooljudge.analysis.comparison import MARGIN, Comparison, compare
from tooljudge.analysis.comparison.baseline import stamper
from tooljudge.analysis.comparison.naming import named_sides
from tooljudge.analysis.comparison.sides import target_of
from tooljudge.analysis.failures import mistakes_of
from tooljudge.analysis.gates import Gate, check_gates
from tooljudge.analysis.gathering import Name, gathered
from tooljudge.analysis.grid import Grid, run_grid
from tooljudge.analysis.selecting import selected
from tooljudge.analysis.settling import stops_at
from tooljudge.analysis.statistics.means import Means, run_means
from tooljudge.authoring.checking import Checked, check_suite
from tooljudge.authoring.drafts.drafting import draft_suite
from tooljudge.authoring.drafts.from_logs import Logs
from tooljudge.authoring.drafts.outcome import Drafted
from tooljudge.authoring.drafts.sources import stored_source
from tooljudge.authoring.starter import write_starter
from tooljudge.authoring.tuning import (
    Dataset,
    Shares,
    reference_plays,
    row_form,
    successes,
    write_dataset,
)
from tooljudge.config.keys import GATES
from tooljudge.config.options import Config, load_config
from tooljudge.config.selection import open_suite
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import noting_inputs
from tooljudge.conversations.base.outputs import check_output, write_output
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.suite.json_schema import suite_json_schema
from tooljudge.conversations.suite.loader import Suite, bundled_suites
from tooljudge.doctor import Diagnosis, diagnose, examine
from tooljudge.in_memory import Scored, by_judges, by_rules, read_conversation
from tooljudge.judge.audit.result import Audit, LabelAudit
from tooljudge.judge.causes import Mistake
from tooljudge.report import Report, build_report, render
from tooljudge.report.formats.export import exported
from tooljudge.runner.endpoints.base import ModelInfo
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runs.adding import add_to_run, forecast_addition
from tooljudge.runs.auditing import audit_judge
from tooljudge.runs.events import Event, Listener, Started, ignore
from tooljudge.runs.exports.lines import messages_digest, stored_fields
from tooljudge.runs.forecast import Forecast, forecast
from tooljudge.runs.importing import Imported, import_files
from tooljudge.runs.label_auditing import audit_on_labels
from tooljudge.runs.labelling import conversation_called, label_conversation, labels_from_file
from tooljudge.runs.lifecycle import judge_run, rescore, resume_run, start_run
from tooljudge.runs.resolving import base_server
from tooljudge.runs.scoring import override_score
from tooljudge.store import Store
from tooljudge.store.reader import Counts, Listed
from tooljudge.store.records import Conversation, Result, Run
from tooljudge.store.sharing import MaskedStore, stored_inputs

T = TypeVar("T")
ConfigSource = Config | str | Path | None
Models = str | Sequence[str]


class Evaluator:
    """Works on one store: `db`, else TOOLJUDGE_DB, else tooljudge.db.

    `options` are the keys of a config file, and replace those of `config`. Bad input raises
    InputError. `on_event` is told of progress. Each `..._async` method can be cancelled, which
    loses nothing but the requests in flight.
    """

    def __init__(self, db: str | Path | None = None, *, on_event: Listener = ignore) -> None:
        self.store = Store(db)
        self.path = self.store.path
        self._tell = on_event
        self._rule = partial(stops_at, self.store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.store.close()

    def run(
        self,
        models: Models = (),
        *,
        config: ConfigSource = None,
        add_to: int | str | None = None,
        execute_tools: bool = False,
        **options: Any,
    ) -> Run:
        """Plays, checks and judges a new run, or more models in the run or label `add_to`."""
        return _wait(
            self.run_async(
                models, config=config, add_to=add_to, execute_tools=execute_tools, **options
            )
        )

    async def run_async(
        self,
        models: Models = (),
        *,
        config: ConfigSource = None,
        add_to: int | str | None = None,
        execute_tools: bool = False,
        **options: Any,
    ) -> Run:
        with noting_inputs():
            merged, command = _merged(config, models=models, **options)
            if add_to is not None:
                return await add_to_run(
                    self.store,
                    add_to,
                    merged,
                    _stated(options),
                    self._tell,
                    command=command,
                    execute_tools=execute_tools,
                )
            return await start_run(
                self.store,
                merged,
                self._tell,
                self._rule,
                command=command,
                execute_tools=execute_tools,
            )

    def forecast(
        self,
        models: Models = (),
        *,
        config: ConfigSource = None,
        add_to: int | str | None = None,
        execute_tools: bool = False,
        **options: Any,
    ) -> Forecast:
        """The plan of a run, after its preflight. Nothing is played or stored."""
        merged, command = _merged(config, models=models, **options)
        if add_to is not None:
            return _wait(
                forecast_addition(
                    self.store,
                    add_to,
                    merged,
                    _stated(options),
                    command=command,
                    execute_tools=execute_tools,
                )
            )
        return _wait(forecast(self.store, merged, command=command, execute_tools=execute_tools))

    def resume(self, run: int | None = None, *, execute_tools: bool = False, **options: Any) -> Run:
        """Finishes what is missing, unscored or set aside. `options` replace the stored ones."""
        return _wait(self.resume_async(run, execute_tools=execute_tools, **options))

    async def resume_async(
        self, run: int | None = None, *, execute_tools: bool = False, **options: Any
    ) -> Run:
        changes = Config().updated(**options)
        return await resume_run(
            self.store, run, changes, self._tell, self._rule, execute_tools=execute_tools
        )

    def judge(
        self,
        run: int | None = None,
        judges: Models = (),
        *,
        config: ConfigSource = None,
        **options: Any,
    ) -> Run:
        """Scores stored transcripts. Earlier verdicts are kept, and none is asked for twice."""
        return _wait(self.judge_async(run, judges, config=config, **options))

    async def judge_async(
        self,
        run: int | None = None,
        judges: Models = (),
        *,
        config: ConfigSource = None,
        **options: Any,
    ) -> Run:
        merged, command = _merged(config, "judge", judges=judges, **options)
        return await judge_run(self.store, run, merged, self._tell, command=command)

    def rescore(self, run: int | None = None) -> Run:
        """Scores stored transcripts by today's rules, without calling any model."""
        return rescore(self.store, run)

    def audit(self, judge: str, *, config: ConfigSource = None, **options: Any) -> Audit:
        """Audits a judge. After an EndpointError, the same call goes on where it stopped."""
        merged = _loaded(config).updated(judges=judge, **options)
        return _wait(audit_judge(self.store, merged, self._tell))

    def audit_labels(
        self,
        judge: str,
        run: int | None = None,
        *,
        tune: bool = False,
        config: ConfigSource = None,
        **options: Any,
    ) -> LabelAudit:
        """A judge against a run's labels and rewards. `tune` sets its thresholds on half."""
        merged = _loaded(config).updated(judges=judge, **options)
        found = self.store.run(run).id
        return _wait(audit_on_labels(self.store, found, merged, self._tell, tune=tune))

    @noting_inputs()
    def import_files(
        self,
        paths: str | Path | Sequence[str | Path],
        *,
        tools: str | Path | None = None,
        model: str | None = None,
        suite: str | None = None,
    ) -> Imported:
        """Logs, scored against `suite` if given. With FORMAT:PATH, a benchmark's predictions."""
        listed = [paths] if isinstance(paths, str | Path) else paths
        return import_files(self.store, listed, tools, model, suite)

    def score(self, messages: object, tools: object = None, **options: Any) -> Scored:
        """As the function `score`, but the judge's check is kept in this store."""

        def tell(event: Event) -> None:
            # The run that holds the conversation is in no store, so nobody can open it.
            if not isinstance(event, Started):
                self._tell(event)

        return score(messages, tools, checks=self.store, tell=tell, **options)

    def models(self, **options: Any) -> list[ModelInfo]:
        """The chat models of the server at `base_url`."""

        async def listed() -> list[ModelInfo]:
            async with Connections() as opened:
                return await opened.list_models(base_server(Config().updated(**options)))

        return _wait(listed())

    def address(self, **options: Any) -> str:
        """The address at `base_url`, or else the default one, without credentials."""
        return base_server(Config().updated(**options)).address

    def suites(self, *sources: str) -> dict[str, Suite]:
        """These suites, or else the bundled ones, each under the name that `suites` takes."""
        return {source: open_suite(source) for source in sources or bundled_suites()}

    def draft(
        self,
        output: str | Path,
        *,
        tools: str | Path | None = None,
        from_logs: str | Path | Sequence[str | Path] = (),
        from_run: int | None = None,
        failed: bool = False,
        steps: bool = False,
        author: str | None = None,
        count: int | None = None,
        execute_tools: bool = False,
        sandbox: str | Path | None = None,
        force: bool = False,
        config: ConfigSource = None,
        **options: Any,
    ) -> Drafted:
        """Writes a suite from logs or a stored run, by an author model, or both.

        `failed` cuts each failed conversation before its mistake. `steps` makes a scenario of each
        reply in the others.
        """
        paths = [from_logs] if isinstance(from_logs, str | Path) else from_logs
        runs = [] if from_run is None else [self.store.run(from_run)]
        read = (self.conversation(one) for run in runs for one in self.results(run.id))
        stored = [stored_source(one, mistakes_of(one)) for one in read if one.transcript.messages]
        logs = Logs(paths, stored if runs else None, failed, steps)
        merged = _loaded(config).updated(judges=author, **options)
        merged = merged if author else merged.replace(judges=())
        source = None if tools is None else str(tools)
        file = _file_of(config)
        # A draft is there to be edited, so it is never replaced unasked.
        check_output(Path(output), force, stored_inputs(runs), store=self.path, replaces_own=False)
        return _wait(
            draft_suite(
                Path(output),
                source,
                logs,
                merged,
                file,
                count,
                force,
                self._tell,
                execute_tools=execute_tools,
                sandbox=sandbox,
            )
        )

    @noting_inputs()
    def dataset(
        self,
        source: str | Path | int,
        output: str | Path,
        *,
        model: str | None = None,
        mask: float = 0,
        irrelevant: float = 0,
        holdout: float = 0,
        protocol: str = "native",
        split_parallel: bool = False,
        seed: int | None = None,
        force: bool = False,
    ) -> Dataset:
        """Writes tuning data from a suite's reference plays, or from a run's successes."""
        if isinstance(source, int):
            suites = [one.source for one in self.store.run(source).setup.suites]
            examples = successes(map(self.conversation, self.results(source, model)))
        elif model:
            raise InputError("a suite has no models", "Give a run's number, or leave out --model.")
        else:
            suites, examples = [str(source)], reference_plays(str(source))
        shares = Shares(mask, irrelevant, holdout)

        def check(path: Path) -> None:
            # Other runs' suites may be replaced, since one of them is the held-out suite.
            runs = (one for one in self.runs() if one.id == source or one.setup.kind == "import")
            # Rows cannot be told from a user's own logs, so they are never replaced unasked.
            check_output(path, force, stored_inputs(runs), store=self.path, replaces_own=False)

        form = row_form(protocol, split_parallel)
        return write_dataset(examples, suites, Path(output), check, shares, form, seed or 0)

    def check_output(self, path: str | Path, *, force: bool = False) -> None:
        """Raises InputError for the store, for an input, and without `force` for a user's file."""
        check_output(Path(path), force, stored_inputs(self.store.runs()), store=self.path)

    def save(
        self, path: str | Path, parts: Iterable[str], *, format: str = "", force: bool = False
    ) -> None:
        """Writes a report or an export, if `check_output` allows it."""
        self.check_output(path, force=force)
        write_output(Path(path), parts, format)

    @staticmethod
    def check(suite: str) -> Checked:
        """A suite's mistakes, and where even a perfect target would not pass it."""
        return check_suite(suite)

    @staticmethod
    def init(folder: str | Path = ".") -> list[Path]:
        """Writes a starter suite, its config and its schema, or nothing if any of them exists."""
        return write_starter(folder)

    @staticmethod
    def suite_schema() -> JsonObject:
        return suite_json_schema()

    def diagnose(
        self, model: str | None = None, *, config: ConfigSource = None, **options: Any
    ) -> Diagnosis:
        """What the server at `base_url` offers, and what to fix. A `model` is tried as well."""
        merged = _loaded(config).updated(**options)
        if model is None:
            return _wait(diagnose(base_server(merged)))
        return _wait(examine(merged.updated(models=model)))

    def runs(self) -> list[Run]:
        return self.store.runs()

    def stored_run(self, run: int | None = None) -> Run:
        return self.store.run(run)

    def counts(self, run: int) -> dict[str, Counts]:
        return self.store.counts(run)

    def faults(self, run: int) -> list[tuple[str, str, int]]:
        return self.store.faults(run)

    def playing(self, run: int) -> Conversation | None:
        return self.store.playing(run)

    def means(self, run: int) -> dict[str, Means]:
        return run_means(self.store, run)

    def grid(self, run: int | None = None) -> Grid:
        return run_grid(self.store, run)

    def listing(self, run: int) -> list[Listed]:
        return self.store.listing(run)

    def search(self, run: int, text: str) -> set[int]:
        return self.store.search(run, text)

    def results(
        self, run: int | None = None, model: str | None = None, **narrowed: Any
    ) -> Iterator[Result]:
        """They can be narrowed by `cause`, `tags`, `since`, `until` and `where`, a mapping."""
        found = self.store.run(run)
        results = self.store.results(found.id, model and target_of(found, model).label)
        return selected(self.store, found.id, results, **narrowed)

    def conversation(self, conversation: int | Result) -> Conversation:
        return self.store.conversation(conversation)

    def mistakes(self, conversation: int | Result) -> list[Mistake]:
        """Why it failed, the best founded reason first. Empty unless it did."""
        return mistakes_of(self.store.conversation(conversation))

    def override(self, conversation: int, rubric: str, score: int | None, note: str = "") -> Result:
        """Sets a score from 0 to 5, or with None takes an override back."""
        override_score(self.store, conversation, rubric, score, note)
        return self.store.result(conversation)

    def label(
        self,
        conversation: int | str,
        word: str | None,
        message: int | None = None,
        note: str = "",
        *,
        run: int | None = None,
        model: str | None = None,
    ) -> Result:
        """Records good or bad, or with None takes that back. Text may be a log's own id."""
        if isinstance(conversation, str):
            conversation = conversation_called(self.store, conversation.strip(), run, model)
        label_conversation(self.store, conversation, word, message, note)
        return self.store.result(conversation)

    def import_labels(self, path: str | Path, run: int | None = None) -> dict[int, Label]:
        """From a CSV file with the columns `id` and `label`. It stores all of them, or none."""
        return labels_from_file(self.store, Path(path), run)

    def export(self, run: int | None = None) -> Iterator[JsonObject]:
        stamp = stamper(self.store, found := self.store.run(run))
        stopped = {target.label for target in found.setup.targets if target.stopped}
        masked = Masker()

        def unmasked() -> Iterator[JsonObject]:
            # Each pass needs its own, as only a model's first line gets the run's set-up.
            stored = stored_fields(self.store, found)
            for result in self.results(found.id):
                conversation = self.store.conversation(result)
                fields = exported(conversation, stopped_early=result.model in stopped)
                yield fields | {"baseline": stamp(result), "stored": stored(conversation)}

        def line(plain: JsonObject) -> JsonObject:
            fields = masked(plain)
            fields["stored"]["messages_digest"] = messages_digest(fields["messages"])
            return fields

        for plain in unmasked():
            masked.learn_from(plain)
        return map(line, unmasked())

    @contextmanager
    def gathered(self, *runs: Name) -> Iterator[tuple[Self, list[int]]]:
        """An evaluator that reads all of these, and their numbers in it. Files are read once."""
        with gathered(self.store, runs) as (store, numbers):
            joined = copy(self)
            joined.store = store
            yield joined, numbers

    def report(self, *runs: Name, **limits: Any) -> Report:
        """Of these runs, labels and export files, or of the latest run.

        `max_memory` and `min_pass_rate` limit its choice.
        """
        with gathered(self.store, runs) as (joined, numbers):
            store = MaskedStore(joined)
            return store.masked(build_report(store, numbers, Config().updated(**limits)))

    def render(
        self,
        *runs: Name,
        format: str = "md",
        full: bool = False,
        title: str | None = None,
        chart: str | None = None,
        advise: Callable[[str], None] | None = None,
        **limits: Any,
    ) -> str:
        """The report as md, json, csv, html or junit. Markdown links the image at `chart`."""
        asked = Config().updated(**limits)
        with gathered(self.store, runs) as (store, numbers):
            return render(
                store,
                numbers,
                format,
                full=full,
                title=title,
                chart=chart,
                asked=asked,
                advise=advise,
            )

    def compare(
        self, a: str | int | Path, b: str | int | Path, *, margin: float | None = None
    ) -> Comparison:
        """B against A. Each is a model, RUN/model, a run's number or label, or an export file."""
        sides = named_sides(self.store, str(a), str(b))
        return Masker()(compare(*sides, margin=MARGIN if margin is None else margin))

    def gates(self, *runs: Name | Report, **options: Any) -> list[Gate]:
        """Each gate in `options` on each model of these runs, of the latest, or of a report."""
        config = Config().updated(**options)
        if not config.model_fields_set & set(GATES):
            raise InputError("no gate was given", f"Give one of: {', '.join(GATES)}.")
        report = next((one for one in runs if isinstance(one, Report)), None)
        names = self._made_of(report) if report else [n for n in runs if not isinstance(n, Report)]
        with self.gathered(*names) as (joined, numbers):
            return check_gates(MaskedStore(joined.store), report or joined.report(*numbers), config)

    def _made_of(self, report: Report) -> list[Name]:
        """A report holds no conversations, so gates read its export files again."""
        own = {(run.id, run.created) for run in self.runs()}
        return [
            Path(run.file) if run.file and (run.id, run.created) not in own else run.id
            for run in report.runs
        ]


def score(messages: object, tools: object = None, **options: Any) -> Scored:
    """Scores a list of messages, or one log in any format that `import` reads. It is not stored.

    `expect` is a suite's `expect` for the last turn, or a list with one for each turn. `suite`
    holds the log's scenario instead. `judge` is a model or several, and `model` names the target.
    `config` and other options, such as `base_url`, are those of `Evaluator.judge`.
    """
    scored = _scoring(messages, tools, **options)
    return scored if isinstance(scored, Scored) else _wait(scored)


async def score_async(messages: object, tools: object = None, **options: Any) -> Scored:
    """As `score`."""
    scored = _scoring(messages, tools, **options)
    return scored if isinstance(scored, Scored) else await scored


def _scoring(
    messages: object,
    tools: object,
    *,
    expect: object = None,
    suite: str | Path | Suite | None = None,
    judge: Models = (),
    model: str | None = None,
    config: ConfigSource = None,
    checks: Store | None = None,
    tell: Listener = ignore,
    **options: Any,
) -> Scored | Coroutine[Any, Any, Scored]:
    """Returns a coroutine only if a judge is needed.

    An event loop would slow the rules by a fifth.
    """
    merged = _loaded(config)
    if judge or options:
        merged = merged.updated(**{"judges": judge} | options)
    found = open_suite(str(suite)) if isinstance(suite, str | Path) else suite
    scenarios = found.scenarios if found else ()
    transcript, warnings = read_conversation(messages, tools, expect, scenarios, model)

    async def judged() -> Scored:
        scored = await by_judges(transcript, merged, checks, tell)
        return Scored(scored.conversation, (*warnings, *scored.warnings))

    return judged() if merged.judges else Scored(by_rules(transcript, merged), warnings)


def _loaded(config: ConfigSource) -> Config:
    return config if isinstance(config, Config) else load_config(config) if config else Config()


def _file_of(config: ConfigSource) -> str | Path | None:
    return config if isinstance(config, str | Path) else None


def _merged(config: ConfigSource, verb: str = "run", /, **options: Any) -> tuple[Config, str]:
    merged = _loaded(config).updated(**options)
    return merged, merged.command(_file_of(config), verb)


def _stated(options: JsonObject) -> set[str]:
    return {key for key, value in options.items() if value not in (None, [], ())}


def _wait(work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook already has a loop, which cannot be entered again.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
