"""The `routing` section."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from bot.config.section import LOWER_CASE, ONE_OR_MORE, Section, path_parts
from bot.route.names import AGENT_NAME, agent_name
from bot.route.values import AGENTS, DEFAULT_MODELS, Complexity, Domain, Flag, OwnAgent, Policy, RuleFiles

_SHORT_TEXT = StringConstraints(strip_whitespace=True, min_length=1, max_length=200)


def _flag(value: Any) -> Any:
    return re.sub("[- ]", "_", value.upper()).replace("IOUR", "IOR") if isinstance(value, str) else value


def _name(value: str) -> str:
    if not AGENT_NAME.fullmatch(name := agent_name(value)):
        raise ValueError("a name has up to 40 letters, digits and hyphens")
    return name


def _built_in(name: str) -> str:
    if name not in AGENTS:
        raise ValueError(f"must be one of {', '.join(AGENTS)}")
    return name


def _word(value: str) -> str:
    """The hand-off workflow puts these among a command's arguments."""
    if not re.fullmatch(r"\w[\w.:/@\[\]-]{0,99}", value, re.ASCII):
        raise ValueError("must be one word of letters, digits and . : / @ [ ] -")
    return value


def _inside(value: str) -> str:
    path, mark, section = value.partition("#")
    parts = path_parts(path)
    if not parts or ".." in parts:
        raise ValueError("must be a file inside the repository, or a section of one such as AGENTS.md#Security")
    return "/".join(parts) + mark + section.strip()


Name = Annotated[str, AfterValidator(_name)]
BuiltIn = Annotated[Name, AfterValidator(_built_in)]
Word = Annotated[str, AfterValidator(_word)]
Terms = Annotated[tuple[Annotated[str, _SHORT_TEXT], ...], ONE_OR_MORE, Field(max_length=500)]
Paths = Annotated[tuple[Annotated[str, _SHORT_TEXT, AfterValidator(_inside)], ...], ONE_OR_MORE, Field(max_length=50)]


class Models(Section):
    trivial: Word = DEFAULT_MODELS["TRIVIAL"]
    standard: Word = DEFAULT_MODELS["STANDARD"]
    complex: Word = DEFAULT_MODELS["COMPLEX"]


class AgentConfig(Section):
    enabled: bool = True
    name: Name | None = None
    """What this repository calls a built-in agent."""
    terms: Terms = ()
    """Words and phrases that mark this agent's work."""
    description: Annotated[str, StringConstraints(max_length=2_000)] = ""
    like: BuiltIn | None = None
    """The built-in agent whose kind of work it takes."""


class DomainConfig(Section):
    terms: Terms = ()
    complexity: Annotated[Complexity, LOWER_CASE] = "deep"
    """The least complexity of work in this domain."""


class HandOff(Section):
    enabled: bool = False
    """Send a `repository_dispatch` when someone with write access picks a task."""
    when_confirmed: bool = False
    """Also when they confirm the type of a collaborator's issue."""

    @model_validator(mode="after")
    def _is_switched_on(self) -> Self:
        if self.when_confirmed and "enabled" not in self.model_fields_set:
            raise ValueError("when_confirmed needs `enabled: true` beside it")
        return self


class RoutingConfig(Section):
    enabled: bool = True
    """Give each classification a route."""
    models: Models = Models()
    team_mode: bool = False
    """Propose up to three agents for deep work that spans domains."""
    labels: Annotated[tuple[Annotated[Literal["agent", "tier", "risk"], LOWER_CASE], ...], ONE_OR_MORE] = ()
    """The parts of the route to put on the issue as labels."""
    agents: dict[Name, AgentConfig] = Field({}, max_length=200)
    domains: dict[Name, DomainConfig] = Field({}, max_length=50)
    risk_terms: dict[Annotated[Flag, BeforeValidator(_flag)], Terms] = Field({})
    skills: dict[Name, Word] = Field({}, max_length=50)
    """This repository's names for the suggested skills."""
    safety_baseline: Paths = ()
    """Files, or sections such as `AGENTS.md#Security`, without which nothing is routed."""
    phase_zero_rules: Paths = ()
    """The same, checked after the safety baseline."""
    agile_rules: Paths = (
        ".agents/skills/rule-agile-*",
        ".claude/rules/agile-*",
        ".claude/rules-conditional/agile-*",
    )
    """Patterns of the files to pass on when the work is part of a sprint."""
    hand_off: HandOff = HandOff()

    @model_validator(mode="after")
    def _has_a_sound_roster(self) -> Self:
        names = [agent.name or key for key, agent in (dict.fromkeys(AGENTS, AgentConfig()) | self.agents).items()]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two agents are named {twice}")
        if "developer" in self.policy.removed:
            raise ValueError("developer takes the work that fits nobody else, so it can be renamed but not removed")
        return self

    @cached_property
    def policy(self) -> Policy:
        return Policy(
            models=(self.models.trivial, self.models.standard, self.models.complex),
            team_mode=self.team_mode,
            agents=tuple(OwnAgent(key, own.terms, own.description, own.like) for key, own in self.agents.items()),
            renamed=tuple((key, agent.name) for key, agent in self.agents.items() if agent.name),
            removed=tuple(key for key, agent in self.agents.items() if not agent.enabled),
            domains=tuple(Domain(name, domain.terms, domain.complexity) for name, domain in self.domains.items()),
            risk_terms=tuple(self.risk_terms.items()),
            skills=tuple(self.skills.items()),
        )

    @property
    def rule_files(self) -> RuleFiles:
        return RuleFiles(self.safety_baseline, self.phase_zero_rules, self.agile_rules)
