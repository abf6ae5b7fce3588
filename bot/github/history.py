"""A repository's past: its issues, and what became of their labels."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.github.api import RepoApi, segment
from bot.github.errors import NotFound

PAGE_SIZE = 100

_QUERY = """
query History($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    issues(first: $size, after: $after, orderBy: {field: CREATED_AT, direction: DESC}) {
      pageInfo { hasNextPage endCursor }
      nodes { number title body closed updatedAt labels(first: 30) { nodes { name } } }
    }
  }
}"""


@dataclass(frozen=True, slots=True)
class PastIssue:
    number: int
    title: str
    body: str
    is_open: bool
    updated_at: float
    labels: tuple[str, ...]


async def history_page(github: RepoApi, after: str | None) -> tuple[list[PastIssue], str | None]:
    """Issues, open and closed, newest first, and the next page's cursor. GraphQL leaves out pull requests."""
    owner, _, name = github.full_name.partition("/")
    data = await github.graphql(_QUERY, owner=owner, name=name, size=PAGE_SIZE, after=after)
    if not (page := (data.get("repository") or {}).get("issues")):
        return [], None
    following = page["pageInfo"]["endCursor"] if page["pageInfo"]["hasNextPage"] else None
    return [_past_issue(node) for node in page["nodes"] if node], following


def _past_issue(node: dict[str, Any]) -> PastIssue:
    return PastIssue(
        node["number"],
        node["title"].replace("\0", ""),
        node["body"],
        not node["closed"],
        datetime.fromisoformat(node["updatedAt"]).timestamp(),
        tuple(label["name"] for label in (node["labels"] or {}).get("nodes", ())),
    )


async def labels_ever_set(github: RepoApi, number: int) -> set[str]:
    """Those that the issue has or once had, case-folded."""
    events = github.items(f"/issues/{number}/events")
    return {event["label"]["name"].casefold() async for event in events if event["event"] in ("labeled", "unlabeled")}


async def label_exists(github: RepoApi, name: str) -> bool:
    try:
        return not (await github.get(f"/labels/{segment(name)}")).get("archived_at")
    except NotFound:
        return False
