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
        written = (value or word.lstrip(_DASHES)).strip("\"'`")
        if not (setting := key.lower() or _setting_of(written, roster, policy)):
            raise UserError(f"`{word}` is not an option. Try `/route --quick` or `/route agent=security tier=complex`.")
        given[setting] = written
    if "quick" in given and "tier" in given:
        raise UserError("`--quick` sets the tier, so give one or the other.")
    override = replace(earlier or Override(), by=by)
    if "agent" in given:
        override = replace(override, agent=_agent(given["agent"], roster))
    if "tier" in given:
        override = replace(override, tier=_tier(given["tier"], policy), quick=False)
    return replace(override, tier=None, quick=True) if "quick" in given else override


def _setting_of(word: str, roster: Roster, policy: Policy) -> str | None:
    """What a word on its own sets, as in `/route security complex`."""
    if word.lower() == "quick":
        return "quick"
    if word.lower() in _tiers(policy):
        return "tier"
    return "agent" if roster.key(word) else None


def _agent(written: str, roster: Roster) -> str:
    if key := roster.key(written):
        return roster.names[key]
    raise UserError(f"There is no agent `{written}`. Choose from {', '.join(roster.names.values())}.")


def _tier(written: str, policy: Policy) -> Tier:
    if tier := _tiers(policy).get(written.lower()):
        return tier
    raise UserError(f"There is no tier `{written}`. Choose trivial, standard or complex.")


def _tiers(policy: Policy) -> dict[str, Tier]:
    """A tier also goes by its complexity and by its model. A model that serves two tiers names the lower."""
    pairs = [pair for names in (TIERS, COMPLEXITIES, policy.models) for pair in zip(names, TIERS, strict=True)]
    return {name.lower(): tier for name, tier in reversed(pairs)}
