"""From a webhook's payload to the job that is stored."""

from typing import Any

from bot.github.events import EVENTS, CommentEvent, Event, IssueEvent, RepositoryEvent
from bot.runtime import registry
from bot.store.jobs import EVENT, Job, issue_lane
from bot.text.commands import may_hold_a_call


def job_for(name: str, delivery_id: str, payload: dict[str, Any], own_login: str | None) -> Job | None:
    """None for an event that we do not use. Raises ValueError for a malformed one."""
    if name not in EVENTS or not registry.is_handled(name, str(payload.get("action", ""))):
        return None
    event = EVENTS[name].model_validate(payload)
    if not event.installation or is_echo(name, event, own_login):
        return None
    repository_id = event.repository.id if isinstance(event, RepositoryEvent) else None
    if isinstance(event, IssueEvent):
        # On a pull request only commands count, and our own comments, whose boxes people tick.
        if event.issue.pull_request and not (
            isinstance(event, CommentEvent)
            and (event.comment.user.login == own_login or may_hold_a_call(event.comment.body))
        ):
            return None
        lane = issue_lane(event.repository.id, event.issue.number)
    else:
        lane = str(repository_id) if repository_id else f"installation:{event.installation.id}"
    stored = {"name": name, "event": event.model_dump(exclude_defaults=True)}
    return Job(delivery_id, EVENT, lane, event.installation.id, repository_id, stored)


def is_echo(name: str, event: Event, own_login: str | None) -> bool:
    """Our own comments, labels and edits come back as webhooks, and tell us nothing."""
    is_new_issue = (name, event.action) == ("issues", "opened")
    return event.sender.login == own_login and isinstance(event, IssueEvent) and not is_new_issue
