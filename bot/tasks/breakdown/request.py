"""An issue that argues for a change. Most of its sentences only describe, so its title names the work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bot.extract.names import imperative_name
from bot.extract.verbs import PRIMARY
from bot.tasks.breakdown import words
from bot.tasks.breakdown.details import criteria_in, one_line
from bot.tasks.breakdown.draft import Draft, Findings, Place, Rank
from bot.tasks.breakdown.entries import read_entry
from bot.tasks.breakdown.matching import terms
from bot.tasks.breakdown.naming import Namer, is_sentence, reads_as_command
from bot.tasks.breakdown.ordering import closing_stage
from bot.tasks.breakdown.outline import Node
from bot.tasks.breakdown.sections import role_of
from bot.tasks.breakdown.statements import SET_ASIDE, read_statement
from bot.tasks.titles import task_name
from bot.text.sentences import sentences

ONE_TASK = "This reads as one piece of work. To split it, list its parts and parse again."

_WISH, _DUTY, _HEDGE, _CHAT, _FURTHER, _USING = (
    words.pattern("requests", name) for name in ("wish", "duty", "hedge", "chat", "further", "using")
)
_MOST_SENTENCES = 200
_LONGEST_SENTENCE = 400
_FIELDS_OF_A_FORM = 5
_WORDS_IN_A_RULE = 18
_NO_PROSE = re.compile(r"[{\[]\"|\[[A-Z]{4,}\]|[;{]$")  # pasted logs and code


class _Said(NamedTuple):
    text: str
    paragraph: Node
    is_wanted: bool  # it stands under a heading such as "Expected behaviour"


def is_specification(root: Node, namer: Namer, has_own_title: bool) -> bool:
    """A design document, or sentences that are short and impersonal and mostly ask for something."""
    roles = [role_of(node.text) for node in root.walk() if node.is_subheading]
    if len(roles) > _FIELDS_OF_A_FORM and (has_own_title or {"design", "plan", "stories"} & set(roles)):
        return True
    said = [each.text for each in _sentences(root)]
    plain = [sentence for sentence in said if not _HEDGE.search(sentence) and not _CHAT.search(_WISH.sub("", sentence))]
    statements = (read_statement(sentence, namer) for sentence in plain)
    asking = sum(
        bool(statement and (statement.kind == "ability" or _asks(sentence)))
        for sentence, statement in zip(plain, statements, strict=True)
    )
    return _length(said) < _WORDS_IN_A_RULE * len(said) and 3 * len(plain) > 2 * len(said) and 2 * asking >= len(said)


def narrow(found: Findings, root: Node, namer: Namer, title: str, labels: Sequence[str]) -> None:
    """Keeps the work that is listed, or else the title's, and what is plainly asked for besides."""
    prose = _sentences(root)
    is_only_a_list = len(found.drafts) > 1 and _length(said.text for said in prose) < _WORDS_IN_A_RULE
    wishes = [said for said in prose if _asks(said.text) or (said.is_wanted and _is_prose(said.text))]
    name = _name(one_line(title).rstrip("."), labels, wishes)
    listed = [draft for draft in found.drafts if _is_listed_work(draft, is_only_a_list, name.startswith("Fix"))]
    found.criteria = [(line, place) for line, place in found.criteria if place.role in ("criteria", "quality")]
    if len(listed) > 1:
        found.drafts = listed
        found.criteria += [(said.text, Place("detail")) for said in wishes if _is_criterion(said)]
        return
    whole = Draft.at(Place(rank=Rank.REQUIREMENT), 0, name)
    whole.is_whole_issue, found.drafts = True, [whole]
    for draft in listed:
        whole.criteria += draft.criteria or [draft.description or draft.name]
        whole.subtasks += draft.subtasks
    for said in wishes:
        if further := _further_work(said.text, found.drafts, namer):
            found.drafts.append(Draft.at(whole.place, said.paragraph.line, further, said.text))
        else:
            _add_wish(max(found.drafts, key=lambda draft: len(terms(said.text) & terms(draft.name))), said)
    about = (said.text for said in prose if terms(said.text) & terms(title) and _is_prose(said.text))
    whole.description = whole.description or next(about, "")
    if len(found.drafts) == 1:
        found.remarks.append(ONE_TASK)


def _name(title: str, labels: Sequence[str], wishes: list[_Said]) -> str:
    """Without a sign of a fault or a wish, the title gets no verb that it lacks."""
    if (name := task_name(title, "", labels)) != title:
        return name
    is_fault = not _asks(title) and imperative_name(title).startswith("Fix ")
    is_wish = any(_WISH.search(said.text) for said in wishes) and not re.search(r"(?i)\bnot\b|n['’]t\b", title)
    return task_name(title, "", ["bug"] if is_fault else ["feature"] if is_wish else [])


def _sentences(root: Node) -> list[_Said]:
    """The author's own running text, outside background and alternatives."""

    def within(parent: Node, is_wanted: bool) -> Iterator[_Said]:
        for node in parent.children:
            if node.kind == "heading" and (role := role_of(node.text)) not in ("excluded", "aside", "criteria"):
                yield from within(node, role == "requirements" or (is_wanted and not role))
            elif node.kind == "paragraph" and not (node.quoted or node.closed):
                yield from (_Said(one_line(said), node, is_wanted) for said in sentences(node.text))

    return list(islice(within(root, False), _MOST_SENTENCES))


def _is_prose(sentence: str) -> bool:
    return len(sentence) < _LONGEST_SENTENCE and not SET_ASIDE.search(sentence) and not _NO_PROSE.search(sentence)


def _asks(sentence: str) -> bool:
    is_duty = _DUTY.search(sentence) and "?" not in sentence
    return _is_prose(sentence) and bool(is_duty or _WISH.search(sentence) or _orders(sentence))


def _is_criterion(said: _Said) -> bool:
    if _HEDGE.search(said.text) or re.search(r"\b(?:I|i|[Mm]y)\b|:$", said.text):
        return False
    return bool(_DUTY.search(said.text) or (said.is_wanted and is_sentence(said.text) and not _CHAT.search(said.text)))


def _orders(text: str) -> bool:
    return reads_as_command(text) and not _USING.match(text)


def _length(said: Iterable[str]) -> int:
    return sum(sentence.count(" ") + 1 for sentence in said)


def _is_listed_work(draft: Draft, is_only_a_list: bool, is_fault: bool) -> bool:
    """In a bug report, a list of commands without a heading tells how to reproduce it."""
    if draft.in_prose or draft.is_topic:
        return False
    is_known = not draft.place.unknown and (draft.rank <= Rank.WISH or is_only_a_list)
    return is_known or (not is_fault and _orders(read_entry(draft.description).text))


def _further_work(sentence: str, drafts: list[Draft], namer: Namer) -> str | None:
    statement = read_statement(sentence, namer)
    if not statement or statement.kind != "work" or len(statement.names) > 1 or _HEDGE.search(sentence):
        return None
    name = statement.names[0]
    if name.partition(" ")[0].lower() not in PRIMARY or re.search(r"\b(?:it|this|that|them|these|those)\b", name):
        return None
    is_new = all(2 * len(terms(name) & terms(draft.name)) < len(terms(name)) for draft in drafts)
    is_apart = closing_stage(name) not in (None, closing_stage(drafts[0].name))
    return name if name.count(" ") > 1 and is_new and (is_apart or _FURTHER.search(sentence)) else None


def _add_wish(owner: Draft, said: _Said) -> None:
    """In the author's words."""
    if _is_criterion(said):
        owner.criteria.append(said.text)
        return
    if said.text.endswith(":") and not _HEDGE.search(said.text):
        owner.criteria += criteria_in([node for node in said.paragraph.children if node.kind == "item"])
    if owner.description:
        owner.notes.append(said.text.rstrip(":"))
    else:
        owner.description = said.text.rstrip(":")
