"""Jira Cloud and Data Center. Both serve version 2 of the API, whose wiki markup the classifier reads as it is."""

from base64 import b64encode

from pydantic import BaseModel, Field

from bot.text.references import Reference
from bot.trackers.http import get_json
from bot.trackers.settings import Binding, is_under
from bot.trackers.ticket import Ticket, Unreadable


class _Named(BaseModel):
    name: str


class _Author(BaseModel):
    account_type: str = Field("", alias="accountType")


class _Comment(BaseModel):
    body: str = ""
    author: _Author | None = None
    visibility: object = None  # set when only a role or a group may read it
    is_public: bool = Field(True, alias="jsdPublic")  # false for a service desk's internal note


class _Comments(BaseModel):
    comments: list[_Comment] = []


class _Fields(BaseModel):
    summary: str
    description: str | None = None
    labels: list[str] | None = None
    issuetype: _Named | None = None
    status: _Named | None = None
    comment: _Comments | None = None
    security: _Named | None = None


class _Issue(BaseModel):
    key: str = Field(pattern=r"^[A-Za-z0-9_]+-[0-9]+$")
    fields: _Fields


def serves(binding: Binding, reference: Reference) -> bool:
    return binding.covers(_project(reference.id)) and (reference.url is None or is_under(reference.url, binding.url))


async def fetch(binding: Binding, reference: Reference) -> Ticket:
    url = f"{binding.api_url or binding.url}/rest/api/2/issue/{reference.id}?fields={','.join(_Fields.model_fields)}"
    issue = await get_json(url, _authorization(binding), _Issue)
    fields = issue.fields
    if not binding.covers(_project(issue.key)):  # A moved issue answers under its new key.
        raise Unreadable("the ticket has moved to a project that is not bound")
    if fields.security:
        raise Unreadable("the ticket has a security level")
    comments = fields.comment.comments if fields.comment else []
    return Ticket(
        Reference("jira", issue.key),
        f"{binding.url}/browse/{issue.key}",
        fields.summary,
        fields.description or "",
        tuple(fields.labels or ()),
        fields.issuetype.name if fields.issuetype else None,
        fields.status.name if fields.status else None,
        tuple(comment.body for comment in comments if _is_for_everyone(comment)),
    )


def _project(key: str) -> str:
    return key.partition("-")[0]


def _is_for_everyone(comment: _Comment) -> bool:
    is_by_app = comment.author is not None and comment.author.account_type == "app"
    return comment.is_public and not comment.visibility and not is_by_app


def _authorization(binding: Binding) -> dict[str, str]:
    if binding.token is None:
        return {}
    token = binding.token.get_secret_value().strip()
    if binding.email:
        return {"Authorization": f"Basic {b64encode(f'{binding.email}:{token}'.encode()).decode()}"}
    return {"Authorization": f"Bearer {token}"}
