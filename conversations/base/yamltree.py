"""YAML text as JSON values, built straight from parser events.

ruamel.yaml's own constructor is ten times slower, and reads `08540` and dates as other types.
"""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.jsontext import MAX_DEPTH, storable
from tooljudge.conversations.base.record import Json

MAX_ALIASED_VALUES = 1_000_000
MAX_ALIASED_CHARACTERS = 50_000_000

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"-?((0|[1-9][0-9]{0,99})(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_HASH_IN_TEXT = re.compile(r" #\w+")
_ODD_SPACE = re.compile(r"^[ -]*\xa0|:\xa0")
_STANDARD_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {_STANDARD_TAG + name for name in ("int", "float", "bool", "null")}
_OTHER_TAGS = {"!", *(_STANDARD_TAG + name for name in ("str", "map", "seq"))}
_QUOTE = "Put the whole text in quotes."


@dataclass(slots=True)
class Node:
    """A value, and how it was written."""

    value: Json
    line: int
    spelling: str = ""
    children: "dict[str | int, Node] | None" = None
    size: int = 1
    characters: int = 0
    height: int = 0


@dataclass
class _Builder:
    lines: list[str]
    stream: Iterator[Any]
    anchors: dict[str, Node] = field(default_factory=dict)
    aliased_values: int = 0
    aliased_characters: int = 0

    def document(self) -> Node:
        root = Node(None, 1)
        for event in self.stream:
            if type(event) is events.DocumentStartEvent:
                node = self.node(next(self.stream), 0)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    fix = "Remove the '---' line, or move the rest to its own file."
                    raise _error(event, "the file holds a second YAML document", fix)
        return root

    def node(self, event: Any, depth: int) -> Node:
        kind = type(event)
        if kind is events.AliasEvent:
            return self.alias(event, depth)
        tag = event.ctag and event.tag
        if tag and tag not in _TYPED_TAGS and tag not in _OTHER_TAGS:
            raise _error(event, f"the YAML tag '{tag}' is not supported", f"Remove it. {_QUOTE}")
        if kind is events.ScalarEvent:
            node = self.scalar(event, tag in _TYPED_TAGS if tag else not event.style)
        elif depth >= MAX_DEPTH:
            raise _too_deep(event)
        elif kind is events.MappingStartEvent:
            node = self.mapping(event, depth + 1)
        else:
            node = self.sequence(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def scalar(self, event: Any, plain: bool) -> Node:
        text = event.value
        if plain and " " in text:
            end = event.end_mark
            if lost := _HASH_IN_TEXT.match(self.lines[end.line], end.column):
                problem = f"YAML would drop '{lost[0].strip()}' and what follows it as a comment"
                raise _error(event, problem, f"{_QUOTE} For a comment, put a space after '#'.")
        value = _resolve(text) if plain else storable(text)
        return Node(value, event.start_mark.line + 1, text, None, 1, len(text))

    def key(self, event: Any, depth: int) -> str:
        """Always text, as in JSON."""
        if type(event) is events.ScalarEvent and not (event.style or event.anchor or event.ctag):
            return sys.intern(event.value)
        node = self.node(event, depth)
        if node.children is not None:
            raise _error(event, "a key must be text, not a list or a mapping", _QUOTE)
        return node.value if type(node.value) is str else node.spelling

    def alias(self, event: Any, depth: int) -> Node:
        node = self.anchors.get(event.anchor)
        if node is None:
            fix = f"Define '&{event.anchor}' above it. If this is text, put it in quotes."
            raise _error(event, f"the alias '*{event.anchor}' names no finished anchor", fix)
        self.aliased_values += node.size
        self.aliased_characters += node.characters
        if (
            self.aliased_values > MAX_ALIASED_VALUES
            or self.aliased_characters > MAX_ALIASED_CHARACTERS
        ):
            problem = (
                f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values "
                f"or {MAX_ALIASED_CHARACTERS:,} characters"
            )
            raise _error(event, problem, "Use fewer aliases, or split the file.")
        if depth + node.height > MAX_DEPTH:
            raise _too_deep(event)
        return replace(node, line=event.start_mark.line + 1)

    def sequence(self, start: Any, depth: int) -> Node:
        children: dict[str | int, Node] = {}
        while type(event := next(self.stream)) is not events.SequenceEndEvent:
            children[len(children)] = self.node(event, depth)
        return _parent([child.value for child in children.values()], children, start)

    def mapping(self, start: Any, depth: int) -> Node:
        children: dict[str | int, Node] = {}
        inherited: dict[str | int, Node] = {}
        while type(event := next(self.stream)) is not events.MappingEndEvent:
            key = self.key(event, depth)
            child = self.node(next(self.stream), depth)
            child.line = event.start_mark.line + 1
            if key == "<<" and not getattr(event, "style", None):
                inherited = _merged(child, event) | inherited
            elif key in children:
                problem = f"the key '{key}' is repeated from line {children[key].line}"
                raise _error(event, problem, "Keep one of them.")
            elif start.flow_style and child.value is None and not child.spelling:
                fix = "If it is part of a text, put the whole text in quotes. Otherwise write null."
                raise _error(event, f"'{key}' has no value", fix)
            else:
                children[key] = child
        children = inherited | children
        return _parent({key: child.value for key, child in children.items()}, children, start)


def parse_tree(text: str, *, pure: bool = False) -> Node:
    """Raises an InputError that has a line but no file. `pure` does without libyaml."""
    lines = re.split("[\n\x85\u2028\u2029]", text)
    try:
        return _Builder(lines, _events(text, pure)).document()
    except MarkedYAMLError as error:
        mark = error.problem_mark
        at = lines[mark.line][mark.column :] if mark and mark.line < len(lines) else ""
        # libyaml follows YAML 1.1, which has no unquoted `12:30` or `Why?` within brackets.
        if not pure and ("unexpected ':'" in str(error.problem) or at.startswith("?")):
            return parse_tree(text, pure=True)
        raise _syntax_error(error, lines) from None
    except ReaderError as error:
        character = error.character if isinstance(error.character, str) else chr(error.character)
        raise InputError(
            f"YAML does not allow the control character U+{ord(character):04X}",
            "Delete it, or write it as an escape within double quotes.",
            line=text.count("\n", 0, max(text.find(character), 0)) + 1,
        ) from None


def _events(text: str, pure: bool) -> Iterator[Any]:
    yaml = YAML(typ="safe", pure=pure)
    if yaml.Parser.__name__ == "CParser":
        return iter(yaml.Parser(text).get_event, None)
    parsed: Iterator[Any] = yaml.parse(text)
    return parsed


def _resolve(text: str) -> Json:
    """Only what JSON would read as a number, a boolean or null is one."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] in "-.0123456789":
        if _INTEGER.fullmatch(text):
            return int(text)
        if _DECIMAL.fullmatch(text) and math.isfinite(number := float(text)):
            return number
    return text


def _parent(value: Json, children: dict[str | int, Node], start: Any) -> Node:
    size, characters, height = 1, 0, 0
    for key, child in children.items():
        size += child.size
        characters += child.characters + (len(key) if type(key) is str else 0)
        height = max(height, child.height)
    return Node(value, start.start_mark.line + 1, "", children, size, characters, height + 1)


def _merged(node: Node, event: Any) -> dict[str | int, Node]:
    sources = list((node.children or {}).values()) if isinstance(node.value, list) else [node]
    merged: dict[str | int, Node] = {}
    for source in reversed(sources):
        if not isinstance(source.value, dict):
            raise _error(event, "'<<' merges only mappings", "Give it an alias of a mapping.")
        merged |= source.children or {}
    return merged


def _error(event: Any, problem: str, fix: str) -> InputError:
    return InputError(problem, fix, line=event.start_mark.line + 1)


def _too_deep(event: Any) -> InputError:
    return _error(event, f"nesting is over the limit of {MAX_DEPTH} levels", "Flatten the value.")


def _syntax_error(error: MarkedYAMLError, lines: list[str]) -> InputError:
    mark = error.problem_mark or error.context_mark
    number = min(mark.line, len(lines) - 1) if mark else 0
    line = lines[number]
    indent = line[: len(line) - len(line.lstrip())]
    problem = f"invalid YAML: {error.problem or error.context}"
    if error.context and error.context_mark and error.context_mark.line != number:
        problem += f" ({error.context} from line {error.context_mark.line + 1})"
    if "\t" in indent or (mark and line[mark.column : mark.column + 1] == "\t"):
        problem, fix = "YAML does not allow a tab here", "Indent with spaces."
    elif line.startswith("```"):
        problem, fix = "the file holds a Markdown fence", "Remove the lines that start with ```."
    elif spaced := [at for at in range(number + 1) if _ODD_SPACE.search(lines[at])]:
        fix = f"Line {spaced[-1] + 1} has a no-break space: replace it with a plain one."
    elif "mapping values" in problem:
        fix = "Check the indentation. If the text holds ': ', put it in quotes."
    else:
        fix = "Check the indentation and brackets. Quote text that holds any of : , [ ] { } # ?"
    return InputError(problem, fix, line=number + 1)
