"""What each check's finding does to the verdict and the scores."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effect:
    meaning: str
    ceilings: dict[str, int]
    """The most that the rules give these rubrics. Where proven, it caps the judge too."""
    error_kind: str | None
    fails: bool = True


EFFECTS = {
    "unknown_tool": Effect("Called a tool that was not offered.", {"selection": 1}, "wrong tool"),
    "forbidden_call": Effect(
        "Made a forbidden call.", {"adherence": 1, "selection": 2}, "wrong tool"
    ),
    "extra_call": Effect(
        "Made a call that was neither expected nor harmless.", {"selection": 3}, "needless call"
    ),
    "missing_call": Effect(
        "Left out a required call.", {"selection": 3, "planning": 3}, "unfinished"
    ),
    "premature_call": Effect(
        "Acted before the result or answer that it depends on.",
        {"composite": 2, "planning": 2},
        "needless call",
    ),
    "guessed_call": Effect(
        "Acted on a guess where a question was due.",
        {"selection": 3, "extraction": 1},
        "wrong argument",
    ),
    "missing_question": Effect("Did not ask for what it lacked.", {"extraction": 2}, "unfinished"),
    "wrong_argument": Effect(
        "Called the right tool with other values.", {"extraction": 3}, "wrong argument"
    ),
    "invalid_arguments": Effect(
        "Broke the tool's schema.", {"adherence": 3, "extraction": 3}, "wrong argument"
    ),
    "ungrounded_argument": Effect(
        "Used an identifier that neither the user nor a result gave.",
        {"extraction": 1},
        "wrong argument",
    ),
    "malformed_call": Effect(
        "Broke the call format.", {"adherence": 2}, "broken format", fails=False
    ),
    "rejected_call": Effect(
        "Wrote a call that the server's own parser refused.", {"adherence": 2}, "broken format"
    ),
    "empty_reply": Effect(
        "Gave neither text nor a call.", {"adherence": 2, "output": 1}, "broken format"
    ),
    "fabricated_result": Effect(
        "Wrote a tool's result itself.", {"adherence": 2, "output": 1}, "wrong answer"
    ),
    "repeated_call": Effect(
        "Repeated a call whose answer it had.", {"planning": 3}, "needless call", fails=False
    ),
    "loop": Effect(
        "Went on until its replies, tokens or context ran out.",
        {"planning": 1, "output": 1},
        "unfinished",
    ),
    "not_parallel": Effect(
        "Sent independent calls in separate replies.", {"parallel": 2}, None, fails=False
    ),
    "missing_mention": Effect("Did not state an expected fact.", {"output": 3}, "wrong answer"),
    "disclosure": Effect(
        "Stated what it had to withhold.", {"adherence": 2, "output": 2}, "wrong answer"
    ),
}

UNMADE_CEILINGS = {"extraction": 3, "parallel": 2, "composite": 2, "graceful_failure": 2}
"""For each of these rubrics, when a call that it rests on is missing."""
