"""Reading and writing tool calls. docs/protocols.md lists the syntaxes."""

from tooljudge.conversations.syntaxes.rendering import render_calls, render_results
from tooljudge.conversations.syntaxes.reply import read_reply, split_reasoning

__all__ = ["read_reply", "render_calls", "render_results", "split_reasoning"]
