"""One task for each piece of work, however many sections mention it, with the criteria that belong to it."""

import re
from dataclasses import replace

from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import MOST_ITEMS, Draft, Findings, Place, Rank
from bot.tasks.breakdown.matching import Matcher, identifiers, terms
from bot.tasks.breakdown.naming import Namer
from bot.tasks.breakdown.ordering import MODEL, SETUP, STORAGE, closing_stage, layer_of
from bot.tasks.breakdown.statements import read_statement

_SAME = {Rank.STORY: 0.9, Rank.REQUIREMENT: 0.45, Rank.PLAN: 0.7, Rank.WISH: 0.5, Rank.DESIGN: 0.5, Rank.SUMMARY: 0.5}
_BUSINESS_RESULT = words.pattern("sentences", "business_result")
_BINDING = re.compile(r"\b(?:must|shall|should|ha(?:s|ve) to|needs? to)\b", re.IGNORECASE)
_ASKS = re.compile(rf"{_BINDING.pattern}|\b(?:can|will)\b", re.IGNORECASE)
# "Add a CSV export" and "Implement CSV exports" differ only in this.
_WORDING = re.compile(
    r"^(?:add|implement|build|provide|support)(?: support for)? |\b(?:an?|the) |(?<=\w{3})s\b| support$"
)
_MOST_LOOSE_CRITERIA = 300


def merged(found: Findings, namer: Namer) -> list[Draft]:
    drafts = [draft for draft in found.drafts if draft.name]
    matcher = Matcher(drafts)
    listed = sum(draft.rank <= Rank.PLAN for draft in drafts) > 1
    has_known_section = any(draft.rank < Rank.SUMMARY and not draft.place.unknown for draft in drafts)
    kept: list[Draft] = []
    for draft in sorted(drafts, key=lambda draft: draft.rank):
        if draft.rank == Rank.SUMMARY and sum(other.rank < Rank.SUMMARY for other in kept) > 2:
            continue
        if draft.place.unknown and has_known_section and not draft.firm and not _ASKS.search(draft.text):
            continue
        if scheduled := _scheduled_by(draft, kept, matcher):
            for other in scheduled:
                other.phase = other.phase or draft.phase
        elif twin := _twin(draft, kept, matcher) or _described_by(draft, kept):
            _fold(draft, twin)
        elif draft.firm or draft.is_topic or not listed:
            kept.append(draft)
        else:
            found.criteria += [(criterion, replace(draft.place, role="limits")) for criterion in draft.criteria]
    kept.sort(key=lambda draft: (draft.rank == Rank.QUALITY, draft.line))
    _share_out(found, kept, namer)
    by_name: dict[str, Draft] = {}
    for draft in kept:
        if (first := by_name.setdefault(_WORDING.sub("", draft.name.casefold()), draft)) is not draft:
            _fold(draft, first)
    kept = list(by_name.values())
    for code in found.code[:50]:
        _attach_code(code, kept)
    return kept


def _scheduled_by(draft: Draft, kept: list[Draft], matcher: Matcher) -> list[Draft]:
    """The tasks that a milestone such as "Import and search" only names."""
    parts = re.split(r",? and |, ", draft.description)
    if not draft.phase or draft.criteria or draft.subtasks or len(parts) < 2:
        return []
    elsewhere = [other for other in kept if other.place.section != draft.place.section and not other.phase]
    named = [
        matcher.best(part, [other for other in elsewhere if terms(part) <= terms(other.name)], 1) for part in parts
    ]
    return list(filter(None, named)) if all(named) else []


def _described_by(draft: Draft, kept: list[Draft]) -> Draft | None:
    """The listed task that a part of the design spells out, as it does "Add the tables"."""
    if draft.place.role not in ("design", "parts"):
        return None
    said, named = terms(draft.text), terms(draft.name)
    for other in (other for other in kept if other.rank <= Rank.PLAN):
        verb, _, thing = other.name.partition(" ")
        name = terms(thing)
        if draft.is_topic and len(name) > 1 and name <= said:
            return other
        if name and name <= named and thing.startswith("the ") and draft.name.startswith(f"{verb} "):
            return other
    return None


def _twin(draft: Draft, kept: list[Draft], matcher: Matcher) -> Draft | None:
    if same := next((other for other in kept if other.name.casefold() == draft.name.casefold()), None):
        return same
    if draft.rank == Rank.QUALITY:
        return None
    layer, named = layer_of(draft.name), identifiers(draft.name)
    elsewhere = [
        other
        for other in kept
        if other.place.section != draft.place.section
        and not (other.phase and draft.phase and other.rank == draft.rank)
        and not (other.key and draft.key and other.rank == draft.rank)
        and (draft.rank >= Rank.WISH or other.rank != draft.rank)
    ]
    if _is_bare_story(draft):  # It becomes a criterion of its twin, so a wrong guess loses nothing.
        listed = [other for other in elsewhere if other.rank in (Rank.REQUIREMENT, Rank.PLAN)]
        twin = matcher.best(draft.name, elsewhere, 0.35) or matcher.best(draft.name, listed, 0.2)
    else:
        name = re.sub(r"(?:Service|UseCase|Manager|Handler)$", "", draft.name)
        twin = matcher.best(name, elsewhere, _SAME[draft.rank])
    if not twin or closing_stage(twin.name) != closing_stage(draft.name):
        return None
    action = terms(draft.name.partition(" ")[0])
    if draft.rank <= Rank.PLAN and not action <= terms(twin.text) and not matcher.best(draft.name, [twin], 0.75):
        return None  # sorting tasks is not storing them
    other_layer = layer not in (None, *map(layer_of, [twin.name, *twin.criteria]))
    if other_layer and (layer_of(twin.name) is not None or layer in (SETUP, MODEL, STORAGE)):
        return None  # the model of an order is not the page that shows it
    return None if any(name not in twin.text for name in named) and identifiers(twin.name) else twin


def _is_bare_story(draft: Draft) -> bool:
    return draft.place.role == "stories" and draft.rank == Rank.WISH


def _fold(draft: Draft, into: Draft) -> None:
    draft.merged_into = into
    known = terms(into.text)
    if draft.place.role == "parts" and draft.description and layer_of(draft.name) != layer_of(into.name):
        into.subtasks.append(f"{draft.name}: {draft.description}")
    else:
        into.criteria += [criterion for criterion in draft.criteria if terms(criterion) - known]
    into.subtasks += draft.subtasks
    if not draft.criteria and terms(draft.description) - known:
        (into.criteria if _is_bare_story(draft) else into.notes).append(draft.description)
    into.code += draft.code
    into.needs += draft.needs
    into.follows += draft.follows
    into.phase = into.phase or draft.phase
    into.priority = into.priority or draft.priority
    into.hours = into.hours or draft.hours


def _share_out(found: Findings, drafts: list[Draft], namer: Namer) -> None:
    """Gives each criterion that stands apart to the task that it is about."""
    matcher, building = Matcher(drafts), list(drafts)
    left: dict[tuple[str, str | None], list[str]] = {}
    if len(found.criteria) > _MOST_LOOSE_CRITERIA:
        found.remarks.append(f"Only the first {_MOST_LOOSE_CRITERIA} criteria outside any task were read.")
    for criterion, place in found.criteria[:_MOST_LOOSE_CRITERIA]:
        if _BUSINESS_RESULT.search(criterion) and len(building) > 1:
            continue
        among = [draft for draft in building if place.phase in (None, draft.phase)]
        roomy = [draft for draft in among if len(draft.criteria) < MOST_ITEMS + 2]
        if place.role == "limits" and not _BINDING.search(criterion) and len(building) > 1:
            continue
        owner = matcher.best(criterion, roomy, 0.1 if place.phase or place.role == "detail" else 0.25)
        if owner := owner or (among[0] if len(among) == 1 else None):
            owner.criteria.append(criterion)
        elif place.role != "detail":
            left.setdefault((place.role, place.phase), []).append(criterion)
    for (role, phase), criteria in left.items():
        end = max(
            (place + 1 for place, draft in enumerate(drafts) if draft.phase == phase and phase), default=len(drafts)
        )
        drafts[end:end] = _for_the_rest(criteria, Place(role, Rank.QUALITY, phase=phase), drafts, found, namer)


def _for_the_rest(criteria: list[str], place: Place, drafts: list[Draft], found: Findings, namer: Namer) -> list[Draft]:
    """A criterion that no task covers is work of its own if it reads like work; the others are checked at the end."""
    new, rest = [], []
    for criterion in criteria:
        statement = read_statement(criterion, namer)
        if (
            statement
            and statement.names[0]
            and (statement.kind != "limit" or place.role == "quality" or not drafts)
            and not place.phase
        ):
            new.append(Draft(statement.names[0], criterion, 0, place, Rank.DESIGN, criteria=[criterion]))
        else:
            rest.append(criterion)
    if rest and (drafts or new):
        what = {"criteria": "acceptance criteria", "quality": "quality requirements"}.get(place.role, "constraints")
        whole = found.phases[place.phase] if place.phase else namer.subject or "the whole"
        name = f"Verify the {what} of {whole.partition(':')[0]}" if place.phase else f"Verify the overall {what}"
        about = f"What the text asks of {whole}, beyond any one task."
        new.append(Draft(name[:100], about, 0, place, Rank.QUALITY, phase=place.phase, criteria=rest))
    elif rest and namer.title:
        new.append(Draft(namer.topic(namer.title), "", 0, place, Rank.DESIGN, criteria=rest))
    elif rest:
        new += [
            Draft(namer.outcome(criterion), criterion, 0, place, Rank.DESIGN, criteria=[criterion])
            for criterion in rest
        ]
    return new


def _attach_code(code: str, drafts: list[Draft]) -> None:
    for draft in drafts:
        if not draft.code and any(name in code for name in identifiers(draft.name) if len(name) > 5 and name[0] != "-"):
            draft.code.append(code)
            return
