"""A process that runs the user's code: an agent, or tools in a sandbox."""

import asyncio
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from tooljudge.conversations.base import jsontext
from tooljudge.conversations.base.files import MEGABYTE
from tooljudge.conversations.base.record import JsonObject
from tooljudge.conversations.base.secrets import Masker

LONGEST_EVENT = 16 * MEGABYTE
_SECONDS_TO_END = 2.0


class Host:
    """One process. It takes an order, and answers with an event, each a line of JSON."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._orders, self._events = process.stdin, process.stdout
        self._printing = asyncio.create_task(_pass_on(process.stderr))
        self.is_closed = False

    @classmethod
    async def start(cls, command: Sequence[str]) -> Self:
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            limit=LONGEST_EVENT,
            # Otherwise Ctrl+C would reach the user's code, and be recorded as its failure.
            start_new_session=True,
        )
        return cls(process)

    async def ask(self, order: JsonObject | None, seconds: float) -> JsonObject:
        """A process that dies is closed, and gives `failed`. So is one that hangs, with `hung`."""
        try:
            async with asyncio.timeout(seconds):
                if order:
                    self._orders.write(json.dumps(order).encode() + b"\n")
                if line := await self._events.readline():
                    return dict(jsontext.loads(line))
                event = {"failed": f"its process ended with status {await self._process.wait()}"}
        except TimeoutError:
            event = {"hung": ""}
        except ValueError as error:
            event = {"failed": f"its call or reply is too large or too deep to keep ({error})"}
        await self.close(gently=False)
        return event

    async def close(self, *, gently: bool) -> None:
        """Whatever it started ends with it. `gently` lets its exit handlers run first."""
        if self.is_closed:
            return
        self.is_closed = True
        self._orders.close()
        try:
            if gently:
                await self._ended()
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
        await self._ended()
        self._printing.cancel()

    async def _ended(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_END):
                while await self._events.read(MEGABYTE):
                    pass
                await self._process.wait()
                await asyncio.wait([self._printing])


async def _pass_on(printed: asyncio.StreamReader) -> None:
    """Output is relayed, since a progress bar or a full-screen interface may own the terminal."""
    masked, held = Masker(), b""
    try:
        while chunk := await printed.read(MEGABYTE):
            held += chunk
            end = _end_of_whole_lines(held) if len(held) < MEGABYTE else len(held)
            sys.stderr.write(masked(held[:end].decode(errors="replace")))
            held = held[end:]
    finally:
        sys.stderr.write(masked(held.decode(errors="replace")))


def _end_of_whole_lines(text: bytes) -> int:
    """A key is known only when it is whole, and a private key takes several lines."""
    begin = text.rfind(b"-----BEGIN ")
    if begin >= 0 and not re.search(rb"-----END .*[\r\n]", text[begin:]):
        text = text[:begin]
    return max(text.rfind(b"\n"), text.rfind(b"\r")) + 1
