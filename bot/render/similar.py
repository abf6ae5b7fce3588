"""Similar issues, in the confirmation comment and in the answer to `/similar`."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.render import escape


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    title: str
    is_open: bool
    likeness: float


def possible_duplicates(matches: Sequence[Match]) -> str:
    return "Related, and possibly a duplicate: " + " · ".join(_named(match, 70) for match in matches)


def similar_issues(matches: Sequence[Match], is_complete: bool) -> str:
    rows = [f"| {_named(match, 120)} | {match.likeness:.0%} |" for match in matches]
    answer = "\n".join(["| Similar issue | Alike |", "|---|--:|", *rows]) if rows else "No other issue resembles this."
    return answer if is_complete else f"{answer}\n\nOlder issues are still being indexed."


def _named(match: Match, limit: int) -> str:
    return f"#{match.number} “{escape.text(match.title, limit)}”" + ("" if match.is_open else " (closed)")
