from bot.errors import Later


class GitHubError(Exception):
    """GitHub refused. Sending the same request again will not help."""

    def __init__(self, status: int, message: str, request: str = "") -> None:
        super().__init__(f"{request} answered {status}: {message}".strip())
        self.status = status
        self.message = message


class Unavailable(GitHubError):
    """A timeout, a lost connection or a 5xx. A write may have taken effect."""


class NotFound(GitHubError):
    """404 or 410: deleted, or not ours to see."""


class Moved(GitHubError):
    """A renamed repository or a transferred issue."""

    def __init__(self, status: int, location: str, request: str) -> None:
        super().__init__(status, "moved", request)
        self.location = location


class ReadOnly(GitHubError):
    """A locked issue or an archived repository."""


class RateLimited(Later):
    pass


class DryRun(Exception):
    """A write that the repository's `dry_run` stopped."""
