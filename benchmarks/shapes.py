"""Texts as long as GitHub allows, in shapes that make careless parsers slow."""

LENGTH = 65_000

# Each is repeated to the full length, in the middle of a sentence that asks for work.
_RUNS = {
    "spaces": " ",
    "tabs": "\t",
    "no-break spaces": "\xa0",
    "line breaks": "\n",
    "blank lines": " \r\n",
    "letters": "a",
    "digits": "1",
    "camel case": "aB",
    "Chinese": "修复",
    "emoji": "👍",
    "ligatures": "\ufdfa",  # Normalising makes 18 characters of each.
    "words": "add cache ",
    "capitalised words": "Redis Cache ",
    "clauses": "fix login and add 2FA, ",
    "sentences": "We should fix it. ",
    "short lines": "a\n",
    "dotted name": "a.",
    "hyphenated name": "a-",
    "snake case": "a_",
    "path": "a/",
    "version": "1.",
    "references": "#1 GH-2 a/b#3 PROJ-4 AB#5 ",
    "addresses": "https://tickets.example/issues/1 ",
    "address openings": "http://",
    "mentions": "@sam ",
    "stack frames": 'File "shop/a.py", line 1, in f\n  at a.B.c(B.java:1)\n',
    "link openings": "[a](",
    "tag openings": "<a ",
    "comment openings": "<!--",
    "details": "<details><summary>a</summary>",
    "entities": "&amp;",
    "Jira macros": "{code}",
    "table cells": "| a ",
    "table rows": "| a | b |\n|-|-|\n",
    "headings": "\n# a",
    "bullets": "\n- Add a",
    "boxes": "\n- [ ] a",
    "commands": "\n/a",
    **{f"run of {sign}": sign for sign in "#*_`~>-=+|[]()<{!?.,:;\"'\\/@$&"},
    **{f"spaced {sign}": f"{sign} " for sign in '#*_`-[(,:"'},
    **{f"lettered {sign}": f" {sign}a" for sign in ("*", "_", "`", "**", "~~", "[", "(", '"', "'")},
}
_START, _END = "We need to fix the login ", " page and add a test."


def _filled(piece: str) -> str:
    return piece * (LENGTH // len(piece))


SHAPES = {
    **{name: _START + _filled(piece) + _END for name, piece in _RUNS.items()},
    **{f"line of {sign!r}": _filled(sign) + "x\n\nAdd a test." for sign in ("> ", "- ", "1. ", "#", "*", "`", " ")},
    "nested list": "".join("  " * depth + f"- Add level {depth}\n" for depth in range(245)),
    "nested brackets": "Add " + "[(" * (LENGTH // 4) + "a" + ")]" * (LENGTH // 4),
    "different bullets": "".join(f"- Add widget {number} to the page\n" for number in range(2_100)),
    "different commands": "".join(f"/cla{number}\n" for number in range(7_000)),
    "different references": "Fix " + " ".join(f"#{number}" for number in range(1, 10_800)),
}
