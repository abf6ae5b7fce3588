"""The page that creates the GitHub App. It opens only with the link from the console, and only until it has worked."""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bot.errors import Later, UserError
from bot.github import manifest
from bot.github.errors import GitHubError, NotFound
from bot.runtime.logs import log
from bot.settings import CREDENTIALS_FILE, Settings
from bot.web.access import Door, same
from bot.web.addresses import is_local, organisation_name, webhook_url
from bot.web.pages import go_to, notice, page, read_form
from bot.web.preview import preview

_EXAMPLE = {
    "title": "Product search is slow on large catalogues",
    "body": "A search takes 8 seconds with 50,000 products, and the CPU stays at 100%.",
}


class Setup:
    def __init__(self, settings: Settings, start: Callable[[], Awaitable[None]]) -> None:
        """`start` begins serving with the saved credentials, or raises UserError."""
        self._settings, self._start = settings, start
        self._door = Door("setup", secrets.token_urlsafe(24))
        self._state = secrets.token_urlsafe(24)  # This one passes through GitHub.
        self._finishing = asyncio.Lock()
        self._created: manifest.CreatedApp | None = None
        self._is_closed = False

    @property
    def path(self) -> str:
        return f"/setup?key={self._door.secret}"

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/setup", self._show),
            Route("/setup/try", self._try_issue, methods=["POST"]),
            Route("/setup/review", self._review, methods=["POST"]),
            Route("/setup/created", self._finish),
        ]

    async def _show(self, request: Request) -> Response:
        if not self._is_closed and self._door.is_secret(request.query_params.get("key", "")):
            response = go_to("/setup")  # The key leaves the address bar.
            self._door.let_in(request, response)
            return response
        if self._is_closed or not self._door.is_in(request):
            return self._refusal()
        address = "" if is_local(request.url.hostname or "") else f"https://{request.url.netloc}"
        return self._form(request, {**_EXAMPLE, "address": address})

    async def _try_issue(self, request: Request) -> Response:
        typed = await read_form(request)
        if self._is_closed or not self._door.accepts(request, typed):
            return self._refusal()
        try:
            return self._form(request, typed, preview=preview(typed.get("title", ""), typed.get("body", "")))
        except UserError as error:
            return self._form(request, typed, 422, issue_error=str(error))

    async def _review(self, request: Request) -> Response:
        typed, api_url = await read_form(request), self._settings.github_api_url
        if self._is_closed or not self._door.accepts(request, typed):
            return self._refusal()
        try:
            organisation = organisation_name(typed.get("organisation", ""))
            hook = webhook_url(typed.get("address", ""), must_be_public=manifest.is_hosted_by_github(api_url))
        except UserError as error:
            return self._form(request, _EXAMPLE | typed, 422, app_error=str(error))
        # The browser knows by which address it came; behind a proxy or a tunnel we do not.
        origin = request.headers.get("origin", "null")
        origin = str(request.base_url).rstrip("/") if origin == "null" else origin
        filled = manifest.filled_manifest(organisation, str(hook.origin()), str(hook), f"{origin}/setup/created")
        return page(
            "review",
            form_action=f"{manifest.site_url(api_url)} https:",  # GitHub may redirect to single sign-on.
            action=f"{manifest.registration_url(api_url, organisation)}?state={self._state}",
            manifest=filled,
            manifest_json=json.dumps(filled),
            organisation=organisation,
        )

    async def _finish(self, request: Request) -> Response:
        async with self._finishing:
            is_ours = self._door.is_in(request) and same(request.query_params.get("state", ""), self._state)
            if self._is_closed or not is_ours:
                return self._refusal()
            settings, code = self._settings, request.query_params.get("code", "")
            try:
                # Kept, since the code works once and saving may have to be tried again.
                app = self._created = self._created or await manifest.convert(
                    settings.github_api_url, settings.github_timeout_seconds, code
                )
                settings.save_credentials(app.id, app.pem, app.webhook_secret)
            except (NotFound, UserError, ValidationError):
                text = "It works once, within an hour. If GitHub lists the App already, delete it there first."
                return notice(400, "GitHub did not accept the code", text, ("/setup", "Start again"))
            except (GitHubError, Later):
                return notice(502, "GitHub did not answer", "Reload this page within the hour to try again.")
            except OSError as error:
                text = f"DATA_DIR: {error.strerror}. Mend that, leave the server running, and reload this page."
                return notice(500, "The credentials could not be saved", text)
            self._is_closed, self._created = True, None
            log.info("the App was created", app_id=app.id)
            try:
                await self._start()
            except UserError as error:
                text = f"The credentials are saved. Mend this and run triagist serve again: {error}"
                return notice(500, "The server could not start", text, (_install_url(app), "Install the App"))
        return page(
            "created",
            name=app.name,
            install_url=_install_url(app),
            path=settings.data_dir / CREDENTIALS_FILE,
            has_dashboard=settings.admin_token is not None,
        )

    def _form(self, request: Request, typed: dict[str, str], status: int = 200, **results: object) -> Response:
        site = manifest.site_url(self._settings.github_api_url).partition("://")[2]
        facts = {"csrf": self._door.form_token(request), "site": site, "port": self._settings.port}
        return page("setup", status, typed=typed, facts=facts, results=results)

    def _refusal(self) -> Response:
        if self._is_closed:
            return notice(404, "Setup is closed", "This server has its credentials and is at work.")
        return notice(403, "This page needs its link", "Open the link that triagist serve printed when it started.")


def _install_url(app: manifest.CreatedApp) -> str:
    return f"{app.html_url}/installations/new"
