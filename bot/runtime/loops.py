import asyncio
from collections.abc import Awaitable, Callable

from bot.runtime.logs import describe, log


def repeat(step: Callable[[], Awaitable[None]], seconds: float) -> asyncio.Task[None]:
    """Run `step` until cancelled, with a pause between runs. A failure is logged and ends nothing."""

    async def forever() -> None:
        while True:
            try:
                await step()
            except Exception as error:
                log.warning("background step failed", step=step.__name__.lstrip("_"), error=describe(error))
                await asyncio.sleep(1)
            await asyncio.sleep(seconds)

    return asyncio.create_task(forever())
