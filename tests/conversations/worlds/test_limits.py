"""Small inputs that would take much time or memory. They run in a process with a cap on both."""

import json
import subprocess
import sys

import pytest

from tooljudge.conversations.worlds.scripts import Scripts

DOUBLED = "% set n = namespace(x={start})\n% for _ in range(40)\n{step}\n% endfor\n"
SHARED = DOUBLED.format(start="[1]", step="% set n.x = [n.x, n.x]")
LOOP = "% for a in state.rows\n% for b in state.rows\n{}\n% endfor\n% endfor"
SCRIPTS = [
    LOOP.format("% for c in state.rows\n% endfor"),
    LOOP.format("% for c in state.rows if false\n% endfor"),
    LOOP.format("% do state.rows | sort"),
    LOOP.format("% do state.rows | select('odd') | list"),
    LOOP.format("% do state.update({a ~ '-' ~ b: state.rows[:]})"),
    "% for a in [0] recursive\n{{ loop(state.rows) if loop.depth < 5 }}\n% endfor",
    *(
        DOUBLED.format(start="'ab'", step=step)
        for step in (
            "% set n.x = n.x ~ n.x",
            "% set n.x = n.x + n.x",
            "% set n.x = [n.x, n.x] | join",
            "% set n.x = '%s%s' % (n.x, n.x)",
            "% set n.x = '{0}{0}'.format(n.x)",
            "% set n.x = n.x.replace('a', n.x)",
            "% set n.x = n.x.join(n.x)",
            "% set n.x = n.x | tojson",
            "{% set both %}{{ n.x }}{{ n.x }}{% endset %}{% set n.x = both %}",
        )
    ),
    DOUBLED.format(start="[1]", step="% do n.x.extend(n.x)"),
    DOUBLED.format(start="3", step="% set n.x = n.x * n.x"),
    DOUBLED.format(start="(1,)", step="% set n.x = (n.x, n.x)") + "% do {n.x: 1}",
    *(SHARED + use for use in ("% do return(n.x)", "{{ n }}", "% do n.x == n.x[:]")),
    "{{ 'x' | center(10000000000) }}",
    "% do 'x'.ljust(10 ** 10)",
    "% do '%9999999999d' % 1",
    "% do '{:9999999999}'.format(1)",
    "% do (1,) * 10 ** 10",
    "% do 7 ** (10 ** 10)",
    "% do 1 | round(10 ** 10, 'ceil')",
    "% do [1] | batch(10 ** 10, 0) | list",
    "% do [1] | slice(10 ** 10) | list",
    "% do 'a\\nb' | indent(10 ** 10)",
    "% do ([state.rows] * 100000) | sum(start=[])",
]
CAPPED = """
import json, resource, sys
from tooljudge.conversations.base.errors import InputError, ScriptError
from tooljudge.conversations.suite.loader import load_suite, suite_problems
from tooljudge.conversations.worlds import scripts
# With a tenth of the allowance the same scripts are refused, in a tenth of the time.
scripts.MOST_WORK //= 10
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
state = {"rows": list(range(1000))}
for given in json.load(sys.stdin):
    try:
        if sys.argv[1] == "suite":
            suite_problems(given)
            load_suite(given)
        else:
            scripts.Scripts("", "", state).run(given, {}, state)
        print("no refusal")
    except (InputError, ScriptError) as error:
        print(error)
"""
capped = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def refusals(kind, inputs):
    command = [sys.executable, "-c", CAPPED, kind]
    done = subprocess.run(command, input=json.dumps(inputs), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(zip(inputs, done.stdout.splitlines(), strict=True))


@capped
def test_every_way_to_loop_or_grow_is_refused_in_words():
    said = refusals("script", SCRIPTS)
    assert {k: v for k, v in said.items() if "too large" not in v and "steps" not in v} == {}


def test_a_state_cannot_double_with_each_call():
    state = {"text": "ab"}
    scripts = Scripts("", "", state)
    with pytest.raises(Exception, match="too large"):
        for _ in range(24):
            state = scripts.run(
                "% do state.update(text=state.text.replace('a', 'aa'))",
                {},
                state,
            ).state


def test_ordinary_work_on_a_large_state_is_within_the_limits():
    state = {"orders": [{"id": f"O-{n}", "total": n, "note": "x" * 50} for n in range(5000)]}
    script = """
% set found = []
% for order in state.orders if order.total % 100 == 0 and order.id not in found
%   do found.append(find(state.orders, id=order.id).id ~ "")
% endfor
% set last = state.orders | sort(attribute="total") | last
% do return([found | length, "{}: {:.2f}".format(last.id, last.total), found[:2] | join(", ")])
"""
    ending = Scripts("", "", state).run(script, {}, state)
    assert ending.value == [50, "O-4999: 4999.00", "O-0, O-100"]


@capped
def test_includes_and_aliases_cannot_multiply_across_files(tmp_path):
    def scenarios(count):
        return "scenarios:\n" + "".join(
            f"- {{id: s{n}, turns: [{{user: Hi}}]}}\n" for n in range(count)
        )

    (tmp_path / "0.yaml").write_text(scenarios(1))
    for level in range(1, 15):
        (tmp_path / f"{level}.yaml").write_text("include:\n" + f"- suite: ./{level - 1}.yaml\n" * 3)
    (tmp_path / "many.yaml").write_text(scenarios(200))
    (tmp_path / "wide.yaml").write_text("include:\n" + "- suite: ./many.yaml\n" * 5000)
    (tmp_path / "aliases").mkdir()
    levels = "".join(f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 7))
    for number in range(100):
        text = f"state:\n  a0: &a0 1\n{levels}{scenarios(1).replace('s0', f's{number}')}"
        (tmp_path / "aliases" / f"{number}.yaml").write_text(text)
    deep, wide, aliased = refusals(
        "suite", [str(tmp_path / name) for name in ("14.yaml", "wide.yaml", "aliases")]
    ).values()
    assert "1.yaml:3: the scenario id 's0' is already used" in deep
    assert "over the limit of 100,000 scenarios" in wide
    assert "aliases of the suite's files expand past the limit" in aliased
