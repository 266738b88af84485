"""`bfcl:CATEGORY`: the cases of the makers' own wheel."""

import ast
from functools import cache

from tooljudge.conversations.model.scenario import Scenario
from tooljudge.rubrics.benchmarks.bfcl.multi_turn import MULTI_TURN, read_multi_turn
from tooljudge.rubrics.benchmarks.bfcl.package import EDITION, package_folder
from tooljudge.rubrics.benchmarks.bfcl.read import SINGLE_TURN, read_cases
from tooljudge.rubrics.benchmarks.cases import of_edition
from tooljudge.rubrics.benchmarks.entries import read_entries

NAMES = (*MULTI_TURN, "multi_turn", *SINGLE_TURN)


def load(name: str, has_tester: bool = False) -> list[Scenario]:
    if name == "multi_turn":
        return [scenario for category in MULTI_TURN for scenario in load(category)]
    file = package_folder() / "data" / f"BFCL_v4_{name}.json"
    cases = read_multi_turn(file) if name in MULTI_TURN else read_cases(list(read_entries(file)))
    return [of_edition(_with_hint(one), f"bfcl:{name}", EDITION, len(cases)) for one in cases]


def _with_hint(scenario: Scenario) -> Scenario:
    tools = (tool.replace(description=tool.description + _hint()) for tool in scenario.tools or ())
    return scenario.replace(tools=tuple(tools))


@cache
def _hint() -> str:
    """What the harness adds to each tool's description. Importing its module would make folders."""
    module = ast.parse((package_folder() / "utils.py").read_bytes())
    [function] = (n for n in module.body if getattr(n, "name", "") == "_get_language_specific_hint")
    texts = (node.value for node in ast.walk(function) if isinstance(node, ast.Constant))
    return next(text for text in texts if isinstance(text, str) and "Python" in text)
