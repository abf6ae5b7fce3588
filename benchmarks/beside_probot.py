"""Triagist beside Probot, on the sandbox. docs/speed.md has the method."""

import os
import platform
import random
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TextIO

import click

from benchmarks.faults.postgresql import PostgreSQL, programs
from benchmarks.speed import peer, runs, scale, tables
from benchmarks.speed.stage import Texts
from bot.cli.files import TEXT_FILE, read_rows
from bot.errors import UserError
from bot.sandbox.actions.issues import MAX_BODY, MAX_TITLE

EXAMPLES = Path(__file__).parent.parent / "training" / "types" / "examples"
PEERS = {"Probot": "usual.js", "Probot, tuned": "tuned.js"}


def beside_probot(texts: Texts, size: runs.Size) -> None:
    node = peer.install()
    _note("Measuring, for about eight minutes")
    contenders = (runs.triagist(texts, size), runs.plain_triagist(texts, size))
    ours, plain, *theirs = runs.in_turns(size, *contenders, *(runs.probot(texts, size, it) for it in PEERS.values()))
    peers = dict(zip(PEERS, theirs, strict=True))
    print(tables.beside_probot(size, ours, plain.bursts, peers, runs.time_command(texts)))
    sandbox = (median(load.sandbox_cpu_per_issue for load in each.bursts) for each in (ours, *peers.values()))
    print(f"\nA ratio above 1 is in Triagist's favour. {os.cpu_count()} cores, Python {platform.python_version()},")
    print(f"Node {node}. The sandbox's own CPU time an issue: {', '.join(f'{1000 * it:.1f}' for it in sandbox)} ms.")


def on_postgresql(texts: Texts, size: runs.Size) -> None:
    if programs() is None:
        raise UserError("This needs PostgreSQL's initdb and pg_ctl.")
    results = {}
    for nodes, name in enumerate(("One process", "Two processes"), 1):
        _note(name)
        with PostgreSQL() as database:
            results[name] = runs.alone(replace(size, bursts=1), runs.triagist(texts, size, nodes, database.url))
    print(tables.side_by_side(size, results))


def memory(texts: Texts, size: runs.Size) -> None:
    rows = []
    for count, peak, heap in scale.memory(texts, 50 * size.burst, size.burst, size.burst // 10):
        rows.append([f"{count:,}", tables.megabytes(peak), tables.megabytes(heap)])
        _note(f"{count:,} issues")
    print(tables.table([f"Issues in {size.burst:,} repositories", "Peak memory", "Heap"], rows))


def polling(texts: Texts, size: runs.Size) -> None:
    rows = []
    for installations in (size.burst // 10, size.burst):
        polls, share, resident = scale.idle(texts, installations, proposals=3)
        rows.append([f"{installations:,}", f"{polls:.0f}", f"{share:.0%}", tables.megabytes(resident)])
    print(tables.table(["Installations", "Polls/s", "Share of a core", "Memory"], rows))


RUNS = {"probot": beside_probot, "postgresql": on_postgresql, "memory": memory, "polling": polling}


@click.command()
@click.argument("issues", type=TEXT_FILE, required=False)
@click.option("--run", type=click.Choice(list(RUNS)), default="probot", show_default=True, help="What to measure.")
@click.option("--quick", is_flag=True, help="Tiny loads, to see that it works. The figures mean nothing.")
def main(issues: TextIO | None, run: str, quick: bool) -> None:
    """ISSUES is a JSON Lines file of `title` and `body`. The default is the model-written training examples."""
    sys.setswitchinterval(0.0005)  # Opening an issue must not hold up the sandbox's thread.
    try:
        RUNS[run](_texts(issues) if issues else _examples(), runs.QUICK if quick else runs.FULL)
    except UserError as error:
        raise click.ClickException(str(error)) from None


def _texts(*files: TextIO) -> Texts:
    rows = [row for file in files for row in read_rows(file) if row["title"].strip()]
    if not rows:
        raise UserError("The file holds no issue with a title.")
    random.Random(0).shuffle(rows)
    return [(row["title"][:MAX_TITLE], row["body"][:MAX_BODY]) for row in rows]


def _examples() -> Texts:
    with ExitStack() as stack:
        return _texts(*(stack.enter_context(path.open(encoding="utf-8")) for path in sorted(EXAMPLES.glob("*.jsonl"))))


def _note(step: str) -> None:
    click.echo(f"{step} …", err=True)


if __name__ == "__main__":
    main()
