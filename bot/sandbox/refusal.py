"""GitHub's error answers."""

from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    def __init__(
        self, status: int, message: str, *, errors: list[Json] | None = None, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(f"{status} {message} {errors or ''}".strip())
        self.status = status
        self.message = message
        self.errors = errors
        self.headers = headers or {}

    @property
    def body(self) -> Json:
        body = {"message": self.message, "documentation_url": "https://docs.github.com/rest"}
        return {**body, "errors": self.errors} if self.errors else body


def not_found() -> Refusal:
    return Refusal(404, "Not Found")


def invalid(resource: str, field: str, code: str = "invalid", message: str | None = None) -> Refusal:
    error = {"resource": resource, "field": field, "code": code}
    return Refusal(422, "Validation Failed", errors=[{**error, "message": message} if message else error])


def check_length(resource: str, field: str, text: str | None, limit: int) -> None:
    if text and len(text) > limit:
        raise invalid(resource, field, "custom", f"{field} is too long (maximum is {limit} characters)")
