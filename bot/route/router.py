"""Choosing the agent, complexity and model tier for an issue."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bot.classify.keywords import Phrases
from bot.classify.result import Workflow
from bot.route import advice, model, risks
from bot.route.agile import agile_context
from bot.route.roster import Roster, build_roster
from bot.route.rules import RULES
from bot.route.scoring import PRIMARY, SUPPORTING, TYPE_DEFAULTS, score_agents
from bot.route.signals import Signals, own_phrases, read_signals
from bot.route.values import (
    COMPLEXITIES,
    TIERS,
    Complexity,
    Domain,
    Flag,
    Override,
    Policy,
    Project,
    Refusal,
    Route,
    Routing,
    Score,
    Tier,
)
from bot.text.reading import Reading

TEAM_SIZE = 3

_DEFAULTS = Policy()
_UNKNOWN = Project()
_ANCHOR = re.compile(r"^\W{0,3}([\w/ -]{2,40}?) task\W{0,3}:", re.IGNORECASE | re.MULTILINE)
_FILE = re.compile(r"(?<![\w./:@-])(?:[\w.-]++/)++[\w-]++(?:\.[a-zA-Z]\w{0,5}+)++")
_MOST_FILES = 10


def route(
    reading: Reading,
    task_type: Workflow,
    policy: Policy = _DEFAULTS,
    project: Project = _UNKNOWN,
    *,
    files: Sequence[str] = (),
    override: Override | None = None,
    floor: Tier | None = None,
    weights: model.Weights | None = None,
) -> Routing:
    """`files` were found in the repository. `floor` is the tier of the work under way. `weights` are for training."""
    if project.gate.refusal:
        return Refusal(project.gate)
    weights = weights or model.weights()
    chosen = override or Override()
    seen = read_signals(reading, task_type)
    estimate = model.estimate(seen, weights)
    roster = build_roster(policy, project.agents)
    files = list(dict.fromkeys([*files, *(_FILE.findall(seen.text) if "/" in seen.text else ())]))[:_MOST_FILES]

    scores = score_agents(seen, estimate, weights, roster, project.manifests, files)
    lead, agent_reason = _lead(seen, scores, roster, chosen)
    kind = roster.kind(lead)

    cosmetic = risks.is_cosmetic(seen)
    flags = {} if cosmetic else risks.raised_flags(seen, estimate, weights, files, policy.risk_terms)
    if estimate.agents["documenter"] > 0.5:  # writing about a subject does not touch it
        flags = {}
    domain = None if cosmetic else _domain(seen, policy.domains)
    complexity, why = _complexity(seen, estimate.complexity, cosmetic, domain, chosen)
    tier, tier_reason = _tier(complexity, why, risks.forcing(seen, list(flags)), chosen, floor)

    supporting, optional = _helpers(scores, lead, roster, task_type, complexity, list(flags))
    strong = [score.agent for score in scores if score.points >= SUPPORTING and score.agent in supporting]
    team = [lead, *strong][:TEAM_SIZE] if policy.team_mode and complexity == "deep" and strong else []
    phase = advice.phase(seen, kind)
    skill = advice.skill(seen, kind, phase)
    names = roster.names
    return Route(
        names[lead],
        complexity,
        tier,
        policy.models[TIERS.index(tier)],
        agent_reason,
        tier_reason,
        flags,
        supporting=tuple(names[key] for key in supporting),
        optional=tuple(names[key] for key in optional),
        team=tuple(names[key] for key in team),
        phase=phase,
        depth=advice.depth(seen, complexity),
        skill=skill and dict(policy.skills).get(skill, skill),
        domain=domain.name if domain else None,
        scores=tuple(replace(score, agent=names[score.agent]) for score in scores) if policy.renamed else tuple(scores),
        agent_file=roster.specialists[lead].file if lead in roster.specialists else None,
        gate=project.gate,
        agile=agile_context(seen.text, project.agile),
        override=override,
    )


def _lead(seen: Signals, scores: list[Score], roster: Roster, chosen: Override) -> tuple[str, str]:
    if chosen.agent and (named := roster.key(chosen.agent)):
        return named, "named by a maintainer"
    for concern in reversed(_ANCHOR.findall(seen.text) if "task" in seen.title.forms + seen.prose.forms else ()):
        if anchored := roster.key(concern):
            return anchored, f"the issue calls itself a {concern.lower()} task"
    if scores and scores[0].points >= PRIMARY:
        return scores[0].agent, f"the highest score, {scores[0].points}"
    default = TYPE_DEFAULTS.get(seen.task_type, "developer")
    return (
        default if default in roster.names else "developer",
        f"nobody reached {PRIMARY}: the default for {seen.task_type}",
    )


def _helpers(
    scores: list[Score], lead: str, roster: Roster, task_type: Workflow, complexity: Complexity, flags: list[Flag]
) -> tuple[list[str], list[str]]:
    """The supporting agents and the optional ones."""
    kind = roster.kind(lead)
    supporting = [score.agent for score in scores if score.points >= SUPPORTING]
    if not {"AUTH", "AUTHZ", "AUDIT_SEC"}.isdisjoint(flags):
        supporting.append("security")
    left_out = {lead, kind}
    if kind in ("documenter", "ui-ux-designer", "researcher") or task_type in TYPE_DEFAULTS:
        left_out.add("tester")
    elif kind in ("developer", "security") and complexity != "quick":
        supporting.append("tester")
    supporting = [key for key in dict.fromkeys(supporting) if key in roster.names and key not in left_out]
    return supporting, [
        score.agent for score in scores if score.agent not in left_out and score.agent not in supporting
    ]


def _domain(seen: Signals, own: tuple[Domain, ...]) -> Domain | None:
    """The most demanding one that the issue names. A repository's domain replaces the shipped one of its name."""
    replaced = {domain.name for domain in own}
    found = [
        Domain(name, ()) for name in RULES.scope["domains"] if name not in replaced and seen.words(f"domain {name}")
    ]
    if own:
        names = seen.title.find(_domain_phrases(own)) | seen.prose.find(_domain_phrases(own))
        found += [domain for domain in own if domain.name in names]
    return max(found, key=lambda domain: COMPLEXITIES.index(domain.complexity), default=None)


@lru_cache(maxsize=64)
def _domain_phrases(domains: tuple[Domain, ...]) -> Phrases:
    return own_phrases({domain.name: domain.terms for domain in domains})


def _complexity(
    seen: Signals, estimated: Complexity, cosmetic: bool, domain: Domain | None, chosen: Override
) -> tuple[Complexity, str]:
    if chosen.quick:
        return "quick", "set by a maintainer"
    if cosmetic:
        return "quick", f"only wording changes ({seen.title.found['cosmetic'][0]})"
    if domain and COMPLEXITIES.index(domain.complexity) > COMPLEXITIES.index(estimated):
        return domain.complexity, f"the {domain.name} domain"
    return estimated, f"reads like {estimated} work"


def _tier(
    complexity: Complexity, why: str, forcing: list[Flag], chosen: Override, floor: Tier | None
) -> tuple[Tier, str]:
    tier = TIERS[COMPLEXITIES.index(complexity)]
    if chosen.tier:
        tier, why = chosen.tier, "set by a maintainer"
    elif forcing and not chosen.quick:
        tier, why = "COMPLEX", f"forced by {', '.join(forcing)}"
    if floor and TIERS.index(floor) > TIERS.index(tier):
        return floor, "the tier does not drop while the task is under way"
    return tier, why
