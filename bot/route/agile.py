"""Whether the work is part of a sprint. Any one of four signals says so; two of them come from the survey."""

import re
from dataclasses import replace

from bot.route.values import Agile, Project
from bot.text.references import find_references

_MAY_BE_KEY = re.compile(r"-(?<=[A-Z]-)\d")


def with_jira(project: Project) -> Project:
    """For a repository that has a Jira site configured."""
    return replace(project, agile=_signalled(project.agile, "Jira is configured"))


def agile_context(text: str, agile: Agile) -> Agile | None:
    if _MAY_BE_KEY.search(text) and (key := next((r for r in find_references(text) if r.tracker == "jira"), None)):
        return _signalled(agile, f"Jira key {key}")
    return agile if agile.signals else None


def _signalled(agile: Agile, signal: str) -> Agile:
    return replace(agile, signals=(*agile.signals, signal))
