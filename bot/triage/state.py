"""All that we know of one issue. The label and the comment that should exist follow from it."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from bot.classify.record import IssueSource
from bot.classify.result import Classification, CodeContext, Level, Workflow
from bot.github.events import Issue
from bot.roles import Role
from bot.text.reading import Reading
from bot.triage.decisions import Decision, standing

MAX_ADDITIONS = MAX_EARLIER_OFFERS = 10
ADDITION_LIMIT = 6_500  # so that together they are no longer than an issue may be


class Words(BaseModel, frozen=True):
    title: str
    body: str
    additions: tuple[str, ...] = ()  # from `/classify more context` and the author's answers

    @property
    def full_body(self) -> str:
        return "\n\n".join((self.body, *self.additions))


class Proposal(BaseModel, frozen=True):
    """Our answer, for exactly these words."""

    words: Words
    result: Classification
    level: Level
    source: IssueSource
    code: CodeContext | None = None
    ticket_url: str | None = None
    ticket_reading: Reading | None = None  # the linked ticket's words together with these
    is_notes: bool = False
    remarks: tuple[str, ...] = ()  # Markdown lines that people should see
    opinion: str = ""  # Markdown: what a language model made of it
    findings: tuple[str, ...] = ()  # Markdown lines to fold away


class Triage(BaseModel):
    issue: Issue  # the newest that we have seen
    additions: dict[int, str] = {}  # by comment id
    proposal: Proposal | None = None
    outdated: Proposal | None = None  # what the comment still shows, until it is edited
    sending: tuple[str, Proposal] | None = None  # while that edit's outcome is unknown: its digest, and what it shows
    decisions: list[Decision] = []
    approved: Words | None = None  # the words that someone with write access confirmed
    announced: str | None = None  # the last decision handed to other features
    needs_opinion: bool = False
    task_link: str | None = None  # Markdown
    asked: bool = False  # someone used /classify, and so wants the comment

    labels: dict[str, bool] = {}  # ours on the issue; False if we are not sure
    labels_written_at: float = 0
    shown_at: float = 0
    earlier_offers: list[tuple[float, Workflow | None]] = []  # until when the comment offered which type
    seen_reactions: set[int] = set()
    old_reactions: set[int] = set()  # given to an earlier proposal
    watching: bool = True

    @property
    def words(self) -> Words:
        additions = tuple(text for _, text in sorted(self.additions.items()))
        return Words(title=self.issue.title, body=self.issue.body, additions=additions)

    @property
    def decision(self) -> Decision | None:
        return standing(self.decisions)

    @property
    def is_decided(self) -> bool:
        return self.decision is not None and self.decision.action != "reject"

    @property
    def workflow(self) -> Workflow | None:
        """The type that people decided, or else our answer. None if it is not work."""
        if self.decision and self.is_decided:
            return self.decision.chosen
        return self.proposal.result.task_type if self.proposal else None

    @property
    def label(self) -> Workflow | Literal["unconfirmed"] | None:
        return "unconfirmed" if self.proposal and self.shows_chooser(self.proposal) else self.workflow

    def shows_chooser(self, proposal: Proposal) -> bool:
        return not self.is_decided and (proposal.level != "high" or self.decision is not None)

    def offered(self, proposal: Proposal) -> Workflow | None:
        """The type that 👍 accepts."""
        if self.is_decided:
            return self.workflow
        rejected = {decision.workflow for decision in self.decisions if decision.action == "reject"}
        return None if proposal.level == "low" or proposal.result.task_type in rejected else proposal.result.task_type

    def offered_at(self, at: float) -> Workflow | None:
        """The type that someone accepted then, though edits and decisions may have overtaken their command."""
        shown = self.outdated or self.proposal
        then = self.model_copy(update={"decisions": [decision for decision in self.decisions if decision.at <= at]})
        latest = then.offered(shown) if shown else None
        return next((workflow for until, workflow in self.earlier_offers if at < until), latest)

    def add(self, comment_id: int, text: str) -> None:
        kept = sorted(item for item in (self.additions | {comment_id: text[:ADDITION_LIMIT]}).items() if item[1])
        self.additions = dict(kept[-MAX_ADDITIONS:])

    def doubt_labels_missing_from(self, issue: Issue) -> None:
        """No event tells us when a label is deleted from the repository, and so from all its issues."""
        self.labels = {name: is_sure and name in issue.label_names for name, is_sure in self.labels.items()}

    def propose(self, proposal: Proposal) -> None:
        self.outdated = self.outdated or self.proposal
        self.proposal, self.watching = proposal, True

    def note_shown(self, proposal: Proposal, at: float) -> None:
        """The comment has shown this proposal since then, and the reactions so far were for another."""
        if self.outdated:
            self.earlier_offers = [*self.earlier_offers, (at, self.offered(self.outdated))][-MAX_EARLIER_OFFERS:]
        self.old_reactions, self.shown_at, self.sending = set(self.seen_reactions), at, None
        self.outdated = None if proposal == self.proposal else proposal

    def decide(self, decision: Decision, seen: Words | None = None) -> None:
        """`seen` are the words that were confirmed with it."""
        if any(known.id == decision.id for known in self.decisions):
            return
        order = decision.order or max((known.order for known in self.decisions), default=0)
        proposed = decision.proposed or (self.proposal.result.task_type if self.proposal else None)
        decision = replace(decision, order=order, proposed=proposed)
        self.decisions.append(decision)
        self.watching = True
        if seen and decision.chosen and decision.role >= Role.WRITE and self.decision == decision:
            self.approved = seen
