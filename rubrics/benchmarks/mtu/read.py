"""MTU-Bench: each row is a complete prompt, from which the tools and dialogue are recovered."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BeforeValidator

from conversations.base.record import Json, JsonObject
from conversations.model.message import Call, Message
from conversations.model.scenario import Benchmark, FixedPrompt, Scenario, Tool
from conversations.model.transcript import Transcript
from conversations.syntaxes import read_reply
from rubrics.benchmarks.rows import Row, Shape, decoded, read_literal
from rubrics.benchmarks.snapshots import (
    distinct,
    exchange,
    flag_unanswerable,
    recorded,
    snapshot_turn,
    spoken,
    tool_of,
    unknown_case,
)

NAME_TRIM = " \t\"'."
SINGLE_TOOL_SPLITS = ("S-S", "M-S")

_ID = re.compile(r"(S-S|S-M)_(\d{1,9})|(M-S|M-M|OOD)_(\d{1,9})_(\d{1,9})")
_SPEAKER = re.compile(
    r"^(user|User|assistant|Assistant|function|observation|Action(?=: \{)):", re.M
)
_TOOLS_FOLLOW = "you can use:"
# The files carry no flag. These ranges are inferred from the published figures.
_HARD = {"S-S": range(52), "S-M": range(39), "M-M": range(42, 79)}
# The released GPT-4 responses use two ids twice. By id and occurrence, the case really answered.
_MISLABELLED = {("S-M_23", 0): "S-M_24", ("S-M_30", 1): "S-M_31"}


class _Case(Shape):
    id: str
    question: str
    answer: Annotated[
        dict[str, Annotated[JsonObject, BeforeValidator(decoded)]], BeforeValidator(decoded)
    ]


class _Response(Shape):
    id: str
    model: str = ""
    response: str | None


def read_cases(rows: Sequence[Row]) -> list[Scenario]:
    seen: Counter[str] = Counter()
    placed = []
    for row in rows:
        case = row.read(_Case)
        found = _ID.fullmatch(case.id)
        if found is None:
            raise row.error(f"the id '{case.id}' is not like S-S_7 or M-S_3_0")
        split, number, turn = (*filter(None, found.groups()), "0")[:3]
        repeat = seen[case.id]
        seen[case.id] += 1
        if split == "OOD":  # its ids tell neither rows nor dialogues apart
            dialogue, turn = f"OOD_{row.index}", "0"
        else:  # a repeated id belongs to another dialogue
            dialogue = f"{split}_{number}" + (f".{repeat + 1}" if repeat else "")
        placed.append((split, int(number), dialogue, int(turn), row, case))
    lengths: dict[str, int] = {}
    for _, _, dialogue, position, _, _ in placed:
        lengths[dialogue] = max(lengths.get(dialogue, 0), position + 1)
    scenarios = []
    for split, order, dialogue, position, row, case in sorted(placed, key=_file_order):
        slices = {"split": split}
        if split in _HARD:
            slices["set"] = f"{split} {'hard' if order in _HARD[split] else 'normal'}"
        details = {"length": lengths[dialogue], "id": case.id}
        benchmark = Benchmark(name="mtu", slices=slices, position=position, details=details)
        scenarios.append(_scenario(row, case, dialogue, benchmark))
    return scenarios


def _file_order(entry: tuple[str, int, str, int, Row, _Case]) -> tuple[object, ...]:
    return ("OOD", entry[4].index) if entry[0] == "OOD" else entry[:4]


def _scenario(row: Row, case: _Case, dialogue: str, benchmark: Benchmark) -> Scenario:
    head, marker, rest = case.question.partition(_TOOLS_FOLLOW)
    listing, _, conversation = rest.lstrip().partition("\n")
    earlier, spoke, request = f"\n{conversation}".rpartition("\nUser:")
    if not marker or not spoke:
        raise row.error(
            f"'question' needs a tool list after '{_TOOLS_FOLLOW}', then a 'User:' line"
        )
    gold = _calls(case.answer)
    multi_turn = benchmark.slices["split"].startswith("M-")
    return flag_unanswerable(
        Scenario(
            id=f"{dialogue}_{benchmark.position}" if multi_turn else dialogue,
            suite="mtu",
            tags=tuple(label.replace(" ", "-") for label in benchmark.slices.values()),
            cluster=dialogue if multi_turn else "",
            # Only the fixed prompt is sent. This shows the judge its rules and its date.
            system=head.rpartition("\n")[0].strip(),
            tools=distinct(_tools(row, read_literal(listing))),
            history=_history(earlier),
            turns=(snapshot_turn(request.strip(), gold, refusal=False),),
            rubrics=_rubrics(gold),
            prompt=FixedPrompt(text=case.question, syntax="react"),
            benchmark=benchmark,
        )
    )


def _calls(by_name: JsonObject) -> list[Call]:
    return [
        Call(name=name.strip(NAME_TRIM), arguments=arguments)
        for name, arguments in by_name.items()
        if name.strip(NAME_TRIM) and isinstance(arguments, dict)
    ]


def _rubrics(gold: Sequence[Call]) -> tuple[str, ...]:
    """The prompt asks for no words to the user, and chains calls by placeholders in one reply."""
    if not gold:
        return ("adherence", "selection")
    placeholders = tuple(f"{call.name}." for call in gold)
    values = [str(value) for call in gold for value in call.arguments.values()]
    chained = any(value.startswith(placeholders) for value in values)
    together = ("composite",) if chained else ("parallel",) if len(gold) > 1 else ()
    return ("adherence", "selection", "extraction", *together)


def _tools(row: Row, listing: Json) -> Iterator[Tool]:
    if isinstance(listing, dict):
        shared = {"optional_parameters": listing.get("available_parameters")}
        apis = listing.get("apis")
        listing = [shared | a for a in apis if isinstance(a, dict)] if isinstance(apis, list) else 0
    if not isinstance(listing, list):
        raise row.error("the tool list in 'question' cannot be read")
    for entry in listing:
        tool = entry if isinstance(entry, dict) else {"name": entry}
        required = _parameters(tool.get("required_parameters"), "description")
        optional = _parameters(tool.get("optional_parameters"), "default")
        properties = required | optional
        schema = {"properties": properties, "required": list(required)}
        built = tool_of(row, str(tool.get("name", "")), str(tool.get("description", "")), schema)
        for name, written in properties.items():
            if "type" not in written:  # the target was told no type, so it can break none
                built.parameters["properties"][name].pop("type", None)
        yield built


def _parameters(group: Json, keyword: str) -> JsonObject:
    """A group lists names or objects, or maps each name to what `keyword` stands for."""
    if isinstance(group, dict):
        return {name: {keyword: value} if value != "" else {} for name, value in group.items()}
    entries = group if isinstance(group, list) else []
    described = [entry if isinstance(entry, dict) else {"name": entry} for entry in entries]
    return {
        str(entry.get("name")): {key: value for key, value in entry.items() if key != "name"}
        for entry in described
    }


def _history(text: str) -> tuple[Message, ...]:
    parts = _SPEAKER.split(text)[1:]
    lines = [
        (speaker.lower(), said.strip().removeprefix(":").strip())
        for speaker, said in zip(parts[::2], parts[1::2], strict=True)
    ]
    history: list[Message] = []
    for at, (speaker, said) in enumerate(lines):
        if speaker in ("user", "assistant"):
            history.append(spoken(speaker, said))
        elif speaker != "observation" and (calls := _earlier_calls(speaker, said)):
            seen = [read_literal(s) for who, s in lines[at + 1 : at + 2] if who == "observation"]
            history += exchange(calls, seen, len(history))
    return tuple(history)


def _earlier_calls(speaker: str, said: str) -> Sequence[Call]:
    if speaker == "function":
        return read_reply({"content": said}, None, "react").calls if "Action" in said else ()
    by_name = read_literal(said)
    return _calls(by_name) if isinstance(by_name, dict) else ()


def read_predictions(rows: Sequence[Row], scenarios: Sequence[Scenario]) -> list[Transcript]:
    cases: dict[str, list[Scenario]] = {}
    for scenario in scenarios:
        if scenario.benchmark:
            cases.setdefault(scenario.benchmark.details.get("id", ""), []).append(scenario)
    responses = [row.read(_Response) for row in rows]
    counts = Counter((response.model, response.id) for response in responses)
    seen: Counter[tuple[str, str]] = Counter()
    transcripts = []
    for row, response in zip(rows, responses, strict=True):
        model, case = key = response.model, response.id
        repeat = seen[key]
        seen[key] += 1
        meant = [new for (old, _), new in _MISLABELLED.items() if old == case]
        if meant and counts[key] == 2 and not counts[model, meant[0]]:
            case, repeat = _MISLABELLED.get((case, repeat), case), 0
        if case not in cases:
            raise unknown_case(row, case)
        if repeat >= len(cases[case]):
            raise row.error(f"'{case}' is answered again", "Keep one response for each case.")
        message = {"content": response.response or ""}
        transcripts.append(recorded(row, cases[case][repeat], message, "react", model))
    return transcripts
