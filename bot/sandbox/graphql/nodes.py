"""Repositories and conversations as GraphQL values: dicts, in which a field that costs something is a function."""

from collections.abc import Sequence
from typing import Any, TypeVar

from bot.sandbox.graphql.connections import MAX_NODES, connection
from bot.sandbox.graphql.git_nodes import GitNodes
from bot.sandbox.merging import merge_commits
from bot.sandbox.model import Account, Comment, Issue, Label, PullRequest, Reaction, Repository
from bot.sandbox.payloads import timestamp
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.request import Request

Numbered = TypeVar("Numbered", bound=Issue)
_CONTENTS = {"+1": "THUMBS_UP", "-1": "THUMBS_DOWN"}


def _actor(account: Account) -> Json:
    """Unlike in REST, a bot's login lacks `[bot]`."""
    kind = "Bot" if account.type == "Bot" else "User"
    return {
        "__typename": kind,
        "id": account.node_id,
        "databaseId": account.id,
        "login": account.login.removesuffix("[bot]"),
    }


def _content(reaction: Reaction) -> str:
    return _CONTENTS.get(reaction.content, reaction.content.upper())


def _reaction(reaction: Reaction) -> Json:
    user = {**_actor(reaction.user), "login": reaction.user.login}
    return {
        "id": f"REA_{reaction.id}",
        "content": _content(reaction),
        "createdAt": timestamp(reaction.created_at),
        "user": user,
    }


def _label(label: Label) -> Json:
    return {"name": label.name, "color": label.color, "description": label.description}


def _state(issue: Issue) -> str:
    return "MERGED" if isinstance(issue, PullRequest) and issue.merged else issue.state.upper()


def _chosen(issues: Sequence[Numbered], arguments: Json) -> list[Numbered]:
    """Applies `states` and `orderBy`, and takes them out of the arguments."""
    states, order = arguments.pop("states", None), arguments.pop("orderBy", None) or {}
    by_update = order.get("field") == "UPDATED_AT"
    return sorted(
        (issue for issue in issues if not states or _state(issue) in states),
        key=lambda issue: (issue.updated_at if by_update else 0, issue.number),
        reverse=order.get("direction") == "DESC",
    )


class Nodes:
    def __init__(self, request: Request) -> None:
        self._request, self._world, self._caller = request, request.world, request.caller

    def root(self) -> Json:
        return {
            "node": lambda _, id: self._by_id(id),
            "nodes": lambda _, ids: self._by_ids(ids),
            "rateLimit": lambda _: self._rate_limit(),
            "repository": lambda _, owner, name: self._repository(self.find_repository(f"{owner}/{name}")),
        }

    def find_repository(self, full_name: str) -> Repository:
        repository = self._world.repositories.get(full_name.lower())
        if repository is None or not self._caller.sees(self._world, repository):
            raise Refusal(404, f"Could not resolve to a Repository with the name '{full_name}'.")
        return repository

    def _rate_limit(self) -> Json:
        window = self._request.limits.primary(self._caller.budget, "graphql", self._world.now())
        counts = {"limit": window.limit, "remaining": window.remaining, "used": window.used}
        return {"cost": 1, **counts, "resetAt": timestamp(window.reset)}

    def _by_ids(self, ids: list[str]) -> list[Json | Refusal]:
        if len(ids) > MAX_NODES:
            raise Refusal(422, f"You may not provide more than {MAX_NODES} node ids; you provided {len(ids)}.")
        return [self._by_id(id) for id in ids]

    def _by_id(self, id: str) -> Json | Refusal:
        """A refusal is returned, not raised, so that it spoils only its own place in a list."""
        node = self._world.nodes.get(id)
        issue = node.issue if isinstance(node, Comment) else node
        repository = issue.repository if isinstance(issue, Issue) else issue
        if repository is None or not self._caller.sees(self._world, repository):
            return Refusal(404, f"Could not resolve to a node with the global id of '{id}'.")
        try:
            if isinstance(node, Comment):
                return self._comment(node)
            if isinstance(node, PullRequest):
                return self._pull(node)
            return self._issue(node) if isinstance(node, Issue) else self._repository(repository)
        except Refusal as refusal:
            return refusal

    def _repository(self, repository: Repository) -> Json:
        git = GitNodes(self._request, repository)

        def numbered(among: Sequence[Numbered], number: int, kind: str) -> Numbered:
            if found := next((each for each in among if each.number == number), None):
                return found
            raise Refusal(404, f"Could not resolve to {kind} with the number of {number}.")

        def issues(_: object, **arguments: Any) -> Json:
            return connection(_chosen(repository.issues, arguments), self._issue, **arguments)

        def pulls(_: object, **arguments: Any) -> Json:
            head, base = arguments.pop("headRefName", None), arguments.pop("baseRefName", None)
            found = [pull for pull in repository.pulls if head in (None, pull.head) and base in (None, pull.base)]
            return connection(_chosen(found, arguments), self._pull, **arguments)

        return {
            "__typename": "Repository",
            "id": repository.node_id,
            "name": repository.name,
            "nameWithOwner": repository.full_name,
            "isArchived": repository.archived,
            "isEmpty": not repository.refs,
            "isPrivate": repository.private,
            "defaultBranchRef": lambda _: git.ref(repository.default_branch),
            "ref": lambda _, qualifiedName: git.ref(qualifiedName),
            "object": lambda _, oid=None, expression=None: git.find(oid or expression or ""),
            "labels": lambda _, **page: connection(repository.labels, _label, **page),
            "issue": lambda _, number: self._issue(numbered(repository.issues, number, "an Issue")),
            "issues": issues,
            "pullRequest": lambda _, number: self._pull(numbered(repository.pulls, number, "a PullRequest")),
            "pullRequests": pulls,
        }

    def _post(self, post: Issue | Comment, repository: Repository, permission: str = "issues:read") -> Json:
        def reactions(_: object, content: str | None = None, **page: Any) -> Json:
            return connection([each for each in post.reactions if content in (None, _content(each))], _reaction, **page)

        self._caller.require(repository, permission)
        return {
            "id": post.node_id,
            "fullDatabaseId": str(post.id),
            "url": lambda _: self._world.payloads.html_url(post),
            "author": lambda _: _actor(post.author),
            "body": post.body or "",
            "createdAt": timestamp(post.created_at),
            "updatedAt": timestamp(post.updated_at),
            "repository": lambda _: self._repository(repository),
            "reactions": reactions,
        }

    def _comment(self, comment: Comment) -> Json:
        return {
            **self._post(comment, comment.issue.repository),
            "__typename": "IssueComment",
            "issue": lambda _: self._issue(comment.issue),
            "editor": _actor(comment.editor) if comment.editor else None,
            "lastEditedAt": timestamp(comment.updated_at) if comment.editor else None,
            "viewerDidAuthor": comment.author is self._caller.account,
        }

    def _issue(self, issue: Issue, permission: str = "issues:read") -> Json:
        return {
            **self._post(issue, issue.repository, permission),
            "__typename": "Issue",
            "number": issue.number,
            "title": issue.title,
            "state": _state(issue),
            "stateReason": issue.state_reason.upper() if issue.state_reason else None,
            "closed": issue.state == "closed",
            "locked": issue.locked,
            "labels": lambda _, **page: connection(issue.labels, _label, **page),
            "comments": lambda _, **page: connection(issue.comments, self._comment, **page),
        }

    def _pull(self, pull: PullRequest) -> Json:
        git = GitNodes(self._request, pull.repository)

        def mergeable(_: object) -> str:
            if pull.state != "open":
                return "UNKNOWN"
            return "MERGEABLE" if merge_commits(pull.repository.git, pull.base_sha, pull.head_sha) else "CONFLICTING"

        return {
            **self._issue(pull, "pull_requests:read"),
            "__typename": "PullRequest",
            "merged": pull.merged,
            "mergeable": mergeable,
            "mergeCommit": lambda _: git.object(pull.merge_commit_sha) if pull.merge_commit_sha else None,
            "isCrossRepository": False,
            "headRef": lambda _: git.ref(pull.head),
            "headRefName": pull.head,
            "headRefOid": pull.head_sha,
            "baseRefName": pull.base,
            "baseRefOid": pull.base_sha,
        }
