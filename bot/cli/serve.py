import sys

import click


@click.command()
def serve() -> None:
    """Receive GitHub's webhooks and act on them.

    Without credentials, it prints the link to a page that creates the GitHub App.
    """
    # httpx and structlog import rich if they can. It would hold 3 MB, and the server has no use for it.
    sys.modules["rich"] = None  # type: ignore[assignment]
    from bot import app  # Slow to import, and `triagist --help` does not need it.

    del sys.modules["rich"]
    app.run()
