"""Choosing the agent, complexity and model tier for an issue."""

from collections.abc import Sequence

from bot.classify.result import Workflow
from bot.route.values import Override, Policy, Project, Refusal, Route, Routing, Tier
from bot.text.reading import Reading

_DEFAULTS = Policy()
_UNKNOWN = Project()


def route(
    reading: Reading,
    task_type: Workflow,
    policy: Policy = _DEFAULTS,
    project: Project = _UNKNOWN,
    *,
    files: Sequence[str] = (),
    override: Override | None = None,
    floor: Tier | None = None,
) -> Routing:
    if project.gate.refusal:
        return Refusal(project.gate)
    agent = {"research": "researcher", "product-design": "ui-ux-designer"}.get(task_type, "developer")
    return Route(agent, "standard", "STANDARD", policy.models[1], f"the default for {task_type}", "standard work")
