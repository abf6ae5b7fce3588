"""The model-written examples, each with its kind."""

from pathlib import Path

from bot.learn.intent import KINDS
from bot.text.reading import Reading


def written() -> list[tuple[str, Reading]]:
    """The tidy ones in examples/: a file for each kind, and a line of `title | body` for each issue."""
    return [
        (kind, _reading(line))
        for kind in KINDS
        for line in (Path(__file__).with_name("examples") / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
    ]


def lifelike() -> list[tuple[str, Reading]]:
    """The untidy ones in issues/: a file for each field of software, with lines of `kind | title | body`."""
    return [
        (kind, _reading(issue))
        for file in sorted(Path(__file__).with_name("issues").glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        for kind, issue in [line.split(" | ", 1)]
    ]


def _reading(line: str) -> Reading:
    title, _, body = line.partition(" | ")
    return Reading(title.removesuffix(" |"), body, "")
