"""The model-written examples in examples/: a file for each kind, and a line of `title | body` for each issue."""

from pathlib import Path

from bot.learn.intent import KINDS
from bot.text.reading import Reading


def written() -> list[tuple[str, Reading]]:
    return [
        (kind, Reading(title, body, ""))
        for kind in KINDS
        for line in (Path(__file__).with_name("examples") / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
        for title, _, body in [line.partition(" | ")]
    ]
