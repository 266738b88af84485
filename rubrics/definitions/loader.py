"""The bundled rubrics, and users' files that add to them or replace them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.yamlfile import Document, Loc, read_yaml
from tooljudge.rubrics.assessment import RUBRIC_IDS
from tooljudge.rubrics.definitions.rubric import Rubric

DEFINITIONS = Path(__file__).parent
SCORES = range(6)
MAX_CHECKS = 10
# The mean of all rubrics, and the key by which a reply is known to echo its schema.
_RESERVED = ("overall", "properties")
_CHECK_NAME = re.compile(r"\w[\w -]{0,39}")


def load_rubrics(paths: Iterable[str | Path] = ()) -> tuple[Rubric, ...]:
    """The bundled eight, then new ones. A path is a file with one rubric, or a folder of them."""
    rubrics = {rubric.id: rubric for rubric in _bundled()}
    sources: dict[str, Path] = {}
    for file in (file for path in paths for file in _files(Path(path))):
        document = read_yaml(file)
        rubric = _read(document)
        earlier = sources.setdefault(rubric.id, file)
        if not earlier.samefile(file):
            problem = f"the rubric '{rubric.id}' is also defined in {earlier}"
            raise document.error(("id",), problem, "Keep one of them, or change the id.")
        rubrics[rubric.id] = rubric
    return tuple(rubrics.values())


@cache
def _bundled() -> tuple[Rubric, ...]:
    return tuple(_read(read_yaml(DEFINITIONS / f"{name}.yaml")) for name in RUBRIC_IDS)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in (".yaml", ".yml") and not file.name.startswith(".")
    )
    if not files:
        raise InputError("the folder has no rubric files", "Add a .yaml file.", file=path)
    return files


def _read(document: Document) -> Rubric:
    rubric = document.validate(Rubric)
    if rubric.id in _RESERVED:
        raise document.error(("id",), f"the id '{rubric.id}' is taken", "Choose another.")
    if not 1 <= len(rubric.checks) <= MAX_CHECKS:
        problem = f"the rubric has {len(rubric.checks)} checks"
        fix = f"Give it 1 to {MAX_CHECKS} yes/no questions. Three to five work best."
        raise document.error(("checks",), problem, fix)
    named = [(key, name) for key in ("checks", "questions") for name in getattr(rubric, key)]
    for key, name in named:
        if not _CHECK_NAME.fullmatch(name):
            fix = "Use a short name such as 'polite', and put the question after the colon."
            raise document.error((key, name), f"'{name}' cannot name a {key[:-1]}", fix)
    if sorted(rubric.anchors) != list(SCORES):
        found = ", ".join(map(str, sorted(rubric.anchors))) or "no score"
        fix = "Describe each score from 0 to 5, and no other."
        raise document.error(("anchors",), f"there are anchors for {found}", fix)
    texts: dict[Loc, str] = {
        ("title",): rubric.title,
        ("definition",): rubric.definition,
        **{("checks", name): question for name, question in rubric.checks.items()},
        **{("questions", name, "ask"): one.ask for name, one in rubric.questions.items()},
        **{("anchors", str(score)): meaning for score, meaning in rubric.anchors.items()},
    }
    for loc, text in texts.items():
        if not text.strip():
            raise document.error(loc, f"'{loc[-1]}' is empty", "Write its text.")
    return rubric
