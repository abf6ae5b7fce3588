from dataclasses import dataclass

RECENT_DAYS = 30
RECENT_COMMITS = 100


@dataclass(frozen=True, slots=True)
class History:
    changed: frozenset[str] = frozenset()  # by recent commits
    is_complete: bool = False
    is_all_new: bool = False  # the first commit is a recent one
