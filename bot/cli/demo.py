"""`triagist demo`."""

import io
import sys

import click


@click.command()
@click.argument("title", required=False)
@click.option("--body", help="The text of the issue with that title.")
@click.option("--details", is_flag=True, help="Unfold what the comments fold away.")
def demo(title: str | None, body: str | None, details: bool) -> None:
    """Watch the bot work against a local stand-in for GitHub.

    It gets a sample issue, or one with this TITLE. It needs no account and no network, and leaves nothing behind.
    """
    from bot.sandbox.demo.story import play

    if body is not None and title is None:
        raise click.UsageError("--body needs a TITLE.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal or pipe takes emoji.
    play(title, body, unfold=details)
