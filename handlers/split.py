"""`/split`: the parts of a compound issue become sub-issues."""

import re

from bot.approval.flow import handled, new_offer, offers_on, present, standing_marks
from bot.approval.requests import read_numbers
from bot.approval.sources import Passage
from bot.errors import UserError
from bot.extract.names import proposal_for_part
from bot.extracting.creating import EXTRACTION, SPLIT
from bot.extracting.proposing import items_for
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.registry import Command, on_command
from bot.triage.tracking import load

USAGE = {
    "/split": "Make each part of a compound issue a sub-issue",
    "/split only 2": "The same for one part",
}


@on_command("split", Role.AUTHOR, USAGE)
async def split(ctx: Context, command: Command) -> bool:
    if not ctx.config.features.extract_issues:
        raise UserError("`features.extract_issues` is switched off in this repository.")
    if await handled(ctx, SPLIT, command):
        return False
    issue, state = command.issue, await load(ctx, command.issue.number)
    if not state or not (shown := state.outdated or state.proposal) or shown.result.special_case != "compound":
        raise UserError(
            "This issue does not read as several pieces of work. `/extract-issues` looks for work in its text."
        )
    passage = Passage(issue.body, issue.html_url, issue.user.login)
    items = await items_for(
        ctx, issue.number, [(proposal_for_part(part, shown.words.body), passage) for part in shown.result.parts]
    )
    numbers = read_numbers(
        re.sub(r"^only\b ?", "", command.arguments.lower()) if command.arguments else "all", len(items)
    )
    marks, standing = [item.marks for item in items], await standing_marks(ctx, issue.number, [EXTRACTION, SPLIT])
    earlier = [offer for offer in await offers_on(ctx, issue.number, SPLIT) if not offer.dismissed_by]
    offer = next((offer for offer in earlier if [item.marks for item in offer.items] == marks), None)
    is_new = offer is None
    if offer is None:
        numbers = {number for number in numbers if standing.keys().isdisjoint(marks[number - 1])}
        if not numbers:
            raise UserError("Those parts are already created or proposed above.")
        for number, item in enumerate(items, 1):
            item.ticked &= number in numbers
        offer = new_offer(SPLIT, command, "**Splitting** this issue", items, data={"issue_id": issue.id})
    # The confirmation comment listed the parts, so a maintainer has seen them, unless an edit has just changed them.
    if command.role >= Role.TRIAGE and state.shown_at <= command.event.comment.updated_at:
        offer.approve(command.key, command.user.login, command.role, numbers, {})
    await present(ctx, offer)
    return is_new
