"""From a requirements document to tasks that are ready to add."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.errors import UserError
from bot.extract.actions import find_actions
from bot.extract.names import imperative_name
from bot.render.escape import fenced, shorten
from bot.tasks.breakdown.details import one_line
from bot.tasks.breakdown.draft import Draft, Findings, Place, Rank
from bot.tasks.breakdown.harvest import Harvest
from bot.tasks.breakdown.matching import terms
from bot.tasks.breakdown.merging import merged
from bot.tasks.breakdown.naming import Namer, is_sentence, reads_as_command
from bot.tasks.breakdown.ordering import dependencies, phases_of
from bot.tasks.breakdown.outline import Node, outline
from bot.tasks.breakdown.rating import complexity_of, priority_of, tags_of
from bot.tasks.breakdown.request import is_specification, narrow
from bot.tasks.breakdown.sections import bare, phase_of, role_of
from bot.tasks.breakdown.sizing import TOO_LARGE, in_steps
from bot.tasks.breakdown.statements import SET_ASIDE
from bot.tasks.links import IMAGE, links_in, listed, seen_in
from bot.tasks.values import NewTask
from bot.tasks.visible import as_seen

MAX_CHARACTERS = 300_000
MAX_TASKS = 100
NO_WORK = "Found no work in this text. Say what should be built, for example as a list of requirements or user stories."

_LONGEST_LINE = 500
_LONGEST_LIST = 30
_LONGEST_CODE = 1_200


@dataclass(frozen=True, slots=True)
class Plan:
    tasks: tuple[NewTask, ...]  # each comes after those that it depends on
    remarks: tuple[str, ...] = ()  # what whoever approves it should know


def break_down(markdown: str, title: str = "", labels: Sequence[str] = ()) -> Plan:
    """`title` and `labels` are those of the issue, if the text is an issue's body."""
    if len(markdown) > MAX_CHARACTERS:
        raise UserError(f"The text has more than {MAX_CHARACTERS:,} characters. Break it down one part at a time.")
    markdown, title = as_seen(markdown), as_seen(title)
    root = outline(markdown)
    heading = _take_title(root)
    namer = Namer(heading or title, (node.text for node in root.walk() if node.kind != "code"))
    found = Harvest(root, namer).found
    if title and not (found.drafts and is_specification(root, namer, bool(heading))):
        narrow(found, root, namer, title, labels)
    elif not found.drafts and (name := _name_of_the_whole(namer, root)):
        opening = next((node.text for node in root.children if node.kind == "paragraph"), "")
        found.drafts.append(Draft(name, opening, 0, Place(), Rank.SUMMARY))
    drafts = in_steps(merged(found, namer))
    if (
        len(drafts) == 1
        and not drafts[0].is_whole_issue
        and title
        and (fix := imperative_name(namer.title)).startswith("Fix ")
    ):
        drafts[0].name = fix
    if len(drafts) > MAX_TASKS or found.is_full:
        drafts = drafts[:MAX_TASKS]
        found.remarks.append(f"A plan holds at most {MAX_TASKS} tasks. Break the rest of the text down separately.")
    return _plan(drafts, found, links_in(markdown))


def chosen(tasks: Sequence[NewTask], places: Sequence[int]) -> list[NewTask]:
    """The tasks at these places, in this order. Dependencies reach through the tasks that are left out."""
    renumbered = {old: new for new, old in enumerate(places)}
    needs: list[set[int]] = []
    for task in tasks:
        needs.append({kept for other in task.after for kept in ({other} if other in renumbered else needs[other])})
    return [replace(tasks[old], after=tuple(sorted(renumbered[other] for other in needs[old]))) for old in renumbered]


def _take_title(root: Node) -> str:
    """Takes the document's own title out of the outline, so that its words give no section a role."""
    headings = [node for node in root.children if node.kind == "heading"]
    if not headings or headings[0] is not root.children[0]:
        return ""
    first = headings[0]
    alone = len(headings) == 1 and first.level == 1
    named = not role_of(first.text) and not phase_of(first.text) and first.level < 7
    if not (
        (alone and role_of(first.text) in (None, "excluded", "aside") and len(first.text.split()) > 1)
        or (named and (len(headings) == 1 or role_of(headings[1].text)))
    ):
        return ""
    root.children[:1] = first.children
    return bare(first.text) if first.text[:1] != "[" else first.text


def _name_of_the_whole(namer: Namer, root: Node) -> str | None:
    """For a text that is one task: its title, a fault, or a few words such as "dark mode"."""
    if reads_as_command(namer.title):
        return imperative_name(namer.title)
    if [node.kind for node in root.children] != ["paragraph"]:
        return None
    text = one_line(root.children[0].text)
    if actions := find_actions(text[:_LONGEST_LINE]):
        return actions[0].name
    brief = 1 < len(text.split()) <= 12 and text.isascii() and not is_sentence(text) and not SET_ASIDE.search(text)
    return imperative_name(text) if brief and not text.endswith(("?", ".", "!")) else None


def _plan(drafts: list[Draft], found: Findings, links: list[tuple[str, str]]) -> Plan:
    graph, needed = dependencies(drafts, found)
    order = {old: new for new, old in enumerate(graph.in_order())}
    phases = phases_of(drafts)
    sentences = Counter(draft.description for draft in drafts)
    tasks = []
    for place in order:
        draft = drafts[place]
        is_core = draft.phase == phases[0] if len(phases) > 1 else not place and len(drafts) > 1
        shares_its_sentence = sentences[draft.description] > 1
        criteria, subtasks = _lines(draft.criteria), _lines(draft.subtasks)
        if max(len(criteria), len(subtasks)) > _LONGEST_LIST:
            found.remarks.append(f'"{draft.name}" keeps only its first {_LONGEST_LIST} criteria and subtasks.')
        tasks.append(
            NewTask(
                draft.name,
                shorten(one_line(_description(draft)), _LONGEST_LINE),
                criteria[:_LONGEST_LIST],
                subtasks[:_LONGEST_LIST],
                _notes(draft, found, links),
                tags=tags_of(draft, shares_its_sentence),
                priority=priority_of(draft, place in needed, is_core),
                complexity=complexity_of(draft, shares_its_sentence),
                after=tuple(sorted(order[earlier] for earlier in graph.needs(place))),
            )
        )
    if len(tasks) > 1 and any(task.complexity == "complex" for task in tasks):
        found.remarks.append(TOO_LARGE)
    return Plan(tuple(tasks), tuple(dict.fromkeys(found.remarks))[:10])


def _description(draft: Draft) -> str:
    if terms(draft.description) - terms(draft.name) or draft.description.endswith("."):
        return draft.description
    said = "; ".join(line.rstrip(".") for line in (draft.criteria or draft.subtasks)[:2])
    return f"{said}." if said else draft.description or draft.name


def _lines(lines: list[str]) -> tuple[str, ...]:
    tidy = {line.casefold().rstrip("."): line for line in map(one_line, lines) if line}
    return tuple(shorten(line, _LONGEST_LINE) for line in tidy.values())


def _notes(draft: Draft, found: Findings, links: list[tuple[str, str]]) -> str:
    notes = [f"Part of {found.phases[draft.phase]}."] if draft.phase in found.phases and draft.phase else []
    notes += _lines(draft.notes)[:3]
    notes += [fenced(code) for code in draft.code[:2] if len(code) <= _LONGEST_CODE]
    own = [link for link in seen_in(" ".join([draft.text, *draft.notes]), links) if link[0] != IMAGE]
    return "\n\n".join(filter(None, [*notes, listed(own)]))
