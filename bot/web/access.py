"""Letting in the holder of a secret: a signed cookie for the session, and a token in each form."""

import hmac
import secrets
import time
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import Response

SESSION_SECONDS = 12 * 3600


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


@dataclass(frozen=True)
class Door:
    """Nothing is stored, so a session holds on every node, and ends when the secret changes."""

    name: str  # it guards the pages under /name
    secret: str = field(repr=False)

    def is_secret(self, given: str) -> bool:
        # Signatures are compared, so that not even the secret's length shows in the time taken.
        return same(self._sign("secret", given), self._sign("secret", self.secret))

    def let_in(self, request: Request, response: Response) -> None:
        session = f"{int(time.time()) + SESSION_SECONDS}.{secrets.token_hex(8)}"
        is_https = request.headers.get("origin", "").startswith("https://") or (
            request.headers.get("x-forwarded-proto") == "https"
        )
        value = f"{session}.{self._sign('session', session)}"
        response.set_cookie(self._cookie, value, SESSION_SECONDS, path=f"/{self.name}", secure=is_https, httponly=True)

    def let_out(self, response: Response) -> None:
        response.delete_cookie(self._cookie, path=f"/{self.name}")

    def is_in(self, request: Request) -> bool:
        session, _, signature = request.cookies.get(self._cookie, "").rpartition(".")
        return same(signature, self._sign("session", session)) and int(session.partition(".")[0]) > time.time()

    def form_token(self, request: Request) -> str:
        """Another site can make the browser send our cookie, but cannot know this."""
        return self._sign("form", request.cookies.get(self._cookie, ""))

    def accepts(self, request: Request, form: dict[str, str]) -> bool:
        return self.is_in(request) and same(form.get("csrf", ""), self.form_token(request))

    @property
    def _cookie(self) -> str:
        return f"triagist-{self.name}"

    def _sign(self, purpose: str, text: str) -> str:
        return hmac.digest(self.secret.encode(), f"{purpose}:{text}".encode(errors="replace"), "sha256").hex()
