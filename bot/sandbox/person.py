"""What a person, or another bot, does on GitHub's site."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from bot.sandbox.actions import comments, installations, issues, labels, pulls, refs
from bot.sandbox.actions.labels import named
from bot.sandbox.model import Account, Comment, Issue, Label, PullRequest, Repository
from bot.sandbox.refusal import Refusal, not_found
from bot.sandbox.world import Token, World

_CHECKBOX = re.compile(r"^(\s*(?:[-*+]|\d+\.) \[)[ xX](\].*)$", re.MULTILINE)


class Person:
    def __init__(self, world: World, account: Account) -> None:
        self._world = world
        self.account = account
        self.login = account.login
        self.token = f"ghp_{secrets.token_hex(18)}"
        world.tokens[self.token] = Token(account)

    @contextmanager
    def _as(self, role: str, subject: Repository | Issue | Comment, *, or_author: bool = False) -> Iterator[World]:
        issue = subject.issue if isinstance(subject, Comment) else subject
        repository = issue.repository if isinstance(issue, Issue) else issue
        is_author = not isinstance(subject, Repository) and subject.author is self.account
        with self._world.lock:
            if subject.node_id not in self._world.nodes:
                raise not_found()
            if not repository.allows(self.account, role) and not (or_author and is_author):
                raise Refusal(403, f"{self.login} needs the {role} role in {repository.full_name}")
            yield self._world

    def open_issue(
        self,
        repository: Repository,
        title: str,
        body: str | None = None,
        *,
        labels: Sequence[str] = (),
        type: str | None = None,
    ) -> Issue:
        """Anyone may give labels and a type here, as an issue form does for them."""
        with self._as("read", repository) as world:
            applied = named(world, repository, labels)
            return issues.create(world, repository, self.account, title, body, applied, type)

    def edit_issue(self, issue: Issue, *, title: str | None = None, body: str | None = None) -> None:
        with self._as("write", issue, or_author=True) as world:
            issues.edit(world, issue, self.account, title, body)

    def close(self, issue: Issue, reason: str = "completed") -> None:
        with self._as("triage", issue, or_author=True) as world:
            issues.close(world, issue, self.account, reason)

    def reopen(self, issue: Issue) -> None:
        with self._as("triage", issue, or_author=True) as world:
            issues.reopen(world, issue, self.account)

    def lock(self, issue: Issue) -> None:
        with self._as("write", issue) as world:
            issues.set_locked(world, issue, self.account, True)

    def unlock(self, issue: Issue) -> None:
        with self._as("write", issue) as world:
            issues.set_locked(world, issue, self.account, False)

    def transfer(self, issue: Issue, target: Repository) -> Issue:
        with self._as("write", issue) as world:
            return issues.transfer(world, issue, self.account, target)

    def delete_issue(self, issue: Issue) -> None:
        with self._as("admin", issue) as world:
            issues.delete(world, issue, self.account)

    def comment(self, issue: Issue, body: str) -> Comment:
        with self._as("read", issue) as world:
            return comments.create(world, issue, self.account, body)

    def edit_comment(self, comment: Comment, body: str) -> None:
        with self._as("write", comment, or_author=True) as world:
            comments.edit(world, comment, self.account, body)

    def delete_comment(self, comment: Comment) -> None:
        with self._as("write", comment, or_author=True) as world:
            comments.delete(world, comment, self.account)

    def tick(self, comment: Comment, text: str, checked: bool = True) -> None:
        """Click the first checkbox whose line holds this text."""
        with self._world.lock:
            body = comment.body
            box = next((box for box in _CHECKBOX.finditer(body) if text in box[2]), None)
            if box is None:
                raise LookupError(f"No checkbox holds {text!r} in:\n{body}")
            self.edit_comment(comment, body[: box.end(1)] + ("x" if checked else " ") + body[box.start(2) :])

    def react(self, post: Issue | Comment, content: str) -> None:
        with self._as("read", post) as world:
            comments.react(world, post, self.account, content)

    def add_label(self, issue: Issue, *names: str) -> None:
        with self._as("triage", issue) as world:
            labels.add(world, issue, self.account, names)

    def remove_label(self, issue: Issue, name: str) -> None:
        with self._as("triage", issue) as world:
            labels.remove(world, issue, self.account, name)

    def create_label(
        self, repository: Repository, name: str, color: str = labels.GREY, description: str | None = None
    ) -> Label:
        with self._as("write", repository) as world:
            return labels.create(world, repository, name, color, description)

    def delete_label(self, repository: Repository, name: str) -> None:
        with self._as("write", repository):
            labels.delete(repository, labels.existing(repository, name))

    def push(
        self,
        repository: Repository,
        files: Mapping[str, str | bytes | None],
        branch: str | None = None,
        message: str = "Update files",
    ) -> str:
        """Commit these files, deleting those that are None. A new branch starts from the default one."""
        with self._as("write", repository) as world:
            ref = f"refs/heads/{branch or repository.default_branch}"
            parent = repository.resolve(ref) or repository.resolve()
            commit = refs.commit_files(world, repository, self.account, parent, files, message)
            refs.move(world, repository, self.account, ref, commit.sha)
            return commit.sha

    def delete_branch(self, repository: Repository, branch: str) -> None:
        with self._as("write", repository) as world:
            refs.move(world, repository, self.account, f"refs/heads/{branch}", None)

    def open_pull(self, repository: Repository, head: str, title: str, body: str | None = None) -> PullRequest:
        with self._as("read", repository) as world:
            return pulls.create(world, repository, self.account, head, repository.default_branch, title, body)

    def merge(
        self, pull: PullRequest, method: Literal["merge", "squash", "rebase"] = "merge", *, delete_branch: bool = False
    ) -> str:
        with self._as("write", pull) as world:
            sha = pulls.merge(world, pull, self.account, method)
            if delete_branch:
                self.delete_branch(pull.repository, pull.head)
            return sha

    def rename(self, repository: Repository, name: str) -> None:
        with self._as("admin", repository) as world:
            changes = {"repository": {"name": {"from": repository.name}}}
            repository.name = name
            world.repositories[repository.full_name.lower()] = repository
            world.announce("repository", "renamed", repository, self.account, changes=changes)

    def archive(self, repository: Repository) -> None:
        with self._as("admin", repository) as world:
            repository.archived = True
            world.announce("repository", "archived", repository, self.account)

    def unarchive(self, repository: Repository) -> None:
        with self._as("admin", repository) as world:
            repository.archived = False
            world.announce("repository", "unarchived", repository, self.account)

    def delete_repository(self, repository: Repository) -> None:
        with self._as("admin", repository) as world:
            world.announce("repository", "deleted", repository, self.account)
            installations.remove(world, repository)
            del world.nodes[repository.node_id]
