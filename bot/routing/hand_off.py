"""Starting work on a task: its tier is fixed from here on, and, if switched on, an agent is sent for."""

import json
import time
from dataclasses import dataclass, replace
from hashlib import blake2s
from typing import Any

import sqlalchemy as sa

from bot.classify.classifier import classify
from bot.classify.result import WORKFLOWS, Workflow
from bot.render.route import handed_off, not_handed_off
from bot.roles import Role
from bot.route.record import routing_record
from bot.route.router import route
from bot.route.values import TIERS, Override, Project, Refusal, Route, Routing
from bot.routing.issues import route_with
from bot.routing.project import known_project, survey_project
from bot.runtime.context import Context
from bot.store import jobs, routes
from bot.store.routes import HandOff, Memory
from bot.tasks.document import parse
from bot.tasks.values import Task
from bot.text.reading import read_issue
from bot.triage.state import Triage
from bot.triage.tracking import load

DISPATCH = "dispatch"
PAYLOAD_BYTES = 60_000  # GitHub takes 64 KB


@dataclass(frozen=True, slots=True)
class Start:
    task: Task
    text: str  # the task's file, which holds the words that were approved
    branch: str  # where that file is
    is_whole_issue: bool  # False for one part of a breakdown
    by: str
    asked_on: int  # the issue on which to report a failure
    key: str  # the same on every retry


async def start_task(ctx: Context, start: Start) -> str | None:
    """A line of Markdown about the hand-off, if that is switched on."""
    config, task = ctx.config.routing, start.task
    if not config.enabled:
        return None
    if config.hand_off.enabled and config.rule_files.required:  # A push may be on its way to us still.
        project = await survey_project(ctx, since=time.time())
    else:
        project = await known_project(ctx, await ctx.db.read(routes.get_survey, ctx.repo.id))
    workflow, found = await _route(ctx, start, project)
    if isinstance(found, Route) and task.issue and start.is_whole_issue:
        await ctx.db.write(routes.remember, ctx.repo.id, task.issue, floor=found.tier)
    if not config.hand_off.enabled or ctx.config.dry_run:
        return None
    if isinstance(found, Refusal):
        return not_handed_off(found.gate.refusal or "")
    name = blake2s(f"{ctx.repo.id}:{task.id}:{start.key}".encode(), digest_size=10).hexdigest()
    payload = {
        "task": str(task.id),
        "asked_on": start.asked_on,
        "event": {"event_type": f"triagist-{workflow}", "client_payload": _payload(name, start, workflow, found)},
    }
    standing = await ctx.db.write(_store, ctx, HandOff(name, handed_off(found), sent=False), payload)
    return standing.summary if standing.id == name else "It was handed off before, so no second agent starts."


async def starts_when_confirmed(ctx: Context, state: Triage) -> bool:
    """Only a collaborator's words reach an agent on one click. Anyone else's need a deliberate pick."""
    config, decision = ctx.config.routing, state.decision
    if not (config.enabled and config.hand_off.enabled and config.hand_off.when_confirmed):
        return False
    is_confirmed = state.approved is not None and decision is not None and decision.role >= Role.WRITE
    author = state.issue.user
    return is_confirmed and state.issue.state == "open" and not author.is_bot and await ctx.role(author) >= Role.TRIAGE


async def stop_task(ctx: Context, task: Task) -> None:
    """The task is no longer in progress: its tier may drop, and picking it again sends for a new agent."""
    await ctx.db.write(routes.forget_hand_off, ctx.repo.id, str(task.id))
    if task.issue:
        await ctx.db.write(routes.remember, ctx.repo.id, task.issue, floor=None)


async def _route(ctx: Context, start: Start, project: Project) -> tuple[Workflow, Routing]:
    """From approved words only: an edit since then must not steer the agent or raise its cost."""
    task, memory = start.task, Memory()
    if task.issue and start.is_whole_issue:
        memory = await ctx.db.read(routes.get_memory, ctx.repo.id, task.issue)
        state = await load(ctx, task.issue)
        if state and state.approved and state.workflow:
            found = route_with(ctx, state, project, memory, state.approved)
            assert found is not None  # an approval follows a proposal
            return state.workflow, found
    reading = read_issue(task.name, f"{task.description}\n\n{start.text[parse(start.text).front_end :]}")
    workflow = next((known for known in WORKFLOWS if known == task.workflow), None) or classify(reading).task_type
    policy = ctx.config.routing.policy
    found = route(reading, workflow, policy, project, override=memory.override or _written(task), floor=memory.floor)
    if isinstance(found, Route) and memory.override is None and found.override:
        found = replace(found, override=None, agent_reason="the task's file", tier_reason="the task's file")
    return workflow, found


def _written(task: Task) -> Override | None:
    """The route in the task's file, which a person may have written."""
    agent, tier = task.route.get("agent"), str(task.route.get("tier")).upper()
    written = Override(
        agent if isinstance(agent, str) else None, next((known for known in TIERS if known == tier), None)
    )
    return written if written.agent or written.tier else None


def _payload(name: str, start: Start, workflow: Workflow, found: Route) -> dict[str, Any]:
    task = start.task
    payload: dict[str, Any] = {
        "id": name,
        "workflow": workflow,
        "issue": task.issue,
        "requested_by": start.by,
        "task": {"id": task.id, "name": task.name, "file": task.file, "branch": start.branch},
        "route": routing_record(found),
        "rules": [*found.gate.rules, *(found.agile.rule_files if found.agile else ())],
        "text": start.text[:PAYLOAD_BYTES],
        "text_is_complete": False,
    }
    while payload["text"] and len(json.dumps(payload)) > PAYLOAD_BYTES:
        payload["text"] = payload["text"][: len(payload["text"]) * 9 // 10]
    return payload | {"text_is_complete": payload["text"] == start.text}


def _store(db: sa.Connection, ctx: Context, hand_off: HandOff, payload: dict[str, Any]) -> HandOff:
    """The job holds the whole event, so that a resend is the same in every byte."""
    if routes.add_hand_off(db, ctx.repo.id, payload["task"], hand_off):
        jobs.add(db, ctx.follow_up(DISPATCH, payload, key=hand_off.id))
    return routes.get_hand_off(db, ctx.repo.id, payload["task"]) or hand_off
