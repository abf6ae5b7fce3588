"""Making sense of what is typed into the setup form."""

import ipaddress
import re

from yarl import URL

from bot.errors import UserError

WEBHOOK_PATH = "/api/github/webhooks"
_ORGANISATION = re.compile(r"(?:@|(?:https?://)?[^/\s]+\.[^/\s]+/(?:orgs/)?)?(\w[\w-]{0,38})/?", re.ASCII)


def organisation_name(typed: str) -> str:
    """Empty for the person's own account."""
    if not typed.strip():
        return ""
    if not (match := _ORGANISATION.fullmatch(typed.strip())):
        raise UserError("Give the organisation's name as it is in its GitHub address, such as acme.")
    return match[1]


def webhook_url(typed: str, *, must_be_public: bool) -> URL:
    typed = typed.strip()
    try:
        url = URL(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        url = URL()
    is_plain = not (url.user or url.query or url.fragment or re.search(r"\s", typed))
    if url.scheme not in ("http", "https") or not url.host or not is_plain:
        raise UserError("Give this server's address, such as https://triagist.example.com.")
    if must_be_public and is_local(url.host):
        raise UserError(f"GitHub cannot reach {url.host}. Start a tunnel, and give the address that it prints.")
    if must_be_public and url.scheme == "http":
        raise UserError("Use an https:// address, since webhooks carry the text of private issues.")
    path = url.path.rstrip("/")
    # A smee.io channel is a whole address, and its client adds our path.
    return url.with_path(path if url.host == "smee.io" else path.removesuffix(WEBHOOK_PATH) + WEBHOOK_PATH)


def is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))
