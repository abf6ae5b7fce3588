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


def create(
    world: World, repository: Repository, actor: Account, name: str, color: str = GREY, description: str | None = None
) -> Label:
    _check(repository, name, color, description)
    label = Label(world.new_id(), name, color, description)
    repository.labels.append(label)
    world.announce("label", "created", repository, actor, label=world.payloads.label(repository, label))
    return label


def update(world: World, repository: Repository, actor: Account, label: Label, **fields: str | None) -> None:
    """Set the name, colour or description; None leaves one as it is."""
    new = {key: value for key, value in fields.items() if value is not None and value != getattr(label, key)}
    _check(repository, new.get("name", label.name), new.get("color", label.color), new.get("description"), label)
    changes = {key: {"from": getattr(label, key) or ""} for key in new}
    for key, value in new.items():
        setattr(label, key, value)
    if changes:
        payload = world.payloads.label(repository, label)
        world.announce("label", "edited", repository, actor, label=payload, changes=changes)


def delete(world: World, repository: Repository, actor: Account, label: Label) -> None:
    repository.labels.remove(label)
    for issue in repository.numbered:
        if label in issue.labels:
            issue.labels.remove(label)
    world.announce("label", "deleted", repository, actor, label=world.payloads.label(repository, label))


def named(world: World, repository: Repository, actor: Account, names: Iterable[str]) -> list[Label]:
    """The labels to apply. Unknown ones come into being, grey."""
    labels = [repository.label(name) or create(world, repository, actor, name) for name in names]
    if archived := next((label for label in labels if label.archived_at), None):
        raise invalid("Label", "name", "invalid", f"The label {archived.name} is archived")
    return list(dict.fromkeys(labels))


def add(world: World, issue: Issue, actor: Account, names: Iterable[str]) -> None:
    new = [label for label in named(world, issue.repository, actor, names) if label not in issue.labels]
    issue.labels.extend(new)
    for label in new:
        record_label(world, issue, "labeled", actor, label)


def remove(world: World, issue: Issue, actor: Account, name: str) -> None:
    label = issue.repository.label(name)
    if label is None or label not in issue.labels:
        raise Refusal(404, "Label does not exist")
    issue.labels.remove(label)
    record_label(world, issue, "unlabeled", actor, label)


def replace(world: World, issue: Issue, actor: Account, names: list[str]) -> None:
    wanted = named(world, issue.repository, actor, names)
    for label in [label for label in issue.labels if label not in wanted]:
        remove(world, issue, actor, label.name)
    add(world, issue, actor, names)


def existing(repository: Repository, name: str) -> Label:
    if label := repository.label(name):
        return label
    raise not_found()
