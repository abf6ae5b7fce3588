"""The optional labels for agent, tier and risk."""

from collections.abc import Collection

from bot.github.events import Issue
from bot.github.labels import LabelStyle, add_labels, remove_label
from bot.route.values import Route, Routing
from bot.runtime.context import Context
from bot.store import routes

_STYLES = {
    "agent": LabelStyle("c5def5", "The agent that should lead this work"),
    "tier": LabelStyle("d4c5f9", "The tier of model that this work needs"),
    "risk": LabelStyle("d93f0b", "A risk that this work touches"),
}


def _wanted(route: Routing | None, kinds: Collection[str]) -> dict[str, LabelStyle]:
    if not isinstance(route, Route):
        return {}
    values: dict[str, list[str]] = {"agent": [route.agent], "tier": [route.tier], "risk": list(route.flags)}
    return {f"{kind}:{value.lower().replace('_', '-')}": _STYLES[kind] for kind in kinds for value in values[kind]}


async def match_labels(ctx: Context, issue: Issue, route: Routing | None) -> None:
    """Write only what changed in the route, so that a label which a person removed stays off and theirs stays on."""
    if not ctx.config.routing.labels or issue.state != "open":
        return
    memory = await ctx.db.read(routes.get_memory, ctx.repo.id, issue.number)
    wanted = _wanted(route, ctx.config.routing.labels)
    if memory.labels and wanted.keys() - memory.labels.keys() - memory.left_alone:
        # Events of the same second come in any order, so our copy may lack a label that a person just added.
        issue = Issue.model_validate(await ctx.github.get(f"/issues/{issue.number}"))
    theirs = {name.lower() for name in issue.label_names} - memory.labels.keys()
    left_alone = wanted.keys() & (theirs | memory.left_alone)
    ours = dict.fromkeys(wanted.keys() - left_alone, True)
    if (ours, left_alone) == (memory.labels, memory.left_alone):
        return
    added = {name: style for name, style in wanted.items() if name in ours and not memory.labels.get(name)}
    removed = sorted(memory.labels.keys() - ours.keys())
    unsure = ours | dict.fromkeys(
        [*added, *removed], False
    )  # Stored first, since any of these writes may be cut short.
    await ctx.db.write(routes.remember, ctx.repo.id, issue.number, labels=unsure, left_alone=left_alone)
    if added:
        await add_labels(ctx.github, issue.number, added)
    for name in removed:
        await remove_label(ctx.github, issue.number, name)
    await ctx.db.write(routes.remember, ctx.repo.id, issue.number, labels=ours)
