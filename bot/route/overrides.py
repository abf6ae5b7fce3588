"""Reading what a maintainer writes after `/route`."""

import re
from dataclasses import replace

from bot.errors import UserError
from bot.route.roster import Roster
from bot.route.values import COMPLEXITIES, TIERS, Override, Policy, Tier

RESET = ("auto", "reset")

_SETTING = re.compile(r"(?:--)?(agent|tier)(?:\s*[=:]\s*|\s+)(\"[^\"]+\"|'[^']+'|[^\s,]+)|([^\s,]+)", re.IGNORECASE)
_DASHES = "-–—"  # phones turn two hyphens into a dash


def read_override(arguments: str, earlier: Override | None, by: str, roster: Roster, policy: Policy) -> Override | None:
    """The override that stands after this command. What it does not mention stays as it was."""
    if arguments.strip().lower().lstrip(_DASHES) in RESET:
        return None
    given: dict[str, str] = {}
    for key, value, word in _SETTING.findall(arguments):
        if word and word.lower().lstrip(_DASHES) != "quick":
            raise UserError(f"`{word}` is not an option. Try `/route --quick` or `/route agent=security tier=complex`.")
        given[key.lower() or "quick"] = value.strip("\"'`")
    if "quick" in given and "tier" in given:
        raise UserError("`--quick` sets the tier, so give one or the other.")
    override = replace(earlier or Override(), by=by)
    if "agent" in given:
        override = replace(override, agent=_agent(given["agent"], roster))
    if "tier" in given:
        override = replace(override, tier=_tier(given["tier"], policy), quick=False)
    return replace(override, tier=None, quick=True) if "quick" in given else override


def _agent(written: str, roster: Roster) -> str:
    if key := roster.key(written):
        return roster.names[key]
    raise UserError(f"There is no agent `{written}`. Choose from {', '.join(roster.names.values())}.")


def _tier(written: str, policy: Policy) -> Tier:
    """A tier also goes by its complexity and by its model."""
    for names in (TIERS, COMPLEXITIES, policy.models):
        for name, tier in zip(names, TIERS, strict=True):
            if name.lower() == written.lower():
                return tier
    raise UserError(f"There is no tier `{written}`. Choose trivial, standard or complex.")
