"""Someone confirms, closes or reopens an issue, moves the default branch, or acts on the task pull request."""

from typing import Any

from bot.errors import UserError
from bot.github.events import IssueEvent, PullRequestEvent, PushEvent
from bot.render.task_pull import no_task
from bot.roles import Role
from bot.runtime.context import Context, Services
from bot.runtime.logs import log
from bot.runtime.posting import ensure_comment
from bot.runtime.registry import every, on_event, on_job
from bot.store import tasks
from bot.taskflow.endings import take_back, wind_up
from bot.taskflow.issues import follow_state, write_back
from bot.taskflow.ledger import ENDED, LINK, PUSH, REOPENED, pull_job
from bot.taskflow.pushing import bring_up_to_date
from bot.taskflow.view import load_view
from bot.tasks.values import BRANCH_PREFIX
from bot.triage.settle import on_decision, settle
from bot.triage.state import Triage
from bot.triage.tracking import load


@on_decision
async def give_issue_its_task(ctx: Context, state: Triage) -> None:
    decision, config = state.decision, ctx.config.tasks
    if not (config.enabled and config.from_issues and state.issue.state == "open"):
        return
    if decision and decision.chosen and decision.role >= Role.WRITE and state.approved:
        try:
            await write_back(ctx, state, decision, state.approved)
        except UserError as error:
            await ensure_comment(ctx, state.issue.number, "no-task", no_task(str(error)))


@on_event("issues", "closed", "reopened")
async def follow_issue(ctx: Context, event: IssueEvent) -> None:
    if ctx.config.tasks.enabled:
        try:
            await follow_state(ctx, event)
        except UserError:  # Nobody asked for anything here. The next `/task` names the cause.
            log.warning("cannot follow an issue with its task", repository=ctx.repo.full_name)


@on_event("push")
async def follow_default_branch(ctx: Context, event: PushEvent) -> None:
    if event.is_to_default_branch and event.may_touch(f"{ctx.config.tasks.folder}/", ".github/"):
        await ctx.services.enqueue(pull_job(ctx, PUSH))


@on_event("pull_request", "closed", "reopened", "synchronize")
async def follow_pull_request(ctx: Context, event: PullRequestEvent) -> None:
    pull, login = event.pull_request, await ctx.services.github.login()
    if not pull.head.ref.startswith(BRANCH_PREFIX) or pull.user.login != login or event.sender.login == login:
        return
    if event.action == "reopened":
        await ctx.services.enqueue(pull_job(ctx, REOPENED, {"pull": pull.number}, key=str(pull.number)))
    await ctx.services.enqueue(pull_job(ctx, PUSH))


@on_job(PUSH)
async def push(ctx: Context, payload: dict[str, Any]) -> None:
    if ctx.config.tasks.enabled:
        await bring_up_to_date(ctx, now=payload.get("now", False))


@on_job(ENDED)
async def after_ending(ctx: Context, payload: dict[str, Any]) -> None:
    await wind_up(ctx, payload)


@on_job(REOPENED)
async def restore(ctx: Context, payload: dict[str, Any]) -> None:
    await load_view(ctx)  # The current pull request may have ended unnoticed.
    pull = await ctx.github.get(f"/pulls/{payload['pull']}")
    if pull["state"] == "open":
        await take_back(ctx, pull["number"], pull["head"]["ref"])


@on_job(LINK)
async def link_from_issue(ctx: Context, payload: dict[str, Any]) -> None:
    state = await load(ctx, payload["issue"])
    if state and state.proposal:
        state.task_link = payload["link"]
        await settle(ctx, state)


@every(6 * 3600)
async def prune_task_changes(services: Services) -> None:
    await services.db.write(tasks.prune)
