"""Keys and card numbers: how they are recognised, and the stand-ins that take their place."""

import dataclasses
import hmac
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from tooljudge.conversations.base.salt import users_salt

T = TypeVar("T")
_KEY_STAND_IN = "masked-key-"
_CARD_STAND_IN = "9999"
"""No card begins so, and a number that does is still a number in JSON."""

# Text is often JSON or a URL within JSON, where the letter before a value may end an escape.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u[0-9a-fA-F]{4})|(?<=%[0-9A-F]{2}))"
_RUN = "[A-Za-z0-9_-]"
_VENDORS = (
    rf"(?:sk|xai|pplx|nvapi|tvly|csk|glpat|gldt|glrt|pypi|GOCSPX|xapp|xox[abeprs])-{_RUN}{{16,}}+",
    rf"(?:[sr]k_(?:live|test|prod)|whsec|gh[pousr]|github_pat|hf|gsk|r8|npm|lsv2|pcsk|ntn|lin_api"
    rf"|do[opr]_v1|shp(?:at|ca|pa|ss)|dckr_pat|sbp|sb_secret|glsa|sntry[su])_{_RUN}{{16,}}+",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    rf"(?:AIza|ya29\.|hvs\.|ATATT3|dapi(?=[0-9a-f]{{32}})){_RUN}{{30,}}+",
    rf"SG\.{_RUN}{{16,64}}+\.{_RUN}{{16,}}+",
    # The bound keeps a long run of near misses from being read again and again.
    rf"(?<![_-])eyJ{_RUN}{{8,2000}}+\.{_RUN}{{8,}}+\.{_RUN}*+",
    r"hooks\.slack\.com/services/[A-Za-z0-9/]{20,}+",
)
_KEY = re.compile(rf"(?=[A-Za-z][\w.-]{{5}}){_START}(?:{'|'.join(_VENDORS)})", re.ASCII)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:\s|\\++[nr])*+(?:[A-Za-z-]{4,12}: [\w ,.-]{1,80}+|(?:[A-Za-z0-9+/=]|\\++/){16,}+))++"
    r"(?:(?:[\sA-Za-z0-9+/=]|\\++[nr/]){0,80}+-----END [A-Z0-9 ]{0,40}-----)?"
)
# Only the layouts of cards count, so that a row of small numbers is not taken for one.
_CARD = re.compile(
    rf"(?=[2-6]\d{{3}}){_START}(?<!\d[.-])(?<![_+])(?<![A-Za-z]-)"
    r"(?:\d{14,19}|\d{4}([ .\u00a0-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))"
    r"(?![A-Za-z0-9_]|[.-]\d)",
    re.ASCII,
)
_ISSUED = re.compile(
    r"4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|62\d{15,17}|3[47]\d{13}|3[0689]\d{12}"
)
_NAME = (
    r"(?:api|access|secret|private|account|subscription|auth)[_ -]?key|secret|passw(?:or)?d"
    r"|(?:api|access|auth|refresh|session|bot|bearer)[_ -]?token|(?<![a-z_-])token|(?-i:_TOKEN)"
    r"|authorization"
)
_VALUE = r"[A-Za-z0-9_~+/-](?:[A-Za-z0-9_~+/-]|\.(?=[\w-])){15,}+={0,2}"
_NAMED = re.compile(
    rf"(?:(?:{_NAME})(?:[\\\"']{{0,8}} ?[:=]| is:?) ?[\\\"'`]{{0,8}}(?:basic |token )?"
    rf"|bearer |[?&]key=)({_VALUE})|://[^\s/:@\"\\]{{0,64}}+:([^\s/@\"\\]{{4,256}}+)@",
    re.IGNORECASE | re.ASCII,
)
_NAMES_A_KEY = re.compile(rf"(?:{_NAME})\Z", re.IGNORECASE)
_KEY_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|_PASS|_PAT|_AUTH)S?\Z", re.I)
_SHORTEST = 8
_WORD_START = re.compile(rf"{_START}(?=\S{{{_SHORTEST}}})")
_LONG_RUN = re.compile(rf"{_RUN}{{16,}}")
_STRETCH = re.compile(r"[A-Za-z0-9]{12,}")
_LIKELY_KEY = re.compile(
    rf"([?&][\w.-]{{1,64}}+=|bearer |(?:{_NAME})(?: provided)?[\"']?[:=] ?[\"']?|\b(?=sk[-_]))"
    r"(?!bearer )([^\s&#\"'<>,;()]{6,})",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    rf"{_KEY_STAND_IN}[0-9a-f]{{10}}|(?<![\d.]){_CARD_STAND_IN}\D?[01]0(?:\D?\d){{8,13}}"
)


class Masker:
    """Gives a copy of any text, JSON or record, with a stand-in for each key and card number.

    A stand-in follows from the value and the user's salt, so it is the same in all their files. A
    key that is known only by the name beside it is remembered, and masked wherever else it stands.
    """

    def __init__(self) -> None:
        self._known: set[str] = set()
        self._lengths: dict[str, set[int]] = {}
        self._cards: dict[str, str] = {}
        self._alike: Counter[str] = Counter()
        for value in _keys_in(os.environ):
            # Local servers are given words such as "not-needed" as keys, and a model may say those.
            if len(value) >= 12 and _is_random(value):
                self._learn(value)

    def __call__(self, value: T) -> T:
        self.learn_from(value)
        return cast(T, _mapped(value, self._masked))

    def learn_from(self, value: object) -> None:
        """For output in parts, where a key may stand bare before the part that names it."""
        _mapped(value, self._read)

    def _learn(self, key: str) -> None:
        if len(key) >= _SHORTEST and not key.startswith(_KEY_STAND_IN):
            self._known.add(key)
            self._lengths.setdefault(key[:_SHORTEST], set()).add(len(key))

    def _read(self, text: str, name: str) -> str:
        for key in _named_keys(text, name):
            self._learn(key)
        return text

    def _masked(self, text: str, name: str) -> str:
        text = _without_plain_keys(text)
        if self._known:
            text = "".join(self._around_known(text))
        return _CARD.sub(self._for_card, text) if _has_card_layout(text) else text

    def _around_known(self, text: str) -> Iterator[str]:
        done = 0
        for word in _WORD_START.finditer(text):
            at = word.start()
            if at >= done and (lengths := self._lengths.get(text[at : at + _SHORTEST])):
                fitting = self._known.intersection(text[at : at + length] for length in lengths)
                if key := max(fitting, key=len, default=""):
                    yield text[done:at] + stand_in(key)
                    done = at + len(key)
        yield text[done:]

    def _for_card(self, found: re.Match[str]) -> str:
        """Keeps the layout, for schemas, and the last four digits, which replies repeat."""
        digits = re.sub(r"\D", "", found[0])
        if not (_ISSUED.fullmatch(digits) and _passes_luhn(digits)):
            return found[0]
        if digits not in self._cards:
            end = f"{int(_digest(digits), 16) % 100:02}{digits[-4:]}"
            middle = f"{self._alike[end]}{end}".zfill(len(digits) - 5)
            self._alike[end] += 1
            options = (f"{_CARD_STAND_IN}{digit}{middle}" for digit in "01")
            self._cards[digits] = next(one for one in options if not _passes_luhn(one))
        new = iter(self._cards[digits])
        return re.sub(r"\d", lambda _: next(new), found[0])


# A run repeats its tools and its system prompt in every conversation.
_remembered = lru_cache(maxsize=2048)


@_remembered
def _named_keys(text: str, name: str) -> list[str]:
    found = [one[1] for one in _NAMED.finditer(text) if one[1]]
    if re.fullmatch(_VALUE, text) and _NAMES_A_KEY.search(name[-32:]):
        found.append(text)
    return [key for key in found if _is_random(key)]


@_remembered
def _without_plain_keys(text: str) -> str:
    """Those that are known by their form alone."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(_for_private_key, text)
    if "://" in text:
        text = _NAMED.sub(_for_password, text)
    return _KEY.sub(lambda one: stand_in(one[0]) if _is_key(one[0]) else one[0], text)


@_remembered
def _has_card_layout(text: str) -> bool:
    return bool(_CARD.search(text))


def stand_in(key: str) -> str:
    return key if key.startswith(_KEY_STAND_IN) else _KEY_STAND_IN + _digest(key)[:10]


def stand_ins(text: str) -> set[str]:
    """Those in a masked text, each once however it is laid out."""
    return {re.sub(r"\W", "", one) for one in _STAND_IN.findall(text)}


def masked_note(count: int) -> str:
    return f"Masked {count} {'key or card number' if count == 1 else 'keys or card numbers'}."


def without_secrets(text: str, *variables: Mapping[str, object]) -> str:
    """For an error, an address or a command, where anything that could be a key is hidden.

    That would be too much for a conversation, whose ids look the same. `variables` are those of
    the code that raised the error, and are searched for keys as the environment is.
    """
    for key in sorted(_keys_in(os.environ, *variables), key=len, reverse=True):
        text = text.replace(key, stand_in(key))
    text = _LIKELY_KEY.sub(lambda one: one[1] + stand_in(one[2]), Masker()(text))
    return _LONG_RUN.sub(_for_long_run, text)


def _for_long_run(found: re.Match[str]) -> str:
    is_uuid = re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", found[0], re.IGNORECASE)
    is_random = is_uuid or any(map(_is_random, _STRETCH.findall(found[0])))
    return stand_in(found[0]) if is_random else found[0]


def _for_private_key(found: re.Match[str]) -> str:
    return stand_in(re.sub(r"\\++[nr]?|\s", "", found[0]))


def _for_password(found: re.Match[str]) -> str:
    return (
        f"{found[0][: found.start(2) - found.start()]}{stand_in(found[2])}@"
        if found[2]
        else found[0]
    )


def _keys_in(*variables: Mapping[str, object]) -> set[str]:
    # A program's plain `key` is far more often a dictionary's.
    values = (
        value.strip()
        for each in variables
        for name, value in each.items()
        if isinstance(value, str) and name != "key" and _KEY_VARIABLE.search(name)
    )
    return {value for value in values if len(value) >= _SHORTEST}


def _is_random(text: str) -> bool:
    return bool(re.search(r"\d", text) and re.search(r"[A-Za-z]", text))


def _is_key(text: str) -> bool:
    """A name such as `hf_hub_download_2_files` has a key's prefix, but only short words."""
    parts = re.split(r"[_.-]", text)[1:] or [text]
    return any(len(one) >= 16 or (len(one) >= 8 and _is_random(one)) for one in parts) or (
        len(text) >= 24 and text != text.lower() and bool(re.search(r"\d", text))
    )


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(one) * (1 + at % 2), 10)) for at, one in enumerate(digits[::-1]))
    return sum(doubled) % 10 == 0


def _digest(text: str) -> str:
    return hmac.digest(users_salt(), text.encode(errors="replace"), "sha256").hex()


def _mapped(value: Any, change: Callable[[str, str], str], name: str = "") -> Any:
    """Changes each text, given the name that it stands under. What is unchanged is not copied."""
    if isinstance(value, str):
        new = change(value, name) if len(value) >= _SHORTEST else value
        return value if new == value else new
    if isinstance(value, int) and 10**13 <= value < 10**19:
        return int(change(str(value), name))
    if not value or isinstance(value, (int, float)):
        return value
    if isinstance(value, dict):
        pairs = [(_mapped(k, change), _mapped(v, change, str(k))) for k, v in value.items()]
        is_same = all(
            k is a and v is b for (k, v), (a, b) in zip(pairs, value.items(), strict=True)
        )
        return value if is_same else dict(pairs)
    if isinstance(value, list | tuple):
        items = [_mapped(one, change, name) for one in value]
        if all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return getattr(value, "_make", type(value))(items)
    if isinstance(value, BaseModel):
        fields = {key: getattr(value, key) for key in type(value).model_fields}
        changed = _mapped(fields, change)
        return (
            value if changed is fields else value.model_construct(value.model_fields_set, **changed)
        )
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
        changed = _mapped(fields, change)
        return value if changed is fields else dataclasses.replace(value, **changed)
    return value
