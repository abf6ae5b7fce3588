"""GitHub's primary and secondary rate limits, counted per installation, person or address."""

from dataclasses import dataclass, field, fields

from bot.sandbox.refusal import Refusal

HOUR = 3600
MINUTE = 60
ANONYMOUS_PER_HOUR = 60
LIFTED = 1_000_000_000


@dataclass(slots=True)
class Window:
    limit: int
    reset: int
    resource: str
    used: int = 0

    @property
    def remaining(self) -> int:
        return max(0, self.limit - self.used)

    @property
    def headers(self) -> dict[str, str]:
        return {
            "x-ratelimit-limit": str(self.limit),
            "x-ratelimit-remaining": str(self.remaining),
            "x-ratelimit-used": str(self.used),
            "x-ratelimit-reset": str(self.reset),
            "x-ratelimit-resource": self.resource,
        }


@dataclass
class Limits:
    """None lifts a limit."""

    rest_per_hour: int | None = 5000
    graphql_per_hour: int | None = 5000
    rest_points_per_minute: int | None = 900
    graphql_points_per_minute: int | None = 2000
    content_per_minute: int | None = 80
    content_per_hour: int | None = 500
    concurrent: int | None = 100
    send_retry_after: bool = True
    _windows: dict[tuple[object, str], Window] = field(default_factory=dict, repr=False)

    def lift(self) -> None:
        for limit in fields(self):
            if limit.type == int | None:
                setattr(self, limit.name, None)

    def _window(self, who: object, name: str, limit: int | None, seconds: int, now: int) -> Window:
        window = self._windows.get((who, name))
        if window is None or window.reset <= now:
            window = self._windows[who, name] = Window(0, now + seconds, name)
        window.limit = LIFTED if limit is None else limit
        return window

    def primary(self, who: object, resource: str, now: int) -> Window:
        """The budget for `core` or `graphql`. Anonymous callers are None."""
        limit = self.graphql_per_hour if resource == "graphql" else self.rest_per_hour
        return self._window(who, resource, ANONYMOUS_PER_HOUR if limit and who is None else limit, HOUR, now)

    def spend_secondary(self, who: object, resource: str, write: bool, running: int, now: int) -> None:
        """Every write counts as content creation: GitHub does not say which do, so this is the strict reading."""
        points = self.graphql_points_per_minute if resource == "graphql" else self.rest_points_per_minute
        costs = [(self._window(who, f"{resource} points", points, MINUTE, now), 5 if write else 1)]
        if write:
            costs.append((self._window(who, "content a minute", self.content_per_minute, MINUTE, now), 1))
            costs.append((self._window(who, "content an hour", self.content_per_hour, HOUR, now), 1))
        waits = [window.reset - now for window, cost in costs if cost > window.remaining]
        if self.concurrent is not None and running > self.concurrent:
            waits.append(MINUTE)
        if waits:
            headers = {"retry-after": str(max(waits))} if self.send_retry_after else {}
            message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
            raise Refusal(403, message, headers=headers)
        for window, cost in costs:
            window.used += cost
