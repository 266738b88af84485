"""How models spell their tags. Vendors put their own name before or after the common ones."""

MINIMAX = r"\]<\]minimax\[>\["
"""MiniMax M3 writes this token before every tag."""
VENDOR = r"(?:[｜|]\w{1,12}[｜|] ?|[a-z]{1,16}[:|_])?"
"""As in `｜DSML｜invoke`, `minimax:tool_call`, `ifm|think` and `longcat_arg_key`."""


def opening(names: str) -> str:
    return rf"(?:{MINIMAX} ?)?<{VENDOR}(?:{names})(?::\w{{1,20}})?>"


def closing(names: str) -> str:
    return rf"(?:{MINIMAX} ?)?</{VENDOR}(?:{names})(?::\w{{1,20}})?>"


# A vendor's prefix goes only with `think`: `<clinical_reasoning>` is an answer's own markup.
_THINK = (
    rf"(?i:{VENDOR}think(?:_fast(?:er)?|:\w{{1,20}})?|thinking|reasoning|thought"
    r"|scratch_?pad|inner_monologue)"
)
THOUGHT_START = (
    rf"<{_THINK}>|\[THINK\]|◁think▷|<\|channel>thought|<\|open\|>think<\|sep\|>"
    r"|<\|(?:START_THINKING|inner_prefix|begin_of_thought)\|>"
)
THOUGHT_END = (
    rf"</{_THINK}>|\[/THINK\]|◁/think▷|<channel\|>|<\|close\|>think<\|sep\|>"
    r"|<\|(?:END_THINKING|inner_suffix|end_of_thought)\|>"
)
