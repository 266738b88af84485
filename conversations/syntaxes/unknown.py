"""Attempts at a call in a syntax that no reader knows, so that a new format is never a refusal.

An attempt opens a line or follows a sentence, and shows two of three signs: markup, a word such
as `call` that is used as a label, and an offered tool's name with a value for a parameter.
"""

import re
import unicodedata
from collections.abc import Iterator, Set
from typing import NamedTuple

from tooljudge.conversations.syntaxes.pythonic import tool_name
from tooljudge.conversations.syntaxes.segment import NAME, Segment, Source, lost

UNKNOWN_SYNTAX = "A call is attempted in an unknown syntax."
_MOST_LEAD, _MOST_BODY = 10, 400

_CALLING = r"(?:call(?:s|ing)?|invo(?:ke|king|cation)|exec(?:ute)?|use|run|request)"
_CALLED = r"(?:tools?|functions?|func|fn|actions?|api|plugin|recipient|command|cmd)"
_CALL_WORD = re.compile(rf"(?<![a-z])(?:{_CALLING}|{_CALLED}){{1,2}}(?![a-z])", re.IGNORECASE)
_CALL_PHRASE = re.compile(
    rf"(?<![a-z])(?:(?:tool|function|func|fn)s?[\W_]?{_CALLING}"
    rf"|{_CALLING}[\W_]?(?:mcp_)?(?:tool|function))(?![a-z])",
    re.IGNORECASE,
)
_FILLER = re.compile(
    rf"(?:{_CALLING}|{_CALLED}|name|to|with|using|arguments?|args?|parameters?|params?|inputs?"
    r"|begin|start|json|assistant|\d|[_.-])++",
    re.IGNORECASE,
)
_HTML = (
    "a abbr article aside b blockquote body br button caption cite code dd del details div dl dt "
    "em figure footer form h1 h2 h3 h4 h5 h6 head header hr html i img input kbd label li link "
    "main mark meta nav ol option p pre s samp script section select small span strong style sub "
    "summary sup svg table tbody td textarea th thead title tr tt u ul var"
)
_HTML_TAG = re.compile(rf"</?(?:{_HTML.replace(' ', '|')})[\s/>]|<!--|<https?:", re.IGNORECASE)
_OPENING = re.compile(r"(?:(?<![^\r\n])|(?<=[.!?:。！])(?![\w.]))[ \t]*+(?=[^\s.,?])")
# Lists, tables, quotations and headings describe tools.
_MARKDOWN = re.compile(r"[-*+•] |>++ |\||#++ |\d++[.)] |`|[\"'“‘]|!?\[[^\]\r\n]{0,200}+\]\(")
_TOKEN = re.compile(r"[<\[][|｜]([^<>\r\n]{1,60}?)[|｜][>\]]")
_CLOSER = re.compile(r"\W{0,3}/|.{0,40}?(?<![a-z])(?:end|suffix|close)(?![a-z])", re.IGNORECASE)
_SYMBOLS = re.compile(r"<[^\W\d]|<[|｜]|[@%$§^!&;:\\<>{\[(]{2}|\[[A-Z_]{4}")
_WORD = re.compile(rf"{NAME}(?<![.-])|\w++")
_PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[ \t]*+[\r\n]|\Z")
_QUOTED = re.compile(r"\"[^\"]*+\"")
_RUNS_ON = re.compile(r"[)\]}>⟧»】]\**,? [a-z]++ [a-z]++ [a-z]| at 0x")
_DESCRIPTION = (
    r"(?i:[\s*_`(<]*+(?:str|string|int|integer|float|number|bool|boolean|array|list|dict|object"
    r"|required|optional|the|an?|name of)\b|\s*+(?:\w++ ){4})"
)
_DESCRIBED = re.compile(r"[\]}>)⟧»】]++(?:[:：]| [-–—] )")
_BINDING = re.compile(
    rf"(?:(?<!\w)(\w++)[\"'*]*+ ?(?:[=→]>?|:(?!{_DESCRIPTION})|>|(?<=[\"'])\|)"
    r"|(?:--|(?<!\w):)(\w++) )(?=[\s*]{0,20}+[^\s*])"
)


class _Signs(NamedTuple):
    markup: bool
    """A tag, a special token, doubled symbols or an unusual bracket."""
    symbol: bool
    """Any symbol at all, such as a single bracket or an emoji."""


def _signs(body: str) -> _Signs:
    body = body.lstrip("*_")
    category = unicodedata.category(body[0]) if body else "L"
    is_odd = not body[:1].isascii() and (category in ("Ps", "Pi") or body[:1] in "§¤✿")
    return _Signs(is_odd or _SYMBOLS.match(body) is not None, category[0] in "PS")


def _named(source: Source, body: str, signs: _Signs) -> re.Match[str] | None:
    """The name of an offered tool, if only markup and labels come before it."""
    for count, word in enumerate(_WORD.finditer(body)):
        if tool_name(source, word[0]) in source.tools:
            return word
        before, after = body[: word.start()], body[word.end() : word.end() + 1]
        in_markup = signs.markup and (count == 0 or after != " " or before[-1:] in "<|")
        if count >= _MOST_LEAD or not (in_markup or _FILLER.fullmatch(word[0])):
            break
    return None


def _is_announced(lead: str, signs: _Signs) -> bool:
    """`CALL f` and `tool: f` are labels, where `Call f` starts a sentence."""
    word = _CALL_WORD.search(lead)
    return word is not None and (signs.symbol or word[0].isupper() or bool({*":="} & {*lead}))


def _is_bound(rest: str, parameters: list[str], signs: _Signs) -> bool:
    """Whether a parameter gets a value, with no prose on the way to it."""
    for binding in _BINDING.finditer(rest):
        if (binding[1] or binding[2]) in parameters:
            words = _WORD.findall(rest[: binding.start()])
            return signs.markup or all(map(_FILLER.fullmatch, words))
    return False


def _names_a_tool(source: Source, body: str, name: re.Match[str], signs: _Signs) -> bool:
    lead, rest = body[: name.start()], body[name.end() :]
    shape = source.shape(tool_name(source, name[0]))
    announced = _is_announced(lead, signs)
    has_symbol = signs.markup or (signs.symbol and len(f"{lead}.".splitlines()) == 1)
    if lead.strip("*_") and not (announced or has_symbol):
        return False
    if _is_bound(rest, shape.names, signs) or (signs.markup and announced):
        return True
    if announced:
        return re.match(r"[ \t]*+(?:\(\s*+[\"')]|\{)|\s++\w++: ?\{", rest) is not None
    # `[[get_weather: Oslo]]`, but not a heading such as `【get_weather】`.
    is_closed = any(
        unicodedata.category(part.rstrip()[-1]) in ("Pe", "Pf", "Sm") or part.rstrip()[-1] in lead
        for part in (rest, *rest.splitlines()[:1])
        if part.strip()
    )
    is_bare = lead.startswith("<") or not shape.required
    is_described = _DESCRIBED.match(rest) or _HTML_TAG.match(rest.lstrip("> \t\r\n"))
    return signs.markup and is_closed and not is_described and (is_bare or bool(_WORD.search(rest)))


def _names_no_tool(body: str, signs: _Signs) -> bool:
    """The tool may be invented or the definitions unknown, and then the markup must say it all."""
    marker = re.match(r"[^\w\r\n]*+\w++(?:[:▁-]\w++)*+", body)
    if marker is None or _CLOSER.match(marker[0]):
        return False
    if token := _TOKEN.match(body):
        words = token[1].replace("▁", "_")
        if _CALL_WORD.search(words) and not re.search("(?i)output|result|response", words):
            return True
    is_label = marker[0].isupper() and body.startswith(":", marker.end())
    if _CALL_PHRASE.search(marker[0]) and (signs.markup or is_label):
        return _WORD.search(body, marker.end()) is not None
    has_name = re.search(r"[a-z]_[a-z]", body[marker.end() : marker.end() + 60])
    says_call = re.search(r"(?i)(?<![a-z])(?:call|invoke|tool|function)(?![a-z])", marker[0])
    return bool(signs.markup and says_call and has_name and _BINDING.search(body, marker.end()))


def is_attempt(source: Source, body: str, called: Set[str] = frozenset()) -> bool:
    """Whether `body` starts with one. `called` names the tools whose calls were read."""
    body = body[:_MOST_BODY]
    if _MARKDOWN.match(body) or _HTML_TAG.match(body):
        return False
    signs = _signs(body)
    if name := _named(source, body, signs):
        # If a call to this tool was read elsewhere in the reply, this text only describes it.
        is_meant = tool_name(source, name[0]) not in called and _names_a_tool(
            source, body, name, signs
        )
    else:
        is_meant = not called and _names_no_tool(body, signs)
    return is_meant and not _RUNS_ON.search(_QUOTED.sub("", body.splitlines()[0]))


def attempts(
    source: Source, start: int, end: int, limit: int, called: Set[str]
) -> Iterator[tuple[int, Segment]]:
    """Those that open between `start` and `end`. Each runs to its paragraph's end, or `limit`."""
    text, position = source.text, start
    while opening := _OPENING.search(text, position, end):
        first = opening.end()
        position = first + 1
        word = _WORD.match(text, first, first + 130)
        if word and word[0] not in source.tools and not _FILLER.match(word[0]):
            continue
        stop = _PARAGRAPH_END.search(text, first, min(limit, first + _MOST_BODY))
        body = text[first : stop.start() if stop else limit]
        if is_attempt(source, body, called):
            stop = _PARAGRAPH_END.search(text, first, limit)
            position = stop.start() if stop else limit
            if not source.is_illustration(first):
                yield first, lost(position, UNKNOWN_SYNTAX)
