"""What a server has, and what to fix before a run."""

import textwrap
from collections.abc import Iterator, Sequence

from tooljudge.config.options import Config
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.record import Record
from tooljudge.doctor.examination import examine_model
from tooljudge.doctor.findings import TITLES, Examination
from tooljudge.plaintext import table
from tooljudge.runner.endpoints.base import EndpointError, ModelInfo, NoModelList
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.faults import CONTEXT_SETTINGS, one_line
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runs.resolving import resolve_models

COMFORTABLE_CONTEXT = 8192
_HEADINGS = ("Model", "Size", "Quantisation", "Tools", "Context")
_STATUSES = {"broken": "BROKEN", "unknown": "could not tell", "absent": "none"}
_WIDTH = 100


class Diagnosis(Record):
    address: str
    server: str | None = None
    version: str | None = None
    models: tuple[ModelInfo, ...] = ()
    problems: tuple[str, ...] = ()
    """What stops any run, each with its fix."""
    advice: tuple[str, ...] = ()
    examinations: tuple[Examination, ...] = ()
    """Of the models that were named."""

    @property
    def healthy(self) -> bool:
        return not (self.problems or any(one.broken for one in self.examinations))


async def diagnose(server: EndpointSettings) -> Diagnosis:
    """Reads metadata only: no model is loaded or asked anything."""
    address = server.address
    async with Connections() as opened:
        try:
            models = await opened.list_models(server)
        except NoModelList as error:
            return Diagnosis(address=address, advice=(str(error),))
        except InputError as error:
            return Diagnosis(address=address, problems=(str(error),))
    if not models:
        problem = "The server has no chat model. Download one, as in: ollama pull qwen3:4b"
        return Diagnosis(address=address, problems=(problem,))
    return Diagnosis(
        address=address,
        server=models[0].server,
        version=models[0].server_version,
        models=tuple(models),
        advice=tuple(_advice(models)),
    )


async def examine(config: Config) -> Diagnosis:
    """Tries each of the config's models on its first server. Raises InputError if one is absent."""
    examinations, problems = [], []
    async with Connections() as opened:
        models = [model for _, model in await resolve_models(config.models, config, opened)]
        for model in models:
            endpoint = opened.endpoint(model.spec, model.servers[:1])
            try:
                examinations.append(await examine_model(model.label, endpoint, model.info))
            except EndpointError as error:
                problems.append(f"{model.label} could not be examined. {error}")
    first = models[0].info
    return Diagnosis(
        address=first.endpoint,
        server=first.server,
        version=first.server_version,
        models=tuple(model.info for model in models),
        problems=tuple(problems),
        advice=tuple(_context_advice([model.info for model in models])),
        examinations=tuple(examinations),
    )


def render_diagnosis(diagnosis: Diagnosis) -> str:
    server = " ".join(filter(None, (diagnosis.server, diagnosis.version)))
    lines = [one_line(f"Server: {diagnosis.address}" + (f" ({server})" if server else "")), ""]
    if diagnosis.models:
        rows = [_HEADINGS, *(tuple(map(one_line, _row(model))) for model in diagnosis.models)]
        lines.append(table(rows))
    for examination in diagnosis.examinations:
        lines += _examined(examination)
    lines += [f"Problem: {_printable(problem)}" for problem in diagnosis.problems]
    lines += [f"Note: {_printable(advice)}" for advice in diagnosis.advice]
    if not (diagnosis.problems or diagnosis.advice or diagnosis.examinations):
        lines.append("Nothing to fix.")
    return "\n".join(lines) + "\n"


def _examined(examination: Examination) -> Iterator[str]:
    name = one_line(examination.model)
    yield f"{name}, after {examination.requests} requests:"
    for finding in examination.findings:
        yield f"  {TITLES[finding.check]}: {_STATUSES.get(finding.status, finding.status)}"
        for text in filter(None, (finding.evidence, finding.fix and f"Fix: {finding.fix}")):
            lines = textwrap.wrap(one_line(text), _WIDTH, break_on_hyphens=False)
            yield from (f"    {line}" for line in lines)
    yield f"\n{name}: {examination.verdict}\n"


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _usable_context(model: ModelInfo) -> int | None:
    """Ollama's context is raised as far as a run needs."""
    return model.max_context if model.server == "ollama" else model.context


def _row(model: ModelInfo) -> tuple[str, ...]:
    context = _usable_context(model)
    return (
        model.name,
        model.size or "?",
        (model.quantisation or "?") + (" (QAT)" if model.qat else ""),
        {True: "yes", False: "no", None: "?"}[model.tools],
        f"{'up to ' if model.server == 'ollama' else ''}{context}" if context else "?",
    )


def _advice(models: Sequence[ModelInfo]) -> Iterator[str]:
    if without := [model.name for model in models if model.tools is False]:
        yield f"No native tools: {', '.join(without)}. A run with one of them is all prompted"
    if any(model.tools is None for model in models):
        yield (
            "The server does not say which models support tools. "
            "If one refuses them, use --protocol prompted"
        )
    yield from _context_advice(models)


def _context_advice(models: Sequence[ModelInfo]) -> Iterator[str]:
    for model in models:
        context = _usable_context(model)
        if context and context < COMFORTABLE_CONTEXT:
            fix = "That is its maximum" if context == model.max_context else CONTEXT_SETTINGS
            yield (
                f"{model.name} has a context of {context} tokens, so long conversations "
                f"and judging may not fit. {fix}"
            )
    if any(_usable_context(model) is None for model in models):
        yield f"The server does not give its context. See that it is {COMFORTABLE_CONTEXT} or more"
