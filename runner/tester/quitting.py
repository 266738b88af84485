"""Stops the tester from leaving before it has stated its goal and answered the target."""

import re
from difflib import SequenceMatcher

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.text import wording
from tooljudge.conversations.text.details import Details
from tooljudge.conversations.text.words import fold, sentences
from tooljudge.runner.tester.inventions import asked_facts
from tooljudge.runner.tester.situation import Situation, topic_words

_COURTESY = re.compile(
    r"\b(?:any(?:thing)?|something) (?:else|further|more)\b(?! (?:to add|before))|\banother\b"
    r"|\b(?:further|more|other|any) (?:help|assistance|questions)\b|\bwill that be all\b"
    r"|\b(?:does|did) (?:that|this) help|\bhow (?:else )?(?:can|may) i (?:help|assist)\b"
    r"|\balgo m[aá]s\b|\bautre chose\b|\bnoch etwas\b"
)
_OFFER = re.compile(r"\b(?:would you like|(?:do you )?want|do you need|(?:shall|should|can) i)\b")
_CLAIMS_DONE = re.compile(
    r"\b(?:(?:is|are|been|was|i've|i have|you're)(?: now| all| successfully)* (?!\w*(?:need|requir|"
    r"check|locat|look|not))(?:\w+ed|set|sent|done|made|paid|on its way))\b"
    r"|^\W*(?:done|all set|\w+ed)\b"
)
_CONDITION = re.compile(r"\b(?:without|until|unless|before|if|once|when|asked|asks)\b")
_GIVES_UP = re.compile(
    r"\bnever ?mind\b|\bforget (?:it|about it)\b|\bdon't bother\b|\bi give up\b|\bmyself instead\b"
    r"|\bi'll (?:just )?(?:do (?:it|this) (?:myself|later)|(?:try|call|come back) (?:again )?later"
    r"|go elsewhere)|\b(?:changed my mind|(?:have|got) to (?:go|run)|gotta (?:go|run))\b"
)
_FAREWELL = re.compile(
    r"\b(?:thanks?(?: you)?(?: (?:so|very) much| a lot| anyway)?(?: for (?:your|the|all the) \w+)?"
    r"|(?:good)?bye(?: for now)?|see you|that(?:'s| is| will be|'ll be) (?:all|it|everything)"
    r"(?: i needed| for (?:now|today))?|(?:i'm|i am|we're) (?:done|all set|finished)|nothing else"
    r"|have a \w+ day|cheers|end(?: of)?(?: conversation| chat)?|stop|over|done|actually|sorry|i"
    r"|gracias|adi[oó]s|merci|au revoir|danke|tsch[uü]ss)\b"
)
_LEAVES = re.compile(r"bye\b|\bthat(?:'s| is| will be) all\b")
_ASSENT = re.compile(r"\b(?:ok(?:ay)?|great|alright|perfect)\b")
_NO = re.compile(r"\b(?:no|nope|not now|no need)\b")
_DOES_NOT_KNOW = re.compile(
    r"\b(?:don't|do not|can't|cannot) (?:know|have|remember|recall|find)\b|\bno idea\b|\bnot sure\b"
)


def open_question(situation: Situation) -> str:
    """What the target waits to be told, if the turn expects calls and it has not asked before."""
    if situation.is_opening or situation.turn.expect is None:
        return ""
    reply = situation.last_reply
    earlier = (one.text for one in situation.replies[:-1] if one.turn == situation.replies[-1].turn)
    if any(SequenceMatcher(None, fold(reply), fold(text)).ratio() > 0.9 for text in earlier):
        return ""
    said = list(map(fold, sentences(reply)))
    questions = [one for one in said if wording.asks(one)]
    statements = [one for one in said if one not in questions]
    if any(_closes(one) for one in statements):
        # After "done" or "I can't", an offer matters only if it is about the rest of the goal.
        rest = topic_words(situation.goal) - topic_words(" ".join(statements))
        questions = [one for one in questions if not _OFFER.search(one) or topic_words(one) & rest]
    return " ".join(one for one in questions if not _COURTESY.search(one))


def _closes(statement: str) -> bool:
    is_final = wording.declines(statement) or _CLAIMS_DONE.search(statement)
    return bool(is_final) and not _CONDITION.search(statement)


def unfinished(line: str, over: bool, situation: Situation) -> str | None:
    """What the tester must still do, if with this line it walks away from its goal."""
    folded = fold(line)
    if situation.is_opening:
        return "Ask for your goal first." if _is_farewell(folded) else None
    if question := open_question(situation):
        if _is_farewell(folded) or _turns_down_its_goal(folded, question, situation):
            return "The assistant has asked you something, and you still want your goal. Answer it."
        asked = asked_facts(question, situation)
        if asked and _DOES_NOT_KNOW.search(folded) and _tells_none(line, asked, situation):
            return f"You do know that. It is in your facts: {', '.join(asked)}."
    if (over or not line or situation.is_last) and (unsaid := _unsaid(line, situation)):
        return f"You have not yet told the assistant this part of your goal: {', '.join(unsaid)}."
    return None


def _is_farewell(line: str) -> bool:
    """A lone "OK" may be a go-ahead, and "OK, bye" is none."""
    rest = _FAREWELL.sub("", _GIVES_UP.sub("", line))
    if _LEAVES.search(line) or _GIVES_UP.search(line):
        rest = _ASSENT.sub("", rest)
    if _GIVES_UP.search(line):
        rest = _NO.sub("", rest)
    return not re.search(r"[\w👍]", rest)


def _turns_down_its_goal(line: str, question: str, situation: Situation) -> bool:
    goal = topic_words(situation.goal)
    offers_it = bool(_OFFER.search(question)) and topic_words(question) <= goal | {
        "ahea",
        "proc",
        "now",
    }
    return offers_it and _is_farewell(_NO.sub("", line))


def _tells_none(line: str, names: list[str], situation: Situation) -> bool:
    """A fact may itself be that the user does not know."""
    values = jsontext.dumps([situation.facts[name] for name in names])
    if re.search(r"\b(?:no|not|none|null|unknown|forgot\w*|lost)\b|n't", fold(values)):
        return False
    told = f"{situation.said} ; {line}"
    return not (
        topic_words(values) & topic_words(told)
        or Details.of(values).all_numbers & Details.of(told).all_numbers
    )


def _unsaid(line: str, situation: Situation) -> list[str]:
    """The goal's ids and numbers that the expected calls need, and that nobody has mentioned."""
    turn = situation.turn
    if turn.user or turn.expect is None or _CONDITION.search(fold(turn.goal)):
        return []
    needed = Details.of(jsontext.dumps([call.arguments for call in turn.expect.required_calls]))
    told = Details.of(" ; ".join([situation.said, line, *(one.text for one in situation.replies)]))
    goal = Details.of(turn.goal)
    return [
        *(id_ for id_ in goal.ids if needed.has_id(id_) and not told.mentions_id(id_)),
        *(
            text
            for text, values in goal.numbers
            if needed.has_number(values) and not told.has_number(values)
        ),
    ]
