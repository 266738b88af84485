"""Rows of tuning data in the chat templates that TRL ships, rendered as transformers does it.

Only its files are read, so `pip install --no-deps trl` is enough.
"""

import json
from datetime import datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest
from jinja2 import TemplateError, nodes
from jinja2.ext import Extension
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tooljudge import Evaluator

TRL = find_spec("trl")
needs_trl = pytest.mark.skipif(TRL is None, reason="needs TRL's chat templates")


class Generation(Extension):
    tags = {"generation"}

    def parse(self, parser):
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(["name:endgeneration"], drop_needle=True))


def refuse(message):
    raise TemplateError(message)


@cache
def template(name):
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, "jinja2.ext.loopcontrols"]
    )
    jinja.filters["tojson"] = lambda value, **how: json.dumps(
        value, **{"ensure_ascii": False} | how
    )
    jinja.globals |= {"raise_exception": refuse, "strftime_now": datetime(2026, 1, 1).strftime}
    folder = Path(TRL.origin).with_name("chat_templates")
    return jinja.from_string((folder / f"{name}.jinja").read_text("utf-8"))


def rendered(name, row):
    given = {"tools": None, "add_generation_prompt": False, "bos_token": "", "eos_token": ""}
    return template(name).render(given | row)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    @cache
    def make(**options):
        folder = tmp_path_factory.mktemp("rows")
        dataset = Evaluator(folder / "none.db").dataset("core", folder / "rows.jsonl", **options)
        return dataset, list(map(json.loads, dataset.files[0].read_text("utf-8").splitlines()))

    return make


def calls(row):
    return [call["function"] for one in row["messages"] for call in one.get("tool_calls", ())]


@needs_trl
@pytest.mark.parametrize("name", ["gemma3", "gemma3_training", "phi4_mini", "llama3", "qwen2_5"])
def test_prompted_rows_come_through_whole(made, name):
    for row in made(protocol="prompted")[1]:
        text = rendered(name, row)
        assert all(one["content"].strip() in text for one in row["messages"])


@needs_trl
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("qwen2_5", {}),
        ("qwen3", {}),
        ("llama3_1", {"split_parallel": True}),
        ("gptoss", {"split_parallel": True}),
    ],
)
def test_native_rows_keep_every_call(made, name, options):
    for row in made(**options)[1]:
        text = rendered(name, row)
        for tool in {call["name"] for call in calls(row)}:
            times = sum(call["name"] == tool for call in calls(row))
            assert text.count(tool) > times


def test_split_calls_are_each_followed_by_their_own_result(made):
    (_, together), (_, apart) = made(), made(split_parallel=True)
    assert any(len(one.get("tool_calls", ())) > 1 for row in together for one in row["messages"])
    for whole, row in zip(together, apart, strict=True):
        if whole["messages"][-1].get("tool_calls"):
            assert calls(row) == calls(whole)[: len(calls(row))]
        else:
            assert calls(row) == calls(whole)
        for one, following in zip(row["messages"], row["messages"][1:], strict=False):
            if "tool_calls" in one:
                assert [call["id"] for call in one["tool_calls"]] == [following["tool_call_id"]]


def test_the_default_says_what_to_pass_for_other_templates(made):
    without_tools, one_at_a_time = made()[0].advice
    assert "Gemma 3" in without_tools and "--protocol prompted" in without_tools
    assert "Llama 3" in one_at_a_time and "--split-parallel" in one_at_a_time
    assert made(protocol="prompted")[0].advice == []
