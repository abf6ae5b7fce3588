import click


@click.command()
def serve() -> None:
    """Receive GitHub's webhooks and act on them.

    Without credentials, it prints the link to a page that creates the GitHub App.
    """
    from bot import app  # Slow to import, and `triagist --help` does not need it.

    app.run()
