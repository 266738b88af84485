"""Reading and writing tool calls. docs/protocols.md lists the syntaxes."""

from conversations.model.message import Flaw
from conversations.syntaxes.rendering import render_calls, render_results
from conversations.syntaxes.reply import read_reply, split_reasoning

EMPTY, INVENTED = Flaw.EMPTY, Flaw.INVENTED

__all__ = ["EMPTY", "INVENTED", "read_reply", "render_calls", "render_results", "split_reasoning"]
