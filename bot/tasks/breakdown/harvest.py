"""Walking the outline: which sections hold work, and which headings are tasks."""

import re
from dataclasses import replace
from itertools import groupby

from bot.tasks.breakdown import sections, words
from bot.tasks.breakdown.details import criteria_in, describe, is_scenario, one_line, read_field
from bot.tasks.breakdown.draft import MOST_ITEMS, Draft, Findings, Place, Rank
from bot.tasks.breakdown.entries import FIELD, FINISHED, Entry, priority_from, read_entry
from bot.tasks.breakdown.listing import ENTITIES, Listing, task_from
from bot.tasks.breakdown.naming import PRODUCT, STORY, Namer, reads_as_command
from bot.tasks.breakdown.outline import Node
from bot.tasks.breakdown.prose import Passage
from bot.tasks.breakdown.statements import SET_ASIDE, read_statement
from bot.tasks.breakdown.tables import read_row
from bot.text.sentences import sentences

_RANKS = {
    "requirements": Rank.REQUIREMENT,
    "plan": Rank.PLAN,
    "stories": Rank.WISH,
    "later": Rank.WISH,
    "parts": Rank.DESIGN,
    "design": Rank.DESIGN,
    "summary": Rank.SUMMARY,
    "quality": Rank.QUALITY,
    "limits": Rank.QUALITY,
}
_LISTS_WORK = ("requirements", "plan", "parts", "quality")
_ASKS = re.compile(r"\b(?:will|should|must|shall|can|needs?|wants?|propose|requires?)\b", re.IGNORECASE)
_POINTS_DOWN = re.compile(r"\b(?:following|these|below)\b")
_INTRODUCES_WORK, _HOLDS = (words.pattern("sentences", name) for name in ("introduces_work", "holds"))
_UNFINISHED = (" to:", " must:", " should:", " shall:", " can:", " will:")


class Harvest:
    def __init__(self, root: Node, namer: Namer) -> None:
        self.found = Findings()
        self._namer = namer
        about_options = (node.text for node in root.walk() if node.kind != "code" and sections.OPTION.search(node.text))
        self._choice = sections.chosen_option([sentence for text in about_options for sentence in sentences(text)])
        self._body(root, Place())

    def _section(self, node: Node, place: Place, scope: list[Draft]) -> None:
        """`scope` holds the tasks that criteria here would be about."""
        if option := sections.OPTION.match(sections.bare(node.text)):
            self._option(node, place, option[1].lower())
            return
        role = sections.role_of(node.text)
        if role == "aside":
            role = "excluded" if place.top or place.role not in (*_LISTS_WORK, "design") else None
            place = replace(place, unknown=True)
        if node.closed or role == "excluded" or any(map(_says_finished, node.children)):
            return
        if role in (None, "requirements"):  # elsewhere, "(optional)" is about filling in the section
            marks = read_entry(node.text)
            priority = priority_from(node.text) or marks.priority or place.priority
            place = replace(place, priority=priority, phase=marks.phase or place.phase)
        if phase := sections.phase_of(node.text):
            self._phase(node, place, phase)
        elif role == "criteria":
            self._criteria(criteria_in(node.children), replace(place, top=place.top and node.is_subheading), scope)
        elif role == "order":
            self.found.order += [(line, place.phase) for line in criteria_in(node.children)]
        elif role == "tests":
            self._tests(node, place)
        elif not role or place.role in ("quality", "limits") or (role == "limits" and place.role in _LISTS_WORK):
            self._topic(node, place)
        elif place.phase or (role, place.role) in (("requirements", "design"), ("parts", "requirements")):
            role = place.role if role in ("design", "summary", "later") else role
            self._body(node, replace(place, role=role, unknown=False))
        else:
            self._body(node, _opened(place, node, role))

    def _option(self, node: Node, place: Place, option: str) -> None:
        if self._choice is None:
            self._choice = option
            self.found.remarks.append(f'The text chooses none of its options. The plan follows "{node.text[:100]}".')
        if option == self._choice:
            self._body(node, _opened(place, node, "design"))

    def _phase(self, node: Node, place: Place, phase: str) -> None:
        title = re.split(r": | [-–—] ", sections.bare(node.text), maxsplit=1)[-1]
        if sections.role_of(title) == "excluded" or FINISHED.match(title):
            return
        self.found.phases.setdefault(phase, sections.bare(node.text))
        place = replace(_opened(place, node, "plan"), phase=phase)
        before = len(self.found.drafts)
        self._body(node, place)
        is_done = any(each.closed for each in node.walk())
        if len(self.found.drafts) == before and not sections.phase_of(title) and not is_done:
            self._whole(read_entry(title), node, place)

    def _criteria(self, criteria: list[str], place: Place, scope: list[Draft]) -> None:
        is_story = bool(scope and STORY.match(scope[-1].description))
        if not place.top and (is_story or (len(scope) == 1 and not place.phase)):
            scope[-1].criteria += criteria
            scope[-1].rank = Rank.STORY if is_story else scope[-1].rank
        else:
            self.found.criteria += [(criterion, replace(place, role="criteria")) for criterion in criteria]

    def _tests(self, node: Node, place: Place) -> None:
        """A test plan lists cases, which make one task, unless it lists steps."""
        items = [each for each in node.walk() if each.kind == "item"]
        if _are_tasks(items) or any(item.checkbox for item in items):
            self._body(node, _opened(place, node, "plan"))
        elif items:
            draft = Draft.at(_opened(place, node, "design"), node.line, "Write the tests of the test plan")
            draft.criteria += criteria_in(items)
            self.found.drafts.append(draft)

    def _topic(self, node: Node, place: Place) -> None:
        """A heading that names a feature, or only sorts what is under it."""
        entry = read_entry(node.text)
        if not node.children and not entry.key:
            return
        if place.top:
            place = replace(_opened(place, node, "design"), unknown=True)
        if sections.is_quality(node.text) and place.role != "plan":
            place = replace(place, role="limits" if place.role == "limits" else "quality", rank=Rank.QUALITY)
        stories = sum(bool(STORY.search(one_line(each.text[:400]))) for each in node.walk())
        has_criteria = any(sections.role_of(child.text) == "criteria" for child in node.children)
        is_keyed = bool(entry.key and entry.key[0].isalpha())
        sorts = stories > 1 or _only_sorts(node, entry, place)
        if place.role == "limits" or (place.role == "stories" and not (stories or is_keyed or has_criteria)):
            self._body(node, place)
        elif (has_criteria and stories < 2) or (not sorts and (is_keyed or place.role in (*_LISTS_WORK, "stories"))):
            if node.children or is_keyed:
                self._whole(entry, node, place)
        elif sorts:
            role = "requirements" if place.role == "design" and sections.is_area(node.text) else place.role
            self._body(node, replace(place, role=role, area=sections.bare(node.text)))
        else:
            topic = Draft.at(place, node.line, self._namer.topic(sections.bare(entry.text)))
            topic.firm, topic.is_topic = reads_as_command(entry.text), not place.unknown and node.is_subheading
            self._body(node, place, None if entry.text.endswith("?") else topic)

    def _whole(self, entry: Entry, node: Node, place: Place) -> None:
        draft = task_from(entry, node, place, self._namer)
        describe(draft, node.children, self._namer)
        if not entry.text and draft.description:  # the heading is only "Story 1"
            statement = read_statement(draft.description, self._namer)
            draft.name = statement.names[0] if statement else self._namer.outcome(draft.description)
        elif not entry.text and draft.criteria:
            draft.name = task_from(read_entry(draft.criteria[0]), replace(node, kind="item"), place, self._namer).name
        self.found.drafts.append(draft)

    def _body(self, parent: Node, place: Place, topic: Draft | None = None) -> None:
        drafts, passage = self.found.drafts, Passage(self.found, self._namer, place, topic)
        scope = len(drafts)
        # What introduces phases only sums them up.
        phased = parent.text and any(
            each.kind == "heading" and sections.phase_of(each.text) for each in parent.children
        )
        titles = (each.text for each in parent.children if each.kind == "heading")
        is_whole_text = not parent.text and {"design", "requirements", "plan", "stories"}.isdisjoint(
            map(sections.role_of, titles)
        )
        for kind, nodes in groupby(parent.children, lambda child: child.kind):
            if kind in ("item", "row"):
                all_work = place.role in _LISTS_WORK or is_whole_text
                Listing(list(nodes), passage, parent.text, all_work).read(self._section)
                continue
            for node in nodes:
                if self.found.is_full:
                    return
                if kind == "heading":
                    self._section(node, place, drafts[scope:])
                    scope = len(drafts) if sections.role_of(node.text) == "criteria" else scope
                elif node.closed or (FIELD.match(node.text) and not STORY.search(node.text)):
                    if len(drafts) > scope:
                        read_field(drafts[-1], node.text)
                elif is_scenario(node.text):
                    self._criteria(criteria_in([node]), replace(place, top=False), drafts[scope:])
                elif kind == "code":
                    self._code(node, parent, passage)
                elif node.children or not phased:
                    self._paragraph(node, passage)

    def _code(self, node: Node, parent: Node, passage: Passage) -> None:
        if passage.place.role == "parts" and not passage.drafts and ENTITIES.search(parent.text):
            passage.topic = Draft.at(passage.place, node.line, f"Define the {sections.bare(parent.text).lower()}")
            passage.open_topic()
        (passage.drafts[-1].code if passage.drafts else self.found.code).append(node.text)

    def _paragraph(self, node: Node, passage: Passage) -> None:
        text = field["value"] if (field := FIELD.match(node.text)) else node.text
        *said, last = sentences(text) or [""]
        for sentence in said:
            passage.read(sentence, node.line)
        if not node.children:
            passage.read(last, node.line)
        elif not SET_ASIDE.search(last) or _INTRODUCES_WORK.match(last):
            self._led_in(last, node, passage)

    def _led_in(self, lead: str, node: Node, passage: Passage) -> None:
        """A sentence and its list: a task with its details, or the announcement of several tasks."""
        items, statement = node.children, read_statement(lead, self._namer)
        if _lists_fields(lead, items):
            fields = ", ".join(line.rstrip(".") for line in criteria_in(items))
            self.found.criteria.append((f"{lead} {fields}", replace(passage.place, role="criteria")))
            return
        name, unfinished = statement.names[0] if statement else "", lead.endswith(_UNFINISHED)
        if not statement or (lead.endswith(":") and (unfinished or name.count(" ") < 2 or _POINTS_DOWN.search(name))):
            asks = bool(statement or (lead.endswith(":") and _ASKS.search(lead)))
            all_work = asks or passage.place.role in _LISTS_WORK
            Listing(items, passage, lead, all_work, lead if asks and unfinished else "").read(self._section)
            return
        started = passage.read(lead, node.line)
        if (owners := started or passage.drafts) and not _are_tasks(items):
            describe(owners[-1], items, self._namer)
            return
        before = len(self.found.drafts)
        Listing(items, passage, lead, all_work=True).read(self._section)
        if len(started) == 1 and lead.endswith(":") and len(self.found.drafts) > before:
            self.found.drafts.remove(started[0])  # its steps stand for it
            passage.drafts.remove(started[0])


def _opened(place: Place, heading: Node, role: str) -> Place:
    return replace(place, role=role, rank=_RANKS[role], section=heading.line, unknown=False, top=False)


def _only_sorts(heading: Node, entry: Entry, place: Place) -> bool:
    """Whether the entries under a heading are too many, too large or too distinct to be details of one task."""
    under = (each for child in heading.children for each in (child.children if child.kind == "paragraph" else [child]))
    items = [each for each in under if each.kind in ("item", "row")]
    nested = sum(bool(item.children) for item in items)
    is_group = sections.is_area(heading.text) or (place.role in ("plan", "later") and not reads_as_command(entry.text))
    return (
        any(child.is_subheading and not sections.role_of(child.text) for child in heading.children)
        or any(read_entry(item.text).key or item.checkbox or (item.cells and read_row(item.cells)) for item in items)
        or (is_group and bool(items))
        or len(items) + sum(len(item.children) for item in items) > MOST_ITEMS
        or 2 * nested > len(items)
    )


def _are_tasks(items: list[Node]) -> bool:
    """Whether a list under a request holds further requests, and not its details."""
    entries = [read_entry(item.text) for item in items[:20]]
    return 2 * sum(bool(entry.key) or reads_as_command(entry.text) for entry in entries) > len(entries) > 1


def _lists_fields(lead: str, items: list[Node]) -> bool:
    """What one record holds, as against what the product includes."""
    holder = _HOLDS.match(lead)
    is_short = all(item.text.count(" ") < 6 and not item.checkbox and not item.children for item in items)
    return bool(holder and is_short and not PRODUCT.fullmatch(holder[1]) and not _are_tasks(items))


def _says_finished(node: Node) -> bool:
    field = FIELD.match(node.text)
    return bool(field and field["status"] and FINISHED.match(field["value"]))
