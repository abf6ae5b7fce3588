"""Send real issues as webhooks, each delivery twice, kill the server half-way, and count what each issue got.

python -m benchmarks.replay ISSUES.jsonl
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess


def replay(rows: list[dict[str, str]], folder: Path) -> Counter[tuple[int, int]]:
    with Sandbox(record=False) as github, ServerProcess(github, folder, UNPACED) as server:
        github.limits.lift()
        github.faults.delay, github.webhooks.copies, github.webhooks.concurrency = 0.05, 2, 20
        repo, author = github.repository("acme/shop"), github.user("author")
        issues = [author.open_issue(repo, row["title"][:256], (row["body"] or "")[:65_536]) for row in rows]
        github.wait_until(lambda: sum(bool(issue.comments) for issue in issues) > len(issues) / 2, timeout=300)
        server.kill()
        print("with a comment at kill -9:", sum(bool(issue.comments) for issue in issues))
        server.start()
        # What was sent while the server was down comes back through the deliveries API.
        github.wait_until(lambda: all(issue.comments for issue in issues), timeout=300)
        server.settle(timeout=300)
        return Counter((len(issue.comments), len(issue.label_names)) for issue in issues)


if __name__ == "__main__":
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch, Path(sys.argv[1]).open(encoding="utf-8") as lines:
        outcomes = replay([json.loads(line) for line in lines], Path(scratch))
    for (comments, labels), count in outcomes.items():
        print(f"{count} issues with {comments} comment(s) and {labels} label(s)")
    print(f"{time.perf_counter() - started:.0f} s")
    sys.exit(set(outcomes) != {(1, 1)})
