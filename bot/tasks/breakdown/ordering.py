"""Dependencies: first those that are stated, then phases, then evident order. None may close a cycle."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import Draft, Findings, Rank
from bot.tasks.breakdown.entries import KEY, key_from
from bot.tasks.breakdown.graph import Graph
from bot.tasks.breakdown.matching import Matcher, identifiers, terms

_LAYERS = list(words.patterns("layers").values())
SETUP, MODEL, STORAGE, LOGIC, INTERFACE, SCREEN = range(len(_LAYERS))
TESTING, DOCUMENTATION, RELEASE = range(3)
_CLOSING = list(words.patterns("closing").values())
_REFERENCE = re.compile(rf"\b{KEY}|\b[A-Z]{{1,6}}-\d+|(?<![\w#.])\d+(?:\.\d+)*\b(?! ?[a-z%](?<!a)(?<!o))")
_PHASES = re.compile(
    r"\b(?:phase|milestone|stage|sprint)s? (\d{1,2})(?:(?: ?[-–] ?| to | through )(\d{1,2})| and (\d{1,2}))?",
    re.IGNORECASE,
)
_RELATION = re.compile(
    r"\b(?:(?P<beside>in (?:parallel|tandem) with|alongside|independent of|does not depend on)"
    r"|(?P<before>before|blocks)"
    r"|depends? on|dependent on|blocked by|requires?|builds? on|after)\b",
    re.IGNORECASE,
)
_REQUIRES = re.compile(r"\b(?:Requires|Depends on|Blocked by) (?:[^.]|\.\d){1,100}")
_MOST_REMARKS = 200
_INTRODUCES = re.compile(r"(?:Add|Build|Create|Define|Introduce|Implement) ")


def layer_of(name: str) -> int | None:
    found = [(match.start(), layer) for layer, pattern in enumerate(_LAYERS) if (match := pattern.search(name))]
    return min(found)[1] if found else None


def closing_stage(name: str) -> int | None:
    return next((stage for stage, pattern in enumerate(_CLOSING) if pattern.search(name)), None)


def dependencies(drafts: list[Draft], found: Findings) -> tuple[Graph, set[int]]:
    """The graph over places in `drafts`, and the tasks that others need for a reason beyond their phase."""
    places = {draft: place for place, draft in enumerate(drafts)}
    graph, needed, matcher = Graph(len(drafts)), set(), Matcher(drafts)
    for later, earlier in _stated(drafts, found, matcher):
        if later in places and earlier in places:
            if graph.add(places[later], places[earlier]):
                needed.add(places[earlier])
            elif later is not earlier:
                found.remarks.append(
                    f'"{later.name}" and "{earlier.name}" would wait for each other. The first does not wait.'
                )
    for later, earlier in _by_phase(drafts, found):
        graph.add(places[later], places[earlier])
    for later, earlier in _evident(drafts, matcher):
        in_time = not (later.phase and earlier.phase) or later.phase == earlier.phase
        if in_time and graph.add(places[later], places[earlier]):
            needed.add(places[earlier])
    for later, earlier in _closing(drafts, matcher):
        graph.add(places[later], places[earlier])
    return graph, needed


def _stated(drafts: list[Draft], found: Findings, matcher: Matcher) -> Iterator[tuple[Draft, Draft]]:
    keys = {draft.key: draft.survivor for draft in reversed(found.drafts) if draft.key}

    def meant(phrase: str, itself: Draft | None = None) -> list[Draft]:
        if phases := _phases_in(phrase):
            return [draft for draft in drafts if draft.phase in phases]
        if named := [keys[key] for key in map(key_from, _REFERENCE.findall(phrase)) if key in keys]:
            return named
        others = [draft for draft in drafts if draft is not itself]
        parts = re.split(r", | and ", _RELATION.split(phrase)[-1])[:8]
        return [draft for part in parts if (draft := matcher.best(part, others, 0.6))]

    for draft in drafts:
        yield from (
            (draft, earlier)
            for need in [*draft.needs, *_REQUIRES.findall(draft.text)][:8]
            for earlier in meant(need, draft)
        )
    for sentence, _ in found.order[:_MOST_REMARKS]:
        relation = _RELATION.search(sentence)
        if relation and not relation["beside"] and not _phases_in(sentence[: relation.start()]):
            subject = re.sub(r" (?:must|should|has to|needs to|can)\b.*", "", sentence[: relation.start()])
            for one in meant(subject):
                for other in meant(sentence[relation.end() :], one):
                    yield (other, one) if relation["before"] else (one, other)
    for draft in drafts:
        yield from ((draft, earlier.survivor) for earlier in draft.follows)


def _phases_in(phrase: str) -> list[str]:
    phases = []
    for first, last, other in _PHASES.findall(phrase):
        phases += [*map(str, range(int(first), int(last or first) + 1)), *filter(None, [other])]
    return phases


def phases_of(drafts: list[Draft]) -> list[str]:
    phases = list(dict.fromkeys(draft.phase for draft in drafts if draft.phase))
    return sorted(phases, key=float) if all(phase[0].isdigit() for phase in phases) else phases


def _by_phase(drafts: list[Draft], found: Findings) -> Iterator[tuple[Draft, Draft]]:
    phases = phases_of(drafts)
    needs = {later: [earlier] for earlier, later in pairwise(phases)}
    restated: set[str] = set()
    for sentence, within in found.order[:_MOST_REMARKS]:
        if not (relation := _RELATION.search(sentence)) or relation["before"]:
            continue
        others = _phases_in(sentence[relation.end() :])
        for phase in _phases_in(sentence[: relation.start()]) or [within or ""]:
            if others and relation["beside"]:
                first, second = sorted((phase, others[0]), key=lambda each: (len(each), each))
                needs[second] = needs.get(first, [])
            elif others:
                needs[phase] = [*(needs[phase] if phase in restated else []), *others]
                restated.add(phase)
    for later in drafts:
        wanted = needs.get(later.phase or "", [])
        yield from (
            (later, earlier)
            for earlier in drafts
            if earlier.phase in wanted and closing_stage(earlier.name) != DOCUMENTATION
        )


def _evident(drafts: list[Draft], matcher: Matcher) -> Iterator[tuple[Draft, Draft]]:
    building = [draft for draft in drafts if closing_stage(draft.name) is None and draft.rank != Rank.QUALITY]
    layers = {draft: layer_of(draft.name) for draft in building}
    foundations = [
        draft
        for draft in building
        if _INTRODUCES.match(draft.name) or draft.name.startswith(("Write", "Expose", "Set up"))
    ]
    introduced: dict[str, Draft] = {}
    for draft in building:
        if _INTRODUCES.match(draft.name):
            for name in identifiers(re.split(r" (?:to|for|in|with|from|on) ", draft.name)[0]):
                introduced.setdefault(name, draft)
    for draft in building:
        layer = layers[draft]
        yield from ((draft, introduced[name]) for name in sorted(identifiers(draft.name)) if name in introduced)
        yield from ((draft, other) for other in building if layers[other] == SETUP and layer != SETUP)
        # A task of no evident layer is a feature: it needs what holds its data.
        for below in range(MODEL, LOGIC if layer is None else layer):
            shares = {other: matcher.shared(other, draft) for other in foundations if layers[other] == below}
            most = max(shares.values(), default=0)
            obvious = (
                layer is not None
                and _INTRODUCES.match(draft.name)
                and (len(building) <= 8 or (len(shares) == 1 and below == MODEL))
            )
            if (most and not draft.name.startswith(("Remove", "Stop", "Make"))) or (obvious and len(shares) <= 3):
                yield from ((draft, other) for other, share in shares.items() if share >= 0.75 * most)
    for draft in building:
        mentioned = sorted(identifiers(draft.text) & introduced.keys())
        yield from ((draft, introduced[name]) for name in mentioned if introduced[name].line < draft.line)
    # A design or a short request opens with the thing itself, and goes on to what it does.
    first = building[0] if building else None
    if first and (first.rank >= Rank.DESIGN or _opens_a_request(first, building)):
        thing = terms(re.split(r" (?:to|in|on|from|prior) ", first.name)[0].partition(" ")[2])
        for draft in building[1:]:
            use_of_it = draft.name.startswith("Let ") and draft.rank == first.rank and _INTRODUCES.match(first.name)
            of_its_own = draft in introduced.values() or layers[draft] in (SETUP, MODEL, STORAGE, LOGIC)
            if not of_its_own and (use_of_it or thing & terms(draft.name)):
                yield draft, first


def _opens_a_request(first: Draft, building: list[Draft]) -> bool:
    is_prose = first.description.endswith(".") and not first.key and first.line == building[-1].line
    return is_prose and _INTRODUCES.match(first.name) is not None


def _closing(drafts: list[Draft], matcher: Matcher) -> Iterator[tuple[Draft, Draft]]:
    """Tests, documents and releases follow what they are about, or else everything that is built in their phase."""
    stages = {draft: TESTING if draft.rank == Rank.QUALITY else closing_stage(draft.name) for draft in drafts}
    for draft, stage in stages.items():
        if stage is None or draft.needs:
            continue
        earlier = [
            other
            for other in drafts
            if (stages[other] is None or (stage == RELEASE != stages[other])) and draft.phase in (None, other.phase)
        ]
        about = matcher.best(
            re.sub(r"^\S+|\b(?:tests?|docs|documentation|unit|integration)\b", "", draft.name), earlier, 0.5
        )
        if about and stage != RELEASE and draft.rank != Rank.QUALITY:
            yield draft, about
        elif not (draft.phase and stage == DOCUMENTATION):
            yield from ((draft, other) for other in earlier if other.priority != "low")
