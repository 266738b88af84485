"""Tuning data, in the `messages` and `tools` form that TRL reads."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from tooljudge.authoring.drafts.suitefile import as_yaml
from tooljudge.authoring.rows import training_row
from tooljudge.config.options import split_suite
from tooljudge.config.selection import open_suite
from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.outputs import write_output
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import Masker, stand_ins
from tooljudge.conversations.model.message import Message
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Turn
from tooljudge.conversations.model.transcript import Protocol, Transcript
from tooljudge.conversations.suite.loader import bundled_suites
from tooljudge.conversations.variants.irrelevant import irrelevant
from tooljudge.conversations.variants.masked import masked
from tooljudge.conversations.worlds.reference import reference_transcript, result_message
from tooljudge.conversations.worlds.scripted import acknowledgement
from tooljudge.rubrics.review.blocked import ends_blocked
from tooljudge.rubrics.review.following import review_turns
from tooljudge.rubrics.rules import assess
from tooljudge.store.records import Conversation

SPENT = "A model that is tuned on these scenarios can no longer be measured on them."


class Shares(NamedTuple):
    mask: float = 0
    irrelevant: float = 0
    holdout: float = 0


class RowForm(NamedTuple):
    protocol: Protocol
    split_parallel: bool


def row_form(protocol: str, split_parallel: bool) -> RowForm:
    if protocol.lower() not in ("native", "prompted"):
        raise InputError(f"a dataset has no protocol '{protocol}'", "Use native or prompted.")
    return RowForm("native" if protocol.lower() == "native" else "prompted", split_parallel)


@dataclass
class Dataset:
    files: list[Path] = field(default_factory=list)
    """The rows, and then the held-out rows and their suite, where there are any."""
    rows: int = 0
    masked: int = 0
    irrelevant: int = 0
    held_out: list[str] = field(default_factory=list)
    """The ids of the scenarios."""
    warnings: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    """What to pass for a model whose chat template cannot take these rows."""
    secrets: int = 0
    """How many different keys and card numbers were masked."""


Example = Transcript | str
"""A conversation to train on, or the reason why one was left out."""


def reference_plays(source: str) -> Iterator[Example]:
    for scenario in open_suite(source).scenarios:
        if not all(turn.expect for turn in scenario.turns):
            yield "a turn expects nothing"
        elif any(turn.goal and not (turn.user or turn.opening) for turn in scenario.turns):
            yield "a turn has only a goal"
        elif scenario.prompt and not scenario.prompt.fill:
            yield "the prompt is a benchmark's own"
        else:
            play = reference_transcript(scenario.replace(prompt=None))
            assessment = assess(play)
            if not assessment.passed or assessment.findings:
                yield "the reference fails"
            elif _hides_a_failure(play):
                yield "a tool fails or finds nothing, and the turn has no `answer` that says so"
            else:
                yield play


def _hides_a_failure(play: Transcript) -> bool:
    """A stand-in such as "Done." would teach a model to claim what did not happen."""
    return any(
        ends_blocked(review) and not review.expect.answer and review.replies[-1][1].text
        for review in review_turns(play, None)
        if review.calls
    )


def _has_fault(one: Conversation) -> bool:
    """A success with a slip in it would teach the slip."""
    play = one.transcript
    return bool(assess(play).findings or (play.failed_earlier and not one.label))


def successes(conversations: Iterable[Conversation]) -> Iterator[Example]:
    for one in conversations:
        play, succeeded = one.transcript, one.result.succeeded
        if one.result.is_open:
            yield "it is open, until a judge or a person has read it"
        elif not succeeded or _has_fault(one):
            yield "no success, or the rules have a finding"
        elif play.scenario.tools is None:
            yield "the log has no tool definitions"
        elif play.scenario.prompt and not play.scenario.prompt.fill:
            yield "the prompt is a benchmark's own"
        else:
            yield play.replace(scenario=play.scenario.replace(prompt=None))


def write_dataset(
    examples: Iterable[Example],
    sources: Sequence[str],
    output: Path,
    check: Callable[[Path], None],
    shares: Shares,
    form: RowForm,
    seed: int,
) -> Dataset:
    """`sources` are the suites that the scenarios are from, if they are from any."""
    for name, share in shares._asdict().items():
        if not 0 <= share <= 1:
            raise InputError(f"bad value for {name}", "Give a share from 0 to 1.")
    made = Dataset([output])
    plays = Masker()(_usable(examples, made))
    # Only now is it known which files the suite includes.
    test_rows, test_suite = (output.with_suffix(f".test.{end}") for end in ("jsonl", "yaml"))
    for path in (output, test_rows, test_suite) if shares.holdout else (output,):
        check(path)
    held = _held_out(plays, shares.holdout, Random(f"holdout {seed}"))
    training = [play for play in plays if _unit(play) not in held]
    rows = _varied(training, shares, seed, made)
    write_output(output, lines := _lines(rows, form))
    if tests := [play for play in plays if _unit(play) in held]:
        made.held_out = list(dict.fromkeys(play.scenario.id for play in tests))
        write_output(test_rows, test_lines := _lines(map(_as_row, tests), form))
        lines += test_lines
        made.files.append(test_rows)
        if includes := _includes(sources, made.held_out, test_suite):
            write_output(test_suite, [as_yaml({"include": includes})])
            made.files.append(test_suite)
    made.secrets = len(set().union(*map(stand_ins, lines)))
    made.advice = _advice(rows, form)
    made.warnings.append(SPENT if held else f"{SPENT} --holdout keeps some back.")
    return made


def _usable(examples: Iterable[Example], made: Dataset) -> list[Transcript]:
    plays: dict[str, Transcript] = {}
    left_out: Counter[str] = Counter()
    for example in examples:
        if isinstance(example, str):
            left_out[example] += 1
        elif plays.setdefault(_content(example), example) is not example:
            left_out["it repeats another"] += 1
    made.warnings += [f"Left out, {times}: {reason}." for reason, times in left_out.items()]
    if not plays:
        raise InputError("\n".join([*made.warnings, "There is nothing to learn from."]))
    if rows := sum(map(_has_stand_in, plays.values())):
        made.warnings.append(
            f"In {rows} of the rows a reply or a result is a stand-in, such as 'Done.'. "
            "Give each turn an `answer`, and each tool `results`."
        )
    return list(plays.values())


def _content(play: Transcript) -> str:
    """All that a row holds but its call ids."""
    parts = [
        [(call.name, call.arguments) for call in one.calls] or one.text or one.content
        for one in play.messages
    ]
    return jsontext.dumps([parts, [tool.name for tool in play.scenario.tools or ()]])


def _has_stand_in(play: Transcript) -> bool:
    if play.model != "reference":
        return False
    turns, results = play.scenario.turns, [r for one in play.messages for r in one.results]
    worded = [turn for turn in turns if not (turn.single_reply or turn.ends_with_calls)]
    return any(not (turn.expect and turn.expect.answer) for turn in worded) or any(
        acknowledgement(call) in results
        for one in play.messages
        for call in one.calls
        if (tool := play.scenario.tool(call.name)) and not tool.results
    )


def _unit(play: Transcript) -> str:
    """The unit of the split, which keeps a dialogue, its trials and its variants on one side."""
    return play.scenario.unit


def _held_out(plays: Sequence[Transcript], share: float, chance: Random) -> set[str]:
    units = sorted(set(map(_unit, plays)))
    held = max(1, round(share * len(units))) if share else 0
    if held >= len(units):
        raise InputError("every scenario would be held out", "Give --holdout a smaller share.")
    return set(chance.sample(units, held))


def _includes(sources: Sequence[str], ids: Sequence[str], path: Path) -> list[JsonObject]:
    """A benchmark cannot be included, and the suite of an old run may be gone."""
    includes = []
    for source in sources:
        is_bundled = source.lower() in bundled_suites()
        if not source or split_suite(source)[0] or not (is_bundled or Path(source).exists()):
            return []
        own = {scenario.id for scenario in open_suite(source).scenarios}
        place = source if is_bundled else f"./{os.path.relpath(source, path.parent)}"
        if wanted := [id for id in ids if id in own]:
            includes.append({"suite": place, "scenarios": wanted})
    return includes


def _varied(
    plays: Sequence[Transcript], shares: Shares, seed: int, made: Dataset
) -> list[Scenario]:
    rows = [_as_row(play) for play in plays]
    chance, wanted = Random(f"irrelevant {seed}"), round(shares.irrelevant * len(plays))
    for play in chance.sample(list(plays), len(plays)):
        if made.irrelevant < wanted and (varied := irrelevant(_with_expectations(play), chance)):
            rows.append(_as_row(reference_transcript(varied)))
            made.irrelevant += 1
    if made.irrelevant < wanted:
        made.warnings.append(
            f"Only {made.irrelevant} of {wanted} irrelevant rows could be made. One needs a "
            "request with a call, and another tool to leave on offer."
        )
    chance, wanted = Random(f"mask {seed}"), round(shares.mask * len(rows))
    for at in chance.sample(range(len(rows)), len(rows)):
        if made.masked < wanted and rows[at].tools and (varied := masked(rows[at], chance)):
            rows[at] = varied
            made.masked += 1
    if made.masked < wanted:
        made.warnings.append(
            f"Only {made.masked} of {wanted} rows could be masked. The rest have no tools, or a "
            "schema that names parameters outside `properties`."
        )
    made.rows = len(rows)
    return rows


def _with_expectations(play: Transcript) -> Scenario:
    """A log's first request with a call is taken to need every tool that the log calls."""
    scenario, messages = play.scenario, play.messages
    first = next((at for at, reply in play.replies() if reply.calls), 0)
    asked = [at for at, one in enumerate(messages[:first]) if one.role == "user"]
    if scenario.has_expectations or not asked:
        return scenario
    calls = tuple(ExpectedCall(name=call.name) for one in messages for call in one.calls)
    turn = Turn(user=messages[asked[-1]].content, expect=Expect(calls=calls))
    return scenario.replace(history=messages[: asked[-1]], turns=(turn,))


def _as_row(play: Transcript) -> Scenario:
    """The whole conversation as a scenario's history, in which form it can be masked."""
    messages: list[Message] = []
    for one in play.messages:
        if one.results:
            messages += (result_message(result, None) for result in one.results)
            if one.text:
                messages.append(Message(role="user", content=one.text))
        else:
            messages.append(one.replace(received=None))
    # What follows the last reply teaches nothing.
    while messages and messages[-1].role != "assistant":
        messages.pop()
    return Scenario(id=play.scenario.id, tools=play.scenario.tools, history=tuple(messages))


def _lines(rows: Iterable[Scenario], form: RowForm) -> list[str]:
    return [jsontext.dumps(training_row(row, *form)) + "\n" for row in rows]


def _advice(rows: Sequence[Scenario], form: RowForm) -> list[str]:
    """A row cannot suit every template, and the model that is to be tuned is not known."""
    if form.protocol != "native":
        return []
    advice = [
        "These rows need a chat template that has tools, as Qwen's does. For Gemma 3, Phi-4-mini "
        "or another without them, pass --protocol prompted."
    ]
    parallel = sum(any(len(one.calls) > 1 for one in row.history) for row in rows)
    if parallel and not form.split_parallel:
        advice.append(
            f"In {parallel} of the rows a reply makes several calls. For Llama 3, gpt-oss or "
            "another template that takes one at a time, pass --split-parallel."
        )
    return advice
