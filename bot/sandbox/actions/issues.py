from collections.abc import Sequence
from dataclasses import replace

from bot.sandbox.git_payloads import GitPayloads
from bot.sandbox.model import Account, Event, Issue, Label, PullRequest, Repository
from bot.sandbox.refusal import Json, Refusal, check_length, invalid
from bot.sandbox.world import World

MAX_TITLE = 256
MAX_BODY = 65_536
MAX_SUB_ISSUES = 100
MAX_LEVELS = 8


def announce(world: World, action: str, issue: Issue, actor: Account, **fields: object) -> None:
    if isinstance(issue, PullRequest):
        pull = GitPayloads(world, issue.repository).pull(issue)
        world.announce(
            "pull_request", action, issue.repository, actor, number=issue.number, pull_request=pull, **fields
        )
    else:
        world.announce("issues", action, issue.repository, actor, issue=world.payloads.announced_issue(issue), **fields)


def record(world: World, issue: Issue, event: str, actor: Account, **details: object) -> None:
    issue.updated_at = world.now()
    issue.events.append(Event(world.new_id(), event, actor, issue.updated_at, details))


def record_label(world: World, issue: Issue, event: str, actor: Account, label: Label) -> None:
    record(world, issue, event, actor, label={"name": label.name, "color": label.color})
    announce(world, event, issue, actor, label=world.payloads.label(issue.repository, label))


def check_text(title: str, body: str | None) -> None:
    if not title.strip():
        raise invalid("Issue", "title", "missing_field")
    check_length("Issue", "title", title, MAX_TITLE)
    check_length("Issue", "body", body, MAX_BODY)


def register(world: World, issue: Issue) -> None:
    issue.repository.numbered.append(issue)
    world.nodes[issue.node_id] = issue


def basics(world: World, repository: Repository, author: Account, title: str, body: str | None) -> Json:
    """The fields with which both an issue and a pull request begin."""
    check_text(title, body)
    place = {"id": world.new_id(), "repository": repository, "number": len(repository.numbered) + 1}
    times = dict.fromkeys(("created_at", "updated_at"), world.now())
    return {**place, "author": author, "title": title, "body": body or None, **times}


def create(
    world: World,
    repository: Repository,
    actor: Account,
    title: str,
    body: str | None,
    labels: Sequence[Label] = (),
    type: str | None = None,
    parent: Issue | None = None,
) -> Issue:
    if not repository.has_issues:
        raise Refusal(410, "Issues has been disabled in this repository.")
    if type and type not in repository.issue_types:
        raise invalid("Issue", "type")
    issue = Issue(**basics(world, repository, actor, title, body), labels=list(labels), type=type)
    if parent:
        add_sub_issue(parent, issue)
    register(world, issue)
    announce(world, "opened", issue, actor)
    for label in labels:
        record_label(world, issue, "labeled", actor, label)
    return issue


def edit(world: World, issue: Issue, actor: Account, title: str | None, body: str | None) -> None:
    """None leaves a field as it is."""
    check_text(issue.title if title is None else title, body)
    changes: Json = {}
    if title is not None and title != issue.title:
        changes["title"] = {"from": issue.title}
        record(world, issue, "renamed", actor, rename={"from": issue.title, "to": title})
        issue.title = title
    if body is not None and body != (issue.body or ""):
        changes["body"] = {"from": issue.body or ""}
        issue.body, issue.updated_at = body or None, world.now()
    if changes:
        announce(world, "edited", issue, actor, changes=changes)


def close(world: World, issue: Issue, actor: Account, reason: str | None = None) -> None:
    if issue.state == "open":
        issue.state_reason = None if isinstance(issue, PullRequest) else reason or "completed"
        issue.closed_at, issue.state = world.now(), "closed"
        record(world, issue, "closed", actor)
        announce(world, "closed", issue, actor)


def reopen(world: World, issue: Issue, actor: Account) -> None:
    if issue.state == "open":
        return
    if isinstance(issue, PullRequest):
        _resume(issue)
    issue.state, issue.state_reason, issue.closed_at = "open", "reopened", None
    record(world, issue, "reopened", actor)
    announce(world, "reopened", issue, actor)


def _resume(pull: PullRequest) -> None:
    repository = pull.repository
    head, base = repository.branches.get(pull.head), repository.branches.get(pull.base)
    if pull.merged:
        reason = "The pull request is merged."
    elif not head or not base:
        reason = f"The {pull.base if head else pull.head} branch has been deleted."
    elif pull.head_sha not in repository.git.ancestors(head):
        reason = f"The {pull.head} branch was force-pushed or recreated."
    elif any(
        other.state == "open" and (other.head, other.base) == (pull.head, pull.base) for other in repository.pulls
    ):
        reason = f"There is already an open pull request from {pull.head} to {pull.base}."
    else:
        pull.head_sha, pull.base_sha = head, base
        return
    raise invalid("PullRequest", "state", "custom", f"state cannot be changed. {reason}")


def set_locked(world: World, issue: Issue, actor: Account, locked: bool) -> None:
    issue.locked = locked
    action = "locked" if locked else "unlocked"
    record(world, issue, action, actor, lock_reason=None)
    announce(world, action, issue, actor)


def _forget(world: World, issue: Issue) -> None:
    del world.nodes[issue.node_id]
    for comment in issue.comments:
        del world.nodes[comment.node_id]
    if issue.parent:
        issue.parent.sub_issues.remove(issue)


def delete(world: World, issue: Issue, actor: Account) -> None:
    issue.deleted = True
    _forget(world, issue)
    announce(world, "deleted", issue, actor)


def transfer(world: World, issue: Issue, actor: Account, target: Repository) -> Issue:
    """The issue and its comments get new ids; only labels that the target has come along."""
    labels = [label for name in issue.label_names if (label := target.label(name))]
    number = len(target.numbered) + 1
    moved = replace(issue, id=world.new_id(), repository=target, number=number, labels=labels, parent=None)
    moved.comments = [replace(comment, id=world.new_id(), issue=moved) for comment in issue.comments]
    world.nodes.update((comment.node_id, comment) for comment in moved.comments)
    register(world, moved)
    issue.moved_to = moved
    _forget(world, issue)
    payloads = world.payloads
    arrived = {"new_issue": payloads.announced_issue(moved), "new_repository": payloads.repository(target)}
    announce(world, "transferred", issue, actor, changes=arrived)
    left = {"old_issue": payloads.announced_issue(issue), "old_repository": payloads.repository(issue.repository)}
    announce(world, "opened", moved, actor, changes=left)
    return moved


def add_sub_issue(parent: Issue, child: Issue) -> None:
    chain = [parent]
    while chain[-1].parent:
        chain.append(chain[-1].parent)
    if child.parent:
        reason = "Issue may not contain duplicate sub-issues and Sub issue may only have one parent"
    elif child in chain or isinstance(parent, PullRequest) or isinstance(child, PullRequest):
        reason = "Sub issue must be an issue that is not an ancestor of its parent"
    elif child.repository.owner is not parent.repository.owner:
        reason = "Sub issue must have the same owner as the parent"
    elif len(parent.sub_issues) >= MAX_SUB_ISSUES:
        reason = f"Parent cannot have more than {MAX_SUB_ISSUES} sub-issues"
    elif len(chain) >= MAX_LEVELS:
        reason = f"You can't add more than {MAX_LEVELS - 1} layers of sub-issues"
    else:
        child.parent = parent
        parent.sub_issues.append(child)
        return
    raise invalid("Issue", "sub_issue_id", "custom", reason)
