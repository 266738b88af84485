"""What the target has been shown, sorted by how far it can vouch for an identifier."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.scenario import Scenario
from tooljudge.conversations.model.schemas import properties_of
from tooljudge.rubrics.checks.identifiers import (
    names_identifier,
    nouns_of,
)
from tooljudge.rubrics.checks.sources import split_examples

_CALL_ID_KEYS = ("call_id", "tool_call_id")


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    text = re.sub("[‐‑‒−]", "-", text)
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)


class Evidence:
    """What the target has been shown so far."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.said = ""
        self.instructions = ""
        self.instructed_examples = ""
        self._instruct(scenario.system)
        if scenario.prompt:
            self._say(scenario.prompt.text)
        self.proposed = ""
        self.prose = ""
        self.errors = ""
        self.guessed: set[str] = set()
        self.fields: defaultdict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        self.field_kinds: set[frozenset[str]] = set()

    @cached_property
    def _definitions(self) -> tuple[str, str]:
        definitions = [[tool.description, tool.parameters] for tool in self._scenario.tools or ()]
        prose, examples = [], []
        for path, leaf in jsontext.leaves(definitions):
            if {"example", "examples"}.intersection(path) and path[-1] != "description":
                examples.append(str(leaf))
            elif not path or path[-1] in ("description", "default", "enum"):
                prose.append(str(leaf))
        described, in_prose = split_examples(folded("\n".join(prose)))
        return described, folded("\n".join([in_prose, *examples]))

    @property
    def described(self) -> str:
        return self._definitions[0]

    @property
    def examples(self) -> str:
        return self._definitions[1]

    def _instruct(self, text: str) -> None:
        """A prompted protocol puts the tools' descriptions, examples and all, in this text."""
        plain, examples = split_examples(folded(text))
        self.instructions += "\n" + plain
        self.instructed_examples += "\n" + examples

    def _say(self, text: str) -> None:
        self.said += "\n" + folded(text)

    @property
    def told(self) -> str:
        return f"{self.instructions}\n{self.said}"

    @cached_property
    def parameters(self) -> set[str]:
        return {
            name for tool in self._scenario.tools or () for name in properties_of(tool.parameters)
        }

    def add(self, message: Message) -> None:
        for result in message.results:
            self._add_result(result)
        if message.role == "assistant" and message.turn is not None:
            self.proposed += "\n" + folded(message.text)
        elif message.role == "assistant":
            arguments = jsontext.dumps([call.arguments for call in message.calls])
            self._say(f"{message.content}\n{message.text}\n{arguments}")
        elif message.role == "system":
            self._instruct(message.content)
        elif message.role == "tool" and not message.results:
            self.prose += "\n" + folded(message.content)
        else:
            self._say(message.text if message.results else message.content)

    def _add_result(self, result: ToolResult) -> None:
        texts: list[str] = []
        value = result.value
        if isinstance(value, dict):
            value = {key: item for key, item in value.items() if key not in _CALL_ID_KEYS}
        self._add_value(value, "", nouns_of(result.name), texts)
        if result.error:
            self.errors += "\n" + "\n".join(texts)
        else:
            self.prose += "\n" + "\n".join(texts)

    def _add_value(self, value: Json, key: str, nouns: frozenset[str], texts: list[str]) -> None:
        """`nouns` come from the nearest key, or else the tool's name, that says what it holds."""
        if isinstance(value, dict):
            for inner, item in value.items():
                # Results are often keyed by id.
                self.fields[folded(inner).lstrip("#")].append((key, frozenset()))
                self._add_value(item, inner, nouns_of(inner) or nouns, texts)
        elif isinstance(value, list):
            for item in value:
                self._add_value(item, key, nouns, texts)
        elif isinstance(value, str | int | float):
            text = folded(str(value)).strip()
            self.fields[text.lstrip("#")].append((key, nouns if key else frozenset()))
            if names_identifier(key):
                self.field_kinds.add(nouns)
            # As prose, a small number would lose the key that says what it counts.
            is_small = bool(key) and text.isdecimal() and len(text) <= 2
            if (
                isinstance(value, str)
                and not is_small
                and (" " in text or not names_identifier(key))
            ):
                texts.append(text)
