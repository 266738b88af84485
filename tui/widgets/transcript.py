"""A conversation, with its calls, results and reasoning set apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from tooljudge.conversations.model.message import Message
from tooljudge.judge.causes import Mistake
from tooljudge.plaintext import printable
from tooljudge.report.sections.transcript import Part, Passage, bare_passages, finding_name
from tooljudge.rubrics.assessment import Finding
from tooljudge.store.records import Conversation
from tooljudge.tui.quotes import Span, locate, locate_across
from tooljudge.tui.text import ACCENT, BAD, FAINT, GOOD, MIDDLING, MUTED, line, prose
from tooljudge.tui.widgets.lines import MARK, Block

_MOST_CHARACTERS = 8000
_ROLES = {"user": ACCENT, "assistant": "$text-accent", "tool": "$text-secondary"}
_STEPS = {"call": "$text-accent", "result": GOOD, "error": BAD, "rejected": BAD}


class Highlight(NamedTuple):
    """What to highlight: the quote, or failing that the call, or else the message's title."""

    message: int
    quote: str = ""
    call: int | None = None


def transcript_blocks(
    conversation: Conversation, spot: Highlight | None = None, mistakes: Sequence[Mistake] = ()
) -> list[Block]:
    """Findings stand under their messages, as do the `mistakes` that the rules did not find."""
    read = [one for one in mistakes if one.found_by != "rules"]
    blocks = [Block(_mistake_text(one)) for one in read if one.message is None]
    for position, passage in enumerate(bare_passages(conversation.transcript)):
        message = conversation.transcript.messages[position]
        blocks += _message(passage, message, spot if spot and spot.message == position else None)
        bar = Content.styled("│ ", _ROLES.get(passage.kind, FAINT))
        found = (one for one in conversation.findings if one.message == position)
        blocks += [Block(finding_text(one), bar) for one in found]
        blocks += [Block(_mistake_text(one), bar) for one in read if one.message == position]
        blocks.append(Block())
    if fault := conversation.result.fault:
        blocks.append(Block(prose(f"Unscored, by the {fault.owner}: {fault.detail}", MIDDLING)))
    elif not blocks:
        blocks.append(Block(line("This conversation has not been played yet.", MUTED)))
    else:
        blocks.pop()
    return blocks


def finding_text(finding: Finding) -> Content:
    mark, style = ("✗", BAD) if finding.proven else ("?", MIDDLING)
    name = finding_name(finding)
    return line(f"{mark} {name}", f"bold {style}") + " " + line(finding.detail[:1000], style)


def _mistake_text(mistake: Mistake) -> Content:
    name = f"broke the rule “{mistake.name}”" if mistake.is_rule else mistake.name
    reason = "" if mistake.is_rule and mistake.name in mistake.reason else mistake.reason
    return line(f"✗ {name}", f"bold {BAD}") + " " + line(reason[:1000], BAD)


def _message(passage: Passage, message: Message, spot: Highlight | None) -> Iterator[Block]:
    parts = list(passage.parts)
    spans = _spans(parts, spot) if spot else {}
    if spot and not spans and locate(spot.quote, message.content):
        # The judge read the reply as it was written, fences and all.
        parts.append(Part("as written", message.content, "code"))
        spans = locate_across(spot.quote, {len(parts) - 1: _part(parts[-1]).plain})
    if spot and not spans and (call := _call(parts, spot)) is not None:
        spans = {call: (0, len(_part(parts[call])))}
    colour = _ROLES.get(passage.kind, MUTED)
    yield Block(line(passage.title, MARK if spot and not spans else f"bold {colour}"))
    bar = Content.styled("│ ", _ROLES.get(passage.kind, FAINT))
    for index, part in enumerate(parts):
        yield Block(_excerpt(_part(part), spans.get(index)), bar)


def _call(parts: Sequence[Part], spot: Highlight) -> int | None:
    calls = [index for index, part in enumerate(parts) if part.tool_step == "call"]
    return calls[spot.call] if spot.call is not None and spot.call < len(calls) else None


def _spans(parts: Sequence[Part], spot: Highlight) -> dict[int, Span]:
    """Reasoning often repeats a value, so it is searched last."""
    texts = {index: _part(part).plain for index, part in enumerate(parts)}
    said = [index for index, part in enumerate(parts) if part.kind != "aside"]
    call = _call(parts, spot)
    for indices in ([] if call is None else [call], said, texts):
        if spans := locate_across(printable(spot.quote), {at: texts[at] for at in indices}):
            return spans
    return {}


def _part(part: Part) -> Content:
    if not part.label:
        return prose(part.text)
    if part.kind == "aside":
        return line(f"{part.label}:", f"bold {MUTED}") + " " + prose(part.text, f"italic {MUTED}")
    if (step := part.tool_step) is None or step not in _STEPS:
        return line(f"{part.label}:", f"bold {MIDDLING}") + " " + prose(part.text)
    body = prose(part.text)
    if step == "call":
        body = body.stylize("bold", 0, len(body.plain.partition(" ")[0]))
    body = body.highlight_regex(r'"[^"\\\n]{1,80}"(?=:)', style="$text-secondary")
    label = line(f"{'→' if step == 'call' else '←'} {step}", f"bold {_STEPS[step]}")
    return Content(" ").join(filter(None, [label, line(part.name, MUTED), body]))


def _excerpt(text: Content, span: Span | None) -> Content:
    """A very long part is cut, around its quote, so that it wraps at once."""
    if span:
        text = text.stylize(MARK, *span)
    if len(text) <= _MOST_CHARACTERS:
        return text
    start = span[0] - _MOST_CHARACTERS // 2 if span and span[1] > _MOST_CHARACTERS else 0
    start = max(start, 0)
    kept = text[start : min(start + _MOST_CHARACTERS, len(text))]
    note = f"[{len(text) - len(kept):,} characters are not shown. An export has them all.]"
    return ("…" if start else "") + kept + "\n" + line(note, MIDDLING)
