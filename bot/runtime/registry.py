"""The decorators by which handlers say what they handle. Any handler may run twice, and must not mind."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.github.events import CommentEvent, InstallationEvent, Issue, User
from bot.roles import Role
from bot.runtime.context import Context, Services

Handler = Callable[[Context, Any], Awaitable[bool | None]]
H = TypeVar("H", bound=Handler)
InstallationHandler = Callable[[Services, InstallationEvent], Awaitable[None]]
Chore = Callable[[Services], Coroutine[Any, Any, None]]
Eraser = Callable[[Services, int], Awaitable[None]]


@dataclass(frozen=True)
class Command:
    arguments: str  # the rest of the command's line
    text: str  # that and the lines below
    role: Role
    key: str  # the same on every retry of this command, and no other's
    event: CommentEvent

    @property
    def issue(self) -> Issue:
        return self.event.issue

    @property
    def user(self) -> User:
        return self.event.comment.user


@dataclass(frozen=True)
class CommandEntry:
    run: Callable[[Context, Command], Awaitable[bool | None]]
    role: Role
    usage: dict[str, str]


events: defaultdict[tuple[str, str], list[Handler]] = defaultdict(list)
installation_events: defaultdict[tuple[str, str], list[InstallationHandler]] = defaultdict(list)
commands: dict[str, CommandEntry] = {}
follow_ups: dict[str, Handler] = {}
first_jobs: list[str] = []
chores: dict[str, tuple[float, Chore]] = {}
node_tasks: list[Chore] = []
erasers: list[Eraser] = []


def on_event(name: str, *actions: str) -> Callable[[H], H]:
    """`handler(ctx, event)` for a repository's webhook. Our own comments, labels and edits do not come back."""

    def register(handler: H) -> H:
        for action in actions or ("",):
            events[name, action].append(handler)
        return handler

    return register


def on_installation(name: str, *actions: str) -> Callable[[InstallationHandler], InstallationHandler]:
    def register(handler: InstallationHandler) -> InstallationHandler:
        for action in actions:
            installation_events[name, action].append(handler)
        return handler

    return register


def on_command(name: str, role: Role, usage: dict[str, str]) -> Callable[[H], H]:
    """`handler(ctx, command)`, which returns True if it needs no acknowledgement. A UserError becomes the answer.

    `usage` maps examples to what they do.
    """

    def register(handler: H) -> H:
        commands[name] = CommandEntry(handler, role, usage)
        return handler

    return register


def on_job(kind: str, *, for_new_repositories: bool = False) -> Callable[[H], H]:
    """`handler(ctx, payload)` for `ctx.schedule(kind, payload)`. New repositories take turns, in the lane `kind`."""

    def register(handler: H) -> H:
        follow_ups[kind] = handler
        if for_new_repositories:
            first_jobs.append(kind)
        return handler

    return register


def every(seconds: float) -> Callable[[Chore], Chore]:
    """`chore(services)`, on one node at a time."""

    def register(chore: Chore) -> Chore:
        chores[chore.__name__] = seconds, chore
        return chore

    return register


def on_node(task: Chore) -> Chore:
    """`task(services)`, on every node for as long as it serves. A UserError before it first waits stops the start."""
    node_tasks.append(task)
    return task


def on_erase(eraser: Eraser) -> Eraser:
    """`eraser(services, repository_id)` for what a repository leaves outside our tables."""
    erasers.append(eraser)
    return eraser


def is_handled(name: str, action: str) -> bool:
    return (name, action) in events or (name, action) in installation_events
