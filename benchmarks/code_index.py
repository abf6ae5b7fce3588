"""Time indexing and searching a real code base: `python benchmarks/code_index.py ISSUES.jsonl [--source FOLDER]`.

The default code base is the Python packages installed beside Triagist. Times are CPU time.
"""

import ast
import json
import random
import statistics
import sysconfig
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bot.codebase.archive import archive_entries
from bot.codebase.building import build_index
from bot.codebase.files import is_secondary, is_worth_reading
from bot.codebase.history import History
from bot.codebase.index import CodeIndex
from bot.codebase.search import search
from bot.text.reading import Reading, read_issue

AWKWARD = {
    "one 65,000-character line": "a" * 65_000,
    "3,000 identifiers": " ".join(f"`load_thing{n}()`" for n in range(3_000)),
    "1,000 frames": "```\n" + "".join(f'File "/x/p{n}/__init__.py", line {n}, in run\n' for n in range(1_000)),
    "8,000 quotations": '"must be a valid one" ' * 8_000,
}


def pack(source: Path, count: int, target: Path) -> list[Path]:
    paths = sorted(
        path
        for path in source.rglob("*.*")
        if path.is_file() and is_worth_reading(path.relative_to(source).as_posix(), path.stat().st_size)
    )
    chosen = random.Random(0).sample(paths, min(count, len(paths)))
    with tarfile.open(target, "w:gz", compresslevel=1) as archive:
        for path in chosen:
            archive.add(path, f"root/{path.relative_to(source).as_posix()}")
    return chosen


def reports(source: Path, paths: list[Path]) -> Iterator[tuple[str, str, str]]:
    """For the first `raise` with a message in each Python file: the file, the message filled in, and the frame."""
    for path in paths:
        name = path.relative_to(source).as_posix()
        if path.suffix == ".py" and not is_secondary(name):
            yield from islice(_raised(name, ast.parse(path.read_bytes())), 1)


def _raised(name: str, module: ast.Module) -> Iterator[tuple[str, str, str]]:
    for function in (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)):
        for node in ast.walk(function):
            match node:
                case ast.Raise(exc=ast.Call(args=[ast.JoinedStr() | ast.Constant(str()) as text, *_])):
                    parts = text.values if isinstance(text, ast.JoinedStr) else [text]
                    message = "".join(str(part.value) if isinstance(part, ast.Constant) else "x42" for part in parts)
                    frame = f'File "/srv/app/{name}", line {node.lineno}, in {function.name}'
                    yield name, f"ValueError: {message}", frame


def timed_search(index_file: Path, reading: Reading) -> tuple[float, list[str]]:
    started = time.process_time()
    with closing(CodeIndex(index_file)) as index:
        found = search(index, reading)
    return (time.process_time() - started) * 1000, [file.path for file in found.likely_files]


@click.command()
@click.argument("issues", type=click.Path(exists=True, path_type=Path))
@click.option("--source", type=click.Path(exists=True, path_type=Path), default=sysconfig.get_path("purelib"))
@click.option("--files", default=5_000)
def main(issues: Path, source: Path, files: int) -> None:
    rows = map(json.loads, issues.read_bytes().splitlines())
    readings = [read_issue(row["title"], row["body"]) for row in rows]
    with TemporaryDirectory() as folder:
        tarball, index_file = Path(folder, "code.tar.gz"), Path(folder, "index")
        paths = pack(source, files, tarball)
        count, size = len(paths), sum(path.stat().st_size for path in paths)
        started = time.process_time()
        with tarball.open("rb") as stream:
            build_index(index_file, archive_entries(stream), "", History())
        seconds = time.process_time() - started
        print(
            f"{count} files, {size / 1e6:.0f} MB: indexed in {seconds:.1f} s, {index_file.stat().st_size / 1e6:.1f} MB"
        )
        times, linked = zip(*(timed_search(index_file, reading) for reading in readings), strict=True)
        median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
        print(f"{len(times)} issues: median {median:.1f} ms, p99 {p99:.1f} ms, slowest {max(times):.1f} ms")
        print(f"issues with likely files: {statistics.mean(map(bool, linked)):.1%}")
        outcomes: dict[str, Counter[str]] = {"message": Counter(), "frame": Counter()}
        for path, *logs in reports(source, paths):
            for counter, log in zip(outcomes.values(), logs, strict=True):
                likely = timed_search(index_file, Reading("", "", log))[1]
                counter["none" if not likely else "right" if likely[0] == path else "wrong"] += 1
        for clue, counter in outcomes.items():
            print(f"first likely file from a {clue} alone: {dict(counter)}")
        for name, body in AWKWARD.items():
            print(f"{name}: {timed_search(index_file, read_issue('Crash', body))[0]:.1f} ms")


if __name__ == "__main__":
    main()
