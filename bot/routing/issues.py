"""The route of an issue, worked out afresh from its present words each time it is needed."""

from bot.route.agile import with_jira
from bot.route.router import route
from bot.route.values import Project, Refusal, Routing
from bot.routing.project import known_project
from bot.runtime.context import Context
from bot.store import routes
from bot.store.routes import Memory
from bot.text.reading import read_issue
from bot.trackers.lookup import tracker_settings
from bot.triage.state import Triage, Words


async def route_of(ctx: Context, state: Triage, words: Words | None = None) -> Routing | None:
    """None if routing is off, or the issue is not work. `words` are the approved ones, for a task."""
    if not ctx.config.routing.enabled:
        return None
    number = state.issue.number
    stored, memory = await ctx.db.look_up(routes.get_both, ctx.repo.id, number)
    found = route_with(ctx, state, await known_project(ctx, stored), memory, words)
    if memory.refused != isinstance(found, Refusal):
        await ctx.db.write(routes.remember, ctx.repo.id, number, refused=not memory.refused)
    return found


def route_with(
    ctx: Context, state: Triage, project: Project, memory: Memory, words: Words | None = None
) -> Routing | None:
    if state.workflow is None or state.proposal is None:
        return None
    words, proposal = words or state.words, state.proposal
    with_ticket = proposal.ticket_reading if words == proposal.words else None
    if any(binding.type == "jira" for binding in tracker_settings().bound_to(ctx.repo.full_name)):
        project = with_jira(project)
    return route(
        with_ticket or read_issue(words.title, words.full_body, ctx.repo.fixed_text),
        state.workflow,
        ctx.config.routing.policy,
        project,
        files=[file.path for file in proposal.code.likely_files] if proposal.code else (),
        override=memory.override,
        floor=memory.floor if state.issue.state == "open" else None,
    )
