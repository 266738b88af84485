"""Inspect AI's logs: JSON, a single sample, or the zip archive of an `.eval` file."""

import json
import sys
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from shutil import copyfileobj

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.fields import folded, label, listed
from tooljudge.conversations.base.files import MAX_FILE_BYTES, MEGABYTE, note_input
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.logs.log import LogFormat, Warn
from tooljudge.conversations.logs.parts import (
    inner,
    objects,
)

# Inspect compresses with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_MEMBERS = 200_000
MAX_MEMBER_BYTES = 128 * MEGABYTE

_ATTACHMENT = "attachment://"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WRITE_AGAIN = "Write the log again, or convert it with `inspect log convert --to json`."
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_BROKEN_ARCHIVE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError, ValueError)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".eval" or (path.is_file() and zipfile.is_zipfile(path))


def eval_samples(path: Path) -> Iterator[JsonObject | InputError]:
    """Each sample as a log of its own. Nothing is unpacked to disk."""
    try:
        note_input(path)
        with zipfile.ZipFile(path) as archive:
            # A sample that was retried is written again under its name, and the last one stands.
            members = {member.filename: member for member in archive.infolist()}
            _check_sizes(list(members.values()), path)
            header = members.get("header.json") or members.get("_journal/start.json")
            if header is None:
                fix = "Unpack it, and import the files in it."
                raise InputError("this zip file is not an Inspect log", fix, file=path)
            task = inner(_json(archive, header), "eval")
            for name, member in members.items():
                if name.startswith("samples/") and name.endswith(".json"):
                    try:
                        yield _sample(folded(_json(archive, member)), task)
                    except (ValueError, RecursionError):
                        yield InputError(f"{name[:80]} is not usable JSON", _WRITE_AGAIN, file=path)
    except OSError as error:
        raise InputError(
            f"cannot be read: {error.strerror}", "Check the path.", file=path
        ) from None
    except _BROKEN_ARCHIVE as error:
        raise InputError(f"the archive is broken: {error}", _WRITE_AGAIN, file=path) from None


def _check_sizes(members: list[zipfile.ZipInfo], path: Path) -> None:
    sizes = [member.file_size for member in members]
    if (
        len(sizes) > MAX_MEMBERS
        or sum(sizes) > MAX_FILE_BYTES
        or max(sizes, default=0) > MAX_MEMBER_BYTES
    ):
        problem = (
            f"the archive is over the limit of {MAX_MEMBERS:,} files, "
            f"{MAX_MEMBER_BYTES // MEGABYTE} MB for one or {MAX_FILE_BYTES // MEGABYTE} MB for all"
        )
        raise InputError(problem, "Split the log.", file=path)


def _json(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Json:
    if member.compress_type not in _COMPRESSIONS:
        raise zipfile.BadZipFile("Inspect does not use its method of compression")
    content = BytesIO()
    with archive.open(member) as stream:
        # In small steps, so that a member that understates its size is stopped at that size.
        copyfileobj(stream, content, 4096)
    return json.loads(content.getvalue(), parse_constant=lambda _: None)


def _resolved(value: Json, attachments: JsonObject) -> Json:
    """Long texts are kept once, and referred to by their hash."""
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


def _message(fields: JsonObject) -> JsonObject:
    if error := inner(fields, "error"):
        return {**fields, "content": error.get("message"), "is_error": True}
    # Arguments that did not parse are logged as none, beside the parser's words.
    calls = [
        {**call, "arguments": call["parse_error"]} if call.get("parse_error") else call
        for call in objects(fields.get("tool_calls"))
    ]
    return {**fields, "tool_calls": calls} if calls else fields


def _reward(scores: JsonObject) -> Json:
    """With several scorers there is no reward, since we cannot tell which gives the outcome."""
    values = [folded(score).get("value") for score in scores.values()]
    if len(values) != 1:
        return None
    return _GRADES.get(values[0]) if isinstance(values[0], str) else values[0]


def _sample(sample: JsonObject, task: JsonObject) -> JsonObject:
    attachments = inner(sample, "attachments")
    # A scorer's requests come after the model's own, and offer no tools.
    requests = [event for event in objects(sample.get("events")) if event.get("event") == "model"]
    offered = {
        label(tool, "name"): tool for each in requests for tool in objects(each.get("tools"))
    }
    messages = [_message(folded(each)) for each in listed(sample.get("messages"))]
    return {
        "task_id": "-".join(filter(None, (label(task, "task"), label(sample, "id")))),
        "model": label(task, "model") or label(inner(sample, "output"), "model"),
        "logged_id": label(sample, "id"),
        "time": sample.get("started_at") or task.get("created"),
        "tags": task.get("tags"),
        "metadata": sample.get("metadata"),
        "messages": _resolved(messages, attachments),
        "tools": _resolved(list(offered.values()), attachments) or sample.get("tools"),
        "reward": _reward(inner(sample, "scores")),
        "outage": inner(sample, "error").get("message"),
    }


def _entry(entry: JsonObject, warn: Warn) -> list[JsonObject] | None:
    if "eval" in entry and entry.keys() & {"samples", "status"}:
        return [_sample(sample, inner(entry, "eval")) for sample in objects(entry.get("samples"))]
    return [_sample(entry, {})] if {"epoch", "input", "messages"} <= entry.keys() else None


FORMAT = LogFormat(_entry)
