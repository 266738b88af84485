"""What a server has, and what to fix before a run."""

from collections.abc import Iterator, Sequence

from conversations.base.errors import InputError
from conversations.base.record import Record
from runner.endpoints.base import ModelInfo, NoModelList
from runner.endpoints.connect import Connections
from runner.endpoints.faults import CONTEXT_SETTINGS, one_line
from runner.endpoints.settings import EndpointSettings
from tooljudge.plaintext import table

COMFORTABLE_CONTEXT = 8192
_HEADINGS = ("Model", "Size", "Quantisation", "Tools", "Context")


class Diagnosis(Record):
    address: str
    server: str | None = None
    version: str | None = None
    models: tuple[ModelInfo, ...] = ()
    problems: tuple[str, ...] = ()
    """What stops any run, each with its fix."""
    advice: tuple[str, ...] = ()

    @property
    def healthy(self) -> bool:
        return not self.problems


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


def render_diagnosis(diagnosis: Diagnosis) -> str:
    server = " ".join(filter(None, (diagnosis.server, diagnosis.version)))
    lines = [one_line(f"Server: {diagnosis.address}" + (f" ({server})" if server else "")), ""]
    if diagnosis.models:
        rows = [_HEADINGS, *(tuple(map(one_line, _row(model))) for model in diagnosis.models)]
        lines.append(table(rows))
    lines += [f"Problem: {_printable(problem)}" for problem in diagnosis.problems]
    lines += [f"Note: {_printable(advice)}" for advice in diagnosis.advice]
    if not (diagnosis.problems or diagnosis.advice):
        lines.append("Nothing to fix.")
    return "\n".join(lines) + "\n"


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
