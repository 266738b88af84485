"""Adds tools that have nothing to do with the request."""

import re
from functools import cache
from operator import itemgetter
from pathlib import Path
from random import Random

from tooljudge.conversations.base.yamlfile import read_yaml
from tooljudge.conversations.model.scenario import Outcome, Scenario, Tool

DISTRACTORS = 20
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def crowded(scenario: Scenario, random: Random) -> Scenario | None:
    """The added tools are from specialist fields, since an everyday tool might be useful."""
    written = _WORD.findall(scenario.to_json().replace("\\n", " "))
    words = {word.lower() for word in written}
    words |= {word.removesuffix("s") for word in words}
    # Every tool is drawn for, so that one which this scenario cannot have moves no other.
    pool = [(subject, tool, random.random()) for subject, tools in _pool() for tool in tools]
    random.shuffle(pool)
    added = [
        (place, tool)
        for subject, tool, place in pool
        if subject.isdisjoint(words) and scenario.tool(tool.name) is None
    ][:DISTRACTORS]
    if not added:
        return None
    own = [(random.random(), tool) for tool in scenario.tools or ()]
    return scenario.replace(tools=tuple(tool for _, tool in sorted(own + added, key=itemgetter(0))))


@cache
def _pool() -> list[tuple[frozenset[str], list[Tool]]]:
    subjects = read_yaml(Path(__file__).with_name("distractors.yaml")).data
    return [
        (frozenset(subject["words"]), [_distractor(*fields) for fields in subject["tools"]])
        for subject in subjects
    ]


def _distractor(name: str, description: str, parameters: dict[str, list[str]]) -> Tool:
    """It is never read-only: calling it is the mistake that this variant looks for."""
    properties = {
        key: {"type": kind, "description": meaning} for key, (kind, meaning) in parameters.items()
    }
    return Tool(
        name=name,
        description=description,
        parameters={"type": "object", "properties": properties, "required": list(properties)},
        results=(Outcome(error={"name": "NotFound"}),),
    )
