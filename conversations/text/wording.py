"""What a reply without calls is doing, as far as its words show."""

import re

from tooljudge.conversations.text.words import sentences

_REQUESTS = (
    "provide|confirm|specify|clarify|tell|give|share|send|enter|state|choose|pick|select|indicate|"
    "supply|name|say|advise|reply|type|verify|list|describe"
)
_OPENING = r"(?:^|[,:;—] ?)[\W\d]{0,8}(?:(?:sure|ok|okay|so|and|but|first|just|now|then),? ){0,3}"
_ASKS = re.compile(
    rf"\b(?:please|kindly),? (?:\w+ )?(?:{_REQUESTS})\b|\blet (?:me|us) know\b"
    r"|\b(?:(?:if|once|when) you (?:can |could )?)(?:tell|give|send|provide|share|confirm)\b"
    r"|\b(?:i|we)(?:'ll|'d| will| would)?(?: (?:just|still|first|also|only))* (?:need|require) "
    r"(?:to know|to confirm|you to|your|the|an?|some|more|one|two)\b"
    r"|\b(?:i'd|i would) like to know\b|\ball i need is\b"
    rf"|{_OPENING}(?:(?:tell|give|send) (?:me|us)|provide|specify|confirm|choose|pick|select)\b"
    rf"|{_OPENING}(?:(?:can|could|would|will|do|did|are) you|(?:shall|should|may) i)\b"
    rf"|{_OPENING}(?:(?:for|on|at|to|in) )?(?:which|what|when|where|who|how)(?:'s your\b|"
    r"(?: \w+){0,3} (?:(?:do|would|should|shall|will|are|did|can) (?:you|i|we)|is your|"
    r"(?:works?|suits?)(?: best)?(?: for)? you)\b)"
    r"|\b(?:veuillez|dites-moi|indiquez|d[ií]game|dime|ind[ií]que(?:me)?|ind[ií]came|diga-me"
    r"|(?:nennen|sagen|geben|teilen) sie|sag mir|mi dica|dimmi|укажите|скажите|уточните)\b"
    r"|[请請](?:告[诉訴]|提供|问|問|确认|確認)|[吗嗎呢][。!]?$|教えてください|ですか|ますか|알려\s?주세요"
)
_PLEASANTRY = re.compile(
    r"\b(?:any(?:thing)?|something) (?:else|further|other|more)\b|\bany questions\b"
    r"|\b(?:further|more|other) (?:help|assistance|questions)\b"
)
_DECLINES = re.compile(
    r"\b(?:can'?t|can ?not|unable|won'?t|not (?:able|allowed|permitted|possible)|no (?:access|way"
    r"|tools?|functions?)|(?:don'?t|do not) have|beyond my|outside (?:of )?my|i'm afraid"
    r"|(?:must|have to) (?:decline|refuse)|none of the|no puedo|ne peux pas|kann .{0,40}nicht)\b"
    r"|无法|不能|できません"
)


def asks(reply: str) -> bool:
    """Whether it waits for the user's answer, with a question mark or without."""
    if re.search(r"[?？؟](?!\w+=)", reply):
        return True
    said = map(_plain, sentences(reply.replace("*", "")))
    return any(_ASKS.search(each) and not _PLEASANTRY.search(each) for each in said)


def declines(reply: str) -> bool:
    return _DECLINES.search(_plain(reply)) is not None


def _plain(reply: str) -> str:
    return reply.lower().replace("’", "'").replace("*", "")
