"""How an option is declared. Its flag, form field and documentation are derived from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from pydantic.fields import FieldInfo


class FormField(NamedTuple):
    """A field among the settings of the launch screen. Its kind follows the option's type."""

    row: int
    label: str
    hint: str = ""
    """What the empty field says, in place of the default."""


@dataclass(frozen=True, eq=False)
class Option:
    """It annotates a field of `Config`, which gives the key, type, limits and default."""

    metavar: str
    help: str
    commands: tuple[str, ...] = ("run",)
    """The commands that take its flag."""
    flag: str = ""
    """By default, the key with dashes for underscores."""
    positional: bool = False
    usual: str = ""
    """The default in words, where the value alone would not explain it."""
    more: str = ""
    """What the manual adds to `help`, as Markdown."""
    help_in: Mapping[str, str] = field(default_factory=dict)
    """Help text by command, for commands in which the option means something else."""
    revisable: bool = False
    """Given to `resume` or `judge`, it replaces the value that is stored with the run."""
    box: FormField | None = None
    within: tuple[int, int] | None = None
    """The limits of a key of `Sampling`, since that record declares none."""
    key: str = ""
    annotation: Any = None

    def of(self, key: str, info: FieldInfo) -> Self:
        """The option of a field, with the field's key, type and default filled in."""
        default = info.default[0] if info.default and type(info.default) is tuple else info.default
        return replace(
            self,
            key=key,
            annotation=info.annotation,
            flag=self.flag or "--" + key.replace("_", "-"),
            usual=self.usual or (str(default) if type(default) in (int, float, str) else "none"),
        )

    def help_for(self, command: str) -> str:
        usual = "" if self.usual == "none" else f" Default: {self.usual}."
        return self.help_in.get(command, self.help + usual)

    def words(self, value: Any) -> list[str]:
        """The command-line words for a value, which is given in its JSON form."""
        if isinstance(value, list):
            return [word for one in value for word in self.words(one)]
        if isinstance(value, bool):
            return [self.flag] if value else []
        text = str(value["name"] if isinstance(value, dict) else value)
        return [text] if self.positional else [self.flag, text]
