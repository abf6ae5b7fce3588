"""What an endpoint is given and what it answers, and the table of endpoints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl, urlencode

import orjson

from bot.sandbox.access import Caller
from bot.sandbox.calls import Call
from bot.sandbox.git_payloads import GitPayloads
from bot.sandbox.limits import Limits
from bot.sandbox.model import Account, Comment, Issue, Repository
from bot.sandbox.refusal import Json, Refusal, not_found
from bot.sandbox.world import World

T = TypeVar("T")
MAX_PER_PAGE = 100


@dataclass(slots=True)
class Answer:
    content: object = None  # bytes are sent as they are, anything else as JSON
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    world: World
    limits: Limits
    call: Call
    caller: Caller
    params: Mapping[str, Any]
    headers: Mapping[str, str]
    body: bytes

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.call.query))

    @cached_property
    def json(self) -> Any:
        try:
            return orjson.loads(self.body) if self.body else {}
        except orjson.JSONDecodeError as error:
            raise Refusal(400, "Problems parsing JSON") from error

    def optional(self, name: str, kind: type[T]) -> T | None:
        if not isinstance(self.json, dict):
            raise Refusal(400, "Body should be a JSON object")
        value = self.json.get(name)
        if value is not None and not isinstance(value, kind):
            raise Refusal(422, f"Invalid request.\n\nFor 'properties/{name}', {value!r} is not a {kind.__name__}.")
        return value

    def required(self, name: str, kind: type[T]) -> T:
        value = self.optional(name, kind)
        if value is None:
            raise Refusal(422, f'Invalid request.\n\n"{name}" wasn\'t supplied.')
        return value

    @property
    def actor(self) -> Account:
        if self.caller.account is None:
            raise Refusal(401, "Requires authentication")
        return self.caller.account

    @cached_property
    def repository(self) -> Repository:
        name = f"{self.params['owner']}/{self.params['repo']}"
        repository = self.world.repositories.get(name.lower())
        if repository is None or not (self.caller.is_app or self.caller.sees(self.world, repository)):
            raise not_found()
        if repository.full_name.lower() != name.lower():
            rest = self.call.path.removeprefix(f"/repos/{name}")
            location = f"{self.world.url}/repositories/{repository.id}{rest}"
            raise Refusal(
                301 if self.call.method == "GET" else 307, "Moved Permanently", headers={"location": location}
            )
        return repository

    @cached_property
    def git_payloads(self) -> GitPayloads:
        return GitPayloads(self.world, self.repository)

    @cached_property
    def issue(self) -> Issue:
        number = self.params.get("issue_number") or self.params.get("pull_number", 0)
        if not 0 < number <= len(self.repository.numbered):
            raise not_found()
        issue = self.repository.issue(number)
        if issue.deleted:
            raise Refusal(410, "This issue was deleted")
        if issue.moved_to:
            if not self.caller.sees(self.world, issue.moved_to.repository):
                raise not_found()
            location = self.world.payloads.issue_url(issue.moved_to) + self.call.route.partition("_number}")[2]
            raise Refusal(301, "Moved Permanently", headers={"location": location})
        return issue

    @cached_property
    def comment(self) -> Comment:
        comment = self.world.nodes.get(f"IC_{self.params['comment_id']}")
        if not isinstance(comment, Comment) or comment.issue.repository is not self.repository:
            raise not_found()
        return comment

    def number(self, name: str, default: int) -> int:
        text = self.query.get(name, "")
        return int(text) if text.isdecimal() and int(text) > 0 else default

    @property
    def per_page(self) -> int:
        return min(self.number("per_page", 30), MAX_PER_PAGE)

    def link(self, relation: str, **query: object) -> str:
        return f'<{self.world.url}{self.call.path}?{urlencode({**self.query, **query})}>; rel="{relation}"'

    def page(self, items: Sequence[T], show: Callable[[T], Json], under: str | None = None, **more: object) -> Answer:
        """One page of a list, with its Link header; in an object with the total, if `under` names its key."""
        page, size = self.number("page", 1), self.per_page
        last = -(-len(items) // size)
        links = {"prev": page - 1, "first": 1} if page > 1 else {}
        links |= {"next": page + 1, "last": last} if page < last else {}
        shown = [show(item) for item in items[(page - 1) * size : page * size]]
        headers = {"link": ", ".join(self.link(name, page=to) for name, to in links.items())} if links else {}
        return Answer({"total_count": len(items), **more, under: shown} if under else shown, 200, headers)


Handler = Callable[[Request], Answer]


class Endpoint(NamedTuple):
    method: str
    path: str
    needs: str | None  # `jwt`, or an App permission on the repository such as `issues:write`
    role: str  # what a person with a token needs instead
    handle: Handler


ENDPOINTS: list[Endpoint] = []
REPO = "/repos/{owner}/{repo}"
ISSUE = REPO + "/issues/{issue_number:int}"


def endpoint(method: str, path: str, needs: str | None = None, role: str = "read") -> Callable[[Handler], Handler]:
    def register(handle: Handler) -> Handler:
        ENDPOINTS.append(Endpoint(method, path, needs, role, handle))
        return handle

    return register
