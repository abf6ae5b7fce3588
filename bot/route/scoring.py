"""Points for each agent over the five layers of evidence."""

from collections.abc import Sequence

from bot.classify.result import Workflow
from bot.route.model import Estimate, Weights, telling_words
from bot.route.roster import Roster, Specialist
from bot.route.rules import RULES, entries
from bot.route.signals import Signals, form, path_forms
from bot.route.values import AGENTS, Clue, Score

PRIMARY, SUPPORTING, OPTIONAL = 80, 50, 30
TYPE_DEFAULTS: dict[Workflow, str] = {"research": "researcher", "product-design": "ui-ux-designer"}

_CERTAIN = 180  # layer 0, shared among the agents by the model's probabilities
_IN_TITLE = 50  # layer 0 at least, for an agent whose subject the title names
_TECHNOLOGY, _INTENT, _TYPE, _MANIFEST, _FILES = 15, 15, 50, 10, 20
_OWN_TERM, _OWN_TERM_IN_PROSE, _OWN_WORD, _OWN_WORD_IN_PROSE = 60, 30, 25, 10

_MANIFESTS = {agent: frozenset(entries(RULES.agents[agent]["manifests"])) for agent in AGENTS}
_PATHS = {agent: frozenset(map(form, entries(RULES.agents[agent]["paths"]))) for agent in AGENTS}
MANIFESTS = frozenset().union(*_MANIFESTS.values())


def score_agents(
    seen: Signals,
    estimate: Estimate,
    weights: Weights,
    roster: Roster,
    manifests: Sequence[str],
    files: Sequence[str],
) -> list[Score]:
    """Those with enough points to be optional, best first."""
    clues: dict[str, list[Clue]] = {}
    for agent in AGENTS:
        content = max(round(_CERTAIN * estimate.agents[agent]), _IN_TITLE * (f"{agent} about" in seen.title.found))
        found = []
        if content >= 10:
            words = seen.words(f"{agent} about")
            if len(words) < 3:
                words += telling_words(seen, agent, weights)
            found.append(Clue(0, content, tuple(dict.fromkeys(words))[:3] or ("the text as a whole",)))
        clues[agent] = found + _stated(seen, agent)
        # What a repository is made of is true of all its issues, so it only adds to evidence from this one.
        if clues[agent] and (stack := tuple(name for name in manifests if name in _MANIFESTS[agent])):
            clues[agent].append(Clue(3, _MANIFEST, stack[:3]))
        if files and (paths := tuple(path for path in files if not _PATHS[agent].isdisjoint(path_forms(path)))):
            clues[agent].append(Clue(4, _FILES, paths[:3]))
    if roster.specialists:
        clues |= _specialists(seen, roster, clues)
    scores = [Score(key, _total(found), tuple(found)) for key, found in clues.items() if found and key in roster.names]
    return sorted((score for score in scores if score.points >= OPTIONAL), key=lambda score: -score.points)


def _stated(seen: Signals, agent: str) -> list[Clue]:
    clues = []
    if technology := seen.words(f"{agent} technology"):
        clues.append(Clue(1, _TECHNOLOGY, technology[:3]))
    verbs = tuple(seen.title.found.get(f"{agent} intent", ()))
    if TYPE_DEFAULTS.get(seen.task_type) == agent:
        clues.append(Clue(2, _TYPE, (*verbs, f"type {seen.task_type}")))
    elif verbs:
        clues.append(Clue(2, _INTENT, verbs))
    return clues


def _specialists(seen: Signals, roster: Roster, built_in: dict[str, list[Clue]]) -> dict[str, list[Clue]]:
    """A repository's agent that fits well also gets the points of the agent it is like, and so leads in its place."""
    in_title, in_prose = seen.title.find(roster.terms), seen.prose.find(roster.terms)
    title, prose = (dict(zip(part.forms, part.words, strict=True)) for part in (seen.title, seen.prose))
    clues = {}
    for key, specialist in roster.specialists.items():
        terms = dict.fromkeys(in_prose.get(key, ()), _OWN_TERM_IN_PROSE) | dict.fromkeys(
            in_title.get(key, ()), _OWN_TERM
        )
        matches = _described(specialist, title, prose) | terms
        if not matches:
            continue
        own = Clue(1, min(sum(matches.values()), PRIMARY), tuple(sorted(matches, key=lambda word: -matches[word])[:3]))
        inherited = built_in[specialist.like] if own.points >= SUPPORTING or key in AGENTS else []
        if sum(terms.values()) >= SUPPORTING:  # its own terms also take work away from the generalist
            inherited = max(inherited, built_in["developer"], key=_total)
        clues[key] = sorted([*(clue for clue in inherited if clue.layer != 1), own], key=lambda clue: clue.layer)
    return clues


def _described(specialist: Specialist, title: dict[str, str], prose: dict[str, str]) -> dict[str, int]:
    return {
        words[word]: points * (2 if word in specialist.named else 1)
        for words, points in ((prose, _OWN_WORD_IN_PROSE), (title, _OWN_WORD))
        for word in sorted((specialist.named | specialist.described) & words.keys())
    }


def _total(clues: list[Clue]) -> int:
    return sum(clue.points for clue in clues)
