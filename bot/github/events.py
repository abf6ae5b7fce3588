"""The fields of GitHub's objects and webhooks that we use. Only these are stored; all others may hold anything."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _seconds(value: Any) -> Any:
    return datetime.fromisoformat(value).timestamp() if isinstance(value, str) else value


def _text(value: Any) -> Any:
    # PostgreSQL cannot store NUL.
    return value.replace("\0", "") if isinstance(value, str) else value or ""


Time = Annotated[float, BeforeValidator(_seconds)]
Text = Annotated[str, BeforeValidator(_text)]
Id = Annotated[int, Field(ge=0, lt=2**63)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True)


class User(Model):
    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


Author = Annotated[User, BeforeValidator(lambda user: user or {})]  # null for a deleted account


class Named(Model):
    name: str


class Identified(Model):
    id: Id


class RepositoryFacts(Identified):
    full_name: str
    private: bool
    archived: bool = False
    default_branch: str = "main"
    html_url: str = ""


class Labelled(Model):
    labels: Annotated[list[Named], BeforeValidator(lambda labels: labels or [])] = []

    @property
    def label_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)


class Issue(Identified, Labelled):
    number: int = Field(ge=1, lt=2**31)
    title: Text
    body: Text = ""
    user: Author
    type: Named | None = None
    state: str = "open"
    state_reason: str | None = None
    locked: bool = False
    created_at: Time
    updated_at: Time
    node_id: str = ""
    html_url: str = ""
    pull_request: Model | None = None


class Comment(Identified):
    node_id: str = ""
    body: Text = ""
    user: Author
    created_at: Time
    updated_at: Time
    html_url: str = ""


class Previous(Model):
    text: Text = Field("", alias="from")


class Changes(Model):
    title: Previous | None = None
    body: Previous | None = None
    old_issue: Labelled | None = None  # it was transferred here


class Event(Model):
    action: str = ""
    sender: Author = User()
    installation: Identified | None = None


class RepositoryEvent(Event):
    repository: RepositoryFacts


class IssueEvent(RepositoryEvent):
    issue: Issue
    label: Named | None = None
    changes: Changes | None = None


class CommentEvent(IssueEvent):
    comment: Comment


class Ref(Model):
    ref: str
    sha: str
    repo: Identified | None = None


class PullRequest(Model):
    number: int
    state: str
    user: Author
    head: Ref
    base: Ref
    merged: bool | None = None
    merge_commit_sha: str | None = None
    updated_at: Time


class PullRequestEvent(RepositoryEvent):
    pull_request: PullRequest


class PushEvent(RepositoryEvent):
    ref: str
    before: str
    after: str
    paths: list[str] | None  # None when the payload may not name all that changed

    @model_validator(mode="before")
    @classmethod
    def _collect_paths(cls, payload: Any) -> Any:
        if not isinstance(payload, dict) or "paths" in payload:
            return payload
        commits = payload.get("commits") or []
        paths = {path for commit in commits for how in ("added", "modified", "removed") for path in commit.get(how, [])}
        complete = not payload.get("forced") and 0 < len(commits) < 2048 and len(paths) <= 1000
        return payload | {"paths": sorted(paths) if complete else None}

    @property
    def is_to_default_branch(self) -> bool:
        return self.ref == f"refs/heads/{self.repository.default_branch}"

    def may_touch(self, *prefixes: str) -> bool:
        return self.paths is None or any(path.startswith(prefixes) for path in self.paths)


class InstalledRepository(Identified):
    full_name: str


class InstallationEvent(Event):
    repositories: list[InstalledRepository] = []
    repositories_added: list[InstalledRepository] = []
    repositories_removed: list[InstalledRepository] = []


EVENTS: dict[str, type[Event]] = {
    "issues": IssueEvent,
    "issue_comment": CommentEvent,
    "pull_request": PullRequestEvent,
    "push": PushEvent,
    "repository": RepositoryEvent,
    "installation": InstallationEvent,
    "installation_repositories": InstallationEvent,
}
