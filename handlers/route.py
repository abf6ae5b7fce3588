"""`/route`, and keeping routes in step with the repository."""

import time
from typing import Any

from bot.classify.record import as_yaml
from bot.errors import UserError
from bot.github.events import IssueEvent, PushEvent
from bot.render.route import route_answer
from bot.roles import Role
from bot.route import model
from bot.route.overrides import read_override
from bot.route.record import routing_record
from bot.route.roster import build_roster
from bot.route.survey import concerns
from bot.route.values import TIERS, Project, Route
from bot.routing.issues import route_of, route_with
from bot.routing.project import SURVEY, survey_project, survey_soon
from bot.runtime.context import Context
from bot.runtime.posting import find_comment, reply
from bot.runtime.registry import Command, on_command, on_event, on_job
from bot.store import routes
from bot.triage.assess import assess
from bot.triage.settle import DECIDED, SETTLE, settle
from bot.triage.state import Triage
from bot.triage.tracking import observe
from bot.triage.votes import COMMENT_KEY

MOST_REROUTED = 50  # each is an edit, and GitHub allows 500 writes an hour

model.weights()  # A damaged install should stop the server at its start, not fail each issue.

USAGE = {
    "/route": "Show the route and the reasons for it",
    "/route --quick": "Route it as trivial work",
    "/route agent=<name> tier=<tier>": "Choose the agent, the tier or both; `/route auto` undoes that",
}


@on_command("route", Role.TRIAGE, USAGE)
async def route(ctx: Context, command: Command) -> bool:
    if not ctx.config.routing.enabled:
        raise UserError("Routing is switched off in this repository's config.")
    state = await observe(ctx, command.event)
    if state.proposal is None:
        await assess(ctx, state)
    if state.workflow is None:
        raise UserError("This issue is marked as not being work. Give it a type first, as in `/classify development`.")
    project = await survey_project(ctx, since=0 if command.arguments else time.time())
    is_overridden = bool(command.arguments) and await _override(ctx, command, state, project)
    await settle(ctx, state)
    post = await find_comment(ctx, state.issue.number, COMMENT_KEY)
    if (not is_overridden or post is None or post.deleted) and (found := await route_of(ctx, state)):
        await reply(ctx, command, route_answer(found, as_yaml({"routing": routing_record(found)})))
        return True
    return False


async def _override(ctx: Context, command: Command, state: Triage, project: Project) -> bool:
    if project.gate.refusal:
        return False
    policy, number, comment = ctx.config.routing.policy, state.issue.number, command.event.comment
    memory = await ctx.db.read(routes.get_memory, ctx.repo.id, number)
    roster = build_roster(policy, project.agents)
    override = read_override(command.arguments, memory.override, command.user.login, roster, policy)
    asked = override and ("TRIVIAL" if override.quick else override.tier)
    found = route_with(ctx, state, project, memory.model_copy(update={"override": override}))
    if asked and isinstance(found, Route) and TIERS.index(found.tier) > TIERS.index(asked):
        raise UserError(f"This task is under way at {found.tier}, and the tier does not drop until it stops.")
    if (at := (comment.updated_at, comment.id)) >= memory.overridden_at:
        await ctx.db.write(routes.remember, ctx.repo.id, number, override=override, overridden_at=at)
    if state.approved:  # The task's file holds the route too.
        await ctx.schedule(DECIDED, {"issue": number}, issue=number)
    return True


@on_event("push")
async def notice_push(ctx: Context, event: PushEvent) -> None:
    rules = ctx.config.routing.rule_files
    is_relevant = (
        event.paths is None or event.may_touch(".github/") or any(concerns(path, rules) for path in event.paths)
    )
    if event.is_to_default_branch and is_relevant:
        await survey_soon(ctx, time.time())


@on_job(SURVEY, for_new_repositories=True)
async def survey_repository(ctx: Context, payload: dict[str, Any]) -> None:
    if ctx.config.routing.enabled and not (await survey_project(ctx, payload.get("since", 0))).gate.refusal:
        for number in await ctx.db.read(routes.refused_issues, ctx.repo.id, MOST_REROUTED):
            await ctx.schedule(SETTLE, {"issue": number}, issue=number)


@on_event("issues", "closed")
async def end_work(ctx: Context, event: IssueEvent) -> None:
    if (await ctx.db.read(routes.get_memory, ctx.repo.id, event.issue.number)).floor:
        await ctx.db.write(routes.remember, ctx.repo.id, event.issue.number, floor=None)
