"""Putting questions to the child process. One serves all of them, and is let go when none has come for a while."""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar

from pydantic import BaseModel

from bot.llm.failure import ModelFailure

Answer = TypeVar("Answer", bound=BaseModel)

IDLE_SECONDS = 30
STARTING_SECONDS = 60
_LONGEST_LINE = 2**24


class ModelProcess:
    def __init__(self) -> None:
        self._child: _Child | None = None
        self._starting = asyncio.Lock()

    async def ask(
        self, instructions: str, text: str, schema: type[Answer], most_tokens: int, seconds: float
    ) -> tuple[Answer, int]:
        """The answer and the tokens that it cost. Raises ModelFailure."""
        name = f"{schema.__module__}:{schema.__name__}"
        question = {"instructions": instructions, "text": text, "schema": name, "most_tokens": most_tokens}
        try:
            async with self._starting:
                if self._child is None or not self._child.is_open:
                    self._child = _Child(await _start())
            async with asyncio.timeout(seconds + STARTING_SECONDS):
                outcome = await self._child.ask(question)
        except OSError as error:  # also a timeout
            raise ModelFailure("failed") from error
        if "failure" in outcome:
            raise ModelFailure(outcome["failure"], outcome["tokens"])
        return schema.model_validate(outcome["answer"]), outcome["tokens"]


async def _start() -> asyncio.subprocess.Process:
    # -P keeps the working folder off the import path. A traceback could quote an issue, so none reaches the log.
    command = sys.executable, "-P", "-m", "bot.llm.child"
    pipe = subprocess.PIPE
    return await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, limit=_LONGEST_LINE
    )


class _Child:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listening = asyncio.create_task(self._listen())
        self.is_open = True

    async def ask(self, question: dict[str, Any]) -> dict[str, Any]:
        key = next(self._ids)
        self._waiting[key] = asyncio.get_running_loop().create_future()
        try:
            if not self.is_open or self._input.is_closing():
                raise BrokenPipeError
            self._input.write(json.dumps({"id": key, **question}).encode() + b"\n")
            return await self._waiting[key]
        finally:
            del self._waiting[key]

    async def _listen(self) -> None:
        try:
            while line := await self._next_line():
                outcome = json.loads(line)
                if (waiting := self._waiting.get(outcome["id"])) and not waiting.done():
                    waiting.set_result(outcome)
        finally:
            self.is_open = False
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_exception(BrokenPipeError())
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()

    async def _next_line(self) -> bytes:
        """Empty when the child has ended, or is idle."""
        while True:
            try:
                async with asyncio.timeout(IDLE_SECONDS):
                    return await self._output.readline()
            except TimeoutError:
                if not self._waiting:
                    return b""
