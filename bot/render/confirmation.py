"""The one comment that an issue gets."""

from collections.abc import Iterator

from bot.classify.record import UserInteraction, as_yaml, classification_record
from bot.classify.result import Workflow
from bot.config.repository import RepoConfig
from bot.render import escape
from bot.render.route import route_line
from bot.route.record import routing_record
from bot.route.values import Refusal, Routing
from bot.triage.decisions import Decision
from bot.triage.state import Proposal, Triage

EMOJI: dict[Workflow, str] = {
    "development": "🎉",
    "performance": "🚀",
    "migration": "😄",
    "research": "😕",
    "product-design": "❤️",
}
KEYWORDS_SHOWN = 4


def confirmation(state: Triage, config: RepoConfig, routing: Routing | None) -> str:
    proposal, decision = state.proposal, state.decision
    assert proposal is not None
    folded = [escape.text(proposal.result.reasoning, 1000), *proposal.findings]
    if decision and state.is_decided:
        visible = [_decided(decision) + (f" · {state.task_link}" if state.task_link else "")]
        folded += proposal.remarks
    else:
        by_reaction = state.watching and config.features.reactions
        visible = ["\n".join(_asking(state, proposal, by_reaction)), *_offers(proposal, config), *proposal.remarks]
        visible += filter(None, [proposal.opinion])
    if routing:
        matters_now = config.routing.hand_off.enabled or isinstance(routing, Refusal)
        (visible if matters_now else folded).append(route_line(routing))
    folded.append(escape.fenced(as_yaml(_record(state, proposal, routing)), "yaml"))
    return "\n\n".join([*visible, escape.folded("Details", "\n\n".join(folded))])


def _decided(decision: Decision) -> str:
    who = escape.text(decision.by) if decision.by else "a maintainer"
    if decision.action == "unlabel":
        return f"No workflow: {who} removed the label (was {decision.workflow or 'unconfirmed'})."
    was = f" (was {decision.proposed})" if decision.proposed else ""
    if decision.chosen is None:
        return f"Not a piece of work, decided by {who}{was}."
    if decision.chosen == decision.proposed:
        return f"✅ **{decision.chosen}**, accepted by {who}."
    return f"✅ **{decision.chosen}**, chosen by {who}{was}."


def _asking(state: Triage, proposal: Proposal, by_reaction: bool) -> Iterator[str]:
    result, offered = proposal.result, state.offered(proposal)
    keywords = ", ".join(escape.code(keyword, 40) for keyword in result.keywords[:KEYWORDS_SHOWN])
    summary = f"**{result.task_type}** · {result.confidence}% confident" + (f" · {keywords}" if keywords else "")
    if not state.shows_chooser(proposal):
        yield summary
        yield (
            "React 👍 to accept, or 👎 to take the label off and choose another type."
            if by_reaction
            else "Comment `/classify accept`, or `/classify <type>` to choose another."
        )
        return
    if offered:
        yield f"Probably {summary}"
    elif state.decision:
        yield f"Not {state.decision.workflow}, says {escape.text(state.decision.by or '')}. Which type is it?"
    else:
        yield from _question(proposal)
    if by_reaction:
        choices = (
            f"{emoji} **{workflow}** (our guess)" if workflow == offered else f"{emoji} {workflow}"
            for workflow, emoji in EMOJI.items()
        )
        yield "React 👍 to accept, or choose:" if offered else "React to choose:"
        yield " · ".join(choices)
    else:
        yield "Comment `/classify <type>` to choose: " + ", ".join(EMOJI) + "."


def _question(proposal: Proposal) -> Iterator[str]:
    result = proposal.result
    if result.question:
        yield escape.text(result.question)
        yield from (f"- {escape.text(option)}" for option in result.options)
        yield "\nAnswer in a comment or edit the issue, and it is classified again."
    else:
        yield "Which type of work is this?"


def _offers(proposal: Proposal, config: RepoConfig) -> Iterator[str]:
    if not config.features.extract_issues:
        return
    if proposal.is_notes:
        yield "These look like notes: `/extract-issues` proposes issues from them."
    elif proposal.result.special_case == "compound":
        parts = (f"{number}. {escape.text(part)}" for number, part in enumerate(proposal.result.parts, 1))
        yield "\n".join(["This reads as several pieces of work:", *parts])
        yield "`/split` makes each a sub-issue, `/split only 1` takes just one, and confirming keeps them together."


def _record(state: Triage, proposal: Proposal, routing: Routing | None) -> dict[str, object]:
    interaction = UserInteraction(proposal.level, state.workflow if state.is_decided else None)
    record = classification_record(
        proposal.result, code=proposal.code, issue_source=proposal.source, user_interaction=interaction
    )
    return {"classification": record} | ({"routing": routing_record(routing)} if routing else {})
