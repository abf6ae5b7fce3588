"""Repositories and conversations as GraphQL values: dicts, in which a field that costs something is a function."""

from typing import Any

from bot.sandbox.graphql.connections import MAX_NODES, connection
from bot.sandbox.graphql.git_nodes import GitNodes
from bot.sandbox.model import Comment, Issue, Reaction
from bot.sandbox.payloads import timestamp
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.request import Request

_CONTENTS = {"+1": "THUMBS_UP", "-1": "THUMBS_DOWN"}


class Nodes:
    def __init__(self, request: Request) -> None:
        self._request, self._world, self._caller = request, request.world, request.caller

    def root(self) -> Json:
        return {"nodes": self._comments, "repository": self._repository}

    def _comments(self, _: object, ids: list[str]) -> list[Json | Refusal]:
        if len(ids) > MAX_NODES:
            raise Refusal(422, f"You may not provide more than {MAX_NODES} node ids; you provided {len(ids)}.")
        return [self._comment(id) for id in ids]

    def _comment(self, id: str) -> Json | Refusal:
        """A refusal is returned, not raised, so that it spoils only its own place in a list."""
        comment = self._world.nodes.get(id)
        if not isinstance(comment, Comment) or not self._caller.sees(self._world, comment.issue.repository):
            return Refusal(404, f"Could not resolve to a node with the global id of '{id}'.")
        try:
            self._caller.require(comment.issue.repository, "issues:read")
        except Refusal as refusal:
            return refusal
        return {
            "__typename": "IssueComment",
            "id": id,
            "reactions": lambda _, **page: connection(comment.reactions, _reaction, **page),
        }

    def _repository(self, _: object, owner: str, name: str) -> Json:
        repository = self._world.repositories.get(f"{owner}/{name}".lower())
        if repository is None or not self._caller.sees(self._world, repository):
            raise Refusal(404, f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        git = GitNodes(self._request, repository)

        def issues(_: object, orderBy: Json | None = None, **page: Any) -> Json:
            self._caller.require(repository, "issues:read")
            is_reversed = orderBy and orderBy["direction"] == "DESC"
            return connection(repository.issues[:: -1 if is_reversed else 1], _issue, **page)

        def pull(_: object, number: int) -> Json:
            found = next((each for each in repository.pulls if each.number == number), None)
            if found is None:
                raise Refusal(404, f"Could not resolve to a PullRequest with the number of {number}.")
            self._caller.require(repository, "pull_requests:read")
            return {"state": "MERGED" if found.merged else found.state.upper(), "headRefOid": found.head_sha}

        return {
            "isEmpty": not repository.refs,
            "defaultBranchRef": lambda _: git.ref(repository.default_branch),
            "ref": lambda _, qualifiedName: git.ref(qualifiedName),
            "object": lambda _, oid=None, expression=None: git.find(oid or expression or ""),
            "issues": issues,
            "pullRequest": pull,
        }


def _issue(issue: Issue) -> Json:
    return {
        "number": issue.number,
        "title": issue.title,
        "body": issue.body or "",
        "closed": issue.state == "closed",
        "updatedAt": timestamp(issue.updated_at),
        "labels": lambda _, **page: connection(issue.labels, lambda label: {"name": label.name}, **page),
    }


def _reaction(reaction: Reaction) -> Json:
    return {
        "content": _CONTENTS.get(reaction.content, reaction.content.upper()),
        "createdAt": timestamp(reaction.created_at),
        "user": {"login": reaction.user.login},
    }
