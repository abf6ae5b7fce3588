"""The `routing` record, and its flat form for task files."""

from dataclasses import asdict
from typing import Any

from bot.route.values import Gate, Refusal, Routing, Score

_LAYERS = ("content", "technology", "intent", "project", "files")


def routing_record(route: Routing) -> dict[str, Any]:
    if isinstance(route, Refusal):
        nothing = dict.fromkeys(("agent", "complexity", "tier", "model"))
        return {**nothing, "matched_flags": [], "refused": route.gate.refusal, "safety_gate": _gate(route.gate)}
    return {
        "agent": route.agent,
        "complexity": route.complexity,
        "tier": route.tier,
        "model": route.model,
        "matched_flags": list(route.flags),
        "flag_evidence": {flag: list(words) for flag, words in route.flags.items()},
        "supporting_agents": list(route.supporting),
        "optional_agents": list(route.optional),
        "mode": "team" if route.team else "single",
        "team": list(route.team),
        "phase": route.phase,
        "depth": route.depth,
        "skill": route.skill,
        "domain": route.domain,
        "agent_file": route.agent_file,
        "agent_reason": route.agent_reason,
        "tier_reason": route.tier_reason,
        "scores": {score.agent: {"total": score.points, **_evidence(score)} for score in route.scores},
        "safety_gate": _gate(route.gate),
        "agile": route.agile
        and {
            "signals": list(route.agile.signals),
            "sprint_goal": route.agile.sprint_goal,
            "rule_files": list(route.agile.rule_files),
        },
        "override": route.override and asdict(route.override),
    }


def task_route(route: Routing) -> dict[str, str | tuple[str, ...]]:
    """Without the gate and the sprint, which change from commit to commit and would rewrite the file for nothing."""
    if isinstance(route, Refusal):
        return {}
    fields: dict[str, str | tuple[str, ...] | None] = {
        "agent": route.agent,
        "complexity": route.complexity,
        "tier": route.tier,
        "model": route.model,
        "matched_flags": tuple(route.flags),
        "flag_evidence": tuple(f"{flag}: {', '.join(words)}" for flag, words in route.flags.items()),
        "supporting_agents": route.supporting,
        "optional_agents": route.optional,
        "mode": "team" if route.team else "single",
        "team": route.team,
        "phase": route.phase,
        "skill": route.skill,
        "domain": route.domain,
        "agent_file": route.agent_file,
        "agent_reason": route.agent_reason,
        "tier_reason": route.tier_reason,
        "scores": tuple(
            "; ".join([f"{score.agent} {score.points}", *map(" ".join, _evidence(score).items())])
            for score in route.scores
        ),
        "set_by": route.override.by if route.override else None,
    }
    return {name: value for name, value in fields.items() if value}


def _evidence(score: Score) -> dict[str, str]:
    return {_LAYERS[clue.layer]: f"{clue.points}: {', '.join(clue.words)}" for clue in score.clues}


def _gate(gate: Gate) -> dict[str, Any] | None:
    if not gate.rules:
        return None
    return {
        "status": "incomplete" if gate.refusal else "verified (cached)" if gate.cached else "verified",
        "rules": list(gate.rules),
        "commit": gate.commit,
        "checked_at": gate.checked_at,
    }
