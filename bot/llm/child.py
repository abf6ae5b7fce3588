"""The process that holds the model's library, which would add up to 95 MB to the server for good.

It reads a JSON line for each question, writes one for each outcome as that comes, and ends with its input.
"""

import asyncio
import json
import sys
from pkgutil import resolve_name
from typing import Any

from bot.llm.client import ask
from bot.llm.failure import ModelFailure
from bot.llm.settings import ModelSettings, model_settings


async def main(settings: ModelSettings) -> None:
    async with asyncio.TaskGroup() as questions:
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            questions.create_task(_answer(settings, json.loads(line)))


async def _answer(settings: ModelSettings, asked: dict[str, Any]) -> None:
    outcome: dict[str, object]
    try:
        schema = resolve_name(asked["schema"])
        answer, tokens = await ask(settings, asked["instructions"], asked["text"], schema, asked["most_tokens"])
        outcome = {"answer": answer.model_dump(mode="json"), "tokens": tokens}
    except ModelFailure as failure:
        outcome = {"failure": str(failure), "tokens": failure.tokens}
    except Exception:  # A server that is only nearly compatible can make the library raise anything.
        outcome = {"failure": "failed", "tokens": None}
    print(json.dumps({"id": asked["id"], **outcome}), flush=True)


if __name__ == "__main__" and (configured := model_settings()):
    asyncio.run(main(configured))
