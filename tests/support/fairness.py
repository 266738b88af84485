"""Plays a scenario's perfect route, other valid routes and wrong ones through the real runner.

Thousands of plays would be slow over HTTP, so the target here is the `Model` itself.
"""

import json
from pathlib import Path

from tooljudge.conversations.syntaxes import render_calls
from tooljudge.conversations.worlds.reference import reference_transcript
from tooljudge.rubrics.benchmarks.registry import call_matcher
from tooljudge.rubrics.rules import assess
from tooljudge.runner.endpoints.base import Reply
from tooljudge.runner.play import PlayOptions, play


def documented_world():
    """The world to which docs/scenarios.md points."""
    return (Path(__file__).parents[2] / "examples" / "tea-shop.yaml").read_text(encoding="utf-8")


def reference_replies(scenario):
    """(turn, calls, text) for each reply of the perfect play."""
    return [(m.turn, list(m.calls), m.text) for _, m in reference_transcript(scenario).replies()]


def openai_message(calls, text, protocol):
    if not calls:
        return {"role": "assistant", "content": text}
    if protocol != "native":
        return {"role": "assistant", "content": render_calls(calls, protocol)}
    entries = [
        {"id": "", "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}
        for call in calls
    ]
    return {"role": "assistant", "content": text, "tool_calls": entries}


class Scripted:
    """Gives each turn's replies in order, and says "Okay." once they have run out."""

    def __init__(self, replies, protocol):
        self.replies = list(replies)
        self.protocol = protocol
        self.turn = 0

    def follow(self, messages):
        self.turn = messages[-1].turn

    async def complete(self, request):
        self.replies = [reply for reply in self.replies if reply[0] >= self.turn]
        due = self.replies and self.replies[0][0] == self.turn
        _, calls, text = self.replies.pop(0) if due else (self.turn, [], "Okay.")
        return Reply(message=openai_message(calls, text, self.protocol))


async def played(scenario, replies, protocol="native"):
    target = Scripted(replies, protocol)
    options = PlayOptions(protocol, call_matcher=call_matcher(scenario), on_message=target.follow)
    return await play(scenario, target, options)


async def assessed(scenario, replies, protocol="native"):
    transcript = await played(scenario, replies, protocol)
    assert transcript.fault is None
    return assess(transcript)
