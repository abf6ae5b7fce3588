"""The comment that shows an offer, and reading back what people did to it."""

import math
import re
from dataclasses import dataclass

from bot.approval.offer import Choice, Item, Offer
from bot.render import escape
from bot.render.spans import with_code
from bot.roles import Role
from bot.text.blocks import parse_blocks

LONGEST_TITLE = 200
PUT_BACK = "Only the boxes and the titles can be edited, so the rest was put back. Please approve again."

_ITEM = re.compile(r"^- \[([ xX])\] \*\*(\d{1,4})\.\*\* (.*?)((?: <sub>(?:(?! <sub>).)*</sub>)?)$", re.MULTILINE)
_CREATE = re.compile(r"^- \[([ xX])\] \*\*Create\*\*", re.MULTILINE)
_MARKER = re.compile(r"<!-- triagist:[^>]* -->")


@dataclass(frozen=True, slots=True)
class Shown:
    choice: Choice
    create_is_ticked: bool

    @property
    def is_intact(self) -> bool:
        return self.choice.is_intact


def offer_comment(offer: Offer) -> str:
    parts = [offer.heading, *_made(offer)]
    if offer.dismissed_by:
        parts.append(
            f"{'The rest was dismissed' if offer.approvals else 'Dismissed'} by {escape.text(offer.dismissed_by)}."
        )
        return "\n\n".join(parts)
    if offer.notice:
        parts.append(f"⚠️ {offer.notice}")
    if offer.waiting:
        waiting = _waiting(offer)
        parts.append(escape.folded(f"{len(offer.waiting)} not created", waiting) if offer.approvals else waiting)
    if offer.left_out:
        parts.append(
            f"At least {offer.left_out:,} more did not fit here. Run the same command again for the next ones."
        )
    return "\n\n".join(parts)


def size_of(item: Item) -> int:
    """An upper bound on the characters that it takes in the comment."""
    return len(with_code(item.title, LONGEST_TITLE)) + len(item.note) + len(item.details) + 60


def read_comment(offer: Offer, body: str, at: float) -> Shown:
    body = body.replace("\r\n", "\n")
    ticked, titles = set(), {}
    for box, digits, title, _ in _ITEM.findall(body):
        if 1 <= (number := int(digits)) <= len(offer.items):
            if box != " ":
                ticked.add(number)
            if title != with_code(offer.items[number - 1].title, LONGEST_TITLE) and (words := _plain(title)):
                titles[number] = words
    ours = offer, offer.model_copy(update={"notice": ""})  # A notice is stored before the comment shows it.
    is_intact = _fixed_text(body) in (_fixed_text(offer_comment(each)) for each in ours)
    return Shown(Choice(at=at, ticked=frozenset(ticked), titles=titles, is_intact=is_intact), create_is_ticked(body))


def create_is_ticked(body: str) -> bool:
    return any(box != " " for box in _CREATE.findall(body))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _made(offer: Offer) -> list[str]:
    parts = []
    for approval in offer.approvals:
        lines = [
            f"- **{number}.** {item.result or with_code(item.title, LONGEST_TITLE)}"
            for number, item in offer.chosen(approval)
            if item.result or not offer.dismissed_by
        ]
        who = f"✅ Approved by {escape.text(approval.by)}" + (
            ":" if approval.is_applied or offer.dismissed_by else ", and being created:"
        )
        parts += ["\n".join([who, *lines]), *filter(None, [approval.outcome])]
    return parts


def _waiting(offer: Offer) -> str:
    choice, command = offer.choice_at(math.inf), offer.wording.command
    lines, details = [], []
    for number in offer.waiting:
        item = offer.items[number - 1]
        title = with_code(choice.titles.get(number, item.title), LONGEST_TITLE)
        note = f" <sub>{item.note}</sub>" if item.note else ""
        lines.append(f"- [{'x' if number in choice.ticked else ' '}] **{number}.** {title}{note}")
        details += [f"**{number}.** {item.details}"] if item.details else []
    example = "1,3-5" if len(offer.items) >= 5 else ",".join(map(str, offer.waiting[:2]))
    who = "Someone with write access" if offer.wording.role >= Role.WRITE else "A maintainer"
    up, down = ("👍, ", "👎 or ") if offer.takes_reactions else ("", "")
    parts = [
        "\n".join(lines),
        escape.folded("Details", "\n\n".join(details)) if details else "",
        offer.remarks,
        f"- [ ] **Create** the ticked {offer.wording.noun}s",
        f"{who} approves with {up}that box or `{command} create {example}` (or `all`), "
        f"and dismisses with {down}`{command} cancel`.",
    ]
    return "\n\n".join(filter(None, parts))


def _plain(markdown: str) -> str:
    words = " ".join(block.text for block in parse_blocks(f"x {markdown[:2000]}"))[2:]
    return escape.shorten(words.replace("\u2060", "").strip(), LONGEST_TITLE)


def _fixed_text(body: str) -> list[str]:
    return _CREATE.sub("", _ITEM.sub(r"\2\4", _MARKER.sub("", body))).split()
