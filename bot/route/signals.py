"""The words of an issue that routing looks at, and the table entries found among them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from bot.classify.keywords import Phrases
from bot.classify.result import Workflow
from bot.route.rules import RULES, entries
from bot.route.values import AGENTS, FLAGS
from bot.text.reading import Reading
from bot.text.words import stated_words, stem, tokens

TITLE_LIMIT = 300
_HEAD = 900  # authors say what they want early
_TAIL = 300  # and context given later is added at the end
_SHORT = 300  # below this a checklist is the description; under more prose it tends to be a routine one
_TAGS = re.compile(r"(?:\s*+(?:\[[^\]]{1,30}\]|[\w./@-]{1,25}+(?: [\w./-]{1,15}+)?(?:\([^)]{0,30}\))? ?:(?!\S))){0,3}")
_PIVOT = re.compile(
    r"(?:actually,? (?=let['’]?s|we (?:need|should|want))|change of plans?|scratch that|on second thoughts?"
    r"|(?=let['’]?s [^\n]{1,200} instead))\W*",
    re.IGNORECASE,
)
_UNSTEMMED = frozenset(entries(RULES.agents["words"]["unstemmed"]))
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=5_000)
def form(word: str) -> str:
    if "." in word and word[0].isdigit():
        return "0.0"
    word = word.removesuffix("'s")
    if word.endswith(("ays", "eys", "oys")):  # or "gateways" would not meet "gateway"
        word = word[:-1]
    return word if word in _UNSTEMMED else stem(word)


def own_phrases(groups: Mapping[str, Iterable[str]]) -> Phrases:
    """For a repository's terms, which may hold capitals and punctuation."""
    split = {name: [" ".join(tokens(term)) for term in terms] for name, terms in groups.items()}
    return Phrases({name: list(filter(None, terms)) for name, terms in split.items()}, form)


def _shipped(groups: Mapping[str, str]) -> Phrases:
    return Phrases({name: entries(written) for name, written in groups.items()}, form)


# Within each of these the longest match wins, so what must not hide another match is kept apart from it.
_TABLES = (
    _shipped(
        {"harmless": RULES.risks["harmless"]}
        | {f"{flag} {kind}": RULES.risks[flag][kind] for flag in FLAGS[:5] for kind in ("strong", "weak")}
    ),
    _shipped({f"{agent} {kind}": RULES.agents[agent][kind] for agent in AGENTS for kind in ("about", "technology")}),
    _shipped(
        {f"{flag} strong": RULES.risks[flag]["strong"] for flag in FLAGS[5:]}
        | {f"domain {name}": terms for name, terms in RULES.scope["domains"].items()}
        | {f"depth {percent}": terms for percent, terms in RULES.scope["depth"].items()}
    ),
)
_TITLE_TABLES = (
    *_TABLES,
    _shipped(RULES.scope["size"]),
    _shipped(
        {f"{flag} weak": RULES.risks[flag]["weak"] for flag in FLAGS[5:]}
        | {"WEAK_PROOF forcing": RULES.risks["WEAK_PROOF"]["forcing"]}
    ),
    _shipped({f"phase {name}": phase["terms"] for name, phase in RULES.scope["phases"].items()}),
    _shipped({f"skill {skill['name']}": skill["terms"] for skill in RULES.skills if "terms" in skill}),
)
_INTENTS = _shipped({f"{agent} intent": RULES.agents[agent]["intent"] for agent in AGENTS})


@dataclass(frozen=True, slots=True)
class Passage:
    words: tuple[str, ...]
    forms: list[str]
    found: dict[str, list[str]]  # table entry, such as "AUTH strong" -> the author's words

    def find(self, phrases: Phrases) -> dict[str, list[str]]:
        return _found(self.words, self.forms, (phrases,))


@dataclass(frozen=True, slots=True)
class Signals:
    title: Passage
    prose: Passage
    opening: int  # the title's first word after tags such as "[iOS]" and "docs:"
    text: str  # what was read
    has_logs: bool
    task_type: Workflow

    def words(self, group: str) -> tuple[str, ...]:
        title, prose = self.title.found, self.prose.found
        if group not in title and group not in prose:
            return ()
        return tuple(dict.fromkeys([*title.get(group, ()), *prose.get(group, ())]))


def read_signals(reading: Reading, task_type: Workflow) -> Signals:
    title, prose = _subject(reading)
    if len(prose) > _HEAD + _TAIL:
        prose = f"{prose[:_HEAD].rpartition(' ')[0]}\n{prose[-_TAIL:].partition(' ')[2]}"
    tags = _TAGS.match(title)
    opening = len(tokens(tags[0])) if tags and tags[0] else 0
    seen = Signals(
        _passage(title, _TITLE_TABLES),
        _passage(prose, _TABLES),
        opening,
        f"{title}\n{prose}",
        bool(reading.logs),
        task_type,
    )
    for group, start, end in _INTENTS.find(seen.title.forms):
        if start in (0, opening):
            seen.title.found[group] = [" ".join(seen.title.words[start:end])]
    return seen


@lru_cache(maxsize=2_000)
def path_forms(path: str) -> frozenset[str]:
    return frozenset(map(form, re.findall(r"[a-z\d]+", _CAMEL.sub(" ", path).lower())))


def _subject(reading: Reading) -> tuple[str, str]:
    """The title and the prose. A last paragraph such as "Actually, let's do X instead" replaces both."""
    title, prose = reading.title, reading.prose
    last = prose[-_HEAD:].rpartition("\n\n")[2]
    if pivot := _PIVOT.match(last):
        title, prose = "", last[pivot.end() :]
    elif reading.to_do and len(prose) < _SHORT:
        prose = f"{prose}\n{reading.to_do}".lstrip()
    if not title:
        title, _, prose = prose.partition("\n")
    return title[:TITLE_LIMIT], prose


def _passage(text: str, tables: tuple[Phrases, ...]) -> Passage:
    words = stated_words(text)
    forms = list(map(form, words))
    return Passage(words, forms, _found(words, forms, tables))


def _found(words: tuple[str, ...], forms: list[str], tables: tuple[Phrases, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for table in tables:
        for group, start, end in table.find(forms):
            found.setdefault(group, []).append(" ".join(words[start:end]))
    return found
