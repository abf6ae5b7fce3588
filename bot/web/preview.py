"""The comment that an issue would get in a repository with no config, code or history."""

from dataclasses import dataclass

import pyromark

from bot.classify.classifier import classify
from bot.classify.record import IssueSource
from bot.classify.result import Evidence
from bot.config.repository import RepoConfig
from bot.errors import UserError
from bot.extract.notes import looks_like_notes
from bot.github.events import Issue, User
from bot.render.confirmation import confirmation
from bot.route.router import route
from bot.route.values import Project
from bot.text.reading import read_issue
from bot.triage.state import Proposal, Triage

MAX_TITLE = 256
MAX_BODY = 65_536


@dataclass(frozen=True, slots=True)
class Preview:
    label: str
    html: str


def preview(title: str, body: str) -> Preview:
    title, body = title.strip(), body.replace("\r\n", "\n")
    if not title:
        raise UserError("An issue needs a title.")
    if len(title) > MAX_TITLE or len(body) > MAX_BODY:
        raise UserError(f"GitHub allows {MAX_TITLE} characters in a title and {MAX_BODY:,} in a description.")
    config, reading = RepoConfig(), read_issue(title, body)
    evidence = Evidence(is_notes=looks_like_notes(title, body))
    result = classify(reading, evidence)
    state = Triage(issue=Issue(id=1, number=1, title=title, body=body, user=User(), created_at=0, updated_at=0))
    state.propose(
        Proposal(
            words=state.words,
            result=result,
            level=result.level(config.thresholds.high, config.thresholds.medium),
            source=IssueSource("github", "#1", title),
            is_notes=evidence.is_notes,
        )
    )
    markdown = confirmation(state, config, route(reading, result.task_type, config.routing.policy, Project()))
    return Preview(config.labels.by_meaning[state.label or "unconfirmed"], pyromark.html(markdown))
