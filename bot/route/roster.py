"""A repository's agents: the built-in ones, less those it removes, plus those it defines."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.classify.keywords import Phrases
from bot.route import model
from bot.route.names import agent_name
from bot.route.rules import RULES, entries
from bot.route.signals import form, own_phrases, read_signals
from bot.route.values import AGENTS, OwnAgent, Policy
from bot.text.reading import Reading
from bot.text.words import tokens

_EXAMPLES = re.compile(r"<example|\bexamples?:|\b(?:do not|don't|never) use\b|\bnot for\b", re.IGNORECASE)
_GENERIC = frozenset(map(form, entries(RULES.agents["words"]["generic"])))
_ANCHORS = {agent_name(words): agent for agent in AGENTS for words in entries(RULES.agents[agent]["anchors"])}


@dataclass(frozen=True, slots=True)
class Specialist:
    like: str
    named: frozenset[str]  # the telling words of its name
    described: frozenset[str]  # and of its description
    file: str | None


@dataclass(frozen=True, slots=True)
class Roster:
    names: dict[str, str]  # each agent's key -> what the repository calls it
    specialists: dict[str, Specialist]
    terms: Phrases

    def key(self, written: str) -> str | None:
        """The agent that a person means by a name, or by a word such as "docs"."""
        name = agent_name(written)
        key = next((key for key, own in self.names.items() if own == name), name)
        key = key if key in self.names else _ANCHORS.get(name, "")
        return key if key in self.names else None

    def kind(self, key: str) -> str:
        return self.specialists[key].like if key in self.specialists else key


@lru_cache(maxsize=64)
def build_roster(policy: Policy, from_files: tuple[OwnAgent, ...]) -> Roster:
    renamed = dict(policy.renamed)
    keys = {name: key for key, name in policy.renamed}
    own = {keys.get(agent.name, agent.name): agent for agent in from_files}
    for agent in policy.agents:
        filed = own.get(agent.name, agent)
        own[agent.name] = replace(agent, description=agent.description or filed.description, file=filed.file)
    own = {key: agent for key, agent in own.items() if key not in policy.removed}
    summaries = {key: _EXAMPLES.split(agent.description)[0][:400] for key, agent in own.items()}
    described = {key: _telling(summary) for key, summary in summaries.items()}
    uses = Counter(word for words in described.values() for word in words)
    common = {word for word, count in uses.items() if count > max(2, len(own) // 3)}
    return Roster(
        {key: renamed.get(key, key) for key in (*AGENTS, *own) if key not in policy.removed},
        {
            key: Specialist(
                agent.like or _kind(key, summaries[key]), _telling(key), described[key] - common, agent.file
            )
            if key not in AGENTS
            else Specialist(key, frozenset(), frozenset(), agent.file)
            for key, agent in own.items()
        },
        own_phrases({key: agent.terms for key, agent in own.items()}),
    )


def _telling(text: str) -> frozenset[str]:
    return frozenset(form(word) for word in tokens(text) if len(word) > 1) - _GENERIC


def _kind(name: str, summary: str) -> str:
    seen = read_signals(Reading(name.replace("-", " "), summary, ""), "development")
    chances = model.estimate(seen, model.weights()).agents
    by_name = next((_ANCHORS.get(word, word) for word in name.split("-") if word in _ANCHORS or word in AGENTS), None)
    return by_name or max(chances, key=chances.__getitem__)
