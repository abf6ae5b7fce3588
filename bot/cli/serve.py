import asyncio

import click
import uvicorn

from bot.errors import UserError
from bot.settings import Settings, from_environment


@click.command()
def serve() -> None:
    """Receive GitHub's webhooks and act on them."""
    from bot import app  # Slow to import, and `triagist --help` does not need it.

    settings = from_environment(Settings)
    if not settings.has_credentials:
        raise UserError("Set APP_ID, WEBHOOK_SECRET, and PRIVATE_KEY or PRIVATE_KEY_PATH.")
    with asyncio.Runner(loop_factory=uvicorn.Config("", log_config=None).get_loop_factory()) as runner:
        runner.run(app.serve(settings))
