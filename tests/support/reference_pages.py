"""The parts of the docs that are generated from the code. `make docs` rewrites them."""

import re
from pathlib import Path

import typer

from tooljudge.cli.app import build_app
from tooljudge.config.keys import OPTIONS, SAMPLING_OPTIONS
from tooljudge.rubrics.checks.registry import CHECKS

DOCS = Path(__file__).parents[2] / "docs"
_MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- /generated -->)", re.DOTALL)


def table(*rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def checks():
    rows = [
        (
            f"`{check.name}`",
            check.meaning,
            "yes" if check.effects.fails else "no",
            ", ".join(f"`{rubric}` {top}" for rubric, top in check.effects.ceilings.items()),
        )
        for check in CHECKS.values()
    ]
    return table(("Check", "The target", "Fails", "At most"), *rows)


def commands():
    """Each command, with what neither an earlier command nor the table of keys explains."""
    lines, seen = [], set()
    for name, command in typer.main.get_command(build_app()).commands.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        lines.append(f"- **`{' '.join([name, *arguments])}`** {command.help.strip()}")
        for parameter in command.params:
            option = OPTIONS.get(parameter.name)
            if option and name in option.commands and name not in option.help_in:
                continue
            flags = parameter.opts if parameter.param_type_name == "option" else ()
            words = " ".join(filter(None, [*flags, parameter.metavar]))
            if (line := f"  - `{words}`: {parameter.help}") not in seen:
                lines.append(line)
                seen.add(line)
    return "\n".join(lines) + "\n"


def key_rows(keys):
    yield "Key and option", "Meaning"
    for option in map(OPTIONS.get, keys):
        words = [option.metavar] if option.positional else [option.flag, option.metavar]
        flag = f", `{' '.join(filter(None, words))}`" if option.commands else ""
        yield f"`{option.key}`{flag}", f"{option.help_for('run')} {option.more}".strip()


def keys():
    return table(*key_rows(key for key in OPTIONS if key not in SAMPLING_OPTIONS))


def sampling():
    seed = ("`seed`", "Sent with the first trial. Each further trial adds 1.")
    return table(*key_rows(SAMPLING_OPTIONS), seed)


def regenerated(text):
    makers = {"checks": checks, "commands": commands, "keys": keys, "sampling": sampling}
    return _MARKED.sub(lambda part: part[1] + makers[part[2]]() + part[3], text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(regenerated(page.read_text("utf-8")), "utf-8")
