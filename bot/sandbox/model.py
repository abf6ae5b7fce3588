"""What the sandbox stores. Tests read these objects live; times are whole seconds, as on GitHub."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.sandbox.git import Commit, Git, Signature

ROLES = ("none", "read", "triage", "write", "maintain", "admin")


class Role(NamedTuple):
    name: str
    base: str  # one of ROLES; differs from the name for a custom role


@dataclass(eq=False, slots=True)
class Account:
    id: int
    login: str
    type: str  # User, Bot or Organization

    @property
    def node_id(self) -> str:
        return f"{self.type[0]}_{self.id}"

    def signature(self, time: int) -> Signature:
        return Signature(self.login, f"{self.id}+{self.login}@users.noreply.github.com", time)


@dataclass(eq=False, slots=True)
class Installation:
    id: int
    account: Account
    permissions: dict[str, str]
    created_at: int
    repositories: list[Repository] = field(default_factory=list, repr=False)
    suspended_at: int | None = None


@dataclass(eq=False, slots=True)
class Label:
    id: int
    name: str
    color: str
    description: str | None
    archived_at: int | None = None


@dataclass(eq=False, slots=True)
class Reaction:
    id: int
    content: str
    user: Account
    created_at: int


class Event(NamedTuple):
    """A line of an issue's history."""

    id: int
    event: str
    actor: Account
    created_at: int
    details: dict[str, Any]


@dataclass(eq=False, slots=True)
class Comment:
    id: int
    issue: Issue = field(repr=False)
    author: Account
    body: str
    created_at: int
    updated_at: int
    reactions: list[Reaction] = field(default_factory=list)
    edits: list[str] = field(default_factory=list, repr=False)

    @property
    def node_id(self) -> str:
        return f"IC_{self.id}"


@dataclass(eq=False, slots=True, kw_only=True)
class Issue:
    id: int = field(repr=False)
    repository: Repository = field(repr=False)
    number: int
    author: Account = field(repr=False)
    title: str
    body: str | None
    created_at: int = field(repr=False)
    updated_at: int = field(repr=False)
    state: str = "open"
    state_reason: str | None = None
    closed_at: int | None = field(default=None, repr=False)
    locked: bool = False
    type: str | None = None
    labels: list[Label] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    reactions: list[Reaction] = field(default_factory=list, repr=False)
    events: list[Event] = field(default_factory=list, repr=False)
    parent: Issue | None = field(default=None, repr=False)
    sub_issues: list[Issue] = field(default_factory=list, repr=False)
    deleted: bool = field(default=False, repr=False)
    moved_to: Issue | None = field(default=None, repr=False)

    @property
    def node_id(self) -> str:
        return f"{'PR' if isinstance(self, PullRequest) else 'I'}_{self.id}"

    @property
    def label_names(self) -> list[str]:
        return [label.name for label in self.labels]

    @property
    def gone(self) -> bool:
        return self.deleted or self.moved_to is not None


@dataclass(eq=False, slots=True, kw_only=True)
class PullRequest(Issue):
    head: str
    base: str
    head_sha: str
    base_sha: str
    merged_by: Account | None = None
    merge_commit_sha: str | None = None

    @property
    def merged(self) -> bool:
        return self.merged_by is not None


class Rule(NamedTuple):
    """A ruleset's rule: creation, update, deletion, non_fast_forward or pull_request."""

    type: str
    branches: str = "*"


class Dispatch(NamedTuple):
    event_type: str
    client_payload: dict[str, Any]


@dataclass(eq=False, slots=True, repr=False)
class Repository:
    id: int
    owner: Account
    name: str
    private: bool
    created_at: int
    default_branch: str = "main"
    archived: bool = False
    has_issues: bool = True
    has_sub_issues: bool = True
    max_tree_entries: int = 100_000
    issue_types: list[str] = field(default_factory=lambda: ["Task", "Bug", "Feature"])
    installation: Installation | None = None
    roles: dict[Account, Role] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    numbered: list[Issue] = field(default_factory=list)  # issues and pull requests share one sequence
    pulls: list[PullRequest] = field(default_factory=list)
    git: Git = field(default_factory=Git)
    refs: dict[str, str] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    dispatches: list[Dispatch] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"Repository({self.full_name})"

    @property
    def node_id(self) -> str:
        return f"R_{self.id}"

    @property
    def full_name(self) -> str:
        return f"{self.owner.login}/{self.name}"

    @property
    def issues(self) -> list[Issue]:
        return [issue for issue in self.numbered if not isinstance(issue, PullRequest) and not issue.gone]

    def issue(self, number: int) -> Issue:
        return self.numbered[number - 1]

    def label(self, name: str) -> Label | None:
        wanted = name.lower()
        return next((label for label in self.labels if label.name.lower() == wanted), None)

    def role(self, account: Account) -> Role:
        name = "admin" if account is self.owner else "none" if self.private else "read"
        return self.roles.get(account) or Role(name, name)

    def allows(self, account: Account, role: str) -> bool:
        """Whether a person has at least this role. Bots are bound by their App's permissions instead."""
        return account.type == "Bot" or ROLES.index(self.role(account).base) >= ROLES.index(role)

    @property
    def branches(self) -> dict[str, str]:
        refs = self.refs.copy()
        return {ref.removeprefix("refs/heads/"): sha for ref, sha in refs.items() if ref.startswith("refs/heads/")}

    def resolve(self, ref: str | None = None) -> Commit | None:
        """The commit that a branch, tag, full ref or sha names; by default the default branch's."""
        name = self.default_branch if not ref or ref == "HEAD" else ref
        spellings = (name, f"refs/{name}", f"refs/heads/{name}", f"refs/tags/{name}")
        return self.git.commits.get(next((self.refs[each] for each in spellings if each in self.refs), name))

    def commits(self, ref: str | None = None) -> list[Commit]:
        commit = self.resolve(ref)
        return self.git.log(commit.sha) if commit else []

    def files(self, ref: str | None = None) -> dict[str, str]:
        commit = self.resolve(ref)
        entries = self.git.walk(commit.tree) if commit else ()
        blobs = self.git.blobs
        return {path: blobs[entry.sha].decode(errors="replace") for path, entry in entries if entry.type == "blob"}

    def file(self, path: str, ref: str | None = None) -> str | None:
        commit = self.resolve(ref)
        entry = self.git.find(commit.tree, path) if commit else None
        return self.git.blobs[entry.sha].decode(errors="replace") if entry and entry.type == "blob" else None
