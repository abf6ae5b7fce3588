"""app.yml, and creating an App from it."""

from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import yaml
from pydantic import Field

from bot.github.api import segment
from bot.github.connection import Connection
from bot.github.events import Model

MAX_NAME = 34


class CreatedApp(Model):
    id: int
    name: str
    html_url: str
    pem: str = Field(repr=False)
    webhook_secret: str = Field(repr=False)


@cache
def manifest() -> dict[str, Any]:
    return dict(yaml.safe_load((files("triagist") / "app.yml").read_text(encoding="utf-8")))


def is_hosted_by_github(api_url: str) -> bool:
    host = urlsplit(api_url).hostname or ""
    return host == "api.github.com" or host.endswith(".ghe.com")


def site_url(api_url: str) -> str:
    """Where people open that GitHub in a browser."""
    url = urlsplit(api_url)
    return f"{url.scheme}://{url.netloc.lower().removeprefix('api.') if is_hosted_by_github(api_url) else url.netloc}"


def registration_url(api_url: str, organisation: str) -> str:
    owner = f"/organizations/{segment(organisation)}" if organisation else ""
    return f"{site_url(api_url)}{owner}/settings/apps/new"


def filled_manifest(organisation: str, homepage: str, webhook_url: str, redirect_url: str) -> dict[str, Any]:
    # A name must be unique on the whole of GitHub.
    name = f"{manifest()['name']} {organisation}"[:MAX_NAME].strip()
    return manifest() | {
        "name": name,
        "url": homepage,
        "hook_attributes": {"url": webhook_url, "active": True},
        "redirect_url": redirect_url,
    }


async def convert(api_url: str, timeout_seconds: float, code: str) -> CreatedApp:
    """Trade the code that GitHub gave the browser for the credentials. It works once, within an hour."""
    connection = Connection(api_url, timeout_seconds)
    try:
        response = await connection.send("POST", f"/app-manifests/{segment(code)}/conversions", None)
    finally:
        await connection.close()
    return CreatedApp.model_validate(response.json())
