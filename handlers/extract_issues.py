"""`/extract-issues`: propose the work in a note as issues."""

from bot.approval.flow import handled, new_offer, present, standing_marks
from bot.approval.sources import read_source
from bot.errors import UserError
from bot.extracting.creating import EXTRACTION, SPLIT
from bot.extracting.proposing import find_work, items_for, marks_of
from bot.render import extracted
from bot.render.offer import counted
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.posting import reply
from bot.runtime.registry import Command, on_command

USAGE = {
    "/extract-issues [notes]": "Propose issues from these notes, or else from this issue",
    "/extract-issues thread": "The same from the whole conversation; a comment's link or a file's path works too",
    "/extract-issues create 1,3-5": "Create these proposals, or `all`",
    "/extract-issues cancel": "Dismiss the proposals",
}


@on_command("extract-issues", Role.AUTHOR, USAGE)
async def extract_issues(ctx: Context, command: Command) -> bool:
    if not ctx.config.features.extract_issues:
        raise UserError("`features.extract_issues` is switched off in this repository.")
    if await handled(ctx, EXTRACTION, command):
        return False
    source = await read_source(ctx, command)
    standing = await standing_marks(ctx, command.issue.number, [EXTRACTION, SPLIT])
    found, remark = await find_work(ctx, source, command.issue, known=len(standing))
    new = [each for each in found if standing.keys().isdisjoint(marks_of(each[0]))]
    if not new:
        lists = sorted({url for proposal, _ in found for mark in marks_of(proposal) if (url := standing.get(mark))})
        nothing = extracted.nothing_new(source.name, lists) if found else extracted.nothing_found(source.name)
        await reply(ctx, command, nothing if found else f"{nothing} {remark}".rstrip())
        return True
    items = await items_for(ctx, command.issue.number, new)
    heading = f"**{counted(len(items), 'new proposal' if len(new) < len(found) else 'proposal')}** from {source.name}"
    data = {"issue_id": command.issue.id}
    left_out = len(new) - len(items)
    await present(ctx, new_offer(EXTRACTION, command, heading, items, remarks=remark, data=data, left_out=left_out))
    return True
