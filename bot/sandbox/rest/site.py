"""The manifest flow, with the few browser pages that it passes through."""

import re
import secrets
from html import escape
from urllib.parse import parse_qsl, urlencode

import orjson

from bot.sandbox.refusal import Json, Refusal, not_found
from bot.sandbox.request import Answer, Request, endpoint

CODE_SECONDS = 3600
MAX_NAME = 34
_FIELDS = {
    "url", "name", "description", "hook_attributes", "redirect_url", "callback_urls", "setup_url", "public",
    "default_events", "default_permissions", "request_oauth_on_install", "setup_on_update",
}  # fmt: skip


def _page(title: str, content: str, status: int = 200) -> Answer:
    page = f'<!doctype html><html lang="en"><title>{escape(title)}</title><h1>{escape(title)}</h1>{content}</html>'
    return Answer(page.encode(), status, {"content-type": "text/html; charset=utf-8"})


def _problems(manifest: Json) -> list[str]:
    problems = [f'"{key}" is not a permitted key.' for key in manifest.keys() - _FIELDS]
    if "url" not in manifest or "url" not in manifest.get("hook_attributes", {"url": ""}):
        problems.append('"url" wasn\'t supplied.')
    if len(manifest.get("name", "")) > MAX_NAME:
        problems.append(f"Name cannot be longer than {MAX_NAME} characters.")
    return problems


@endpoint("POST", "/settings/apps/new", "unmetered")
@endpoint("POST", "/organizations/{org}/settings/apps/new", "unmetered")
def offer_app(request: Request) -> Answer:
    world = request.world
    try:
        manifest = orjson.loads(dict(parse_qsl(request.body.decode())).get("manifest", ""))
    except orjson.JSONDecodeError:
        return _page("Invalid GitHub App configuration", "<p>The manifest is not JSON.</p>", 422)
    if problems := _problems(manifest):
        return _page("Invalid GitHub App configuration", "".join(f"<p>{escape(each)}</p>" for each in problems), 422)
    owner = (
        world.account(request.params["org"], "Organization") if "org" in request.params else world.account("octocat")
    )
    code = secrets.token_hex(20)
    world.manifests[code] = (manifest, owner, world.now() + CODE_SECONDS)
    action = escape(f"/settings/apps/confirm?{urlencode({**request.query, 'code': code})}")
    button = f"<button>Create GitHub App for {escape(owner.login)}</button>"
    return _page("Create GitHub App", f'<form method="post" action="{action}">{button}</form>')


@endpoint("POST", "/settings/apps/confirm", "unmetered")
def confirm_app(request: Request) -> Answer:
    if request.query.get("code") not in request.world.manifests:
        raise not_found()
    target = request.world.manifests[request.query["code"]][0].get("redirect_url")
    if not target:
        return _page("GitHub App created", "")
    return Answer(None, 302, {"location": f"{target}{'&' if '?' in target else '?'}{urlencode(request.query)}"})


@endpoint("POST", "/app-manifests/{code}/conversions")
def convert_manifest(request: Request) -> Answer:
    """The sandbox's one App takes on what the manifest says."""
    world, app = request.world, request.world.app
    pending = world.manifests.pop(request.params["code"], None)
    if pending is None or pending[2] <= world.now():
        raise Refusal(404, "Not Found")
    manifest, app.owner, _ = pending
    app.name = manifest.get("name", app.name)
    app.bot.login = re.sub(r"[^a-z0-9]+", "-", app.name.lower()).strip("-") + "[bot]"
    world.accounts[app.bot.login] = app.bot
    app.permissions = {"metadata": "read", **manifest.get("default_permissions", {})}
    app.events = manifest.get("default_events", [])
    app.public = manifest.get("public", False)
    hook = manifest.get("hook_attributes", {})
    world.webhooks.url = hook.get("url") if hook.get("active", True) else None
    keys = {"pem": app.private_key, "webhook_secret": app.webhook_secret, "client_secret": secrets.token_hex(20)}
    return Answer({**world.payloads.app(), "client_id": app.client_id, **keys}, 201)


@endpoint("GET", "/apps/{app_slug}/installations/new", "unmetered")
def offer_installation(request: Request) -> Answer:
    return _page(f"Install {request.world.app.name}", "")


@endpoint("GET", "/favicon.ico", "unmetered")
def get_icon(request: Request) -> Answer:
    return Answer(status=204)
