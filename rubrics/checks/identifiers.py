"""Which arguments are identifiers, and what kind of thing a name says that they identify."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tooljudge.conversations.base.record import Json
from tooljudge.conversations.model.schemas import Shape

EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s.]+\.[^@\s]+")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_ALWAYS = _set("id uuid guid email iban sku pnr username phone token")
_SUFFIXES = _ALWAYS | _set("identifier number num no code ref reference address")
# "Account number" is issued by someone; "page number" and "country code" can be worked out.
_ISSUED = _set(
    "account card phone mobile order tracking flight invoice ticket booking confirmation serial "
    "policy reference routing passport case reservation customer membership claim promo coupon "
    "discount verification voucher product item access email"
)
_NOT_LOOKED_UP = _set(
    "request idempotency correlation trace timezone zone language locale country currency model "
    "max min has is send include use"
)
_ROLES = _set("from to source target destination src dest new old parent the of by for data result")
_FREE_TEXT = _set("query text body message note subject title description content comment search")
_DESCRIBED = re.compile(
    r"(?:the |an? |list of )*(?:[\w'’]+ ){0,2}(?:ids?|identifiers?|account numbers?)\b", re.I
)
_ID_SHAPE = re.compile(r"#?[A-Za-z]{1,8}[-_]?\d[\w-]+")
_FAMILIES = {
    noun: family
    for family, nouns in {
        "person": "user customer client member owner employee manager assignee author contact "
        "person patient guest passenger recipient sender payee attendee agent reporter student",
        "order": "order booking reservation purchase",
        "product": "product sku",
        "card": "card",
        "flight": "flight",
        "event": "event meeting appointment",
        "device": "device",
        "file": "file document folder",
        "amount": "quantity price amount total count balance stock qty page age rating size",
    }.items()
    for noun in nouns.split()
}


class Identifier(NamedTuple):
    parameter: str
    value: str
    nouns: frozenset[str]
    """Empty where the parameter's name does not say what it identifies."""
    takes_email: bool


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """In lower case and in the singular."""
    words = (word.lower() for word in _WORD.findall(name))
    return tuple(re.sub(r"(?<=ss)es$|(?<=[^s])s$", "", word) for word in words)


def nouns_of(name: str) -> frozenset[str]:
    return frozenset(words_of(name)) - _SUFFIXES - _ROLES


def families_of(nouns: frozenset[str]) -> set[str]:
    return {_FAMILIES[noun] for noun in nouns if noun in _FAMILIES}


@lru_cache(maxsize=4096)
def names_identifier(name: str) -> bool:
    words = words_of(name)
    if not words or _NOT_LOOKED_UP.intersection(words):
        return False
    if words[-1] == "address":
        return "email" in words
    return words[-1] in _ALWAYS or (words[-1] in _SUFFIXES and not _ISSUED.isdisjoint(words[:-1]))


def _is_offered(value: Json, shape: Shape) -> bool:
    """Whether the schema itself supplies the value, or says that it is a date."""
    is_date = str(shape.get("format")).startswith(("date", "time"))
    return is_date or shape.has("enum", "const") or shape.get("default") == value


def _identifier(name: str, value: str, description: str, masked: bool) -> Identifier | None:
    words = words_of(name)
    takes_email = "email" in words or "mail" in description.lower()
    if masked:
        shaped = EMAIL.fullmatch(value) or _ID_SHAPE.fullmatch(value)
        is_one = shaped or _DESCRIBED.match(description)
        return Identifier(name, value, frozenset(), True) if is_one else None
    if names_identifier(name):
        is_id = words[-1] == "id"
        return Identifier(name, value, nouns_of(name), takes_email or not is_id)
    if _FREE_TEXT.intersection(words) or _NOT_LOOKED_UP.intersection(words):
        return None
    has_digit = any(character.isdigit() for character in value) and " " not in value
    if words[-1:] in (("account",), ("card",)) and has_digit:
        return Identifier(name, value, nouns_of(name), True)
    if EMAIL.fullmatch(value) or (has_digit and _DESCRIBED.match(description)):
        return Identifier(name, value, frozenset(), True)
    return None


def identifiers_in(
    value: Json, shape: Shape, masked: bool, name: str = "", description: str = ""
) -> Iterator[Identifier]:
    """Those among a call's arguments, at any depth. `masked` says that names mean nothing."""
    if _is_offered(value, shape):
        return
    description = str(shape.get("description") or description)
    if isinstance(value, dict):
        for key, item in value.items():
            # The `id` of each of `items` is an item id.
            named = f"{name}.{key}" if name and words_of(key) == ("id",) else key
            yield from identifiers_in(item, shape.member(key), masked, named)
    elif isinstance(value, list):
        for item in value:
            yield from identifiers_in(item, shape.item(), masked, name, description)
    elif type(value) in (str, int) and (written := str(value).strip()):
        identifier = _identifier(name, written, description, masked)
        if identifier and len(written) <= 254:
            yield identifier
