"""An uncertain classification gets a second opinion, if the operator has set up a language model."""

from typing import Any

from bot.llm.opinions import second_opinion
from bot.llm.settings import model_settings
from bot.runtime.context import Context, Services
from bot.runtime.registry import on_job, on_node
from bot.text.reading import read_issue
from bot.triage.settle import ASK_OPINION, settle
from bot.triage.state import Words
from bot.triage.tracking import load

SHOW_OPINION = "show-opinion"


@on_node
async def check_model_settings(services: Services) -> None:
    model_settings()


@on_job(ASK_OPINION)
async def ask(ctx: Context, payload: dict[str, Any]) -> None:
    state = await load(ctx, payload["issue"])
    if state and (proposal := state.proposal) and not state.is_decided:
        words = proposal.words
        reading = proposal.ticket_reading or read_issue(words.title, words.full_body, ctx.repo.fixed_text)
        consulted = await second_opinion(ctx, reading, proposal.result.task_type)
        answer = {"issue": state.issue.number, "words": words.model_dump(), "remark": consulted.remark}
        await ctx.schedule(SHOW_OPINION, answer, issue=state.issue.number)


@on_job(SHOW_OPINION)
async def show(ctx: Context, payload: dict[str, Any]) -> None:
    state = await load(ctx, payload["issue"])
    if state and state.proposal and state.proposal.words == Words(**payload["words"]) and not state.is_decided:
        state.proposal = state.proposal.model_copy(update={"opinion": payload["remark"]})
        await settle(ctx, state)
