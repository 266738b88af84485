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
    return table(("Check", "The target", "Fails", "Ceilings"), *rows)


def commands():
    sections, seen = [], set()
    for name, command in typer.main.get_command(build_app()).commands.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        rows, shared = [], []
        for parameter in command.params:
            is_option = parameter.param_type_name == "option"
            words = [*(parameter.opts if is_option else ()), parameter.metavar]
            row = (f"`{' '.join(filter(None, words))}`", parameter.help or "")
            if is_option and row in seen:
                shared.append(f"`{parameter.opts[0]}`")
            else:
                rows.append(row)
            seen.add(row)
        parts = [f"## `{' '.join([name, *arguments])}`\n", f"{command.help.strip()}\n"]
        parts += [table(("Argument", "Meaning"), *rows)] if rows else []
        parts += [f"As above: {', '.join(shared)}.\n"] if shared else []
        sections.append("\n".join(parts))
    return "\n".join(sections)


def key_rows(keys):
    yield "Key", "Option", "Default", "Meaning"
    for option in map(OPTIONS.get, keys):
        flag = f"`{option.metavar if option.positional else option.flag}`"
        meaning = f"{option.help} {option.more}".strip()
        yield f"`{option.key}`", flag if option.commands else "", option.usual, meaning


def keys():
    return table(*key_rows(key for key in OPTIONS if key not in SAMPLING_OPTIONS))


def sampling():
    seed = ("`seed`", "", "none", "Sent with the first trial. Each further trial adds 1.")
    return table(*key_rows(SAMPLING_OPTIONS), seed)


def regenerated(text):
    makers = {"checks": checks, "commands": commands, "keys": keys, "sampling": sampling}
    return _MARKED.sub(lambda part: part[1] + makers[part[2]]() + part[3], text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(regenerated(page.read_text("utf-8")), "utf-8")
