"""Speed and size of the duplicate index, in CPU time, through the same calls as the server's.

    python benchmarks/duplicates.py ISSUES [DATABASE_URL]

ISSUES is JSON Lines of {title, body}. Larger sizes repeat them, each copy with a tenth of its terms made its own.
The database is a temporary SQLite file unless an empty one is named.
"""

import json
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from bot.learning.indexes import catch_up, load_copy
from bot.similar.terms import HASH_SHIFT, issue_terms
from bot.store import similar
from bot.store.database import create_engine
from bot.store.schema import metadata

SIZES = (500, 5_000, 50_000)
QUERIES = 200


def entry(number, terms):
    return similar.Entry(number, 1, True, "A title", terms.tobytes(), 0.1)


def varied(terms, chance):
    noise = chance.integers(1 << 32, size=len(terms), dtype=np.uint64) * (chance.random(len(terms)) < 0.1)
    return np.sort(terms ^ noise << HASH_SHIFT)


def measure(engine, size, rows, known):
    chance = np.random.default_rng(0)
    with engine.begin() as db:
        similar.save(db, size, [entry(at, varied(known[at % len(known)], chance)) for at in range(size)])
    with engine.begin() as db:
        tracemalloc.start()
        load_copy(db, size)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        started = time.process_time()
        copy = load_copy(db, size)
        load = time.process_time() - started
    queries, wholes = [], []
    for number, row in enumerate(rows[-QUERIES:], size):
        started = time.process_time()
        terms = issue_terms(row["title"], row["body"] or "")
        found = copy.index.nearest(terms, 3, number)
        queries.append(time.process_time() - started)
        with engine.begin() as db:
            catch_up(db, size, copy)
            similar.headings(db, size, [near.number for near in found])
        with engine.begin() as db:
            similar.save(db, size, [entry(number, terms)])
        wholes.append(time.process_time() - started)
    times = [np.median(queries), np.quantile(queries, 0.99), np.median(wholes), load]
    cells = [f"{seconds * 1000:.1f} ms" for seconds in times] + [
        f"{n / 2**20:.1f} MB" for n in (copy.index.nbytes, peak)
    ]
    print(f"| {size:,} |", " | ".join(cells), "|")


def main(path, address=None):
    with Path(path).open(encoding="utf-8") as lines, tempfile.TemporaryDirectory() as folder:
        rows = [json.loads(line) for line in lines]
        known = [issue_terms(row["title"], row["body"] or "") for row in rows[:-QUERIES]]
        engine = create_engine(address or f"sqlite:///{folder}/index.db")
        metadata.create_all(engine, [similar.issue_indexes, similar.indexed_issues])
        print("| Issues | Query, median | Query, p99 | Query and indexing | First load | Index | Peak while loading |")
        for size in SIZES:
            measure(engine, size, rows, known)


if __name__ == "__main__":
    main(*sys.argv[1:])
