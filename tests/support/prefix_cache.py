"""What a server reads of some prompts, if it keeps only the last one in its cache."""

import json
import re
from bisect import bisect

# On `quick` this comes within a sixth of the tokenizers of Granite 3.3 and SmolLM2.
_TOKEN = re.compile(r" ?[A-Za-z]{1,8}| ?[^\w\s]{1,3}|\s+|.")
_HOW_TO_CALL = "To call a tool, reply only with a JSON list of calls. If no tool fits, say so. " * 4
"""Stands for the instructions that a chat template puts beside the tools."""


def tokens_of(text):
    return len(_TOKEN.findall(text))


def rendered(messages, tools=None):
    """As most chat templates do it: the system text, then the tools, then the dialogue."""
    parts = []
    for message in messages:
        calls = (call["function"] for call in message.get("tool_calls") or ())
        made = "".join(
            f'<call>{{"name": "{one["name"]}", "arguments": {one["arguments"]}}}</call>'
            for one in calls
        )
        parts.append(f"{message['role']}\n{message.get('content') or ''}{made}\n")
    if tools:
        parts.insert(messages[0]["role"] == "system", f"{_HOW_TO_CALL}{json.dumps(tools)}\n")
    return "".join(parts)


def _shared(one, other):
    """The length of their common start."""
    return bisect(range(1, len(one) + 1), False, key=lambda size: not other.startswith(one[:size]))


def read_anew(prompts):
    total, last = 0, ""
    for prompt in prompts:
        total += tokens_of(prompt[_shared(prompt, last) :])
        last = prompt
    return total


def least_read(prompts):
    """In sorted order, each prompt follows the one with which it shares the most."""
    return read_anew(sorted(prompts))
