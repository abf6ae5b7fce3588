from typing import Any

from bot.sandbox.actions import labels
from bot.sandbox.model import Label
from bot.sandbox.payloads import timestamp
from bot.sandbox.refusal import Json, invalid
from bot.sandbox.request import ISSUE, REPO, Answer, Request, endpoint

LABEL = REPO + "/labels/{name:path}"


def label_names(given: list[Any]) -> list[str]:
    names = [each.get("name") if isinstance(each, dict) else each for each in given]
    if not all(isinstance(name, str) for name in names):
        raise invalid("Label", "name")
    return list(map(str, names))


def _given(request: Request) -> list[str]:
    return label_names(request.json if isinstance(request.json, list) else request.required("labels", list))


def _label(request: Request) -> Label:
    return labels.existing(request.repository, request.params["name"])


def _show(request: Request, label: Label) -> Json:
    payloads, repository = request.world.payloads, request.repository
    archiver = payloads.user(repository.owner) if label.archived_at else None
    return {**payloads.label(repository, label), "archived_at": timestamp(label.archived_at), "archived_by": archiver}


def _applied(request: Request) -> Answer:
    return Answer([_show(request, label) for label in request.issue.labels])


@endpoint("POST", ISSUE + "/labels", "issues:write", "triage")
def add_labels(request: Request) -> Answer:
    if not (names := _given(request)):
        raise invalid("Label", "labels", "missing_field")
    labels.add(request.world, request.issue, request.actor, names)
    return _applied(request)


@endpoint("DELETE", ISSUE + "/labels/{name:path}", "issues:write", "triage")
def remove_label(request: Request) -> Answer:
    labels.remove(request.world, request.issue, request.actor, request.params["name"])
    return _applied(request)


@endpoint("GET", REPO + "/labels", "issues:read")
def list_labels(request: Request) -> Answer:
    ordered = sorted(request.repository.labels, key=lambda label: label.name.lower())
    return request.page(ordered, lambda label: _show(request, label))


@endpoint("POST", REPO + "/labels", "issues:write", "write")
def create_label(request: Request) -> Answer:
    name, color = request.required("name", str), request.optional("color", str) or labels.GREY
    label = labels.create(request.world, request.repository, name, color, request.optional("description", str))
    return Answer(_show(request, label), 201)


@endpoint("GET", LABEL, "issues:read")
def get_label(request: Request) -> Answer:
    return Answer(_show(request, _label(request)))


@endpoint("PATCH", LABEL, "issues:write", "write")
def update_label(request: Request) -> Answer:
    label = _label(request)
    labels.restyle(request.repository, label, request.optional("color", str), request.optional("description", str))
    return Answer(_show(request, label))
