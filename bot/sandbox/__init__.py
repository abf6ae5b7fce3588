"""One stateful local GitHub, for the demo, the tests and the benchmarks."""

from bot.sandbox.calls import Call
from bot.sandbox.model import Comment, Installation, Issue, PullRequest, Repository, Rule
from bot.sandbox.person import Person
from bot.sandbox.refusal import Refusal
from bot.sandbox.sandbox import Sandbox
from bot.sandbox.webhooks import Delivery

__all__ = [
    "Call",
    "Comment",
    "Delivery",
    "Installation",
    "Issue",
    "Person",
    "PullRequest",
    "Refusal",
    "Repository",
    "Rule",
    "Sandbox",
]
