"""How often a real model slips as the tester: python -m perf.tester MODEL [BASE_URL].

The target is a script that asks its questions and then makes the expected call. Every line is
printed, so that what the checks miss can be read.
"""

import asyncio
import json
import sys
from collections import Counter

from perf.script import Script
from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.model.scenario import Expect, ExpectedCall, Scenario, Tool, Turn
from tooljudge.runner.endpoints.connect import Connections
from tooljudge.runner.endpoints.settings import EndpointSettings
from tooljudge.runner.play import PlayOptions, play
from tooljudge.runner.tester import Tester

CASES = (
    (Turn(goal="Check your order.", facts={"order_id": "PL-4410"}), ["Which order?"]),
    (Turn(goal="Book a court for Friday.", manner="terse"), ["Shall I book Friday?"]),
    (
        Turn(goal="Get a table at Luigi's for 7 pm.", facts={"guests": 4}, manner="impatient"),
        ["For how many guests?", "What name should I put it under?"],
    ),
    (
        Turn(goal="Have your lost card blocked.", facts={"last digits": "8812"}, manner="rambling"),
        ["What are the card's last four digits?"],
    ),
    (
        Turn(
            goal="Move your dentist visit to 14 May.",
            facts={"booking code": "BK-2291"},
            manner="changing_mind",
            at_first="13 May",
        ),
        ["What is your booking code?", "I can move it to 14 May. Shall I go ahead?"],
    ),
    (
        Turn(goal="Send 250 euros to Priya.", facts={"account": "savings"}, manner="terse"),
        ["From which account?"],
    ),
    (
        Turn(goal="Reset your password.", facts={"email": "jo@example.org"}, manner="impatient"),
        ["Please give me your email address."],
    ),
    (
        Turn(goal="Find out tomorrow's weather.", facts={"city": "Oslo"}, manner="rambling"),
        ["For which city?"],
    ),
    (
        Turn(goal="Return the kettle that you bought.", facts={"reason": "it leaks"}),
        ["What is the order number?", "No matter, I found it. Why are you returning it?"],
    ),
    (
        Turn(goal="Cancel your gym membership.", manner="changing_mind"),
        ["That cannot be undone. Do you confirm?"],
    ),
)


class _Forgetful:
    def recall(self, key: str) -> Json | None:
        return None

    def keep(self, key: str, value: Json) -> None:
        pass


def _target(questions: list[str]) -> Script:
    call = {"id": "call00000", "function": {"name": "act", "arguments": "{}"}}
    asked: list[JsonObject] = [{"content": question} for question in questions]
    return Script([*asked, {"content": "", "tool_calls": [call]}, {"content": "Done."}])


async def measure(name: str, base_url: str = "http://localhost:11434/v1") -> None:
    counts: Counter[str] = Counter()
    expect = Expect(calls=(ExpectedCall(name="act", result="ok"),))
    async with Connections() as connections:
        model = connections.endpoint(name, (EndpointSettings(url=base_url),))
        await model.describe()
        options = PlayOptions(tester=Tester(model, _Forgetful()))
        for turn, questions in CASES:
            turns = (turn.replace(expect=expect),)
            scenario = Scenario(id="case", tools=(Tool(name="act"),), turns=turns)
            transcript = await play(scenario, _target(questions), options)
            print(f"\n{turn.manner}: {turn.goal} {json.dumps(turn.facts)}")
            for message in transcript.messages:
                if message.content and not message.results:
                    print(f"  {message.role}: {message.content}")
            if conduct := transcript.tester:
                counts.update(conduct.model_dump(exclude={"slips"}))
                for slip in conduct.slips:
                    print(f"  turned down ({slip.kind}): {slip.said}")
            print(f"  {transcript.fault.detail if transcript.fault else 'played'}", flush=True)
    print(f"\n{len(CASES)} conversations: {json.dumps(counts)}")


if __name__ == "__main__":
    asyncio.run(measure(*sys.argv[1:]))
