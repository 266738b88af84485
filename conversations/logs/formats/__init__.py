"""One module for each format of log."""

from tooljudge.conversations.logs.formats import (
    anthropic,
    bedrock,
    claude_code,
    gemini,
    hermes,
    inspect,
    langchain,
    langfuse,
    langsmith,
    open_webui,
    openai,
    otel,
    pydantic_ai,
    responses,
    sharegpt,
    tau,
    tau2,
    vercel,
)

# The first that recognises something rewrites it, so wrappers come before what they wrap.
FORMATS = (
    claude_code.FORMAT,
    otel.FORMAT,
    langfuse.FORMAT,
    langsmith.FORMAT,
    inspect.FORMAT,
    tau2.FORMAT,
    tau.FORMAT,
    open_webui.FORMAT,
    langchain.FORMAT,
    pydantic_ai.FORMAT,
    openai.FORMAT,
    bedrock.FORMAT,
    gemini.FORMAT,
    responses.FORMAT,
    sharegpt.FORMAT,
    hermes.FORMAT,
    vercel.FORMAT,
    anthropic.FORMAT,
)
