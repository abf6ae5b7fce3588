"""The parts of a route that only advise: the life-cycle phase, the depth of the answer, and a skill."""

from bot.route.rules import PHASES, RULES, entries
from bot.route.signals import Signals
from bot.route.values import Complexity

_DEPTHS: dict[Complexity, int] = {"quick": 25, "standard": 50, "deep": 75}
_AGENT_PHASES: dict[str, str] = {
    agent: name for name, phase in RULES.scope["phases"].items() for agent in entries(phase["agents"])
}


def phase(seen: Signals, kind: str) -> str:
    named = [name for name in PHASES if f"phase {name}" in seen.title.found]
    if "reflect" in named:  # looking back is a planner's work, yet nothing earlier is open
        return "reflect"
    own = _AGENT_PHASES.get(kind)
    if own == "verify":  # a tester's "add" and "fix" are about tests
        return own
    return next((name for name in PHASES if name == own or name in named), "build")


def depth(seen: Signals, complexity: Complexity) -> int:
    asked = [int(percent) for percent in RULES.scope["depth"] if seen.words(f"depth {percent}")]
    return max(asked, default=_DEPTHS[complexity])


def skill(seen: Signals, kind: str, phase: str) -> str | None:
    for entry in RULES.skills:
        if (
            entry.get("agent", kind) == kind
            and entry.get("phase", phase) == phase
            and entry.get("task_type", seen.task_type) == seen.task_type
            and ("terms" not in entry or f"skill {entry['name']}" in seen.title.found)
        ):
            return entry["name"]
    return None
