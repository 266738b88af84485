"""One conversation with its evidence, as plain text and as parts for the HTML report."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conversations.base.jsontext import dumps
from conversations.model.message import Message, ToolResult
from conversations.model.scenario import CallPattern, Expect, ExpectedCall
from rubrics.assessment import Finding
from rubrics.definitions.rubric import Rubric
from tooljudge.analysis.comparison import rubric_order
from tooljudge.report.escaping import one_line, printable
from tooljudge.report.sections import numbers
from tooljudge.store.records import Conversation


class Part(NamedTuple):
    label: str
    """Empty for what is simply said."""
    text: str
    kind: str = "text"
    """text, aside, code or fault."""


class Passage(NamedTuple):
    """A message, or a rubric's score."""

    title: str
    parts: Sequence[Part]
    kind: str


def render_conversation(conversation: Conversation, rubrics: Sequence[Rubric] = ()) -> str:
    """Messages are numbered from 0, as findings and quotes refer to them."""
    titles = {rubric.id: rubric.title for rubric in rubrics}
    passages = [heading(conversation), *messages(conversation), *scores(conversation, titles)]
    return "\n\n".join(map(_plain, passages)) + "\n"


def _plain(passage: Passage) -> str:
    """Only our own titles start at the margin, and a bar marks quoted lines, so none is forged."""
    lines = [one_line(passage.title)]
    for part in passage.parts:
        first, *rest = printable(part.text).strip("\n").split("\n")
        label = f"{'! ' * (part.kind == 'fault')}{one_line(part.label)}:" if part.label else "|"
        lines.append(f"  {label} {first}".rstrip())
        lines += [f"{'    ' if part.label else '  '}| {line}".rstrip() for line in rest]
    return "\n".join(lines)


def heading(conversation: Conversation) -> Passage:
    result, transcript = conversation.result, conversation.transcript
    scenario = transcript.scenario
    outcome = {True: "passed", False: "failed", None: "no expectations"}[result.passed]
    if result.passed and not result.well_formed:
        outcome += ", format aside"
    facts = {
        "model": f"{result.model}, run {result.run}, {transcript.protocol} protocol",
        "source": transcript.source,
        "suite": result.suite,
        "about": scenario.description,
        "tags": ", ".join(result.tags),
        "tools": ", ".join(tool.name for tool in scenario.tools or ()),
        "outcome": outcome if result.played else numbers.UNSCORED,
        "ended": transcript.ended,
        "skipped checks": ", ".join(result.skipped),
    }
    parts = [Part(label, text) for label, text in facts.items() if text]
    if result.fault:
        parts.append(Part(f"{result.fault.owner} fault", result.fault.detail, "fault"))
    name = numbers.scenario_name(result.scenario, result.variant, result.trial)
    return Passage(f"Conversation {result.id}: {name}", parts, "facts")


def messages(conversation: Conversation) -> Iterator[Passage]:
    transcript = conversation.transcript
    turns = transcript.scenario.turns
    findings: dict[int, list[Finding]] = {}
    for finding in conversation.assessment.findings if conversation.assessment else ():
        findings.setdefault(finding.message, []).append(finding)
    opened = set()
    for position, message in enumerate(transcript.messages):
        parts = list(_message_parts(message))
        if message.turn is not None and message.turn not in opened:
            opened.add(message.turn)
            if message.turn < len(turns) and (expect := turns[message.turn].expect):
                parts += _expected(expect)
        parts += map(_finding, findings.pop(position, ()))
        history = message.turn is None and message.role != "system"
        note = " (given history)" if history else " (tester)" * (message.author == "tester")
        yield Passage(f"[{position}] {message.role}{note}", parts, message.role)
    if findings:
        parts = [_finding(finding) for rest in findings.values() for finding in rest]
        yield Passage("Other findings", parts, "facts")


def _message_parts(message: Message) -> Iterator[Part]:
    if message.role != "assistant":
        yield from map(_result, message.results)
        if words := message.text if message.results else message.content:
            yield Part("", words)
        return
    if message.reasoning:
        yield Part("reasoning", message.reasoning, "aside")
    broken = message.problems or message.unreadable or message.rewritten or message.rejected
    if message.text:
        yield Part("", message.text)
    elif message.content and not (broken or message.calls or message.reasoning):
        yield Part("", message.content)
    for call in message.calls:
        label = f"call {call.id}" if call.id else "call"
        yield Part(label, f"{call.name} {dumps(call.arguments)}", "code")
    if message.invented_result:
        yield Part("made-up result", message.invented_result, "code")
    if broken and message.content and message.content.strip() != message.text.strip():
        yield Part("as written", message.content, "code")
    if broken and message.received:
        yield Part("as the server sent it", dumps(message.received), "code")
    if message.rewritten:
        yield Part("rewritten by the server", message.rewritten, "aside")
    if message.rejected:
        yield Part("refused by the server's parser", message.rejected, "aside")
    if message.truncated:
        yield Part("truncated", "the reply reached its length limit", "aside")
    for problem in message.problems:
        yield Part("format", problem, "aside")
    if not (message.content or message.calls or message.text or message.reasoning or broken):
        yield Part("empty", "the reply holds nothing", "aside")


def _result(result: ToolResult) -> Part:
    states = {"rejected": result.rejected, "pending": result.pending, "error": result.error}
    state = next((name for name, holds in states.items() if holds), "result")
    value = result.value if isinstance(result.value, str) else dumps(result.value)
    return Part(" ".join(filter(None, (state, result.call_id, result.name))), value, "code")


def _expected(expect: Expect) -> Iterator[Part]:
    lines = [
        *(("expected call", _expected_call(call)) for call in expect.calls),
        *(("expected question", question.example) for question in expect.questions),
        *(("forbidden call", _pattern(pattern)) for pattern in expect.forbidden),
        *(
            ("expected mention", fact if isinstance(fact, str) else " or ".join(fact))
            for fact in expect.mentions
        ),
        *(("must not mention", fact) for fact in expect.withholds),
    ]
    if expect.answer or expect.kind != "answer":
        lines.append((f"expected {expect.kind}", expect.answer or "in any wording"))
    return (Part(label, text, "aside") for label, text in lines)


def _pattern(pattern: CallPattern) -> str:
    arguments = "" if pattern.arguments is None else f" {dumps(pattern.arguments)}"
    return pattern.name + arguments


def _expected_call(call: ExpectedCall) -> str:
    notes = [
        f"id {call.id}" * bool(call.id),
        f"after {', '.join(call.after)}" * bool(call.after),
        "optional" * call.optional,
    ]
    text = " or ".join(map(_pattern, (call, *call.alternatives)))
    return f"{text} ({'; '.join(filter(None, notes))})" if any(notes) else text


def _finding(finding: Finding) -> Part:
    return Part(finding.check + " (suspected)" * (not finding.proven), finding.detail, "fault")


def scores(conversation: Conversation, titles: dict[str, str]) -> Iterator[Passage]:
    for rubric in sorted(conversation.result.scores, key=rubric_order):
        score = conversation.result.scores[rubric]
        parts = []
        for judge, verdicts in conversation.verdicts.items():
            if (verdict := verdicts.get(rubric)) is None:
                continue
            if verdict.score is None:
                parts.append(Part(f"{judge} gave no score", verdict.problem, "aside"))
                continue
            parts.append(Part(f"{judge} gave {verdict.score}", verdict.reason))
            parts += [
                Part(f"{check.check}, message {check.message}", f"“{check.quote}”", "fault")
                for check in verdict.checks
                if not check.passed
            ]
        if override := conversation.overrides.get(rubric):
            parts.append(Part(f"overridden with {override.score}", override.note or "no note"))
        final = numbers.UNSCORED if score.final is None else f"final {score.final:g}"
        origin = f" ({text})" if (text := numbers.score_parts(score)) else ""
        yield Passage(f"{titles.get(rubric, rubric)}: {final}{origin}", parts, "score")
