"""A ticket, and what it adds to the issue that links it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.classify.record import IssueSource
from bot.classify.result import Classification, Evidence
from bot.text.reading import Reading, read_issue
from bot.text.references import MAX_SHORT_TEXT, Reference, other_words, says_nothing_else, without_references

MAX_DESCRIPTION = 30_000
# Discussion drifts, so comments get less room than the description.
MAX_COMMENTS = 5
MAX_COMMENT = 400
UNREAD_CONFIDENCE = 20


class Unreadable(Exception):
    """The cause is for the operator. An issue's author never learns it, so "forbidden" and "missing" look the same."""


@dataclass(frozen=True, slots=True)
class Ticket:
    reference: Reference
    url: str
    title: str
    description: str = ""
    labels: tuple[str, ...] = ()
    type: str | None = None
    state: str | None = None
    comments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Link:
    reference: Reference
    ticket: Ticket | None  # None if it could not be read
    reading: Reading  # the ticket's words and the user's
    was_asked_for: bool = False  # by a command, or by a body that is little else; a key in the title is routine

    @property
    def url(self) -> str | None:
        return self.ticket.url if self.ticket else self.reference.url

    @property
    def source(self) -> IssueSource | None:
        if ticket := self.ticket:
            return IssueSource(ticket.reference.tracker, str(ticket.reference), ticket.title, ticket.labels)
        return None

    @property
    def needs_description(self) -> bool:
        return self.ticket is None and says_nothing_else(self.reading)

    def evidence(self, own: Evidence) -> Evidence:
        if self.ticket is None:
            return own
        labels = tuple(dict.fromkeys((*own.labels, *self.ticket.labels)))
        return replace(own, labels=labels, issue_type=own.issue_type or self.ticket.type)

    def classified(self, result: Classification) -> Classification:
        if not self.needs_description:
            return result
        return replace(
            result,
            task_type="development",  # What a model makes of a bare key means nothing.
            confidence=min(result.confidence, UNREAD_CONFIDENCE),
            reasoning="The linked ticket could not be read, and nothing else describes the work.",
            special_case="vague",
            parts=(),
            question=f"I could not read {self.reference}. Could you describe the work in a sentence or two?",
            options=(),
        )


def link_to(reference: Reference, ticket: Ticket | None, own: Reading) -> Link:
    if ticket is None:
        return Link(reference, None, own)
    theirs = read_issue(ticket.title[:300], ticket.description[:MAX_DESCRIPTION])
    openings = (comment[: 10 * MAX_COMMENT] for comment in ticket.comments[:MAX_COMMENTS])
    comments = [read_issue("", opening).prose[:MAX_COMMENT] for opening in openings]
    own_title, own_prose = _besides_references(own.title), _besides_references(own.prose)
    # "Fix PROJ-456" is no title, but "PROJ-456: speed up search" is the user's own summary and leads.
    title, second = (own_title, theirs.title) if len(other_words(own_title)) > 1 else (theirs.title, own_title)
    prose = _paragraphs([second, own_prose, theirs.prose, *comments])
    return Link(reference, ticket, Reading(title, prose, _paragraphs([own.logs, theirs.logs])))


def _besides_references(text: str) -> str:
    if len(text) > MAX_SHORT_TEXT:  # Its references are mere mentions, and may be thousands.
        return text
    return without_references(text).strip(" :-–[]()") if other_words(text) else ""


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
