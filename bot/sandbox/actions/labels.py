import re
from collections.abc import Iterable

from bot.sandbox.actions.issues import record_label
from bot.sandbox.model import Account, Issue, Label, Repository
from bot.sandbox.refusal import Refusal, check_length, invalid, not_found
from bot.sandbox.world import World

MAX_NAME = 50
MAX_DESCRIPTION = 100
GREY = "ededed"


def _check(repository: Repository, name: str, color: str, description: str | None, itself: Label | None = None) -> None:
    if not name.strip() or len(name) > MAX_NAME:
        raise invalid("Label", "name")
    if repository.label(name) not in (None, itself):
        raise invalid("Label", "name", "already_exists")
    if not re.fullmatch("[0-9a-fA-F]{6}", color):
        raise invalid("Label", "color")
    check_length("Label", "description", description, MAX_DESCRIPTION)


def create(world: World, repository: Repository, name: str, color: str = GREY, description: str | None = None) -> Label:
    _check(repository, name, color, description)
    label = Label(world.new_id(), name, color, description)
    repository.labels.append(label)
    return label


def restyle(repository: Repository, label: Label, color: str | None, description: str | None) -> None:
    """None leaves a field as it is."""
    color, description = color or label.color, label.description if description is None else description
    _check(repository, label.name, color, description, label)
    label.color, label.description = color, description


def delete(repository: Repository, label: Label) -> None:
    """No `unlabeled` webhook tells of it."""
    repository.labels.remove(label)
    for issue in repository.numbered:
        if label in issue.labels:
            issue.labels.remove(label)


def named(world: World, repository: Repository, names: Iterable[str]) -> list[Label]:
    """The labels to apply. Unknown ones come into being, grey."""
    labels = [repository.label(name) or create(world, repository, name) for name in names]
    if archived := next((label for label in labels if label.archived_at), None):
        raise invalid("Label", "name", "invalid", f"The label {archived.name} is archived")
    return list(dict.fromkeys(labels))


def add(world: World, issue: Issue, actor: Account, names: Iterable[str]) -> None:
    new = [label for label in named(world, issue.repository, names) if label not in issue.labels]
    issue.labels.extend(new)
    for label in new:
        record_label(world, issue, "labeled", actor, label)


def remove(world: World, issue: Issue, actor: Account, name: str) -> None:
    label = issue.repository.label(name)
    if label is None or label not in issue.labels:
        raise Refusal(404, "Label does not exist")
    issue.labels.remove(label)
    record_label(world, issue, "unlabeled", actor, label)


def existing(repository: Repository, name: str) -> Label:
    if label := repository.label(name):
        return label
    raise not_found()
