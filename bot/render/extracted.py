"""A proposed issue in its list, and the body that it is created with."""

import re
from collections.abc import Sequence

from bot.extracting.draft import Draft
from bot.render import escape
from bot.render.similar import Match
from bot.render.spans import with_code

_LONGEST_QUOTE = 1_200
_HANDLE_OR_CODE = re.compile(r"`[^`]*`|(?<!\w)@\w[\w/-]*")


def title(name: str) -> str:
    """With each @handle as code, so that it pings nobody wherever the title is shown."""
    return _HANDLE_OR_CODE.sub(lambda found: found[0] if found[0].startswith("`") else f"`{found[0]}`", name)


def note(draft: Draft, covered_by: Match | None) -> str:
    facts = [draft.confidence, draft.workflow, *([f"{draft.priority} priority"] if draft.priority != "medium" else [])]
    if covered_by:
        facts.append(f"may be covered by #{covered_by.number}" + ("" if covered_by.is_open else " (closed)"))
    return " · ".join(facts)


def details(draft: Draft) -> str:
    facts = [escape.text(draft.rationale), f"[source]({draft.url})"]
    if draft.labels:
        facts.append(", ".join(escape.code(label, 50) for label in draft.labels))
    if draft.owner:
        facts.append(f"owner: {owner_name(draft.owner)}")
    return " · ".join(facts) + "\n" + _quotation(draft.description)


def issue_body(draft: Draft, source_issue: int, approver: str, is_split: bool) -> str:
    by = f" by {escape.text(draft.author)}" if draft.author else ""
    origin = "Split from" if is_split else f"From [a note]({draft.url}){by} in"
    lines = [f"{origin} #{source_issue}, approved by {escape.text(approver)}."]
    if draft.owner:
        lines.append(f"Owner named in the note: {owner_name(draft.owner)}")
    if draft.priority != "medium":
        lines.append(f"Priority: {draft.priority}")
    return _quotation(draft.description) + "\n\n" + "\n".join(lines)


def nothing_new(source: str, lists: Sequence[str]) -> str:
    places = ", ".join(f"[this list]({url})" for url in lists[:5])
    return f"Nothing new in {source}" + (f": see {places}." if places else ".")


def nothing_found(source: str) -> str:
    return f"Found no work to propose in {source}."


def owner_name(name: str) -> str:
    return escape.text(name.replace("@", ""), 80)


def _quotation(description: str) -> str:
    lines = escape.shorten(description, _LONGEST_QUOTE).splitlines()
    return "\n".join(
        f"> - {with_code(line[2:], _LONGEST_QUOTE)}"
        if line.startswith("- ")
        else f"> {with_code(line, _LONGEST_QUOTE)}"
        for line in lines
    )
