"""What goes into a route, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

Complexity = Literal["quick", "standard", "deep"]
COMPLEXITIES: tuple[Complexity, ...] = get_args(Complexity)
Tier = Literal["TRIVIAL", "STANDARD", "COMPLEX"]
TIERS: tuple[Tier, ...] = get_args(Tier)
Flag = Literal[
    "AUTH",
    "AUTHZ",
    "DATA_MODEL",
    "AUDIT_SEC",
    "EXT_SYSTEM",
    "PUBLIC_CONTRACT",
    "CROSS_PLATFORM",
    "EXISTING_BEHAVIOR",
    "WEAK_PROOF",
]
FLAGS: tuple[Flag, ...] = get_args(Flag)
FORCING_FLAGS = FLAGS[:5]
AGENTS = (
    "developer",
    "architect",
    "researcher",
    "ui-ux-designer",
    "security",
    "tester",
    "documenter",
    "devops",
    "planner",
)
DEFAULT_MODELS: Mapping[Tier, str] = {"TRIVIAL": "haiku", "STANDARD": "sonnet", "COMPLEX": "opus"}


@dataclass(frozen=True, slots=True)
class OwnAgent:
    """An agent that a repository adds, or further terms for a built-in one."""

    name: str
    terms: tuple[str, ...] = ()
    description: str = ""
    like: str | None = None  # the built-in agent whose work it takes; None: judged from its description
    file: str | None = None


@dataclass(frozen=True, slots=True)
class Domain:
    name: str
    terms: tuple[str, ...]
    complexity: Complexity = "deep"  # at least


@dataclass(frozen=True, slots=True)
class Policy:
    """A repository's own tables. It is hashable, so that what is compiled from it can be cached."""

    models: tuple[str, ...] = tuple(DEFAULT_MODELS.values())  # in the order of TIERS
    team_mode: bool = False
    agents: tuple[OwnAgent, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    removed: tuple[str, ...] = ()
    domains: tuple[Domain, ...] = ()
    risk_terms: tuple[tuple[Flag, tuple[str, ...]], ...] = ()
    skills: tuple[tuple[str, str], ...] = ()  # built-in name -> the repository's


@dataclass(frozen=True, slots=True)
class RuleFiles:
    """A required rule is a path, or `path#section`. Agile rules are patterns."""

    baseline: tuple[str, ...] = ()
    phase_zero: tuple[str, ...] = ()
    agile: tuple[str, ...] = ()

    @property
    def required(self) -> tuple[str, ...]:
        return (*self.baseline, *self.phase_zero)

    @property
    def required_paths(self) -> list[str]:
        return list(dict.fromkeys(rule.partition("#")[0] for rule in self.required))


@dataclass(frozen=True, slots=True)
class Gate:
    """The check that a repository's required rules exist."""

    rules: tuple[str, ...] = ()
    refusal: str | None = None
    commit: str | None = None
    checked_at: str | None = None
    cached: bool = False


@dataclass(frozen=True, slots=True)
class Agile:
    signals: tuple[str, ...] = ()
    sprint_goal: str | None = None
    rule_files: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Project:
    """What is known of a repository at one commit."""

    manifests: tuple[str, ...] = ()
    agents: tuple[OwnAgent, ...] = ()
    gate: Gate = Gate()
    agile: Agile = Agile()


@dataclass(frozen=True, slots=True)
class Override:
    agent: str | None = None
    tier: Tier | None = None
    quick: bool = False
    by: str | None = None


@dataclass(frozen=True, slots=True)
class Clue:
    layer: int
    points: int
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Score:
    agent: str
    points: int
    clues: tuple[Clue, ...]


@dataclass(frozen=True, slots=True)
class Route:
    agent: str
    complexity: Complexity
    tier: Tier
    model: str
    agent_reason: str
    tier_reason: str
    flags: Mapping[Flag, tuple[str, ...]] = field(default_factory=dict)  # with the words that raised each
    supporting: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    team: tuple[str, ...] = ()  # empty in single mode
    phase: str = "build"
    depth: int = 50
    skill: str | None = None
    domain: str | None = None
    scores: tuple[Score, ...] = ()
    agent_file: str | None = None
    gate: Gate = Gate()
    agile: Agile | None = None
    override: Override | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """No route, because a required rule is missing."""

    gate: Gate


Routing = Route | Refusal
