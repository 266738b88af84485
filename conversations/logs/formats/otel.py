"""OpenTelemetry's spans, as OTLP, Tempo, Jaeger, Phoenix, MLflow and the console exporter write
them, and the parts of its GenAI messages."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.details import moment
from tooljudge.conversations.logs.formats import conventions
from tooljudge.conversations.logs.log import LogFormat, Span
from tooljudge.conversations.logs.parts import called, first, inner, objects, returned, thought

_EXPORTS = {"resourcespans", "resourcelogs", "batches"}
_HOLDERS = (
    *sorted(_EXPORTS),
    *("scopespans", "instrumentationlibraryspans", "scopelogs", "spans", "logrecords"),
)
_IDS = {"context", "traceid", "spanid", "context.spanid"}
_NESTING = re.compile(r"(?:llm|gen_ai|openinference|tool|input|output|session|user|tag)(?:\.|$)")
_NUMBERED = re.compile(r"(?:_messages|llm\.tools|\.prompt|\.completion|\.tool_calls|\.contents)$")
_WHOLE = re.compile(r"(?:arguments|args|result|schema|value|content|parameters|gen_ai\.output)$")


def _plain(written: Json) -> JsonObject:
    """Exporters differ in whether they write `span_id` or `spanId`."""
    return {key.replace("_", ""): value for key, value in folded(written).items()}


def _value(value: Json) -> Json:
    """OTLP wraps each value in the name of its type. Jaeger does not."""
    kind, held = next(iter(_plain(value).items()), ("", None))
    if kind == "arrayvalue":
        return [_value(item) for item in listed(folded(held).get("values"))]
    if kind == "kvlistvalue":
        return _pairs(folded(held).get("values"))
    if kind == "intvalue" and re.fullmatch(r"-?\d{1,19}", str(held)):
        return int(held or 0)
    return held if kind.endswith("value") or value == {} else value


def _pairs(written: Json) -> JsonObject:
    if isinstance(written, dict):
        return written
    return {label(each, "key"): _value(each.get("value")) for each in objects(written)}


def _flat(key: str, value: Json) -> Iterator[tuple[str, Json]]:
    """Phoenix nests attributes by the dots in their names."""
    if isinstance(value, dict) and _NESTING.match(key) and not _WHOLE.search(key):
        for name, item in value.items():
            yield from _flat(f"{key}.{name}", item)
    elif isinstance(value, list) and _NESTING.match(key) and _NUMBERED.search(key):
        for number, item in enumerate(value):
            yield from _flat(f"{key}.{number}", item)
    elif value is not None:
        yield key, value


def attributes_in(written: Json) -> JsonObject:
    return dict(pair for key, value in _pairs(written).items() for pair in _flat(key, value))


def _is_span(fields: JsonObject) -> bool:
    has_attributes = fields.keys() & {"attributes", "spanattributes", "body", "operationname"}
    is_row = any(key.startswith("attributes.") for key in fields)
    return bool(fields.keys() & _IDS and (has_attributes or is_row))


def _holds_spans(written: Json) -> bool:
    fields = _plain(written)
    if "messages" in fields or "request" in fields:
        return False
    wrapped = _plain(fields.get("data") or fields.get("trace") or fields.get("result"))
    spans = objects(listed(fields.get("spans") or wrapped.get("spans"))[:1])
    is_export = (fields.keys() | wrapped.keys()) & _EXPORTS
    return bool(is_export) or any(map(_is_span, [fields, *map(_plain, spans)]))


def _records(written: Json) -> Iterator[JsonObject]:
    """Spans, and the log records that belong to them."""
    fields = _plain(written)
    held = [each for key in _HOLDERS for each in listed(fields.get(key))]
    if not held and (_is_span(fields) or fields.keys() & {"attributes", "body"}):
        yield written
        held = listed(fields.get("childspans") or fields.get("children"))
    elif not held:
        held = [fields[key] for key in ("data", "trace", "result") if key in fields]
    for each in held:
        yield from _records(each)


def _event(written: Json) -> JsonObject:
    fields = _plain(written)
    attributes = _pairs(first(fields, "attributes", "fields"))
    name = label(fields, "eventname", "name") or label(attributes, "event")
    return {"event.name": name, **attributes, **folded(_value(fields.get("body")))}


def _ids(fields: JsonObject) -> tuple[str, str]:
    ids = fields | _plain(fields.get("context"))
    return label(ids, "traceid", "context.traceid"), label(ids, "spanid", "context.spanid")


def _span(written: JsonObject, logged: list[JsonObject]) -> Span:
    fields = _plain(written)
    columns = {key[11:]: item for key, item in written.items() if key.startswith("attributes.")}
    attributes = attributes_in(columns or first(fields, "attributes", "spanattributes", "tags"))
    events = [*map(_event, listed(first(fields, "events", "spanevents", "logs"))), *logged]
    for event in events:
        attributes |= {key: value for key, value in event.items() if key.startswith("gen_ai.")}
    above = _plain(fields.get("parent") or next(iter(listed(fields.get("references"))), None))
    name, (trace, identifier) = label(fields, "name", "operationname", "spanname"), _ids(fields)
    status = label(inner(fields, "status") | fields, "code", "status_code", "statuscode")
    failed = status == "2" or "ERROR" in status.upper() or attributes.get("error") is True
    start = moment(first(fields, "starttimeunixnano", "starttime", "timeunixnano", "timestamp"))
    execution = conventions.execution_of(attributes, name, failed)
    return Span(
        trace=trace,
        id=identifier,
        parent=label(fields, "parentspanid", "parentid") or label(above, "spanid"),
        name=name,
        start=start,
        end=moment(first(fields, "endtimeunixnano", "endtime")),
        forms=[] if execution else conventions.forms_of(attributes, events),
        execution=execution,
        is_agent=conventions.kind_of(attributes) in conventions.AGENT_KINDS,
        details={"logged_id": trace, "time": start, **conventions.details_in(attributes)},
    )


def _spans(entry: JsonObject) -> list[Span] | None:
    holders = list(filter(_holds_spans, [entry, *listed(entry.get("messages"))]))
    if not holders:
        return None
    spans, logged = [], defaultdict(list)
    for record in (record for holder in holders for record in _records(holder)):
        fields = _plain(record)
        if "name" not in fields and fields.keys() & {"body", "eventname"}:
            logged[_ids(fields)].append(_event(record))
        else:
            spans.append(record)
    found = [_span(each, logged.pop(_ids(_plain(each)), [])) for each in spans]
    return found + [_span({"traceId": ids[0], "spanId": ids[1]}, logged[ids]) for ids in logged]


def _part(part: JsonObject) -> list[JsonObject] | None:
    kind = label(part, "type")
    # Microsoft's Agent Framework puts the run's id before the call's.
    *_, identifier = [None, *listed(part.get("id"))]
    # LangChain's standard blocks are the same, with `args`.
    if kind in ("tool_call", "server_tool_call") and "name" in part:
        arguments = first(part, "arguments", "args", "server_tool_call")
        return [called(identifier, part["name"], arguments, hosted=kind != "tool_call")]
    if kind in ("tool_call_response", "server_tool_call_response"):
        value = first(part, "response", "result", "server_tool_call_response")
        return [returned(identifier, value, part.get("name"))]
    if kind.endswith("TextReasoningContent"):
        return [thought(inner(part, "content").get("text"))]
    return None


FORMAT = LogFormat(part=_part, is_event=_holds_spans, spans=_spans)
