"""A drafted suite as YAML that a person can read, and the file that holds it."""

from collections.abc import Mapping, Sequence
from io import StringIO
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as DoubleQuoted
from ruamel.yaml.scalarstring import LiteralScalarString

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.base.outputs import write_output
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.secrets import Masker
from tooljudge.conversations.base.yamlfile import MAX_YAML_BYTES, Document
from tooljudge.conversations.base.yamltree import parse_tree
from tooljudge.conversations.model.scenario import Scenario, Tool
from tooljudge.conversations.suite.format import ScenarioEntry, SuiteFile
from tooljudge.conversations.suite.scenarios import Histories, build_scenario, past_messages
from tooljudge.conversations.suite.turns import TurnReader

_ONE_LINE = 72
_HISTORIES = "histories:\n"


def as_yaml(value: Json) -> str:
    yaml, text = YAML(), StringIO()
    # Folded lines are harder to edit, and ruamel's folding can add a space to quoted text.
    yaml.width = MAX_YAML_BYTES
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(_styled(value, 0), text)
    return text.getvalue()


def _styled(value: Json, depth: int, inline: bool = False) -> Json:
    if isinstance(value, str):
        lines = value.split("\n")
        is_block = len(lines) > 1 and not inline and value[0].strip() and value[-2:] != "\n\n"
        if is_block and all(line.isprintable() and not line.isspace() for line in lines):
            return LiteralScalarString(value)
        is_plain = value.isprintable() and value.removeprefix("$")[:1].isalpha()
        return value if is_plain and not (inline and "?" in value) else DoubleQuoted(value)
    if not isinstance(value, dict | list):
        return value
    inline = inline or (depth > 2 and len(dumps(value)) <= _ONE_LINE)
    styled: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        pairs = value.items()
        styled = CommentedMap(
            (_styled(k, 0, True), _styled(v, depth + 1, inline)) for k, v in pairs
        )
    else:
        styled = CommentedSeq(_styled(item, depth + 1, inline) for item in value)
    if inline:
        styled.fa.set_flow_style()
    return styled


def tool_entry(tool: Tool) -> JsonObject:
    keys = {"name", "description", "read_only", "free"}
    written = tool.model_dump(mode="json", include=keys, exclude_defaults=True)
    return written | {"parameters": tool.parameters}


class DraftedSuite:
    """The file is whole after each `save`, so that an interruption loses nothing."""

    def __init__(self, path: Path, tools: Sequence[Tool], head: JsonObject) -> None:
        self.path = path
        self._masked = Masker()
        self.tools: Mapping[str, Tool] = {tool.name: tool for tool in tools}
        self._defaults = Document(path, parse_tree(as_yaml(head))).validate(SuiteFile)
        self.system = self._defaults.system
        copies = {} if "tools_from" in head else {"tools": [tool_entry(tool) for tool in tools]}
        self._head = as_yaml(self._masked(head | copies))
        self._head += "scenarios:\n"
        self._texts: list[tuple[int, str]] = []
        self._histories: Histories = {}
        self._history_texts: list[str] = []
        self._size = len(self._head.encode()) + len(_HISTORIES)

    def loaded(self, entry: JsonObject) -> tuple[Scenario, str]:
        """The scenario as a run would read it from its text. Raises InputError."""
        text = as_yaml({"scenarios": [self._masked(entry)]})
        return self._scenario_in(text), text.removeprefix("scenarios:\n")

    def tried(self, entry: JsonObject) -> Scenario:
        """For one that is not written. JSON is YAML too, and much quicker to make."""
        return self._scenario_in(dumps({"scenarios": [entry]}))

    def _scenario_in(self, text: str) -> Scenario:
        document, loc = Document(self.path, parse_tree(text)), ("scenarios", 0)
        written = document.validate(ScenarioEntry, document.data["scenarios"][0], loc)
        return build_scenario(document, written, loc, self._defaults, self.tools, self._histories)

    def add(self, place: int, text: str) -> bool:
        """False if the file would be too large to load. Scenarios stand in the order of `place`."""
        size = self._size + len(text.encode()) + 1
        if size <= MAX_YAML_BYTES:
            self._texts.append((place, text))
            self._size = size
        return size <= MAX_YAML_BYTES

    def add_history(self, name: str, entries: list[JsonObject]) -> bool:
        """For scenarios to share. False if the file is full. Raises InputError."""
        text = as_yaml({"histories": {name: self._masked(entries)}})
        document = Document(self.path, parse_tree(text))
        past = document.validate(SuiteFile).histories[name]
        read = list(past_messages(TurnReader(document, self.tools, {}), past, ("histories", name)))
        if self._size + len(text.encode()) > MAX_YAML_BYTES:
            return False
        self._histories[name] = read
        self._history_texts.append(text.removeprefix(_HISTORIES))
        self._size += len(text.encode())
        return True

    def save(self) -> None:
        if self._texts:
            texts = (text for _, text in sorted(self._texts, key=lambda one: one[0]))
            shared = [_HISTORIES, *self._history_texts] if self._history_texts else []
            write_output(self.path, [self._head, "\n".join(texts), *shared])
