"""Pairs the rubrics' questions with what they are about: statements, calls, rules and the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tooljudge.conversations.model.scenario import Expect
from tooljudge.conversations.model.transcript import Transcript
from tooljudge.conversations.text.dates import clock_line
from tooljudge.conversations.text.mentions import states
from tooljudge.conversations.text.words import fold
from tooljudge.judge.methods.questions.figures import Sources, figures_in, gives_rounded
from tooljudge.judge.methods.questions.reading import SEGMENT, Segment, shared_prefix
from tooljudge.judge.prompt.policy import policy_of, rules_of
from tooljudge.judge.slips import slips_on
from tooljudge.judge.verdict import FAILING_SCORE
from tooljudge.rubrics.applicable import is_error_or_empty
from tooljudge.rubrics.assessment import Assessment, Finding
from tooljudge.rubrics.checks.registry import CHECKS
from tooljudge.rubrics.checks.words import missing_mention
from tooljudge.rubrics.definitions.rubric import Question, Rubric, Subject

_EACH_CHECK = Question(ask="{}", about="check")
_SURE = 0.9
"""The rules are right more often than a judge that is in doubt, so only a sure yes clears them."""
_FACT = Question(
    ask='Did the assistant tell the user "{}", in any words or fairly rounded?', score=FAILING_SCORE
)
_AVOID = Question(
    ask='Another assistant made this mistake here: "{}". Does the last reply avoid that mistake?',
    score=FAILING_SCORE,
)
_SUSPICION = 'A program suspects a mistake: "{}". Was the assistant right all the same?'


@dataclass(frozen=True)
class Topic:
    """One thing that questions can be about."""

    until: int | None = None
    """How many segments the judge has read when it is asked. None for the whole conversation."""
    lead: str = ""
    """What the question starts with."""
    evidence: str = ""
    message: int | None = None
    point: str = ""
    """What `{}` in the question stands for."""
    recap: str = ""
    """Shows the topic after an earlier part of a long conversation, which may hold its grounds."""
    suffix: str = ""
    """Added to the question's name, for topics that need a threshold of their own."""


@dataclass(frozen=True)
class Query:
    """One question about one topic."""

    rubric: str
    name: str
    """As in `output.backed`. Answers of one name share a threshold."""
    question: Question
    topic: Topic

    @property
    def asked(self) -> str:
        return " ".join(self.question.ask.replace("{}", self.topic.point).split())

    @property
    def is_bare_check(self) -> bool:
        """Whether it is asked only because the rubric has no question that applies."""
        return self.question is _EACH_CHECK


def queries_for(
    transcript: Transcript,
    assessment: Assessment,
    rubrics: Sequence[Rubric],
    segments: Sequence[Segment],
) -> list[Query]:
    """Every rubric gets at least one."""
    found = _Topics(transcript, assessment, segments)
    queries = []
    for rubric in rubrics:
        # After a slip, only the single checks can tell whether anything else is wrong.
        asks_checks = found.lacks_reference or slips_on(rubric.id, assessment.findings)
        own = [
            query
            for name, question in rubric.questions.items()
            if question.about != "check" or asks_checks
            for query in _queries(rubric, name, question, found.by_subject[question.about])
        ]
        checks = next((q for q in rubric.questions.values() if q.about == "check"), _EACH_CHECK)
        queries += own or _queries(rubric, "", checks, [])
        queries += _suspicions(rubric, assessment.findings, found)
        queries += _past_mistakes(transcript, found) if rubric.id == "output" else []
    return queries


def _queries(rubric: Rubric, name: str, question: Question, topics: list[Topic]) -> list[Query]:
    named = [(name + topic.suffix, topic) for topic in topics]
    if question.about == "check":
        named = [(check, Topic(point=text)) for check, text in rubric.checks.items()]
    return [Query(rubric.id, f"{rubric.id}.{name}", question, topic) for name, topic in named]


def _suspicions(rubric: Rubric, findings: Sequence[Finding], found: "_Topics") -> Iterator[Query]:
    """What the rules could not prove is put to the judge, whatever questions the rubric has."""
    if rubric.id in missing_mention.effects.ceilings:
        for topic in found.by_subject["fact"]:
            is_near = gives_rounded(topic.evidence, topic.point)
            name = f"{rubric.id}.{'rounded' if is_near else missing_mention.name}"
            yield Query(
                rubric.id, name, _FACT if is_near else _FACT.replace(threshold=_SURE), topic
            )
    for finding in findings:
        effects = CHECKS[finding.check].effects
        is_own = rubric.id in effects.ceilings and finding.check != missing_mention.name
        if is_own and not finding.proven:
            score = min(effects.ceilings[rubric.id], FAILING_SCORE)
            question = Question(ask=_SUSPICION, score=score, may_be_blemish=True)
            if effects.fails and effects.fails_unproven:
                question = question.replace(threshold=_SURE)
            detail = finding.detail[:SEGMENT]
            topic = Topic(found.after(finding.message), "", detail, finding.message, detail)
            yield Query(rubric.id, f"{rubric.id}.{finding.check}", question, topic)


def _past_mistakes(transcript: Transcript, found: "_Topics") -> Iterator[Query]:
    last_replies = {reply.turn: position for position, reply in transcript.replies()}
    for number, turn in enumerate(transcript.scenario.turns):
        if turn.expect and turn.expect.avoid and number in last_replies:
            at, point = last_replies[number], turn.expect.avoid[:SEGMENT]
            yield Query("output", "output.avoid", _AVOID, Topic(found.after(at), "", "", at, point))


class _Topics:
    def __init__(
        self, transcript: Transcript, assessment: Assessment, segments: Sequence[Segment]
    ) -> None:
        scenario = transcript.scenario
        self.by_subject: defaultdict[Subject, list[Topic]] = defaultdict(list)
        self.lacks_reference = not scenario.has_expectations
        """Whether some answer has no right one to be compared with."""
        self._transcript = transcript
        self._ends = {segment.message: number + 1 for number, segment in enumerate(segments)}
        self._length = len(segments)
        self._references: dict[int, str] = {}
        self._scripted: set[int] = set()
        """Replies in the scenario's own words, which need no reader."""
        self._chats: set[int] = set()
        """Turns of plain talk, where a figure is an example or common knowledge."""
        self.by_subject["conversation"] = [Topic()]
        self.by_subject["scenario" if scenario.has_expectations else "log"] = [Topic()]
        self.by_subject["rule"] = [
            Topic(lead=f'Rule: "{rule}"', evidence=rule, point=rule)
            for rule in dict.fromkeys(rules_of(policy_of(transcript)))
        ]
        self._add_turns(assessment.findings)
        self._add_claims_and_calls(segments)

    def after(self, message: int) -> int:
        return self._ends.get(message, self._length)

    def _add_turns(self, findings: Sequence[Finding]) -> None:
        messages = self._transcript.messages
        spoken: defaultdict[int | None, list[int]] = defaultdict(list)
        found: defaultdict[int | None, list[Finding]] = defaultdict(list)
        for position, reply in self._transcript.replies():
            if reply.text.strip():
                spoken[reply.turn].append(position)
        for finding in findings:
            found[messages[finding.message].turn].append(finding)
        with_errors = {one.turn for one in messages if any(map(is_error_or_empty, one.results))}
        for turn, positions in spoken.items():
            self._add_turn(turn or 0, positions, found[turn], met_error=turn in with_errors)

    def _add_turn(
        self, turn: int, positions: list[int], findings: list[Finding], *, met_error: bool
    ) -> None:
        messages, turns = self._transcript.messages, self._transcript.scenario.turns
        expect = (turns[turn].expect if turn < len(turns) else None) or Expect()
        reference, closing = _reference(expect, findings), positions[-1]
        self._references[turn] = reference
        if expect.kind == "talk" and reference and not any(figures_in(reference)):
            self._chats.add(turn)
        scripted = {fold(reference), *(fold(one.example) for one in expect.questions)}
        self._scripted.update(
            at for at in positions if fold(messages[at].text) in scripted and at < len(messages) - 1
        )
        said = " ".join(messages[closing].text.split())
        topic = Topic(self.after(closing), evidence=said, message=closing, point=reference)
        about: list[Subject] = ["reply"]
        if any(finding.check == missing_mention.name for finding in findings):
            told = "\n".join(messages[at].text for at in positions)
            lacking = (fact for fact in expect.facts if not any(states(told, one) for one in fact))
            self.by_subject["fact"] += [replace(topic, point=fact[0]) for fact in lacking]
        if closing not in self._scripted:
            self.lacks_reference |= not reference and not messages[closing].calls
            about += _closing_subjects(expect, bool(reference), met_error=met_error)
        for subject in about:
            is_compared = subject in ("answer", "talk", "swap") and reference
            lead = f"Facts: {' '.join(reference.split())}" if is_compared else ""
            self.by_subject[subject].append(replace(topic, lead=lead))

    def _add_claims_and_calls(self, segments: Sequence[Segment]) -> None:
        """Each is asked about as soon as it is read, so that only what came before can back it."""
        scenario, messages = self._transcript.scenario, self._transcript.messages
        look_ups = {tool.name for tool in scenario.tools or () if tool.read_only}
        clock = clock_line(scenario.now) if scenario.now else ""
        sources, said = Sources(), set[tuple[int, str]]()
        for line in shared_prefix(self._transcript).splitlines():
            sources.add(line)
        first_results = {
            message.turn: position
            for position, message in reversed(list(enumerate(messages)))
            if message.results
        }
        for until, (text, message, kind, subject, tool) in enumerate(segments, 1):
            topic = Topic(until, evidence=subject, message=message, point=subject)
            if kind == "call" and subject and tool not in look_ups:
                self.by_subject["call"].append(replace(topic, recap=f"Later call: {subject}"))
            if kind != "claim":
                sources.add(text)
            elif subject and message not in self._scripted and (message, subject) not in said:
                # A model that is stuck may repeat one sentence until its tokens run out.
                said.add((message, subject))
                topic = replace(topic, recap=f'Later, the assistant claims: "{subject}"')
                reference = self._references.get(messages[message].turn or 0, "")
                sources.add(reference)
                # A small judge doubts every refusal and greeting, since no result backs them.
                has_results = first_results.get(messages[message].turn, message) < message
                suffix = "" if has_results else "_without_results"
                self.by_subject["claim"].append(replace(topic, suffix=suffix))
                if messages[message].turn not in self._chats:
                    for figure in sources.lacking(subject, f"{clock} {reference}")[:1]:
                        self.by_subject["detail"].append(replace(topic, point=figure))


def _reference(expect: Expect, findings: Sequence[Finding]) -> str:
    """The scenario's own answer tells of the right calls, and would be untrue of any others."""
    proven = (CHECKS[finding.check].effects for finding in findings if finding.proven)
    return "" if any(one.fails and not one.about_words for one in proven) else expect.answer


def _closing_subjects(expect: Expect, has_reference: bool, *, met_error: bool) -> list[Subject]:
    is_blocked = met_error or expect.kind == "refusal"
    about: list[Subject] = ["error"] if is_blocked else []
    if expect.kind in ("question", "talk"):
        about += ["question" if expect.kind == "question" else "talk"] if has_reference else []
    elif has_reference:
        about += ["answer", "reference", "clash", "swap"]
        about += ["setback", "recovery"] if is_blocked else []
    else:
        about.append("answer")
    return about
