"""`triagist classify`"""

import sys
from collections.abc import Iterator
from typing import Any, TextIO

import click
import orjson

from bot.classify.classifier import classify as classify_reading
from bot.classify.record import classification_record
from bot.classify.result import Classification, Evidence
from bot.cli.files import TEXT_FILE, read_rows, read_text
from bot.text.reading import Reading, read_description, read_issue


@click.command()
@click.argument("text", nargs=-1)
@click.option("--file", type=TEXT_FILE, help="Read the description from a file. Its first line is the title.")
@click.option("--batch", type=TEXT_FILE, help="JSON Lines of {title, body}. Prints one JSON object a line.")
@click.option("--format", "output", type=click.Choice(["text", "json", "yaml"], case_sensitive=False))
@click.option("--rules", is_flag=True, help="Use the keyword rules instead of the model.")
def classify(text: tuple[str, ...], file: TextIO | None, batch: TextIO | None, output: str | None, rules: bool) -> None:
    """Choose the workflow for a description given as TEXT, in a file or on standard input."""
    for reading in _readings(text, file, batch):
        result = classify_reading(reading, Evidence(), rules=rules)
        print(
            _formatted(
                result, {"classification": classification_record(result)}, output or ("json" if batch else "text")
            )
        )


def _readings(text, file, batch) -> Iterator[Reading]:
    if batch:
        for row in read_rows(batch):
            yield read_issue(row["title"], row["body"])
    else:
        yield read_description(" ".join(text) if text else read_text(file or sys.stdin))


def _formatted(result: Classification, answer: dict[str, Any], output: str) -> str:
    if output != "text":
        return orjson.dumps(answer).decode()
    return f"{result.task_type} ({result.confidence}%)\n{result.reasoning}"
