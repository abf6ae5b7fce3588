from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from bot.sandbox.actions import issues, labels
from bot.sandbox.model import Comment, Issue
from bot.sandbox.refusal import Refusal, invalid, not_found
from bot.sandbox.request import ISSUE, REPO, Answer, Request, endpoint
from bot.sandbox.rest.labels import label_names

Post = TypeVar("Post", bound=Issue | Comment)


def updated_since(request: Request, posts: Sequence[Post]) -> list[Post]:
    try:
        since = datetime.fromisoformat(request.query["since"]).timestamp() if "since" in request.query else 0
    except ValueError as error:
        raise invalid("Issue", "since") from error
    return [post for post in posts if post.updated_at >= since]


def in_order(request: Request, posts: Sequence[Post]) -> list[Post]:
    by_update = request.query.get("sort") == "updated"
    descending = request.query.get("direction", "desc") == "desc"
    return sorted(
        posts, key=lambda post: (post.updated_at if by_update else post.created_at, post.id), reverse=descending
    )


def _by_id(request: Request, field: str) -> Issue:
    issue = request.world.nodes.get(f"I_{request.required(field, int)}")
    if not isinstance(issue, Issue) or not request.caller.sees(request.world, issue.repository):
        raise not_found()
    return issue


@endpoint("GET", REPO + "/issues", "issues:read")
def list_issues(request: Request) -> Answer:
    """Pull requests are among them, as on GitHub."""
    state, creator = request.query.get("state", "open"), request.query.get("creator", "").lower()
    wanted = {request.repository.label(name) for name in request.query.get("labels", "").split(",") if name}
    found = [
        issue
        for issue in updated_since(request, request.repository.numbered)
        if not issue.gone
        and state in ("all", issue.state)
        and creator in ("", issue.author.login.lower())
        and wanted.issubset(issue.labels)
    ]
    return request.page(in_order(request, found), request.world.payloads.issue)


@endpoint("POST", REPO + "/issues", "issues:write")
def create_issue(request: Request) -> Answer:
    world, repository, actor = request.world, request.repository, request.actor
    title, body = request.required("title", str), request.optional("body", str)
    may_push = repository.allows(actor, "write")
    names = label_names(request.optional("labels", list) or []) if may_push else []
    type = request.optional("type", str) if may_push else None
    # A server that has no sub-issues ignores the field, like any other that it does not know.
    has_parent = repository.has_sub_issues and "parent_issue_id" in request.json
    parent = _by_id(request, "parent_issue_id") if has_parent else None
    issue = issues.create(world, repository, actor, title, body, labels.named(world, repository, names), type, parent)
    return Answer(world.payloads.issue(issue), 201)


@endpoint("GET", ISSUE, "issues:read")
def get_issue(request: Request) -> Answer:
    return Answer(request.world.payloads.issue(request.issue))


def edit_text_and_state(request: Request) -> None:
    world, issue, actor = request.world, request.issue, request.actor
    if actor is not issue.author and not issue.repository.allows(actor, "triage"):
        raise Refusal(403, "Must have triage access to this repository.")
    state = request.optional("state", str)
    if state not in (None, "open", "closed"):
        raise invalid("Issue", "state")
    issues.edit(world, issue, actor, request.optional("title", str), request.optional("body", str))
    if state == "closed":
        issues.close(world, issue, actor, request.optional("state_reason", str))
    elif state == "open":
        issues.reopen(world, issue, actor)


@endpoint("PATCH", ISSUE, "issues:write")
def update_issue(request: Request) -> Answer:
    edit_text_and_state(request)
    return get_issue(request)


@endpoint("GET", ISSUE + "/events", "issues:read")
def list_events(request: Request) -> Answer:
    return request.page(request.issue.events, lambda event: request.world.payloads.event(request.issue, event))
