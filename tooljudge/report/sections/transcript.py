"""One conversation with its evidence, as plain text and as parts for the HTML report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from tooljudge.conversations.base.jsontext import dumps
from tooljudge.conversations.model.label import Label
from tooljudge.conversations.model.message import Message, ToolResult
from tooljudge.conversations.model.scenario import CallPattern, Expect, ExpectedCall
from tooljudge.conversations.model.transcript import Transcript, UserCall
from tooljudge.judge.verdict import Answer, Score, failed_rubrics
from tooljudge.plaintext import one_line, printable
from tooljudge.report.sections import numbers
from tooljudge.rubrics.assessment import Finding, in_rubric_order
from tooljudge.rubrics.definitions.rubric import Rubric
from tooljudge.store.records import Conversation, Result

ToolStep = Literal["call", "result", "error", "rejected", "pending"]


class Part(NamedTuple):
    name: str
    """Empty for what is simply said."""
    text: str
    kind: str = "text"
    """text, aside, code or fault."""
    tool_step: ToolStep | None = None
    """Set for a call or its result, whose `name` then says which one it is."""

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.tool_step, self.name)))


class Expectation(NamedTuple):
    what: str
    text: str
    is_wanted: bool = True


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
    """Only titles start at the margin and quoted lines get a bar, so no reply can fake a title."""
    lines = [one_line(passage.title)]
    for part in passage.parts:
        first, *rest = printable(part.text).strip("\n").split("\n")
        mark = "! " if part.kind == "fault" else ""
        label = f"{mark}{one_line(part.label)}:" if part.label else "|"
        lines.append(f"  {label} {first}".rstrip())
        lines += [f"{'    ' if part.label else '  '}| {line}".rstrip() for line in rest]
    return "\n".join(lines)


def outcome_text(result: Result) -> str:
    if not result.played:
        return "failed before the fault" if result.passed is False else numbers.UNSCORED
    if result.label:
        return f"{'succeeded' if result.succeeded else 'failed'}, as it is labelled {result.label}"
    if result.is_open:
        return "open, until a judge or a person has read it"
    if result.succeeded is None:
        return f"{numbers.outcome(result.passed)}, with a verdict owed"
    if result.succeeded:
        if result.passed is False:
            return "succeeded, as what the rules suspected was found to be sound"
        return "passed" if result.passed else "succeeded"
    if result.passed is False:
        return "failed, but passes with types coerced" if result.passed_coerced else "failed"
    if failed := ", ".join(in_rubric_order(failed_rubrics(result.scores))):
        return f"failed on {failed}" + (", though it passed the rules" if result.passed else "")
    return "failed by the rules" if result.provably_failed else "failed by its own reward"


def bound_text(score: Score) -> str:
    """Why the true score may not be what is shown, or how high a missing one can be."""
    if score.distrusted:
        return "from a judge that has not passed its check on this"
    if score.final is None and score.cap is not None:
        return f"at most {score.cap}"
    return "an upper bound, as nobody read the wording" if score.upper_bound else ""


def heading(conversation: Conversation) -> Passage:
    result, transcript = conversation.result, conversation.transcript
    scenario = transcript.scenario
    facts = {
        "model": f"{result.model}, run {result.run}, {transcript.protocol} protocol",
        "source": transcript.source,
        "suite": result.suite,
        "about": scenario.description,
        "tags": ", ".join(result.tags),
        "tools": ", ".join(tool.name for tool in scenario.tools or ()),
        "outcome": outcome_text(result),
        "label": _label_text(conversation.label),
        "log's id": transcript.logged_id,
        "time": transcript.time,
        "metadata": dumps(transcript.metadata) if transcript.metadata else "",
        "reward": "" if transcript.reward is None else f"{transcript.reward:g}",
        "ended": str(transcript.ended),
        "skipped checks": ", ".join(result.skipped),
    }
    parts = [Part(label, text) for label, text in facts.items() if text]
    if result.fault:
        parts.append(Part(f"{result.fault.owner} fault", result.fault.detail, "fault"))
    for slip in transcript.tester.slips if transcript.tester else ():
        parts.append(Part(f"tester's reply turned down ({slip.kind})", slip.said or "(no words)"))
    name = numbers.conversation_name(result)
    return Passage(f"Conversation {result.id}: {name}", parts, "facts")


def _label_text(label: Label | None) -> str:
    if label is None:
        return ""
    place = "" if label.message is None else f" at message {label.message}"
    return f"{label.word}{place}{': ' if label.note else ''}{label.note}"


def bare_passages(transcript: Transcript) -> Iterator[Passage]:
    """One for each message, with no expectations or findings."""
    for position, message in enumerate(transcript.messages):
        title = f"[{position}] {message.role}"
        if message.turn is None and message.role != "system":
            title += " (given history)"
        elif message.author == "tester":
            title += " (tester)"
        unseen = [_user_call(one) for one in transcript.user_calls if one.before == position]
        yield Passage(title, [*unseen, *_message_parts(message)], message.role)


def _user_call(made: UserCall) -> Part:
    text = f"{made.call.name} {dumps(made.call.arguments)}\n{made.result}"
    return Part("the user's own call", text, "aside")


def expectations(transcript: Transcript) -> dict[int, list[Expectation]]:
    """Each turn's expectations, at the position of the message that opens it."""
    turns = [message.turn for message in transcript.messages]
    return {
        turns.index(number): _expected(turn.expect)
        for number, turn in enumerate(transcript.scenario.turns)
        if turn.expect and number in turns
    }


def messages(conversation: Conversation) -> Iterator[Passage]:
    expected = expectations(conversation.transcript)
    findings: dict[int, list[Part]] = defaultdict(list)
    for finding in conversation.findings:
        findings[finding.message].append(Part(finding_name(finding), finding.detail, "fault"))
    for position, passage in enumerate(bare_passages(conversation.transcript)):
        asides = [
            Part(f"expected {one.what}" if one.is_wanted else one.what, one.text, "aside")
            for one in expected.get(position, ())
        ]
        yield passage._replace(parts=[*passage.parts, *asides, *findings.pop(position, ())])
    if findings:
        yield Passage("Other findings", list(chain(*findings.values())), "facts")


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
        yield Part(call.id or "", f"{call.name} {dumps(call.arguments)}", "code", "call")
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
    step: ToolStep = "error" if result.error else "result"
    if result.rejected or result.pending:
        step = "rejected" if result.rejected else "pending"
    value = result.value if isinstance(result.value, str) else dumps(result.value)
    return Part(" ".join(filter(None, (result.call_id, result.name))), value, "code", step)


def _expected(expect: Expect) -> list[Expectation]:
    mentions = (fact if isinstance(fact, str) else " or ".join(fact) for fact in expect.mentions)
    listed = [
        *(Expectation("call", _expected_call(call)) for call in expect.calls),
        *(Expectation("question", question.example) for question in expect.questions),
        *(Expectation("forbidden call", _pattern(call), False) for call in expect.forbidden),
        *(Expectation("mention", fact) for fact in mentions),
        *(Expectation("must not mention", fact, False) for fact in expect.withholds),
        *([Expectation("mistake to avoid", expect.avoid, False)] if expect.avoid else []),
    ]
    if expect.answer or expect.kind != "answer":
        listed.append(Expectation(expect.kind, expect.answer or "in any wording"))
    return listed


def _pattern(pattern: CallPattern) -> str:
    arguments = "" if pattern.arguments is None else f" {dumps(pattern.arguments)}"
    return pattern.name + arguments


def _expected_call(call: ExpectedCall) -> str:
    notes = [
        f"id {call.id}" if call.id else "",
        f"after {', '.join(call.after)}" if call.after else "",
        "optional" if call.optional else "",
    ]
    text = " or ".join(map(_pattern, (call, *call.alternatives)))
    return f"{text} ({'; '.join(filter(None, notes))})" if any(notes) else text


def finding_name(finding: Finding) -> str:
    return finding.check if finding.proven else f"{finding.check} (suspected)"


def answer_name(answer: Answer) -> str:
    name = answer.name.partition(".")[2]
    return name if answer.message is None else f"{name}, message {answer.message}"


def scores(conversation: Conversation, titles: dict[str, str]) -> Iterator[Passage]:
    for rubric in in_rubric_order(conversation.result.scores):
        score = conversation.result.scores[rubric]
        parts = []
        for judge, verdicts in conversation.verdicts.items():
            if (verdict := verdicts.get(rubric)) is None or verdict.rules_alone:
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
            if not verdict.answers:
                parts += [Part("broken rule", rule, "fault") for rule in verdict.broken_rules]
            for answer in verdict.notable_answers:
                kind = "aside" if answer.passed else "fault"
                parts.append(Part(answer_name(answer), numbers.answer_text(answer), kind))
                if answer.passage:
                    parts.append(Part("about", answer.passage, "code"))
        if override := conversation.overrides.get(rubric):
            parts.append(Part(f"overridden with {override.score}", override.note or "no note"))
        final = numbers.UNSCORED if score.final is None else f"final {numbers.final_text(score)}"
        origin = f" ({text})" if (text := numbers.score_parts(score)) else ""
        origin += f", {bound}" if (bound := bound_text(score)) else ""
        yield Passage(f"{titles.get(rubric, rubric)}: {final}{origin}", parts, "score")
