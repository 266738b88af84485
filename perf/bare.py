"""The floor: the job's requests from a bare aiohttp loop. Prints how many were graded correct."""

import asyncio
import json
import sys
from typing import Any

import aiohttp
import job


async def correct_grades(url: str, conversations: int, concurrency: int) -> int:
    waiting = iter(range(conversations))
    tools = [{"type": "function", "function": job.TOOL}]

    async def ask(**body: object) -> Any:
        async with session.post(f"{url}/chat/completions", json=body) as response:
            return (await response.json())["choices"][0]["message"]

    async def is_correct(number: int) -> bool:
        messages = [{"role": "user", "content": job.question(number)}]
        messages.append(reply := await ask(model=job.TARGET, messages=messages, tools=tools))
        call = reply["tool_calls"][0]["id"]
        messages.append({"role": "tool", "tool_call_id": call, "content": json.dumps(job.RESULT)})
        messages.append(await ask(model=job.TARGET, messages=messages, tools=tools))
        shown = [{"role": "user", "content": json.dumps(messages)}]
        return "GRADE: C" in (await ask(model=job.JUDGE, messages=shown))["content"]

    async def work() -> int:
        return sum([await is_correct(number) for number in waiting])

    async with aiohttp.ClientSession() as session:
        return sum(await asyncio.gather(*(work() for _ in range(concurrency))))


if __name__ == "__main__":
    print(asyncio.run(correct_grades(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
