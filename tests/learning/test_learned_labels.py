import random

import pytest

from bot.store.learning import load_model

CONFIG_PATH = ".github/triagist.yml"
CONFIG = "learn_labels: [Bug, enhancement, area/*]"


@pytest.fixture
def repo(server, github, new_repo, maya, written):
    """Installed after its history was labelled. `area/x` was given at random, and `question` is not asked for."""
    repo, chance = new_repo(CONFIG, installed=False), random.Random(0)
    for kind in ["bug", "enhancement", "question"] * 20:
        maya.open_issue(repo, *written(kind), labels=[kind, *["area/x"] * (chance.random() < 0.4)])
    github.install(repo)
    server.settle(within=5)
    return repo


@pytest.fixture
def opened(server, repo, maya, written):
    def open_issue(kind, **options):
        issue = maya.open_issue(repo, *written(kind), **options)
        server.settle()
        return issue

    return open_issue


def own(issue):
    return {name for name in issue.label_names if not name.startswith("workflow:")}


def test_only_labels_that_are_asked_for_and_precise_are_applied(opened):
    assert own(opened("bug")) == {"bug"}
    assert own(opened("enhancement")) == {"enhancement"}
    assert own(opened("question")) == set()
    assert own(opened("bug", labels=["enhancement"])) == {"enhancement"}


def test_a_label_that_a_person_removed_or_deleted_stays_away(server, repo, opened, maya):
    issue = opened("bug")
    maya.remove_label(issue, "bug")
    maya.edit_issue(issue, body="It fails with an exception, again.")
    maya.delete_label(repo, "enhancement")
    server.settle()

    assert own(issue) == own(opened("enhancement")) == set()


@pytest.fixture
def learned_from(server, repo, maya):
    """Retrains on every label, and tells how many examples each had."""

    def retrain(more_config=""):
        maya.push(repo, {CONFIG_PATH: f"learn_labels: ['*', unused-{len(repo.commits())}]\n{more_config}"})
        server.settle()
        with server.database.connect() as db:
            return {label["label"]: label["examples"] for label in load_model(db, repo.id, "labels").report["labels"]}

    return retrain


def test_it_learns_from_its_own_labels_only_once_a_person_has_set_them(server, opened, maya, learned_from):
    issue = opened("bug")
    maya.add_label(opened("bug"), "p1")
    assert learned_from()["bug"] == 20

    maya.remove_label(issue, "bug")
    maya.add_label(issue, "bug")
    server.settle()
    assert learned_from()["bug"] == 21


def test_a_correction_teaches(server, opened, maya, learned_from):
    issue = opened("bug")
    maya.remove_label(issue, "bug")
    maya.add_label(issue, "question")
    server.settle()

    assert learned_from()["question"] == 21


def test_renaming_a_label_does_not_confirm_it(repo, opened, learned_from):
    opened("bug")
    repo.label("bug").name = "defect"

    assert learned_from()["defect"] == 20


def test_route_labels_are_its_own_too(opened, learned_from):
    routing = "routing: {labels: [agent]}"
    before = learned_from(routing)
    issue = opened("bug", labels=["enhancement", "question"])

    assert any(name.startswith("agent:") for name in issue.label_names)
    assert learned_from(routing).keys() == before.keys()


def test_a_dry_run_guesses_nothing(server, opened, maya, learned_from):
    learned_from("dry_run: true")
    issue = opened("bug")
    maya.add_label(issue, "question")
    server.settle()

    assert own(issue) == {"question"}
    assert learned_from()["question"] == 21
