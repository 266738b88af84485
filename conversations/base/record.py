"""The base of every stored value."""

import hashlib
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

Json = Any
JsonObject = dict[str, Any]


def digest_of(*parts: str) -> str:
    """A short, stable key for some text."""
    joined = "\x1f".join(parts).encode("utf-8", "replace")
    return hashlib.sha256(joined).hexdigest()[:24]


class Record(BaseModel):
    """Frozen and strict about keys.

    Records are stored without their defaults, so a new field leaves old digests as they were,
    and a released default must never change.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def fingerprint(self) -> str:
        return digest_of(self.to_json())

    def replace(self, **changes: Any) -> Self:
        """A copy with other values, which are not validated."""
        return self.model_copy(update=changes)
