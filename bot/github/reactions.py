from collections.abc import Sequence
from typing import Any

from bot.github.api import Api, RepoApi
from bot.github.events import Model, Time, User

BATCH_SIZE = 100

_QUERY = """query($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on IssueComment { id reactions(last: 100) { totalCount nodes { content createdAt user { login } } } }
  }
}"""


class Reaction(Model):
    id: int
    content: str  # +1, -1, laugh, confused, heart, hooray, rocket or eyes
    user: User
    created_at: Time


async def fingerprints(api: Api, node_ids: Sequence[str]) -> dict[str, str]:
    """For each comment that still exists, text that changes when its reactions do. Empty without reactions."""
    nodes: list[Any] = (await api.graphql(_QUERY, ids=list(node_ids))).get("nodes") or []
    return {node["id"]: repr(node["reactions"]) if node["reactions"]["totalCount"] else "" for node in nodes if node}


async def list_reactions(github: RepoApi, comment_id: int) -> list[Reaction]:
    """Oldest first."""
    found = [item async for item in github.items(f"/issues/comments/{comment_id}/reactions") if item["user"]]
    return [Reaction.model_validate(item) for item in sorted(found, key=lambda item: item["id"])]


async def react(github: RepoApi, comment_id: int, content: str) -> None:
    await github.write("POST", f"/issues/comments/{comment_id}/reactions", {"content": content})
