"""Azure DevOps work items."""

import asyncio
import re
from base64 import b64encode
from contextlib import suppress
from urllib.parse import quote

from pydantic import BaseModel, Field

from bot.text.references import Reference
from bot.trackers.html import read_html
from bot.trackers.http import get_json
from bot.trackers.settings import Binding, is_under
from bot.trackers.ticket import MAX_COMMENTS, Ticket, Unreadable

_OLD_ADDRESS = re.compile(r"^https://([\w-]+)\.visualstudio\.com", re.IGNORECASE)
_TEXT_FIELDS = ("System.Description", "Microsoft.VSTS.TCM.ReproSteps", "Microsoft.VSTS.Common.AcceptanceCriteria")


class _WorkItem(BaseModel):
    fields: dict[str, object]
    formats: dict[str, str] = Field({}, alias="multilineFieldsFormat")

    def field(self, name: str) -> str:
        return str(self.fields.get(name) or "")


class _Comment(BaseModel):
    text: str = ""
    format: str = "html"


class _Comments(BaseModel):
    comments: list[_Comment]


def serves(binding: Binding, reference: Reference) -> bool:
    return reference.url is None or is_under(_current(reference.url), _current(binding.url))


async def fetch(binding: Binding, reference: Reference) -> Ticket:
    api, headers = binding.api_url or binding.url, {"X-TFS-FedAuthRedirect": "Suppress"}
    if binding.token:
        headers["Authorization"] = (
            "Basic " + b64encode(f":{binding.token.get_secret_value().strip()}".encode()).decode()
        )
    item = await get_json(f"{api}/_apis/wit/workitems/{reference.id}?api-version=7.1", headers, _WorkItem)
    if not item.field("System.Title") or not binding.covers(item.field("System.TeamProject")):
        raise Unreadable("the work item is in no project that is bound")
    project = quote(item.field("System.TeamProject"), safe="")
    comments: list[_Comment] = []
    if item.field("System.CommentCount"):
        query = f"$top={MAX_COMMENTS}&order=asc&api-version=7.1-preview.4"
        with suppress(Unreadable):  # The item alone is enough to classify.
            url = f"{api}/{project}/_apis/wit/workItems/{reference.id}/comments?{query}"
            comments = (await get_json(url, headers, _Comments)).comments
    contents = ((item.field(name), item.formats.get(name, "html")) for name in _TEXT_FIELDS)
    fields = [await _text(*content) for content in contents]
    return Ticket(
        Reference("azure-devops", reference.id),
        f"{binding.url}/{project}/_workitems/edit/{reference.id}",
        item.field("System.Title"),
        "\n\n".join(filter(None, fields)),
        tuple(tag.strip() for tag in item.field("System.Tags").split(";") if tag.strip()),
        item.field("System.WorkItemType") or None,
        item.field("System.State") or None,
        tuple([await _text(comment.text, comment.format) for comment in comments]),
    )


def _current(url: str) -> str:
    return _OLD_ADDRESS.sub(r"https://dev.azure.com/\1", url)


async def _text(content: str, format: str) -> str:
    return content if format.lower() == "markdown" else (await asyncio.to_thread(read_html, content)).text
