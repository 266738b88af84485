"""Whether an app would have got the calls that we can read in a reply."""

from tooljudge.conversations.model.message import Message
from tooljudge.conversations.syntaxes.objects import NESTED_JSON
from tooljudge.conversations.syntaxes.reply import is_written_as_text
from tooljudge.conversations.syntaxes.values import NOT_JSON


def why_lost(reply: Message) -> str:
    """Under the native protocol. Empty if it has no calls, or an app would get them."""
    if reply.rejected or not (reply.calls or reply.unreadable):
        return ""
    received = reply.received or {}
    entries = received.get("tool_calls") or received.get("function_call") or []
    delivered = len(entries) if isinstance(entries, list) else 1
    if is_written_as_text(reply) or (reply.unreadable and not delivered):
        return "the call is in the reply's text, and an app reads only tool_calls"
    if reply.rewritten and delivered < len(reply.calls):
        return f"the server passed on {delivered} of the {len(reply.calls)} calls that were written"
    if reply.unreadable or not {NOT_JSON, NESTED_JSON}.isdisjoint(reply.problems):
        return "an app could not read the call's arguments as a JSON object"
    return ""
