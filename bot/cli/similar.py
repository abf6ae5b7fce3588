"""`triagist similar`: for each issue in a file, the most similar earlier ones."""

import json
from collections import deque
from typing import TextIO

import click

from bot.cli.files import TEXT_FILE, read_rows
from bot.errors import UserError
from bot.similar.index import Index
from bot.similar.likely import MEMORY, MENTIONS, bar, likely
from bot.similar.terms import issue_terms


@click.command()
@click.option("--batch", type=TEXT_FILE, required=True, help="JSON Lines of {id, title, body}, oldest first.")
@click.option("--top", type=click.IntRange(1, 100), default=MENTIONS, show_default=True, help="How many to list.")
def similar(batch: TextIO, top: int) -> None:
    """Find likely duplicates. Prints {id, similar: [{id, score, shown}]} for each issue."""
    index = Index()
    ids: list[object] = []
    seen: set[str] = set()
    best_scores: deque[float] = deque(maxlen=MEMORY)
    for position, row in enumerate(read_rows(batch, "id")):
        if str(row["id"]) in seen:
            raise UserError(f"{batch.name}: the id {row['id']} is used twice")
        terms = issue_terms(row["title"], row["body"])
        neighbours = index.nearest(terms, top, position)
        shown = likely(neighbours, bar(best_scores))
        found = [{"id": ids[near.number], "score": round(near.score, 3), "shown": near in shown} for near in neighbours]
        click.echo(json.dumps({"id": row["id"], "similar": found}))
        index.put(position, terms)
        ids.append(row["id"])
        seen.add(str(row["id"]))
        best_scores.append(neighbours[0].score if neighbours else 0)
