"""Tickets of any other tracker, read from their web page."""

import asyncio
import re

from yarl import URL

from bot.text.references import Reference
from bot.trackers.html import read_html
from bot.trackers.http import Answer, get
from bot.trackers.settings import is_under
from bot.trackers.ticket import Ticket, Unreadable

MAX_REDIRECTS = 3
MAX_TEXT = 4_000

_SIGN_IN = re.compile(
    r"(?:^|[-|·:–] )(?:(?:log|sign)[ -]?(?:in|on)(?: to .*)?|access denied)(?: [-|·:–]|$)", re.IGNORECASE
)


async def fetch(url: str, public: tuple[str, ...], bound: tuple[str, ...]) -> Ticket:
    """`public` and `bound` are the addresses that may be read. Only the bound ones may lie on a private network."""
    answer = await _get_within(url, public, bound)
    if answer.status != 200 or answer.content_type not in ("text/html", "application/xhtml+xml"):
        raise Unreadable(f"{URL(url).host} answered {answer.status} with {answer.content_type}")
    try:
        page = await asyncio.to_thread(read_html, answer.body.decode(answer.charset or "utf-8-sig", "replace"))
    except (LookupError, UnicodeError):
        raise Unreadable("the page has an unknown encoding") from None
    if (
        not page.title
        or not (page.summary or page.text)
        or (page.asks_for_password and _SIGN_IN.search(page.title[:300]))
    ):
        raise Unreadable("the page is empty or asks to sign in")
    return Ticket(Reference("web", url, url=url), url, page.title[:300], (page.summary or page.text)[:MAX_TEXT])


async def _get_within(url: str, public: tuple[str, ...], bound: tuple[str, ...]) -> Answer:
    for _ in range(MAX_REDIRECTS + 1):
        is_bound = any(is_under(url, base) for base in bound)
        if not is_bound and not any(is_under(url, base) for base in public):
            raise Unreadable("the address is not one of TICKET_HOSTS")
        answer = await get(url, {"Accept": "text/html"}, public_only=not is_bound)
        if answer.location is None or not 300 <= answer.status < 400:
            return answer
        try:
            url = str(URL(url).join(URL(answer.location)))
        except ValueError:
            raise Unreadable("the page redirects to a broken address") from None
    raise Unreadable("the page redirects too often")
