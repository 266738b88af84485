"""Errors that come from a server's call parser: the model's broken output, not an outage."""

import re

from tooljudge.conversations.base.record import Json
from tooljudge.runner.endpoints.base import Reply
from tooljudge.runner.endpoints.faults import cause_of, words_of

MAX_QUOTED_OUTPUT = 20_000

_QUOTED_OUTPUT = re.compile(r"raw='(.*)', err=|input at pos \d+: (.*)", re.S)
# Names and text that the model wrote could pass for any of the words below.
_QUOTATION = re.compile(r"""(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`)|<[^<>]{0,200}>""")
_FAILED = r"(?:error|fail\w+|unable|could ?n[o']t|can ?n[o']t)"
_READING = r"(?:pars|decod|unmarshal|extract)\w+"
_CALL = r"(?:tool|function)[ _-]?(?:call|use|arg)"
_ABOUT_OUTPUT = re.compile(
    r"tool_use_failed|output_parse_failed|harmony|malformed_function_call"
    r"|arg_key and arg_value|\bATEM\b|Glimmer (?:function|recipient|call)"
    r"|(?:GLM|Laguna(?: JSON)?) tool call"
    r"|tokens? remaining in message|unexpected (?:token \d+|eos) while"
    r"|unknown (?:channel|recipient)|tool call validation failed|failed to call a function"
    rf"|model\W?s? (?:output|generated|produced|emitted).{{0,60}}(?:{_READING}|match|{_CALL})"
    rf"|{_FAILED} (?:to )?{_READING} (?:the )?(?:model\W?s? output|generated)",
    re.I,
)
_ABOUT_PARSING = re.compile(
    rf"{_FAILED}\W+(?:to |while )?{_READING}.{{0,30}}"
    r"(?:json|xml|input at|output|argu|tool|function)"
    rf"|(?:invalid|malformed|incomplete|unterminated|unclosed|empty) (?:\w+ ){{0,3}}{_CALL}"
    rf"(?!(?:ls?)? ?_?id| arguments$)|{_CALL}\w* (?:pars|(?:is )?missing)"
    r"|xml syntax|expected element|malformed json|cannot unmarshal \w+ into Go"
    r"|\b(?:tool|function) +(?:[\w.-]+ )?(?:was |is )?not (?:found|defined|declared|offered)"
    r"|(?:unknown|undefined|undeclared|no such) (?:\w+ )?(?:tool|function)"
    r"|(?:invalid|empty|missing) (?:tool|function) name"
    r"|not match (?:the )?expected .{0,40}format|\bpeg\b"
    r"|invalid character +(?:looking for|after|in )|unexpected end of json|json ?decode ?error",
    re.I,
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"grammar|schema|template|jinja|request|history|messages|upstream|backend|response\b|body"
    r"|config|manifest|gguf|tokenizer|\bload|\bfile\b",
    re.I,
)


def rejected_call(status: int, body: Json) -> Reply | None:
    """The outcome when the server's call parser could not read what the model wrote."""
    status, error = cause_of(status, body)
    words = words_of(error)[:MAX_QUOTED_OUTPUT]
    details = error if isinstance(error, dict) else {}
    written = details.get("failed_generation")
    if not isinstance(written, str):
        quoted = _QUOTED_OUTPUT.search(words)
        written = (quoted[1] or quoted[2]) if quoted else None
        own = _QUOTATION.sub("", words.replace(written, "", 1) if written else words)[:2000]
        # A 4xx about parsing is about the history that was sent.
        is_parsing = status in (200, 500) and _ABOUT_PARSING.search(own)
        is_output = status in (200, 400, 422, 500, 502) and _ABOUT_OUTPUT.search(
            f"{own} {details.get('code')} {details.get('type')}"
        )
        if re.search("vocab|download", own) or not (
            is_output or (is_parsing and not _ABOUT_SOMETHING_ELSE.search(own))
        ):
            return None
    return Reply(message={"role": "assistant", "content": ""}, rejected=words, raw_text=written)
