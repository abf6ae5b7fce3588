from bot.errors import Later


class GitHubError(Exception):
    """GitHub refused. Sending the same request again will not help."""

    def __init__(self, status: int, message: str, request: str = "") -> None:
        super().__init__(f"{request} answered {status}: {message}".strip())
        self.status = status
        self.message = message


class Unavailable(GitHubError):
    """A timeout, a lost connection or a 5xx. A write may have taken effect."""


class Unauthorised(GitHubError):
    """Our credentials were refused. The operator can mend that, so the work is kept."""

    def __init__(self, status: int, message: str, request: str, github_time: float | None) -> None:
        super().__init__(status, message, request)
        self.github_time = github_time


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


class Suspended(Later):
    def __init__(self) -> None:
        super().__init__(600, "the installation is suspended")


class DryRun(Exception):
    """A write that the repository's `dry_run` stopped."""
