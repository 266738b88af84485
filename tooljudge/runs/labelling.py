"""Records a person's labels, one at a time or from a spreadsheet."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import MEGABYTE, read_text
from tooljudge.conversations.model.label import Label, Word, word_in
from tooljudge.store import Store

MAX_CSV_BYTES = 64 * MEGABYTE
_SEPARATORS = ",;\t|"
_HEADINGS = {
    "conversation": ("conversation",),
    "id": ("id", "log", "log id", "conversation id", "scenario", "task id", "trace id"),
    "label": ("label", "verdict"),
    "model": ("model",),
    "message": ("message",),
    "note": ("note", "notes", "reason", "comment"),
}
_HEADER_FIX = "Give it the columns `id` and `label`, and if you like `message` and `note`."


class _Table(NamedTuple):
    rows: list[tuple[int, dict[str, str]]]
    """Each with the line on which it starts."""
    has_their_ids: bool
    """Whether the heading says that the ids are the logs' own."""


def label_conversation(
    store: Store, conversation: int, word: str | None, message: int | None, note: str
) -> None:
    """None takes a label back."""
    if word is None:
        store.save_labels({store.result(conversation).id: None})
    else:
        store.save_labels({conversation: _checked(store, conversation, word, message, note)})


def conversation_called(store: Store, name: str, run: int | None, model: str | None) -> int:
    """By our number, or else by the id that its log has, in this run or a recent one."""
    if run is None and model is None and _is_number(name) and store.has_conversation(int(name)):
        return int(name)
    ids = _ids_for(store, run, [name])
    return ids.find(name, model or "", is_ours=name in ids.ours)


def labels_from_file(store: Store, path: Path, run: int | None) -> dict[int, Label]:
    """Stores all of them, or none. Rows whose label is empty are skipped."""
    table = _read(path)
    rows = [(line, row) for line, row in table.rows if row.get("label")]
    if not rows:
        raise InputError("no row has a label", "Write good or bad under `label`.", file=path)
    ids = _ids_for(store, run, [row.get("conversation") or row.get("id", "") for _, row in rows])
    names = [row.get("id", "") for _, row in rows if not row.get("conversation")]
    is_ours = not table.has_their_ids and ids.are_ours(names, path)
    labels: dict[int, Label] = {}
    lines: dict[int, int] = {}
    for line, row in rows:
        try:
            number = row.get("conversation")
            name, model = number or row.get("id", ""), row.get("model", "")
            found = ids.find(name, model, is_ours=bool(number) or is_ours)
            label = _checked(store, found, row["label"], _position(row), row.get("note", ""))
            if labels.setdefault(found, label).word != label.word:
                problem = f"'{name}' has the other label on line {lines[found]}"
                raise InputError(problem, "Keep one.")
            lines.setdefault(found, line)
        except InputError as error:
            fix = f"{error.fix} No label was stored."
            raise InputError(error.problem, fix, file=path, line=line) from None
    store.save_labels(labels)
    return labels


def _ids_for(store: Store, run: int | None, names: Sequence[str]) -> "_Ids":
    """Without a run, that of the latest import, unless the latest run has more of the names."""
    imports = [] if run else [one.id for one in store.runs() if one.setup.kind != "run"]
    found = (_Ids(store, one) for one in dict.fromkeys([*imports[-1:], store.run(run).id]))
    return max(found, key=lambda ids: sum(map(ids.has, names)))


def _checked(store: Store, conversation: int, given: str, message: int | None, note: str) -> Label:
    word: Word | None = word_in(given)
    if word is None:
        raise InputError(f"'{given}' is not a label", "Write good or bad.")
    result = store.result(conversation)
    if not result.played:
        problem = f"conversation {conversation} was not played to its end"
        raise InputError(problem, f"`tooljudge show --id {conversation}` says why.")
    if message is not None and word == "good":
        raise InputError("a message marks where a bad conversation went wrong", "Leave it out.")
    if message is not None:
        replies = [at for at, _ in store.conversation(result).transcript.replies()]
        if message not in replies:
            nearest = sorted(sorted(replies, key=lambda at: abs(at - message))[:5])
            raise InputError(
                f"message {message} of conversation {conversation} is not a reply of the model",
                f"The nearest replies, as `show` numbers them: {', '.join(map(str, nearest))}.",
            )
    return Label(word=word, message=message, note=jsontext.storable(note).strip())


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 19


def _position(row: Mapping[str, str]) -> int | None:
    text = row.get("message", "")
    if text and not _is_number(text):
        raise InputError(f"'{text}' is not a message's number", "Put words under `note`.")
    return int(text) if text else None


class _Ids:
    """A run's conversations by our numbers, and by the ids that their logs have."""

    def __init__(self, store: Store, run: int) -> None:
        self._run = run
        self.ours: dict[str, int] = {}
        self._models: dict[int, str] = {}
        self._theirs: dict[str, dict[int, None]] = defaultdict(dict)
        own = {id: facts.logged_id for id, facts in store.log_facts(run).items()}
        for one in store.listing(run):
            self.ours[str(one.id)], self._models[one.id] = one.id, one.model.casefold()
            for name in filter(None, (one.scenario, own.get(one.id))):
                self._theirs[name.casefold()][one.id] = None

    def has(self, name: str) -> bool:
        return name in self.ours or name.casefold() in self._theirs

    def are_ours(self, names: Sequence[str], path: Path) -> bool:
        """One kind holds for the whole column, since a log's own id may be a number too."""
        ours = sum(name in self.ours for name in names)
        theirs = sum(name.casefold() in self._theirs for name in names)
        is_same = all(list(self._theirs.get(name, ())) == [self.ours.get(name)] for name in names)
        if ours == theirs == len(names) and not is_same:
            raise InputError(
                "the ids could be tooljudge's numbers or the logs' own",
                "Head the column `conversation` for the first, or `log` for the second.",
                file=path,
            )
        return ours > theirs

    def find(self, name: str, model: str, *, is_ours: bool) -> int:
        found = list(self._theirs.get(name.casefold(), ()))
        if name in self.ours and (is_ours or not (found or self._has_numbers)):
            found = [self.ours[name]]
        elif is_ours and _is_number(name):
            found = []
        found = [one for one in found if model.casefold() in ("", self._models[one])]
        if not found:
            whose = f" of {model}" if model else ""
            fix = f"`tooljudge show {self._run} --list` has the ids. Name another run with --run."
            raise InputError(f"run {self._run} has no conversation '{name}'{whose}", fix)
        if len(found) > 1:
            numbers = ", ".join(map(str, found[:5]))
            fix = f"Give the model too, or one of the numbers {numbers}."
            raise InputError(f"{len(found)} conversations have the id '{name}'", fix)
        return found[0]

    @cached_property
    def _has_numbers(self) -> bool:
        return any(map(str.isdecimal, self._theirs))


def _read(path: Path) -> _Table:
    """Whatever stands above the header is a title."""
    text = read_text(path, MAX_CSV_BYTES)
    for has_header in (True, False):
        for separator in _SEPARATORS:
            if table := _table(_records(text, separator, path), has_header, path):
                return table
    raise InputError("this is not a table of labels", _HEADER_FIX, file=path)


def _records(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"the row cannot be read ({error})"
        raise InputError(problem, "Check its quotes.", file=path, line=line) from None


def _table(records: Iterator[tuple[int, list[str]]], has_header: bool, path: Path) -> _Table | None:
    """None if the records do not begin as a table of labels would."""
    for line, cells in records:
        if not has_header:
            if len(cells) != 2 or word_in(cells[1]) is None:
                return None
            return _cells([(line, cells), *records], {"id": 0, "label": 1}, 2, False, path)
        names = [re.sub(r"[\s_-]+", " ", cell.casefold()) for cell in cells]
        columns = {
            key: names.index(found)
            for key, headings in _HEADINGS.items()
            if (found := next((one for one in headings if one in names), None))
        }
        if "label" in columns and columns.keys() & {"id", "conversation"}:
            if twice := [names[at] for at in columns.values() if names.count(names[at]) > 1]:
                problem = f"two columns are called '{twice[0]}'"
                raise InputError(problem, "Keep one.", file=path, line=line)
            is_theirs = "id" in columns and names[columns["id"]] not in ("id", "conversation id")
            body = [record for record in records if record[1] != cells]
            return _cells(body, columns, len(cells), is_theirs, path)
    return None


def _cells(
    records: Sequence[tuple[int, list[str]]],
    columns: Mapping[str, int],
    width: int,
    has_their_ids: bool,
    path: Path,
) -> _Table:
    rows = []
    for line, cells in records:
        if any(cells[width:]):
            fix = "Put quotes round a note that holds the separator."
            raise InputError("the row has more cells than the first", fix, file=path, line=line)
        row = {key: cells[at] for key, at in columns.items() if at < len(cells)}
        if "label" not in row and re.search(f"[{_SEPARATORS}]", cells[0]):
            fix = "Use one separator throughout."
            raise InputError("the row is not split as the first is", fix, file=path, line=line)
        # A spreadsheet writes 7 as 7.0 in a column with gaps.
        for key in row.keys() & {"conversation", "id", "message"}:
            row[key] = re.sub(r"^(\d+)[.,]0$", r"\1", row[key])
        rows.append((line, row))
    return _Table(rows, has_their_ids)
