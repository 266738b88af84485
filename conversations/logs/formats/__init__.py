"""One module for each format of log. Most rewrite an entry and end in `dialogue.chat_log`."""

from conversations.logs.formats import export, openai, tau

# The first that takes an entry reads it, so the most general comes last.
FORMATS = (export.FORMAT, tau.FORMAT, openai.FORMAT)
