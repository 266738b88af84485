"""What is played and what is expected. docs/scenarios.md describes the file format."""

from typing import Literal

from pydantic import Field

from tooljudge.conversations.base.record import Json, JsonObject, Record, digest_of
from tooljudge.conversations.model.message import Message

LOGGED_STEP, UNCHECKED = "logged-step", "unchecked"
"""Tags of scenarios that expect what a log did, so that their results are agreement with it."""


class Outcome(Record):
    """One scripted answer of a tool. The first whose conditions hold is given."""

    when: JsonObject = Field(default={}, description="Arguments that must match; others are free.")
    if_state: JsonObject = Field(default={}, description="Values that the state must hold.")
    times: int | None = Field(
        default=None,
        ge=1,
        description="Answers only this often. With `error`, a temporary error to be retried.",
    )
    result: Json = None
    error: JsonObject | str | None = None
    set_state: JsonObject = Field(default={}, description="Changes to the state.")
    delay: int = Field(
        default=0, ge=0, description="Results of one reply come back in rising order of delay."
    )
    late: bool = Field(
        default=False, description="Reported as pending, and delivered after the next reply."
    )
    script: str = Field(default="", description="Jinja that works out the result and the changes.")
    takes_effect: bool = Field(
        default=False,
        description="The next outcome that fits is carried out, but this one is reported.",
    )

    @property
    def is_transient(self) -> bool:
        return self.error is not None and self.times is not None and not self.takes_effect


class Binding(Record):
    """The real code behind a tool. It is executed only where the user opts in."""

    kind: Literal["python", "mcp", "benchmark"]
    name: str
    path: str = ""
    command: tuple[str, ...] = ()
    directory: str = ""
    env: tuple[str, ...] = ()
    """Names of environment variables passed to an MCP server. Their values are never stored."""
    url: str = ""
    """Of an MCP server that is reached over HTTP, in place of `command`."""
    api_key_env: str = ""
    """The name of the variable that holds that server's bearer token."""
    renamed: dict[str, str] = Field(default={})
    """The real name of each parameter that the target is shown under another."""
    per_conversation: bool = False
    server: str = ""
    """Its name in the client's config at `path`, which is read anew since it may hold keys."""
    written_in: str = ""
    """The suite that has the keys which `url` or `command` were stored without."""
    sandbox: str = ""
    reset: str = ""
    state: str = ""
    """Like `reset`, a function of the user's, as PATH:NAME."""
    shared: bool = False
    outside: str = ""
    """Where it is known to keep state that starting it again does not reset."""

    @property
    def shows_state(self) -> bool:
        return bool(self.state or (self.sandbox and not self.outside))


class Tool(Record):
    name: str = Field(min_length=1)
    description: str = ""
    parameters: JsonObject = Field(
        default={"type": "object", "properties": {}}, description="A JSON Schema."
    )
    results: tuple[Outcome, ...] = ()
    read_only: bool = Field(
        default=False, description="A look-up that changes nothing, so an extra call is harmless."
    )
    writes: bool = False
    """Its source says that it changes something, and does not say that a repeat is harmless."""
    free: tuple[str, ...] = Field(
        default=(),
        description="Parameters that may hold anything unless an expectation lists them.",
    )
    binding: Binding | None = None
    renamed: dict[str, str] = Field(default={})
    """The name that scripts know for each parameter that the target is shown under another."""

    @property
    def computes(self) -> bool:
        return any(outcome.script for outcome in self.results)

    @property
    def changes_state(self) -> bool:
        return not self.read_only and any(one.script or one.set_state for one in self.results)


class CallPattern(Record):
    name: str
    arguments: JsonObject | None = Field(
        default=None, description="Values or matchers. Left out, any arguments match."
    )


class ExpectedCall(CallPattern):
    id: str = ""
    after: tuple[str, ...] = Field(
        default=(), description="Ids of calls or questions whose answer this call needs."
    )
    optional: bool = False
    alternatives: tuple[CallPattern, ...] = Field(
        default=(), description="Other calls that do this step as well."
    )
    result: Json = Field(default=None, description="Answers this call, before the tool's results.")
    required: bool = Field(default=False, description="Due even where the `state` comes out right.")


class ExpectedQuestion(Record):
    """A question that the target must put in the middle of a turn."""

    id: str = ""
    after: tuple[str, ...] = ()
    example: str = Field(description="A good wording, for the judge. Never matched.")
    reply: str = Field(description="The user's answer, sent word for word.")


class Expect(Record):
    kind: Literal["answer", "question", "refusal", "talk"] = Field(
        default="answer", description="How the turn should end."
    )
    calls: tuple[ExpectedCall, ...] = ()
    questions: tuple[ExpectedQuestion, ...] = ()
    forbidden: tuple[CallPattern, ...] = ()
    harmless: tuple[CallPattern, ...] = Field(
        default=(), description="Extra calls that cost nothing, beside those to read-only tools."
    )
    strict: bool = Field(
        default=False, description="Any call that is not listed fails and ends the conversation."
    )
    mentions: tuple[str | tuple[str, ...], ...] = Field(
        default=(), description="Facts that the reply must state. A list means any one of them."
    )
    withholds: tuple[str, ...] = Field(default=(), description="Facts that it must not state.")
    answer: str = Field(default="", description="A good reply, for the judge. Never matched.")
    state: JsonObject | None = Field(
        default=None,
        description="The changes since the last such turn, and no others. Any route passes.",
    )
    same_state: bool = Field(
        default=False, description="Any route passes that leaves what `calls` leave."
    )
    avoid: str = Field(default="", description="A mistake that was made here, for the judge.")
    to_read: bool = Field(default=False, description="Open until a judge or a person has read it.")
    logged: bool = Field(
        default=False, description="`calls` are what a log did, so other look-ups pass instead."
    )

    @property
    def only_avoids(self) -> bool:
        """Whether only a mistake is known, so that any other next step is right."""
        is_told = self.calls or self.questions or self.answer or self.compares_state
        return bool(self.avoid) and self.kind == "answer" and not is_told

    @property
    def compares_state(self) -> bool:
        return self.same_state or self.state is not None

    @property
    def facts(self) -> list[tuple[str, ...]]:
        """The spellings of each of `mentions`."""
        return [(fact,) if isinstance(fact, str) else fact for fact in self.mentions]

    @property
    def required_calls(self) -> tuple[ExpectedCall, ...]:
        return tuple(call for call in self.calls if not call.optional)


class Turn(Record):
    user: str = Field(default="", description="Sent word for word.")
    goal: str = Field(default="", description="The tester writes the turn when `user` is absent.")
    facts: JsonObject = Field(default={}, description="Known to the tester, told when asked for.")
    manner: Literal["plain", "terse", "rambling", "impatient", "changing_mind"] = Field(
        default="plain", description="How the tester writes."
    )
    at_first: str = Field(
        default="", description="With `changing_mind`, what the tester asks for and takes back."
    )
    opening: str = Field(default="", description="Stands in for `goal` in runs without a tester.")
    reply: str = Field(default="", description="Answers a question in runs without a tester.")
    single_reply: bool = Field(
        default=False, description="Ends with the first reply, whose calls are not answered."
    )
    until_decided: bool = Field(
        default=False,
        description="Ends at the first mistake, or once nothing that is expected remains.",
    )
    expect: Expect | None = None
    tags: tuple[str, ...] = Field(default=(), description="The behaviours that this turn tests.")

    @property
    def ends_with_calls(self) -> bool:
        """Whether the right play stops at its last call, so that no words are due."""
        expect = self.expect
        if expect is None or not expect.required_calls:
            return False
        has_words = expect.answer or expect.mentions or expect.withholds or expect.kind != "answer"
        return self.single_reply or (self.until_decided and not has_words)


class FixedPrompt(Record):
    """A benchmark's own prompt: the only message sent, with no native tools."""

    text: str
    syntax: Literal["react", "json_list"]
    fill: bool = False
    """Whether `{tools}` and `{dialogue}` in the text stand for the scenario's own."""


class SimulatedUser(Record):
    """What a benchmark gives the model that plays its user."""

    system: str
    tools: tuple[Tool, ...] = ()
    stop_words: tuple[str, ...] = ()
    """The marks with which it is told to end the conversation."""


class Harness(Record):
    """How a benchmark with a live world conducts a conversation. A limit of 0 is none."""

    held_back: dict[str, int] = {}
    """The turn from which each of these tools is offered."""
    most_replies: int = 0
    """In one turn."""
    most_steps: int = 0
    """Of either side's messages and the tools' answers to them."""
    most_errors: int = 0
    stop_tool: str = ""
    """Where there is no user, the target ends the conversation by calling this."""
    user: SimulatedUser | None = None
    assertions: tuple[str, ...] = ()
    """Statements in prose that must hold of the conversation."""
    spare_tokens: int = 0
    """The context that a conversation needs beyond that of its gold calls."""


class Benchmark(Record):
    """Where a scenario comes from, and what that benchmark's scorer needs."""

    name: str
    slices: dict[str, str] = {}
    position: int = 0
    """Of this snapshot within its dialogue."""
    details: JsonObject = {}
    harness: Harness | None = None


class Scenario(Record):
    """A live script, a benchmark snapshot, or the setting of an imported log."""

    id: str = Field(min_length=1)
    suite: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    cluster: str = ""
    """Shared by scenarios that are not independent, such as the snapshots of one dialogue."""
    variant: str = ""
    system: str = ""
    now: str = ""
    """A fixed clock, in ISO 8601, which the target is told."""
    tools: tuple[Tool, ...] | None = ()
    """None for a log that came without its tool definitions."""
    state: JsonObject = {}
    history: tuple[Message, ...] = ()
    turns: tuple[Turn, ...] = ()
    rubrics: tuple[str, ...] | None = None
    """Left out, the rubrics follow from the expectations."""
    prompt: FixedPrompt | None = None
    benchmark: Benchmark | None = None
    padding: int = 0
    """About this many tokens of unrelated dialogue are sent after the system text."""
    macros: str = ""
    """Jinja macros that the tools' scripts share."""
    ignore: tuple[str, ...] = ()
    """Patterns for the parts of the state that `same_state` does not compare."""

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools or () if tool.name == name), None)

    @property
    def harness(self) -> Harness | None:
        return self.benchmark.harness if self.benchmark else None

    @property
    def prefix(self) -> str:
        """A key that is equal for scenarios whose prompts begin with the same text and tools."""
        return digest_of(self.system, self.now, *(tool.name for tool in self.tools or ()))

    @property
    def unit(self) -> str:
        """What is sampled, held out and resampled as one: its cluster, or else itself."""
        return self.cluster or self.id

    @property
    def computes(self) -> bool:
        return any(tool.computes for tool in self.tools or ())

    def state_turn(self, index: int) -> int | None:
        """The turn whose expected state takes in what this turn does."""
        later = enumerate(self.turns[index:], index)
        return next((at for at, t in later if t.expect and t.expect.compares_state), None)

    @property
    def has_live_state(self) -> bool:
        """Whether it is scored by the state that real tools leave."""
        compares = any(turn.expect and turn.expect.same_state for turn in self.turns)
        return compares and any(tool.binding for tool in self.tools or ())

    def compares_state_of(self, tool: Tool) -> bool:
        """Whether what this real tool does shows in a state that is compared."""
        is_shown = tool.binding and (self.benchmark or tool.binding.shows_state)
        return bool(is_shown) and self.has_live_state

    @property
    def has_expectations(self) -> bool:
        return any(turn.expect is not None for turn in self.turns)
