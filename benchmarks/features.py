"""CPU time of every feature, through every interface. The method is in docs/feature-speed.md.

python -m benchmarks.features ISSUES.jsonl [commands] [cli] [shapes]   # lines of {title, body, label}
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.shapes import SHAPES
from benchmarks.tasks import generated
from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess
from bot.tasks.values import DEFAULT_FOLDER

SCALES = (1, 10)
# The usual sizes. The issue that is timed has the words of one issue, or of ten.
ISSUES, TASKS, NOTE_ITEMS, BATCH, EXAMPLES = 200, 100, 10, 1_000, 300
REPEATS = 10
CONFIG = "comments: always\ntasks: {batch_seconds: 0}\n"  # so that an approval pays for its pull request
TOKEN = "the-benchmark's-admin-token"
READING = ("/classify", "/route", "/similar", "/task next", "/task list", "/task progress", "/task graph")
WITH_TEXT = ("/classify", "/similar", "/route", "/extract-issues", "/task parse", "/task add", "@triagist")

Rows = list[dict[str, str]]


def some(rows: Rows, count: int, start: int = 0) -> Rows:
    return list(islice(cycle(rows), start, start + count))


def body_of(rows: Rows) -> str:
    return "\n\n".join(row["body"] or "" for row in rows)[:65_000]


def note_of(rows: Rows) -> str:
    """Issues' titles, each with the start of its text, as a list of work."""
    items = (f"- {row['title']}\n  {' '.join((row['body'] or '').split())[:150]}" for row in rows)
    return "## Action items\n\n" + "\n".join(items)


class Bench:
    """A real server, and what things cost it."""

    def __init__(self, server: ServerProcess) -> None:
        self.server, self.github, self._process = server, server.github, psutil.Process(server.process.pid)
        self._people = 0

    def repository(self, name: str, rows: Rows, tasks: int):
        files = {f"{DEFAULT_FOLDER}/{name}": text for name, text in generated(tasks).items()}
        repository = self.github.repository(f"acme/{name}", files | {".github/triagist.yml": CONFIG})
        for row in rows:
            self.github.user("sam").open_issue(repository, row["title"][:256], body_of([row]))
        self.server.settle(within=10, timeout=900)
        return repository

    def maintainer(self, repository):
        """A new one each time, since one person's commands are limited."""
        self._people += 1
        return self.github.member(repository, f"maya{self._people}", "write")

    def cost(self, *actions: Callable[[], object]) -> tuple[float, float]:
        """Milliseconds of CPU: in all, and on the event loop's thread. Medians, since chores run at any time."""
        costs = []
        for action in actions:
            before = self._used()
            action()
            self.server.settle(timeout=300)
            costs.append([1000 * (now - then) for now, then in zip(self._used(), before, strict=True)])
        total, on_loop = map(median, zip(*costs, strict=True))
        return total, on_loop

    def _used(self) -> tuple[float, float]:
        loop = min(self._process.threads(), key=lambda thread: thread.id != self._process.pid)
        return sum(self._process.cpu_times()[:2]), loop.user_time + loop.system_time


@contextmanager
def serving(folder: Path) -> Iterator[Bench]:
    quiet = {"POLL_SECONDS": "3600", "INDEX_DELAY_SECONDS": "3600", "ADMIN_TOKEN": TOKEN}
    with Sandbox() as github, ServerProcess(github, folder, UNPACED | quiet) as server:
        github.limits.lift()
        github.webhooks.concurrency = 20
        yield Bench(server)


def commands(rows: Rows, folder: Path) -> None:
    table = defaultdict(list)
    for scale in SCALES:
        with serving(folder / f"commands-{scale}") as bench:
            for name, (total, on_loop) in _command_costs(bench, rows, scale):
                table[name].append(f"{total:.0f} ms ({on_loop:.0f})")
    _print(("In all (on the event loop)", "Usual", "Ten times"), table)


def _command_costs(bench: Bench, rows: Rows, scale: int) -> Iterator[tuple[str, tuple[float, float]]]:
    repository = bench.repository("shop", some(rows, ISSUES * scale), TASKS * scale)

    def open_each(text_of: Callable[[Rows], str], size: int) -> tuple[float, float]:
        texts = [some(rows, size, start=ISSUES * scale + turn * size) for turn in range(REPEATS)]
        opening = partial(bench.github.user("sam").open_issue, repository)
        return bench.cost(*(partial(opening, text[0]["title"][:256], text_of(text)) for text in texts))

    def say(words: str) -> tuple[float, float]:
        issues = repository.issues[-REPEATS:]
        return bench.cost(*(partial(bench.maintainer(repository).comment, issue, words) for issue in issues))

    yield "An issue is opened", open_each(body_of, scale)
    say("/task check")  # The first reads the task files.
    yield from ((f"`{command}`", say(command)) for command in READING)
    open_each(note_of, NOTE_ITEMS * scale)
    notes = repository.issues[-REPEATS:]
    for command in ("/extract-issues", "/task parse"):
        for words in (command, f"{command} create all"):
            actions = (partial(bench.maintainer(repository).comment, note, words) for note in notes)
            yield f"`{words}`", bench.cost(*actions)
    with httpx.Client(base_url=bench.server.url, trust_env=False, timeout=60) as browser:
        browser.post("/dashboard/sign-in", data={"token": TOKEN})
        for name, query in (("Dashboard", ""), ("Dashboard of one repository", "?repository=acme/shop")):
            if "acme/shop" not in browser.get(f"/dashboard{query}").text:
                raise RuntimeError("The dashboard did not open")
            yield name, bench.cost(*[partial(browser.get, f"/dashboard{query}")] * REPEATS)


def shapes(rows: Rows, folder: Path) -> None:
    costs = defaultdict(dict)
    with serving(folder / "shapes") as bench:
        repository = bench.repository("shop", some(rows, ISSUES), TASKS)
        for shape, text in SHAPES.items():
            person = bench.maintainer(repository)
            for name, title in (("An issue's body", "Login"), ("The body of meeting notes", "Meeting notes")):
                costs[name][shape] = bench.cost(partial(person.open_issue, repository, title, text))
            for command in WITH_TEXT:
                issue = person.open_issue(repository, "Login fails", "")
                bench.server.settle()
                costs[f"`{command} …`"][shape] = bench.cost(partial(person.comment, issue, f"{command} {text}"))
        if failures := [line for line in bench.server.log.splitlines() if "failed" in line]:
            raise RuntimeError("\n".join(failures))
    table = {name: [_slowest(found, 0), _slowest(found, 1)] for name, found in costs.items()}
    _print((f"The slowest of {len(SHAPES)} shapes, as", "In all", "On the event loop"), table)


def _slowest(costs: dict[str, tuple[float, float]], column: int) -> str:
    shape = max(costs, key=lambda shape: costs[shape][column])
    return f"{costs[shape][column]:.0f} ms ({shape})"


def cli(rows: Rows, folder: Path) -> None:
    table = defaultdict(list)
    for scale in (*SCALES, None):
        here = folder / f"cli-{scale}"
        here.mkdir()
        with Sandbox() as github:
            lines = _sized_lines(github, rows, here, scale) if scale else _shaped_lines(here)
            environment = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.user("sam").token}
            slowest = defaultdict(float)
            for line in lines:
                name = "The slowest other `task` command" if line in _TASK_LINES else f"`{line}`"
                slowest[name] = max(slowest[name], _run(line, here, environment))
        for name, seconds in slowest.items():
            table[name].append(f"{seconds:.2f} s")
    _print(("`triagist …`", "Usual", "Ten times", "Shapes"), table)


def _sized_lines(github: Sandbox, rows: Rows, here: Path, scale: int) -> list[str]:
    (here / "issue.md").write_text(f"{rows[0]['title']}\n{body_of(some(rows, scale))}", encoding="utf-8")
    (here / "note.md").write_text(note_of(some(rows, NOTE_ITEMS * scale)), encoding="utf-8")
    _write_rows(here / "issues.jsonl", some(rows, BATCH * scale))
    _write_rows(here / "examples.jsonl", some(rows, EXAMPLES * scale))
    (here / DEFAULT_FOLDER).mkdir(parents=True)
    for name, text in generated(TASKS * scale).items():
        (here / DEFAULT_FOLDER / name).write_text(text, encoding="utf-8")
    (here / "triagist.yml").write_text(f"learn_labels: {[f'area/{n}' for n in range(5 * scale)]}", encoding="utf-8")
    repository = github.repository("acme/shop", installed=False)
    for row in some(rows, ISSUES * scale):
        github.user("sam").open_issue(repository, row["title"][:256], body_of([row]))
    return [
        *_ON_TEXT,
        "learn examples.jsonl --predict examples.jsonl",
        *_TASK_LINES,
        "backfill acme/shop",
        "doctor --config triagist.yml",
    ]


_TASK_LINES = [
    f"task {line}"
    for line in (
        *("list", "next", "show 1", "progress", "graph", "check", "add Export", "pick 1", "block 2 Waiting"),
        *("status 2 pending", "priority 2 low", "tick 1 all", "done 1", "archive 1"),
    )
]
_ON_TEXT = (
    "classify --file issue.md --repo .",
    "similar --batch issues.jsonl",
    "extract note.md",
    "task parse note.md --yes --dir planned",
)


def _shaped_lines(here: Path) -> list[str]:
    for name in ("issue.md", "note.md"):
        (here / name).write_text("\n\n".join(SHAPES[shape] for shape in ("boxes", "nested list", "sentences")), "utf-8")
    rows = [{"title": shape, "body": text, "label": len(shape) % 2} for shape, text in SHAPES.items()]
    for name in ("issues.jsonl", "examples.jsonl"):
        _write_rows(here / name, rows)
    return [*_ON_TEXT, "learn examples.jsonl --predict examples.jsonl"]


def _write_rows(path: Path, rows: Rows) -> None:
    path.write_text("".join(json.dumps(row | {"id": at}) + "\n" for at, row in enumerate(rows)), encoding="utf-8")


def _run(line: str, here: Path, environment: dict[str, str]) -> float:
    own = {"PATH": os.environ["PATH"], "XDG_CACHE_HOME": str(here.parent / "cache"), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "bot", *line.split()]
    with subprocess.Popen(command, cwd=here, env=own | environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"triagist {line} failed")
    return used.ru_utime + used.ru_stime


def _print(heading: tuple[str, ...], table: dict[str, list[str]]) -> None:
    print(f"\n| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}")
    for name, cells in table.items():
        print(f"| {' | '.join([name, *cells, *[''] * (len(heading) - 1 - len(cells))])} |", flush=True)


if __name__ == "__main__":
    PARTS = {"commands": commands, "cli": cli, "shapes": shapes}
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        issues = [json.loads(line) for line in file]
    with TemporaryDirectory() as scratch:
        for part in sys.argv[2:] or PARTS:
            PARTS[part](issues, Path(scratch))
