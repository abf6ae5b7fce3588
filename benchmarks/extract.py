"""CPU time to extract from 65,000 characters: `python benchmarks/extract.py [NOTE.md ...]`.

The files, joined and repeated to that length, are one more case, and so is as much of that as the sentence model reads.
"""

import sys
import time
from pathlib import Path

from bot.extract.judge import LONGEST_NOTE
from bot.extract.notes import extract_issues

LENGTH = 65_000
CASES = {
    "bullets": "".join(f"- Add widget number {number} to the page\n" for number in range(2_000)),
    "one line": "".join(f"We should add cache {number} to the API. " for number in range(2_000)),
    "nested": "".join("  " * depth + f"- Add level {depth}\n" for depth in range(250)),
    "references": "Fix #1 and " * LENGTH,
    "headings": "".join(f"# Plan {number}\n" for number in range(9_000)),
    "table": "| Action | Owner |\n|-|-|\n" + "".join(f"| a {number} | b |\n" for number in range(9_000)),
    "tiny entries": "- a b\n" * LENGTH,
    "one item, repeated": "## TODO\n" + "- Add it\n" * LENGTH,
    "tiny rows": "|a|\n|-|\n" + "|a\n" * LENGTH,
    "one name, reworded": "".join(f"- Add a cache ({number}x)\n" for number in range(4_000)),
    "vague": "".join(f"N{number} is. Fix it. " for number in range(4_000)),
    "near misses": "We should be. It could not. There is no. " * LENGTH,
    "no full stop": "we could maybe add the cache that should be " * LENGTH,
}


def main(paths: list[str]) -> None:
    files = "\n\n".join(Path(path).read_text(encoding="utf-8-sig") for path in paths)
    files = files and files * (LENGTH // len(files) + 1)
    cases = ({"files": files, "files, with the model": files[:LONGEST_NOTE]} if files else {}) | CASES
    for name, note in cases.items():
        times = []
        for _ in range(5):
            started = time.process_time()
            extract_issues(note[:LENGTH])
            times.append((time.process_time() - started) * 1000)
        print(f"{name}: first {times[0]:.0f} ms, median {sorted(times)[2]:.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1:])
