"""Reading and writing tool calls.

These are read under every protocol, beside the protocols' own syntaxes and a tag that is named
after an offered tool. A vendor's prefix on a tag, as in `<longcat_tool_call>`, makes no difference.

Hermes, Qwen, SmolLM2:
    <tool_call>{"name": "f", "arguments": {"a": 1}}</tool_call>
Qwen Coder:
    <function=f><parameter=a>1</parameter></function>
GLM, LongCat, Hunyuan:
    <tool_call>f<arg_key>a</arg_key><arg_value>1</arg_value></tool_call>
`invoke` tags, MiniMax M2:
    <invoke name="f"><parameter name="a">1</parameter></invoke>
DeepSeek's DSML:
    <｜DSML｜invoke name="f">
    <｜DSML｜parameter name="a" string="false">1</｜DSML｜parameter>
    </｜DSML｜invoke>
MiniMax M3:
    ]<]minimax[>[<invoke name="f">]<]minimax[>[<a>1]<]minimax[>[</a>]<]minimax[>[</invoke>
MiniCPM:
    <function name="f"><param name="a">1</param></function>
Apertus:
    <|tools_prefix|>[{"f": {"a": 1}}]<|tools_suffix|>
Command R:
    <|START_ACTION|>[{"tool_name": "f", "parameters": {"a": 1}}]<|END_ACTION|>
Functionary:
    >>>f {"a": 1}
Mistral:
    [TOOL_CALLS]f[ARGS]{"a": 1}
Llama:
    <|python_tag|>{"name": "f", "parameters": {"a": 1}}
Python, also in a `tool_code` fence:
    [f(a=1)]
FunctionGemma, Gemma 4:
    <start_function_call>call:f{a:1}<end_function_call>
DeepSeek:
    <｜tool▁call▁begin｜>f<｜tool▁sep｜>{"a": 1}<｜tool▁call▁end｜>
Kimi:
    <|tool_call_begin|>functions.f:0<|tool_call_argument_begin|>{"a": 1}
Harmony:
    <|channel|>commentary to=functions.f<|message|>{"a": 1}<|call|>
Bare or fenced JSON:
    {"name": "f", "arguments": {"a": 1}}

After a marker, any name is a call, even that of a tool which was not offered. Without a marker, as
when a server strips special tokens, a call must end its line, and either name an offered tool or
stand alone in a call's exact shape. Stray tags and words inside a call's wrapper are passed over,
unless they may hide an argument. Near-Python, such as a parameter named `from`, is read as meant.

Reading takes linear time, which `python perf/readers.py` checks on hostile replies of 1 MB.
"""

from tooljudge.conversations.syntaxes.rendering import render_calls, render_results
from tooljudge.conversations.syntaxes.reply import read_reply, split_reasoning

__all__ = ["read_reply", "render_calls", "render_results", "split_reasoning"]
