"""Langfuse's observations, and the spans of OpenAI's Agents SDK, which are much like them."""

from tooljudge.conversations.base.fields import folded, label
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.logs.details import moment
from tooljudge.conversations.logs.formats.conventions import execution_of, forms_of, tools_of
from tooljudge.conversations.logs.formats.otel import attributes_in
from tooljudge.conversations.logs.formats.payloads import request_of
from tooljudge.conversations.logs.log import Execution, LogFormat, Span
from tooljudge.conversations.logs.parts import decoded, first, inner, objects

_OF_TRACE = ("tags", "metadata", "sessionid", "userid", "environment", "release", "timestamp")


def _is_observation(fields: JsonObject) -> bool:
    is_of_trace = bool(fields.keys() & {"traceid", "trace_id"})
    is_typed = "span_data" in fields or ("type" in fields and "messages" not in fields)
    return (is_of_trace and is_typed) or fields.get("object") == "trace"


def _span(written: JsonObject, trace: JsonObject) -> Span:
    fields = written | inner(written, "span_data")
    kind, name = label(fields, "type").upper(), label(fields, "name")
    given, output = fields.get("input"), first(fields, "output", "response")
    metadata = folded(decoded(fields.get("metadata")))
    # Those that came through OpenTelemetry keep their attributes.
    attributes = attributes_in(decoded(metadata.get("attributes")))
    failed = label(fields, "level") == "ERROR" or bool(fields.get("error"))
    execution, forms = execution_of(attributes, name, failed), []
    if execution or (kind in ("TOOL", "FUNCTION") and "(merged" not in name):
        ran = execution or Execution(name, failed=failed)
        execution = ran._replace(
            arguments=ran.arguments or decoded(given), result=ran.result or decoded(output)
        )
    elif kind in ("GENERATION", "RESPONSE"):
        model = label(fields, "model", "providedmodelname", "provided_model_name")
        tools = metadata.get("tools") or tools_of(attributes)
        own = request_of(given, output, model=model, tools=tools)
        forms = [*([own] if own else []), *forms_of(attributes, [])]
    start = moment(first(fields, "starttime", "start_time", "started_at"))
    identifier = label(fields, "traceid", "trace_id") or label(trace, "id")
    return Span(
        trace=identifier,
        id=label(fields, "id"),
        parent=label(fields, "parentobservationid", "parent_observation_id", "parent_id"),
        name=name,
        start=start,
        end=moment(first(fields, "endtime", "end_time", "ended_at")),
        forms=forms,
        execution=execution,
        details={key: trace[key] for key in _OF_TRACE if key in trace}
        | {"logged_id": identifier, "time": start},
    )


def _spans(entry: JsonObject) -> list[Span] | None:
    trace = inner(entry, "trace") or entry
    observations = objects(entry.get("observations")) or objects(trace.get("observations"))
    observations = observations or list(filter(_is_observation, objects(entry.get("messages"))))
    if not observations and _is_observation(entry):
        observations = [entry]
    return [_span(each, trace) for each in observations] or None


FORMAT = LogFormat(is_event=_is_observation, spans=_spans)
