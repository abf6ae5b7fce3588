"""REST API versions."""

from typing import Any

DEFAULT = "2022-11-28"
LATEST = "2026-03-10"
_DROPPED_BY_LATEST = {"assignee", "merge_commit_sha", "has_downloads", "rate"}


def in_latest(content: Any) -> Any:
    if isinstance(content, list):
        return [in_latest(item) for item in content]
    if not isinstance(content, dict):
        return content
    return {
        key: in_latest(value) if isinstance(value, dict | list) and key != "payload" else value
        for key, value in content.items()
        if key not in _DROPPED_BY_LATEST
    }
