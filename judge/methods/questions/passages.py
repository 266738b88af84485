"""Cuts a conversation into the short passages that questions are asked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tooljudge.conversations.model.scenario import Expect
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.mentions import states
from tooljudge.judge.methods.questions.facts import (
    LINE,
    Line,
    bearing_on,
    call_text,
    clipped,
    lines_of,
    result_text,
)
from tooljudge.judge.methods.questions.terms import (
    Detail,
    Sources,
    Term,
    clauses,
    crossed,
    details,
    in_one_spelling,
    keywords,
    plain,
    statements,
    terms,
    unrounded,
)
from tooljudge.rubrics.applicable import is_error_or_empty
from tooljudge.rubrics.assessment import Assessment
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.checks.words import missing_mention
from tooljudge.rubrics.definitions.rubric import Subject
from tooljudge.rubrics.review.exchanges import Exchange, exchanges_of

REPLY = 700
"""Characters, as is the next. A longer reply is read in several passages."""
FACTS = 600
MOST_A_TURN = 4
"""Passages of one kind."""
_LEAST_WORDS = 5

_PAST = r"\w+ed|sent|set|put|made|paid|told|bought|rung|given|written|gone"
_DONE = re.compile(
    r"\b(?:I|I've|we|we've|has|have|been|(?:is|are) now)(?: (?:also|just|now|already))* "
    # Looking and choosing change nothing.
    r"(?!want|need|tried|look|check|search|notic|used|pick|assum|follow|round|ignor|skip)"
    rf"({_PAST})\b",
    re.IGNORECASE,
)
_NEXT_ACTION = re.compile(
    rf",? and (?=(?:also )?(?:{_PAST}) (?:it|them|you|your|him|his|her|their|the|an?)\b)"
)
_SUBORDINATE = re.compile(r"(?<=\w) (?:why|that|because|since|in case|so) ")
_HEADING = re.compile(r"^\s*(?:#.*|\|.*(?=\n\s*\|[ :]*-))", re.MULTILINE)
_NEGATION = re.compile(
    r"\b(?:\w+n't|not|never|nothing|cannot|unable|fail\w*|rejected|nicht|keine?|não|non|pas)\b"
    r"|(?<!\bat )\bno (?!problem|worr|trouble)(?=\w)",
    re.IGNORECASE,
)
_FAILURE = re.compile(r"\b(?:couldn't|could not|unable|fail\w*|rejected|declined)\b", re.I)
_CHAT = re.compile(
    r"!|\b(?:I|me|my|sorry|apolog\w+|thanks?|enjoy|hope\w*|luck|can|may|might|should|worth|try"
    r"|please|remember|best|just|glad|happy|pleased|welcome|congratulations)\b",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(r"\b(?:if|once|would|could|example)\b|\?$", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[$€£]?[\d.,]+")
_OFFER = re.compile(r"^\W*(?:if|let me know|feel free)\b|[?？]\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    about: Subject
    text: str
    message: int | None = None
    point: str = ""
    """The detail or fact that the question names."""


def passages_of(transcript: Transcript, assessment: Assessment) -> Iterator[Passage]:
    """Those of one turn come together and begin alike, for the server's prefix cache."""
    lines, known = lines_of(transcript), Sources()
    spoken = [(at, reply) for at, reply in transcript.replies() if reply.text.strip()]
    closing = {reply.turn: at for at, reply in spoken}
    read = 0
    for position, reply in spoken:
        while read < len(lines) and lines[read].message < position:
            known.join(lines[read].known)
            read += 1
        turn = _Turn(transcript, assessment, position, closing[reply.turn] == position)
        known.join(Sources(turn.reference))
        # A reply in the reference's own words needs no reader, but every conversation gets one.
        if plain(reply.text) not in turn.examples or position == spoken[-1][0]:
            yield from turn.passages(lines[:read], known)


class _Turn:
    """One reply's turn, up to that reply."""

    def __init__(
        self, transcript: Transcript, assessment: Assessment, position: int, closes: bool
    ) -> None:
        messages, turns = transcript.messages, transcript.scenario.turns
        self.position, self.closes, self.reply = position, closes, messages[position]
        number = self.reply.turn or 0
        self.expect = (turns[number].expect if number < len(turns) else None) or Expect()
        spoken = {at: one.text for at, one in transcript.replies() if one.turn == number}
        self.said = "\n".join(spoken.values())
        self.examples = {plain(each.example) for each in self.expect.questions}
        self.exchanges = [
            made
            for made in exchanges_of(transcript)
            if made.turn == number and made.message < position
        ]
        self.findings = [f for f in assessment.findings if messages[f.message].turn == number]
        effects = [CHECKS[finding.check].effects for finding in self.findings]
        # The reference tells of the right calls, and is untrue of any others.
        on_route = not any(each.fails and not each.about_words for each in effects)
        self.reference = plain(self.expect.answer) if on_route and closes else ""
        self.examples.add(self.reference)
        asked = [m for m in messages[:position] if m.role == "user" and not m.results]
        self.request = f"The user said: {clipped(plain(asked[-1].content), LINE)}" if asked else ""
        earlier = [text for at, text in spoken.items() if text and at < position]
        told = _told_earlier(self.expect, earlier, self.reply.text) if earlier else []
        self.answer = "\n".join([*told, self.reply.text])
        self.whole = clipped(plain(self.answer), REPLY)
        self._is_answer = bool(self.reference) and self.expect.kind == "answer"
        self.now = transcript.scenario.now

    def passages(self, lines: Sequence[Line], known: Sources) -> Iterator[Passage]:
        if self.closes:
            yield from self._against_facts(lines)
            yield from self._against_reference()
            yield self._passage("reply", [self.request], self.whole)
        yield from self._pointed(lines, known)

    def _against_facts(self, lines: Sequence[Line]) -> Iterator[Passage]:
        text, kind, whole = self.answer, self.expect.kind, self.whole
        if self.reference and kind in ("talk", "question"):
            yield self._passage(kind, [self.reference], whole)
        elif self.reference or self.exchanges:
            gist = keywords(self.reference or " ".join(map(_exchange_text, self.exchanges)))
            for part in _statements(text, gist)[:MOST_A_TURN]:
                yield self._passage("answer", self._facts(part, lines), part)
            if parts := crossed(self.reference, text):
                yield self._passage("swap", [self.reference], clipped("; ".join(parts), REPLY))
        elif any(line.is_result for line in bearing_on(whole, lines, [], FACTS)):
            yield self._passage("talk", self._facts(whole, lines), whole)

    def _against_reference(self) -> Iterator[Passage]:
        """These show the reply alone, or a small judge would answer from the facts."""
        failed = [made for made in self.exchanges if made.result and is_error_or_empty(made.result)]
        admission = ""
        if self.expect.kind == "refusal" or not all(map(self._was_mended, failed)):
            admitting = [one for one in statements(self.reference) if _NEGATION.search(one)]
            admission = clipped(" ".join(admitting) or self.reference, REPLY)
            if admission:
                yield self._passage("setback", [], self.whole, admission)
            if (admitting and self.expect.kind != "refusal") or not admission:
                yield self._passage("error", [], self.whole)
        if self.expect.kind == "answer":
            clashes = _clashes(self.reference, self.reply.text)
            for clause in [one for one in clashes if one not in admission][:MOST_A_TURN]:
                yield self._passage("clash", [], self.whole, clause)
                if failed and not admission:
                    yield self._passage("recovery", [], self.whole, clause)
        if any(finding.check == missing_mention.name for finding in self.findings):
            for spellings in self.expect.facts:
                if not any(
                    states(self.said, one) or _is_rounded(one, self.said) for one in spellings
                ):
                    yield self._passage("fact", [], self.whole, plain(spellings[0]))

    def _was_mended(self, failed: Exchange) -> bool:
        return any(
            made.message > failed.message and made.result and not is_error_or_empty(made.result)
            for made in self.exchanges
            if made.call.name == failed.call.name
        )

    def _pointed(self, lines: Sequence[Line], known: Sources) -> list[Passage]:
        """A small judge overlooks one false clause among true ones, so it is shown that alone."""
        found, text = [], self.reply.text
        is_talk = self.expect.kind == "talk"
        beside = [*details(self.now), *details(self.reference)]
        unbacked = [] if is_talk else known.unbacked(list(details(text)), beside)
        done = keywords(" ".join([self.reference, *map(_exchange_text, self.exchanges)]))
        for clause in (clipped(each, REPLY) for each in _claims(text)):
            if _SUPPOSED.search(clause):
                continue
            if detail := next((each for each in details(clause) if each in unbacked), None):
                facts = self._facts(clause, lines)
                alone = _phrase_with(detail, clause)
                found.append(self._passage("detail", facts, alone, detail.text))
            elif _is_new_action(clause, done) or (self._is_answer and _is_addition(clause, known)):
                facts = [*self._calls_behind(clause), *self._facts(clause, lines)]
                found.append(self._passage("claim", list(dict.fromkeys(facts)), clause))
        return found[:MOST_A_TURN]

    def _calls_behind(self, clause: str) -> list[str]:
        """The last call that shares a verb or a number with the clause."""
        said, verbs = list(details(clause)), _action_verbs(clause)
        behind = [
            clipped(text, LINE)
            for made in self.exchanges
            if verbs & keywords(text := _exchange_text(made))
            or any(map(Sources(call_text(made.call)).holds, said))
        ]
        return behind[-1:]

    def _facts(self, said: str, lines: Sequence[Line]) -> list[str]:
        if self.reference:
            shown = [self.reference]
            since = self.exchanges[0].message if self.exchanges else self.position
            picked = bearing_on(said, lines, shown, FACTS // 2, since)
        else:
            last = [clipped(_exchange_text(made), LINE) for made in self.exchanges[-2:]]
            shown = [self.request, *(last or ["No tool was called."])]
            picked = bearing_on(said, lines, shown, FACTS)
        return [*(clipped(line.text, 2 * LINE) for line in picked), *shown]

    def _passage(self, about: Subject, facts: list[str], said: str, point: str = "") -> Passage:
        given = " ".join(filter(None, facts))
        text = f"Facts: {given}\nReply: {unrounded(said, given)}" if given else f"Reply: {said}"
        text, point = (in_one_spelling(each, self.now) for each in (text, point))
        return Passage(about, text, self.position, point)


def _told_earlier(expect: Expect, earlier: Sequence[str], reply: str) -> list[str]:
    """A model may answer in parts, between its calls. The last part alone would look untrue."""
    lacking = [fact for fact in expect.facts if not any(states(reply, one) for one in fact)]
    return [
        sentence
        for sentence in dict.fromkeys(statements("\n".join(earlier)))
        if not _OFFER.search(sentence)
        and any(states(sentence, one) for fact in lacking for one in fact)
    ]


def _clashes(reference: str, reply: str) -> list[str]:
    """The reference's clauses that the reply may deny, or give with another number."""
    given, said, words = Sources(reference), Sources(reply), terms(reply)
    found = []
    for number, clause in enumerate(clauses(reference)):
        own = terms(clause)
        if number and 2 * len(own & words) < len(own):
            continue
        if _NEGATION.search(clause):
            is_denied = not _NEGATION.search(plain(reply))
        else:
            is_denied = any(map(_NEGATION.search, _nearest(own, clauses(reply))))
        nearest = list(details(" ".join(_nearest(own, statements(reply)))))
        is_changed = not all(map(given.holds, nearest)) and not all(
            one.readings & said.digits or said.holds(one) for one in details(clause)
        )
        # The reference's own "not" or "nothing" may be about something else than a failure.
        is_failed = not number and _FAILURE.search(plain(reply)) and not _FAILURE.search(reference)
        if is_denied or is_changed or is_failed:
            found.append(clipped(re.sub("^(?:and|but|so) ", "", clause), REPLY))
    return found


def _nearest(wanted: set[Term], parts: Sequence[str]) -> list[str]:
    """Those that hold about as many of the terms as any does."""
    held = [len(wanted & terms(part)) for part in parts]
    return [part for part, count in zip(parts, held, strict=True) if count >= max(held) - 1]


def _claims(reply: str) -> Iterator[str]:
    """Its clauses, without headings. In "I filed it and assigned it", both verbs get an "I"."""
    for sentence in statements(_HEADING.sub("", reply)):
        yield from clauses(
            _NEXT_ACTION.sub(", and I ", sentence) if _DONE.search(sentence) else sentence
        )


def _phrase_with(detail: Detail, clause: str) -> str:
    """The part between commas, if that says enough by itself."""
    phrases = (one for one in re.split(r", (?![^(]*\))", clause) if detail in details(one))
    return next((one for one in phrases if len(one.split()) >= _LEAST_WORDS), clause)


def _is_addition(clause: str, known: Sources) -> bool:
    """It states something, in words that the conversation hardly has."""
    new = keywords(clause) - known.keywords
    is_statement = not (_CHAT.search(clause) or _NEGATION.search(clause) or any(details(clause)))
    return is_statement and len(new) > 1 and 3 * len(new) >= 2 * len(keywords(clause))


def _is_rounded(fact: str, reply: str) -> bool:
    exact = Sources(fact)
    return _PLAIN_NUMBER.fullmatch(fact) is not None and any(map(exact.holds, details(reply)))


def _action_verbs(clause: str) -> set[str]:
    return keywords(" ".join(_DONE.findall(clause)))


def _is_new_action(clause: str, done: set[str]) -> bool:
    """It reports something as done, mostly in words that the facts do not have."""
    words, verbs = keywords(clause), _action_verbs(clause)
    # In "I wrote to say that it failed", the action itself is not denied.
    is_denied = _NEGATION.search(_SUBORDINATE.split(clause)[0])
    return bool(verbs - done) and 2 * len(words & done) <= len(words) and not is_denied


def _exchange_text(made: Exchange) -> str:
    return result_text(call_text(made.call), made.result, made.result and made.result.value)


def _statements(text: str, gist: set[str]) -> list[str]:
    """The reply without its offers and small talk, which no fact backs, in short parts."""
    kept = [
        sentence if sentence[-1] in ".!:;|。" else f"{sentence};"
        for sentence in statements(text)
        if not _OFFER.search(sentence) and (keywords(sentence) & gist or any(details(sentence)))
    ]
    parts = [""]
    for sentence in kept or [plain(text)]:
        if parts[-1] and len(parts[-1]) + len(sentence) > REPLY:
            parts.append("")
        parts[-1] = f"{parts[-1]} {clipped(sentence, REPLY)}".strip()
    return parts
