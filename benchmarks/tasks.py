"""Times `triagist task next` on generated folders, and counts the API calls of `/task next`.

python benchmarks/tasks.py
"""

import random
import resource
import subprocess
import sys
import tempfile
from datetime import date
from pathlib import Path

from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess
from bot.tasks.adding import add
from bot.tasks.board import Board
from bot.tasks.values import DEFAULT_FOLDER, Files, NewTask


def generated(count: int) -> Files:
    choose = random.Random(count)
    tasks = [
        NewTask(
            f"Implement feature {number}",
            "What the feature does, in a sentence or two. " * 2,
            criteria=("It works", "It is tested", "It is documented"),
            notes="Some background. " * 60,
            tags=("backend", "api"),
            after=tuple(choose.sample(range(number), min(number, 2))),
        )
        for number in range(count)
    ]
    return add(Board({}), tasks, date(2027, 1, 1)).after


def cpu_seconds(folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "bot", "task", "next", "--dir", folder], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_the_command(scratch: Path, count: int) -> None:
    folder = scratch / str(count)
    folder.mkdir()
    for name, text in generated(count).items():
        (folder / name).write_text(text, encoding="utf-8")
    print(f"triagist task next, {count:,} tasks: {sorted(cpu_seconds(folder) for _ in range(5))[2]:.2f} s of CPU")


def count_the_calls(scratch: Path) -> None:
    with Sandbox() as github, ServerProcess(github, scratch / "server", {**UNPACED, "POLL_SECONDS": "3600"}) as server:
        files = {f"{DEFAULT_FOLDER}/{name}": text for name, text in generated(1_000).items()}
        repo = github.repository("acme/shop", files=files)
        maya = github.member(repo, "maya", "write")
        with github.webhooks.held() as unsent:  # so that the first command meets a repository it has never seen
            issue = maya.open_issue(repo, "Planning", "")
            unsent.clear()

        def calls(command: str) -> int:
            github.calls.clear()
            maya.comment(issue, command)
            server.settle()
            return len(github.calls)

        print(f"/task next, 1,000 tasks: {calls('/task next')} calls cold, {calls('/task next')} warm")
        calls("/task pick 1")
        maya.push(repo, {f"{DEFAULT_FOLDER}/2000-new.md": "# New\n"})
        server.settle()
        server.stop()
        server.start()
        print(f"after a restart, with an open pull request: {calls('/task next')} cold, {calls('/task next')} warm")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in (10, 1_000, 10_000):
            time_the_command(Path(scratch), size)
        count_the_calls(Path(scratch))
