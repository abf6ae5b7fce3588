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
        visible = [_decided(decision) + (f" · {state.task_link}" if state.task_link else ".")]
        folded += proposal.remarks
    else:
        visible = ["\n".join(_asking(state, proposal, config)), *_parts(proposal, config), *proposal.remarks]
        visible += filter(None, [proposal.opinion])
    if routing:
        matters_now = config.routing.hand_off.enabled or isinstance(routing, Refusal)
        (visible if matters_now else folded).append(route_line(routing))
    folded.append(escape.fenced(as_yaml(_record(state, proposal, routing)), "yaml"))
    return "\n\n".join([*visible, escape.folded("Details", "\n\n".join(folded))])


def decider(decision: Decision) -> str:
    return escape.text(decision.by) if decision.by else "a maintainer"


def _decided(decision: Decision) -> str:
    who = decider(decision)
    if decision.action == "unlabel":
        return f"No workflow: {who} removed the label (was {decision.workflow or 'unconfirmed'})"
    was = f" (was {decision.proposed})" if decision.proposed else ""
    if decision.chosen is None:
        return f"Not a piece of work, decided by {who}{was}"
    if decision.chosen == decision.proposed:
        return f"✅ **{decision.chosen}**, accepted by {who}"
    return f"✅ **{decision.chosen}**, chosen by {who}{was}"


def _asking(state: Triage, proposal: Proposal, config: RepoConfig) -> Iterator[str]:
    result, offered = proposal.result, state.offered(proposal)
    by_reaction = state.watching and config.features.reactions
    keywords = ", ".join(escape.code(keyword, 40) for keyword in result.keywords[:KEYWORDS_SHOWN])
    summary = f"**{result.task_type}** · {result.confidence}% confident" + (f" · {keywords}" if keywords else "")
    if is_notes := proposal.is_notes and config.features.extract_issues:
        yield "These look like notes: `/extract-issues` proposes issues from them."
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
        yield f"Not {state.decision.workflow}, says {decider(state.decision)}. Which type is it?"
    elif result.question:
        yield f"{escape.text(result.question)} Answer in a comment, or edit the issue."
        yield " · ".join(map(escape.text, result.options))
    elif not is_notes:
        yield "Which type of work is this? If it is only a question, comment `/classify none`."
    if by_reaction:
        choices = (
            f"{emoji} **{workflow}** (our guess)" if workflow == offered else f"{emoji} {workflow}"
            for workflow, emoji in EMOJI.items()
        )
        yield ("React 👍 to accept, or choose: " if offered else "React to choose: ") + " · ".join(choices)
    else:
        yield "Comment `/classify <type>` to choose: " + ", ".join(EMOJI) + "."


def _parts(proposal: Proposal, config: RepoConfig) -> Iterator[str]:
    if config.features.extract_issues and proposal.result.special_case == "compound":
        parts = (f"{number}. {escape.text(part)}" for number, part in enumerate(proposal.result.parts, 1))
        yield "\n".join(["This reads as several pieces of work:", *parts])
        yield "`/split` makes each a sub-issue, `/split only 1` takes just one, and confirming keeps them together."


def _record(state: Triage, proposal: Proposal, routing: Routing | None) -> dict[str, object]:
    interaction = UserInteraction(proposal.level, state.workflow if state.is_decided else None)
    record = classification_record(
        proposal.result, code=proposal.code, issue_source=proposal.source, user_interaction=interaction
    )
    return {"classification": record} | ({"routing": routing_record(routing)} if routing else {})
