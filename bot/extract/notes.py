"""A note becomes proposals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise, tee

from bot.errors import UserError
from bot.extract.actions import read_sentence
from bot.extract.context import OWN_BULLET, is_withdrawn, merged
from bot.extract.grammar import is_command
from bot.extract.headings import is_label, section_kind
from bot.extract.judge import Judge
from bot.extract.labels import labels_for, stated_priority, usual_priority
from bot.extract.markers import is_closed, is_person, is_topic, unmark
from bot.extract.pronouns import dangles, is_vague, resolved
from bot.extract.proposal import Action, Extraction, Proposal, Strength
from bot.extract.sections import Place, entry_setting, places
from bot.extract.setting import Setting
from bot.extract.spots import sentences_of
from bot.text.blocks import Block, parse_blocks
from bot.text.sentences import sentences

LONGEST_NOTE = 1_000_000
MOST_MARKUP = 70_000
USUAL_LIMIT = 300
_LONGEST_DESCRIPTION = 1_200
_NOTES_TITLE = re.compile(
    r"\b(?:(?:meeting|sync|call|planning|review|workshop|offsite|kick-?off|interview|session|triage|design) notes"
    r"|notes? from|minutes(?! (?:to|of|after|ago))(?<!\d minutes)|brainstorm\w*|retro(?:spective)?|post-?mortem"
    r"|stand-?up|action items|(?:weekly|monthly|team|community) (?:sync|meeting|call)|sprint planning|ideas (?:for"
    r"|from))\b|^notes\b|\bideas$|\bmeeting\b.*\d",
    re.IGNORECASE,
)
_NOTES_HEADING = re.compile(
    r"^\W{0,8}(action items?|attendees|participants|agenda|meeting notes|minutes|brainstorm\w*|what went (?:well"
    r"|wrong))\W*?(?::|$)",
    re.IGNORECASE | re.MULTILINE,
)
_ACTION_ITEMS = re.compile(r"^\W{0,8}action items?", re.IGNORECASE | re.MULTILINE)
_GLANCE = 3_000  # characters
_WORD = re.compile(r"\w[\w+#]*")
_HAS_ISSUE = re.compile(r"(?<!\bin)(?<!\bfor)(?<!\bof)(?<!\bon)(?<!\bfix) \(?[\w/.-]*#\d+\)?$")
_INSTRUCTS = re.compile(r"\b[Yy]ou (?:can|may|will need|should|must)\b")
_REMARK = re.compile(r"[.!] ((?:This|It|That)(?:['’]s| is| one)[^.]*|[^.]{1,24}(?:[.!]|$))")
_OUTLOOK = re.compile(r"\b(?:would|could|should|planned|currently|yet)\b")
_PLANNED = Setting(Strength.STATED, listed=True, reason="A heading among plans")
_OWNER_COLUMN = re.compile(r"owner|who|assign|responsible|dri", re.IGNORECASE)
_FINISHED = re.compile(
    r"\W*(?:done|complete[d]?|fixed|closed|resolved|shipped|merged|rejected|dropped|cancell?ed|won'?t ?(?:fix|do))\b|✅"
    r"|✔|✓",
    re.IGNORECASE,
)


def extract_issues(markdown: str, limit: int = USUAL_LIMIT, title: str = "") -> Extraction:
    """The first `limit` proposals, in the note's order. `title` may tell what an "it" or a "this" stands for."""
    check_length(len(markdown))
    if sum(map(markdown.count, "\n*_~`>|[<&")) > MOST_MARKUP:  # Each of these costs the parser memory.
        raise UserError(f"The note has more than {MOST_MARKUP:,} line ends and Markdown signs. Give it in parts.")
    blocks = parse_blocks(markdown)
    title = "" if _NOTES_TITLE.search(title) or section_kind(title) else title
    proposals = _distinct(_proposals(blocks, limit * 2, title), limit + 1)
    return Extraction(tuple(proposals[:limit]), len(blocks), has_more=len(proposals) > limit)


def check_length(characters: int) -> None:
    if characters > LONGEST_NOTE:
        raise UserError(f"The note is longer than the limit of {LONGEST_NOTE:,} characters. Give it in parts.")


def wording_of(text: str) -> str:
    """The same for texts that differ only in case, punctuation and articles."""
    return " ".join(word for word in _WORD.findall(text.lower()) if word not in ("a", "an", "the", "our"))


def looks_like_notes(title: str, body: str | None) -> bool:
    """Whether an issue is plainly meeting notes or a brainstorm, with work in it."""
    body = (body or "")[:20_000]
    headings = {heading.lower()[:6] for heading in _NOTES_HEADING.findall(body)}
    if not (_NOTES_TITLE.search(title) or len(headings) > 1 or "action" in headings):
        return False
    # This runs for anyone's new issue, so it reads little: the start, and the action items if they come later.
    later = _ACTION_ITEMS.search(body, _GLANCE)
    glances = [body[:_GLANCE], body[later.start() :][:_GLANCE] if later else ""]
    return extract_issues("\n\n".join(glances), limit=1).has_more


def _proposals(blocks: Sequence[Block], most: int, title: str) -> Iterator[Proposal]:
    children: dict[int | None, list[Block]] = {}
    for block in blocks:
        children.setdefault(block.parent, []).append(block)
    # A quotation in a conversation repeats someone else, unless the whole note was pasted as one.
    skips_quotes = sum(len(block.text) * (-1 if block.quoted else 4) for block in blocks) > 0
    proposed: set[int] = set()
    given: set[tuple[Action, str | None]] = set()
    section_of_last: tuple[str, ...] | None = None
    read: dict[tuple[str, str, Place, Setting], list[tuple[Action, str]]] = {}  # Templates and logs repeat their lines.
    planned = cache(_planned)
    pending: list[tuple[Action, Block, Place, str]] = []  # a heading's own, which gives way to any in its section
    placed, ahead = tee(places(blocks, title))
    judge = Judge(blocks, ahead)
    for index, (block, place) in enumerate(zip(blocks, placed, strict=True)):
        if place.setting is None or block.kind == "code" or (block.quoted and skips_quotes):
            continue
        if block.kind == "heading":
            yield from (_proposal(*each) for each in pending)
            pending = []
            if place.kind in ("actions", "plans", "ideas"):
                text = "".join(each.text for each in blocks[index + 1 : index + 2] if each.kind == "paragraph")
                found = planned(block.text, " ".join(text.split()))
                pending = [(action, block, place, about) for action, about in found if (action, None) not in given]
                given.update((action, None) for action, _ in found)
            continue
        details = children.get(index, [])
        if not (details or place.setting.listed or " " in block.text):
            continue
        setting = _setting(block, place.setting, details, block.parent in proposed)
        key = (block.text, block.kind, place, setting)
        if (actions := read.get(key)) is None or block.kind == "row":
            actions = read[key] = list(_actions(block, place, setting, judge, most))
        if block.kind == "paragraph" and block.headings == section_of_last:
            actions = [each for each in actions if each[0].confidence == "RECOMMENDED" or not dangles(each[0].name)]
        if actions and any(is_withdrawn(detail.text) for detail in details if detail.ticked is None):
            actions = []
        if actions or block.parent in proposed:
            proposed.add(index)
        for action, context in actions:
            pending, section_of_last = [], block.headings
            owner = _owner(block, blocks, place)
            if (action, owner) not in given:
                given.add((action, owner))
                yield _proposal(action, block, place, context, details, owner, _parent(block, blocks))
    yield from (_proposal(*each) for each in pending)


def _planned(heading: str, description: str) -> list[tuple[Action, str]]:
    """In a plan, a heading such as "Add SAML login" is the item and its section the description."""
    if section_kind(heading) or is_closed(heading):
        return []
    is_task = heading.count(" ") > 2 and is_command(heading, among_work=True)
    actions = read_sentence(heading, _PLANNED if is_task else Setting(Strength.STATED))
    if not actions and (outlook := next(filter(_OUTLOOK.search, sentences(description)), None)):
        actions = [replace(each, clause=outlook) for each in read_sentence(heading, _PLANNED)]
    return [(action, description or heading) for action in actions]


def _setting(block: Block, setting: Setting, details: list[Block], under_a_proposal: bool) -> Setting:
    if under_a_proposal and block.ticked is None:
        return Setting(Strength.ASSIGNED, commands=False)
    if " " not in block.text and any(detail.ticked is not None for detail in details):
        return setting._replace(listed=False)
    if any(detail.kind == "item" for detail in details) and block.ticked is None:
        is_about = not setting.listed and re.search(r"#\d+|https?://", block.text) is not None
        is_about |= not setting.listed and any(is_person(unmark(detail.text).label or "") for detail in details[:20])
        is_group = block.text.count(" ") < 3 or any(detail.ticked is not None for detail in details)
        return setting._replace(listed=setting.listed and not is_group, commands=setting.commands and not is_about)
    if block.kind == "paragraph" and not setting.listed and _INSTRUCTS.search(block.text):
        return setting._replace(commands=False)
    if block.kind == "item" and not setting.listed and _HAS_ISSUE.search(block.text[-40:]):
        return setting._replace(commands=False)  # The title of an issue that was talked about.
    return setting


def _actions(block: Block, place: Place, setting: Setting, judge: Judge, most: int) -> Iterator[tuple[Action, str]]:
    if any(_FINISHED.match(cell) for _, cell in block.cells if cell.count(" ") < 4):
        return
    said = sentences_of(block)
    if len(said) > 2:
        said = [sentence for _, sentence in dict.fromkeys(pairwise(["", *said]))]  # A repeated passage says no more.
    found: list[tuple[int, Action]] = []
    is_one_entry = block.kind != "paragraph" and (setting.listed or len(said) < 3)
    later = setting._replace(listed=False) if setting.listed else setting
    label = unmark(said[0][:80]).topic if said and block.kind == "item" else None
    topic = label if label and is_topic(label) else place.topic
    for number, sentence in enumerate(said):
        if (place.is_label and number == len(said) - 1) or len(found) > most:
            break
        ends_a_bare_list = number == len(said) - 1 and sentence[0].islower() and not sentence.endswith(":")
        if block.kind == "paragraph" and len(said) > 1 and not ends_a_bare_list and is_label(sentence):
            setting = entry_setting(sentence)
            later = setting._replace(listed=False)
            continue
        is_entry = number == 0 or (block.kind == "paragraph" and not said[number - 1].endswith((".", "?", "!")))
        is_entry |= OWN_BULLET.match(sentence) is not None
        for action in judge.actions(block, sentence, setting if is_entry else later):
            about = "" if topic == action.owner else topic
            standalone = resolved(action, said[number - 1] if number else "", about, not setting.listed)
            is_remedy = found and found[-1][1].is_complaint and not dangles(standalone.name)
            action = standalone if is_remedy else action
            if found and (joined := merged(found[-1][1], action, number - found[-1][0], is_one_entry)):
                found[-1] = (found[-1][0], joined)
                continue
            if not is_vague(standalone.name) and (setting.listed or not _is_a_guess(standalone)):
                found.append((number, standalone))
    yield from _standing(found, said)


def _is_a_guess(action: Action) -> bool:
    """From "It should retry", where nothing says what "it" is."""
    return (
        action.confidence == "DEFAULT" and action.name.startswith(("Make it ", "Make they ")) and dangles(action.name)
    )


def _standing(found: list[tuple[int, Action]], said: list[str]) -> Iterator[tuple[Action, str]]:
    """Those that are not taken back, each with the sentences that belong to it."""
    for rank, (number, action) in enumerate(found):
        end = max(found[rank + 1][0], number + 1) if rank + 1 < len(found) else len(said)
        after = said[number + 1 : min(end, number + 4)]
        if (
            any(is_withdrawn(sentence) for sentence in after[:2])
            or is_closed(action.sentence[-60:])
            or is_withdrawn(action.clause, within=400)
        ):
            continue
        if after and number == 0 and action.sentence.count(" ") < 3:  # A run-in title: "Streaming. Responses are …"
            action = replace(action, clause=f"{action.clause} {after[0]}")
        yield action, " ".join([*said[max(0, number - 2) if rank == 0 else number : number + 1], *after])


def _parent(block: Block, blocks: Sequence[Block]) -> str:
    """The entry above a nested one, which often says what it is about."""
    return "" if block.parent is None else " ".join(blocks[block.parent].text[:200].split())


def _owner(block: Block, blocks: Sequence[Block], place: Place) -> str | None:
    parent = blocks[block.parent].text.rstrip(":") if block.parent is not None else ""
    parent = parent if place.kind == "actions" or parent.startswith("@") else ""
    in_cell = next((cell for column, cell in block.cells if cell and _OWNER_COLUMN.search(column)), None)
    return in_cell or (parent if parent and len(parent) < 40 and is_person(parent) and block.ticked is False else None)


def _proposal(
    action: Action,
    block: Block,
    place: Place,
    context: str,
    details: Sequence[Block] = (),
    owner: str | None = None,
    parent: str = "",
) -> Proposal:
    if block.kind == "row":
        context = "\n".join(f"{column}: {cell}" for column, cell in block.cells if cell)
    bullets = [
        "- " + " ".join(detail.text.split()) for detail in details[:20] if detail.kind != "code" and not detail.struck
    ]
    description = "\n".join(filter(None, [parent, context, *bullets]))
    labels = labels_for(action.name, " ".join([*block.headings[-1:], place.topic])[:200])
    stated = stated_priority(context if block.kind == "row" else " ".join([action.clause, *_REMARK.findall(context)]))
    if not stated and block.headings:
        stated = stated_priority(block.headings[-1][:80])
    return Proposal(
        name=action.name,
        description=description
        if len(description) <= _LONGEST_DESCRIPTION
        else description[: _LONGEST_DESCRIPTION - 1] + "…",
        confidence=action.confidence,
        source_block_id=block.id,
        source_text=action.clause,
        labels=labels,
        priority=stated or usual_priority(action.confidence, labels),
        rationale=action.rationale,
        owner=action.owner or owner,
        first_line=block.first_line,
        last_line=block.last_line,
    )


def _distinct(proposals: Iterator[Proposal], limit: int) -> list[Proposal]:
    """Notes repeat their items in a summary. The firmer wording of each stays."""
    kept: dict[str, Proposal] = {}
    for proposal in proposals:
        key = wording_of(proposal.name)
        earlier = kept.get(key)
        if earlier is None or (
            proposal.confidence == "RECOMMENDED" and (earlier.confidence != "RECOMMENDED" or proposal.owner)
        ):
            kept[key] = proposal
        if len(kept) == limit:
            break
    return list(kept.values())
