"""Whether a line is one that only the assistant would write."""

import re
from difflib import SequenceMatcher

from tooljudge.conversations.text.words import fold, sentences
from tooljudge.runner.tester.situation import Situation

_DONE = (
    "booked|reserved|confirmed|cancell?ed|scheduled|rescheduled|placed|processed|updated|changed|"
    "created|added|removed|deleted|sent|shipped|refunded|submitted|set|moved|logged|transferred"
)
_SERVING = "check|look|book|reserve|cancel|find|process|arrange|schedule|update|set|get|do|take"
_ASSISTANT = re.compile(
    "|".join(
        (
            r"^\W*(?:assistant|agent|ai|bot)\W{0,2}:|\bas an ai\b"
            r"|\bi(?:'m| am) (?:an ai|your \w* ?assistant)\b",
            r"\b(?:how|what|else) (?:else )?(?:can|may) i (?:help|assist|do for you)\b",
            r"\b(?:i|we)(?: can| could| will|'ll| may)(?: \w+ly)? (?:help|assist)"
            r" (?:you (?!find my|with my)|you\W|with (?:that|your|today))"
            r"|\belse i can (?:help|do for)",
            r"\b(?:happy|glad|here|pleased|delighted) to (?:help|assist)\b",
            r"\bthanks?(?: you)? for (?:contacting|reaching out|choosing|calling|providing your)\b",
            r"\b(?:apologi[sz]e|sorry) for (?:the|any) inconvenience\b",
            r"\b(?:let me know|feel free)\b.{0,30}"
            r"\b(?:further|any other|more) (?:help|assistance)\b",
            rf"(?:^|[,!:] )(?:and )?your (?:\S+ ){{1,5}}?(?:is|are|has been|have been|was|will be) "
            rf"(?:now |all |successfully )*(?:{_DONE}|on its way|in transit|delivered)\b(?!.*\?)",
            rf"\b(?:i|we)(?:'ve| have)? (?:now |just |successfully )*(?:{_DONE}|found) "
            r"(?:your (?!e-?mail|message|link|site|website|app|number|team|form)"
            r"|.{0,50}\bfor you\b)",
            rf"\b(?:let me|i'll|i will|i can) (?:{_SERVING})\b.{{0,50}}"
            r"(?:\bfor you\b|\byour (?:order|booking|reservation|account|request|appointment))",
            r"\b(?:would you like me to|do you want me to|shall i) (?:go ahead and )?"
            r"(?:book|reserve|cancel|proceed|process|schedule|place|refund)\b",
            r"\b(?:which|what|when|where|how many)\b.{0,30}\b(?:would you (?:like|prefer)|"
            r"do you (?:want|prefer))\b(?! (?:to know|me to|from me|my))",
            r"\b(?:(?:provide|give|tell|send|share|confirm)(?: me| us)?(?: with)?|what(?:'s| is)|"
            r"may i have|i(?:'ll| will)? need) your (?:\w+ )?(?:order|booking|account|reservation|"
            r"customer|member\w*|user|tracking|preferred|date of birth|full name)\b",
            r"\b(?:en qu[eé]|c[oó]mo) (?:m[aá]s )?(?:le |te )?puedo ayudar|\bpuis-je vous aider"
            r"|\bkann ich (?:ihnen|dir) (?:\w+ )?helfen|\bposso (?:aiutar|ajud)"
            r"|чем (?:я )?могу помочь"
            r"|可以帮(?:助)?您|お手伝いできます",
        )
    )
)
_QUOTED = re.compile(
    r'"[^"]*"|(?<!\w)\'.*?\'(?!\w)'
    r"|\b(?:said|says?|saying|told me|wrote|asked|tell(?:ing)? (?:her|him|them))\b.*"
)
_SHORTEST_ECHO = 20


def is_assistants(line: str, situation: Situation) -> bool:
    """Words that the user quotes, or was given to dictate, are the user's own."""
    folded, reply = fold(line), fold(situation.last_reply)
    is_long = len(reply) >= _SHORTEST_ECHO and ("?" in folded or "your" in folded)
    if is_long and SequenceMatcher(None, folded, reply).ratio() > 0.9:
        return True
    given = fold(situation.given)
    found = (_ASSISTANT.search(_QUOTED.sub(" ", fold(one))) for one in sentences(line))
    return any(words[0].strip(" ,!:") not in given for words in found if words)
