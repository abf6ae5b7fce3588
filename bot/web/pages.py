"""Rendering a page and reading a form. No page has a script, or loads anything from another host."""

import time
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_FORM_BYTES = 1024 * 1024
_STATIC = {"style.css": "text/css", "icon.svg": "image/svg+xml"}
_POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'"


def page(template: str, status: int = 200, *, form_action: str = "'self'", **values: object) -> HTMLResponse:
    headers = {
        "content-security-policy": f"{_POLICY}; form-action {form_action}",
        "referrer-policy": "strict-origin",
        "x-content-type-options": "nosniff",
        "cache-control": "no-store",
    }
    return HTMLResponse(_templates().get_template(f"{template}.html").render(values), status, headers)


def notice(status: int, title: str, text: str, link: tuple[str, str] | None = None) -> HTMLResponse:
    return page("notice", status, title=title, text=text, link=link)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303, {"cache-control": "no-store"})


async def read_form(request: Request) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_FORM_BYTES:
            raise HTTPException(413, "A form may hold 1 MB.")
    try:
        return dict(parse_qsl(body.decode(errors="replace").replace("%00", ""), max_num_fields=20))
    except ValueError:
        raise HTTPException(400, "The form has too many fields.") from None


async def _static(request: Request) -> Response:
    name = request.url.path.rpartition("/")[2]
    content = (files("bot.web") / "static" / name).read_bytes()
    return Response(content, media_type=_STATIC[name], headers={"cache-control": "max-age=300"})


async def _home(request: Request) -> Response:
    return PlainTextResponse("Triagist is running.\n") if request.app.state.services else go_to("/setup")


ROUTES = [Route("/", _home), *(Route(f"/static/{name}", _static) for name in _STATIC)]


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Most servers never show a page.

    templates = Environment(
        loader=PackageLoader("bot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"number": "{:,}".format, "percent": _percent, "age": _age}
    return templates


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def _age(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for unit, length in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} s"
