"""MTU-Bench: each entry is a complete prompt, from which the tools and dialogue are recovered."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Annotated

from pydantic import BeforeValidator

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.message import Call, Message
from tooljudge.conversations.model.scenario import Benchmark, FixedPrompt, Scenario, Tool
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.syntaxes import read_reply
from tooljudge.rubrics.benchmarks.cases import (
    exchange,
    flag_unanswerable,
    recorded,
    single_reply_turn,
    spoken,
    tools_of,
    unknown_case,
)
from tooljudge.rubrics.benchmarks.entries import BenchmarkEntry, EntryFields, decoded, read_literal

NAME_TRIM = " \t\"'."

_ID = re.compile(r"(S-S|S-M)_(\d{1,9})|(M-S|M-M|OOD)_(\d{1,9})_(\d{1,9})")
_SPEAKER = re.compile(
    r"^(user|User|assistant|Assistant|function|observation|Action(?=: \{)):", re.M
)
_TOOLS_FOLLOW = "you can use:"
# The files carry no flag. These ranges are inferred from the published figures.
_HARD = {"S-S": range(52), "S-M": range(39), "M-M": range(42, 79)}
# The released GPT-4 responses use two ids twice. By id and occurrence, the case really answered.
_MISLABELLED = {("S-M_23", 0): "S-M_24", ("S-M_30", 1): "S-M_31"}


class _Case(EntryFields):
    id: str
    question: str
    answer: Annotated[
        dict[str, Annotated[JsonObject, BeforeValidator(decoded)]], BeforeValidator(decoded)
    ]


class _Prediction(EntryFields):
    id: str
    model: str = ""
    response: str | None


@dataclass(frozen=True, order=True)
class _Place:
    split: str
    number: int
    dialogue: str
    position: int


def read_cases(entries: Sequence[BenchmarkEntry]) -> list[Scenario]:
    seen: Counter[str] = Counter()
    placed = []
    for entry in entries:
        case = entry.read(_Case)
        seen[case.id] += 1
        placed.append((_place(entry, case.id, seen[case.id]), entry, case))
    placed.sort(key=itemgetter(0))
    lengths = {place.dialogue: place.position + 1 for place, _, _ in placed}
    return [_scenario(entry, case, place, lengths[place.dialogue]) for place, entry, case in placed]


def _place(entry: BenchmarkEntry, case: str, occurrence: int) -> _Place:
    found = _ID.fullmatch(case)
    if found is None:
        raise entry.error(f"the id '{case}' is not like S-S_7 or M-S_3_0")
    split, number, turn = (*filter(None, found.groups()), "0")[:3]
    if split == "OOD":  # its ids tell neither cases nor dialogues apart
        return _Place(split, entry.index, f"OOD_{entry.index}", 0)
    suffix = f".{occurrence}" if occurrence > 1 else ""  # a repeated id is another dialogue's
    return _Place(split, int(number), f"{split}_{number}{suffix}", int(turn))


def _scenario(entry: BenchmarkEntry, case: _Case, place: _Place, length: int) -> Scenario:
    head, marker, rest = case.question.partition(_TOOLS_FOLLOW)
    listing, _, conversation = rest.lstrip().partition("\n")
    earlier, spoke, request = f"\n{conversation}".rpartition("\nUser:")
    if not marker or not spoke:
        raise entry.error(
            f"'question' needs a tool list after '{_TOOLS_FOLLOW}', then a 'User:' line"
        )
    gold = _calls(case.answer)
    multi_turn = place.split.startswith("M-")
    slices = {"split": place.split}
    if place.split in _HARD:
        slices["set"] = (
            f"{place.split} {'hard' if place.number in _HARD[place.split] else 'normal'}"
        )
    details = {"length": length, "id": case.id}
    return flag_unanswerable(
        Scenario(
            id=f"{place.dialogue}_{place.position}" if multi_turn else place.dialogue,
            suite="mtu",
            tags=tuple(label.replace(" ", "-") for label in slices.values()),
            cluster=place.dialogue if multi_turn else "",
            # Only the fixed prompt is sent. This shows the judge its rules and its date.
            system=head.rpartition("\n")[0].strip(),
            tools=tuple(_tools(entry, read_literal(listing))),
            history=_history(earlier),
            turns=(single_reply_turn(request.strip(), gold, refusal=False),),
            rubrics=_rubrics(gold),
            prompt=FixedPrompt(text=case.question, syntax="react"),
            benchmark=Benchmark(
                name="mtu", slices=slices, position=place.position, details=details
            ),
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


def _tools(entry: BenchmarkEntry, listing: Json) -> Iterator[Tool]:
    if isinstance(listing, dict):
        shared = {"optional_parameters": listing.get("available_parameters")}
        apis = listing.get("apis")
        listing = [shared | a for a in apis if isinstance(a, dict)] if isinstance(apis, list) else 0
    if not isinstance(listing, list):
        raise entry.error("the tool list in 'question' cannot be read")
    definitions = [_definition(one if isinstance(one, dict) else {"name": one}) for one in listing]
    written = {one["name"]: one["parameters"]["properties"] for one in reversed(definitions)}
    for tool in tools_of(entry, definitions):
        for name, schema in written[tool.name].items():
            if "type" not in schema:  # the target was told no type, so it can break none
                tool.parameters["properties"][name].pop("type", None)
        yield tool


def _definition(tool: JsonObject) -> JsonObject:
    required = _parameters(tool.get("required_parameters"), "description")
    optional = _parameters(tool.get("optional_parameters"), "default")
    return {
        "name": str(tool.get("name", "")),
        "description": str(tool.get("description", "")),
        "parameters": {"properties": required | optional, "required": list(required)},
    }


def _parameters(group: Json, keyword: str) -> JsonObject:
    """A group lists names or objects, or maps each name to what `keyword` stands for."""
    if isinstance(group, dict):
        return {name: {keyword: value} if value != "" else {} for name, value in group.items()}
    listed = group if isinstance(group, list) else []
    described = [one if isinstance(one, dict) else {"name": one} for one in listed]
    return {
        str(one.get("name")): {key: value for key, value in one.items() if key != "name"}
        for one in described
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


def read_predictions(
    entries: Sequence[BenchmarkEntry], scenarios: Sequence[Scenario]
) -> list[Transcript]:
    cases: dict[str, list[Scenario]] = {}
    for scenario in scenarios:
        if scenario.benchmark:
            cases.setdefault(scenario.benchmark.details.get("id", ""), []).append(scenario)
    responses = [entry.read(_Prediction) for entry in entries]
    counts = Counter((response.model, response.id) for response in responses)
    seen: Counter[tuple[str, str]] = Counter()
    transcripts = []
    for entry, response in zip(entries, responses, strict=True):
        model, case = key = response.model, response.id
        repeat = seen[key]
        seen[key] += 1
        meant = [new for (old, _), new in _MISLABELLED.items() if old == case]
        if meant and counts[key] == 2 and not counts[model, meant[0]]:
            case, repeat = _MISLABELLED.get((case, repeat), case), 0
        if case not in cases:
            raise unknown_case(entry, case)
        if repeat >= len(cases[case]):
            raise entry.error(f"'{case}' is answered again", "Keep one response for each case.")
        transcripts.append(recorded(entry, cases[case][repeat], response.response, "react", model))
    return transcripts
