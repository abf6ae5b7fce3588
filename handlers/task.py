"""`/task …`, and the same said in a sentence to the bot."""

import asyncio
from dataclasses import replace
from datetime import date

from bot.config.place import CONFIG_PATH
from bot.errors import UserError
from bot.planning.offering import parse
from bot.render import task_pull
from bot.render.task_text import COMMENT, Report, describe
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.posting import reply
from bot.runtime.registry import Command, on_command
from bot.store import tasks
from bot.taskflow import agents
from bot.taskflow.changes import change_tasks
from bot.taskflow.issues import task_for
from bot.taskflow.view import load_view
from bot.tasks import commands
from bot.tasks.actions import UntickedCriteria
from bot.tasks.typed import closed_issue, from_sentence, read_command, split_name
from bot.text.commands import MENTION
from bot.triage.state import Words
from bot.triage.tracking import load

USAGE = {
    "/task next": "Recommend the task to start next",
    "/task parse [text, link or path]": "Break requirements down into tasks",
    "/task parse create 1,3-5": "Create these tasks of the plan, or `all`; `/task parse cancel` dismisses it",
    "/task list [status]": "List the tasks; also `/task progress`, `/task graph` and `/task check`",
    "/task show [id]": "Show a task. Without an id, a command means this issue's task",
    "/task add [name]": "Add a task, or without a name this issue's task",
    "/task pick [id]": "Take a task and start it",
    "/task tick [id] 1,3": "Tick criteria and subtasks",
    "/task done [id] [--force]": "Mark a task as done",
    "/task block [id] <reason>": "Mark a task as blocked",
    "/task status [id] <status>": "Set the status; also `/task priority [id] <priority>`",
    "/task archive [id]": "Move a task to the archive; `/task archive done` moves all that are finished",
}
ANSWERED_BY_REACTION = ("block", "priority", "status")


@on_command("task", Role.AUTHOR, USAGE)
async def task(ctx: Context, command: Command) -> bool:
    if not ctx.config.tasks.enabled:
        raise UserError(f"Tasks are switched off in `{CONFIG_PATH}`.")
    name, text = split_name(command.text)
    if name == "parse":
        return await parse(
            ctx, replace(command, arguments=" ".join(text.partition("\n")[0].split()), text=text.strip())
        )
    if name in commands.WRITING and command.role < Role.WRITE:
        raise UserError(f"`/task {name}` changes files, so it needs write access.")
    issue = closed_issue(command.issue.body) if command.issue.pull_request else command.issue.number
    wanted = await asyncio.to_thread(read_command, name, text, command.user.login, issue)
    if name in commands.READING:
        view = await load_view(ctx)
        answer = describe(view.board, wanted, commands.execute(view.board, wanted, date.min), COMMENT)
    elif not (answer := await _change(ctx, command, wanted)):
        return False
    await reply(ctx, command, answer)
    return True


@on_command(MENTION, Role.AUTHOR, {"@triagist what's the next task?": "Ask about tasks in a sentence"})
async def sentence(ctx: Context, command: Command) -> bool:
    if meaning := from_sentence(command.text):
        return await task(ctx, replace(command, text=meaning))
    if ctx.config.tasks.enabled and "task" in command.arguments.lower():
        raise UserError("Triagist did not understand that. `/triagist help` lists the commands.")
    return True


async def _change(ctx: Context, command: Command, wanted: commands.Command) -> str:
    """The answer, if there is more to say than that it was done."""
    issue = command.issue
    if wanted.new and not wanted.new.name and not issue.pull_request:
        own = await task_for(ctx, issue, Words(title=issue.title, body=issue.body), await load(ctx, issue.number))
        wanted = replace(wanted, new=commands.with_extras(own, wanted.new))
    elif wanted.new:
        wanted = replace(wanted, new=replace(wanted.new, source=command.event.comment.html_url or None))
    try:
        board, change = await change_tasks(
            ctx,
            lambda board, today: commands.execute(board, wanted, today),
            key=command.key,
            who=wanted.who,
            issue=issue.number,
        )
    except UntickedCriteria as stop:
        return Report(stop.board, COMMENT).unticked(stop.task)
    answer = describe(board, wanted, change, COMMENT)
    await agents.stop(ctx, board, change)
    if wanted.name == "pick":
        picked = board.get(change.ids[0])
        if hand_off := await agents.start(ctx, board, picked, key=command.key, who=wanted.who, issue=issue.number):
            answer += f"\n\n{hand_off}"
    if fault := (await ctx.db.read(tasks.read_ledger, ctx.repo.id)).fault:
        return f"{answer}\n\n{task_pull.fault(fault)}"
    is_plain = change and wanted.name in ANSWERED_BY_REACTION and board.get(change.ids[0]).status != "done"
    return "" if is_plain else answer
