"""LangSmith's runs, alone, as a list, or as a tree of `child_runs`."""

from collections.abc import Iterator

from tooljudge.conversations.base.fields import label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.details import moment
from tooljudge.conversations.logs.formats.payloads import request_of
from tooljudge.conversations.logs.log import Execution, LogFormat, Span
from tooljudge.conversations.logs.parts import decoded, first, inner, objects


def _is_run(fields: JsonObject) -> bool:
    return "inputs" in fields and "run_type" in fields and "trace_id" in fields


def _forms(run: JsonObject) -> list[JsonObject]:
    inputs, outputs = inner(run, "inputs"), inner(run, "outputs")
    if "messages" in outputs and run.get("run_type") != "llm":
        return [{"messages": outputs["messages"]}]
    if run.get("run_type", "llm") != "llm":
        return []
    settings = inner(run, "extra", "invocation_params")
    model = label(settings, "model", "model_name") or inner(run, "extra", "metadata").get(
        "ls_model_name"
    )
    request = request_of(inputs, outputs, model=model, tools=settings.get("tools"))
    return [request] if request else []


def _tree(run: JsonObject, trace: str, parent: str) -> Iterator[Span]:
    kind, name, start = run.get("run_type"), label(run, "name"), moment(run.get("start_time"))
    trace = label(run, "trace_id") or trace or label(run, "id")
    inputs, outputs = run.get("inputs"), inner(run, "outputs")
    result = first(inner(outputs, "output"), "content") or outputs.get("output") or run.get("error")
    arguments = decoded(inner(run, "inputs").get("input", inputs))
    ran = Execution(name, "", arguments, result, failed=bool(run.get("error")))
    yield Span(
        trace=trace,
        id=label(run, "id"),
        parent=label(run, "parent_run_id") or parent,
        name=name,
        start=start,
        end=moment(run.get("end_time")),
        forms=[] if kind == "tool" else _forms(run),
        execution=ran if kind == "tool" else None,
        is_agent=kind not in ("llm", None),
        details={
            "logged_id": trace,
            "time": start,
            "tags": run.get("tags"),
            "metadata": inner(run, "extra").get("metadata"),
        },
    )
    for child in objects(run.get("child_runs")):
        yield from _tree(child, trace, label(run, "id"))


def _spans(entry: JsonObject) -> list[Span] | None:
    runs = list(filter(_is_run, objects(entry.get("messages"))))
    is_request = "messages" in inner(entry, "inputs") and "messages" not in inner(entry, "outputs")
    if "messages" not in entry and (
        entry.get("child_runs") or entry.get("run_type") == "llm" or is_request
    ):
        runs = [entry]
    return [span for run in runs for span in _tree(run, "", "")] or None


FORMAT = LogFormat(is_event=_is_run, spans=_spans)
