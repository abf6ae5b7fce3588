import random

import pytest

from bot.store.learning import load_model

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


def test_it_learns_from_its_own_labels_only_once_a_person_has_set_them(server, repo, opened, maya):
    def bugs_learned_from():
        maya.push(repo, {".github/triagist.yml": f"learn_labels: [bug, unused-{len(repo.commits())}]"})
        server.settle()
        with server.database.connect() as db:
            return load_model(db, repo.id, "labels").report["labels"][0]["examples"]

    issue = opened("bug")
    maya.add_label(opened("bug"), "p1")
    assert bugs_learned_from() == 20

    maya.remove_label(issue, "bug")
    maya.add_label(issue, "bug")
    server.settle()
    assert bugs_learned_from() == 21
