"""Rebuild the encoder of bot/learn: `python -m training.intent.distil --like TARGET.jsonl ISSUES.jsonl...`"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import click

from bot.learn.encoder import passage
from bot.text.reading import Reading, read_issue
from training.intent import student
from training.intent.rows import lifelike, written
from training.intent.teacher import Teacher, lessons

VARIANTS = 4

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")


@click.command()
@click.argument("issues", nargs=-1, type=_FILE)
@click.option("--like", type=_FILE, required=True, help="Issues of the sort that matters most, which are also remixed.")
def main(issues: tuple[Path, ...], like: Path) -> None:
    """The files are JSON Lines of {title, body}. No label is read."""
    kinds, examples = zip(*written(), *lifelike(), strict=True)
    typical = _read(like)
    readings = [*typical, *(reading for file in issues for reading in _read(file))]
    labelled = list(map(passage, examples))
    real = list(map(passage, readings))
    real += dict.fromkeys(passage(mix) for seed in range(VARIANTS) for mix in _remixed(typical, random.Random(seed)))
    teacher, texts = Teacher(), [*real, *labelled]
    teacher.study(labelled, list(kinds))
    student.save(student.taught(texts, lessons(teacher.read(texts), usual=slice(len(typical)))))


def _read(file: Path) -> list[Reading]:
    with file.open(encoding="utf-8") as lines:
        return [read_issue(issue["title"], issue["body"]) for issue in map(json.loads, lines)]


def _remixed(readings: list[Reading], chance: random.Random) -> Iterator[Reading]:
    """More texts from the same issues: each under another's title, and from a later sentence on."""
    for reading in readings:
        said = _SENTENCE_END.split(reading.prose[:4000])
        yield Reading(chance.choice(readings).title, " ".join(said[chance.randrange(min(len(said), 2)) :]), "")
        if len(said) > 3:
            yield Reading(reading.title, " ".join(said[chance.randrange(len(said) // 3, len(said) - 1) :]), "")
        elif len(reading.prose) > 40:
            yield Reading("", reading.prose, "")


if __name__ == "__main__":
    main()
