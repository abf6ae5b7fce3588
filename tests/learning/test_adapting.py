import pytest

from bot.store.learning import load_model

PARTS = ["cart", "checkout", "invoice", "search page", "login form", "wish list", "coupon", "receipt"]


def porting(part):
    return f"Quasarize the {part}", f"Change the {part} so that it is quasarized like the others."


@pytest.fixture
def taught(server, sam):
    def teach(repo, teacher):
        issues = [sam.open_issue(repo, *porting(part)) for part in PARTS]
        for part in PARTS:
            sam.open_issue(repo, f"Crash in the {part}", "It throws an exception when I click the button.")
        server.settle()
        for issue in issues:
            teacher.comment(issue, "/classify migration")
        server.settle(within=5)

    return teach


@pytest.fixture
def proposed(server, sam):
    def open_issue(repo, text):
        issue = sam.open_issue(repo, *text)
        server.settle()
        return issue.comments[0].body

    return open_issue


def stored(server, repo):
    with server.database.connect() as db:
        return load_model(db, repo.id, "types")


def test_overrides_teach_their_own_repository_alone(repo, new_repo, tara, taught, proposed):
    taught(repo, tara)

    comment = proposed(repo, porting("gallery"))
    assert "task_type: migration" in comment
    assert "past decisions point to migration" in comment
    assert "task_type: development" in proposed(repo, ("Crash in the gallery", "It throws an exception on start."))
    assert "task_type: migration" not in proposed(new_repo(), porting("gallery"))


def test_authors_teach_nothing(server, repo, sam, taught):
    taught(repo, sam)

    assert stored(server, repo) is None


def test_a_model_that_is_no_better_is_not_used(server, repo, maya, sam):
    for part in PARTS:
        issue = sam.open_issue(repo, f"Crash in the {part}", "It throws an exception when I click the button.")
        server.settle()
        maya.comment(issue, "/classify development")
    server.settle(within=5)

    learned = stored(server, repo)
    assert learned.report == {"decisions": 8, "shipped_errors": 0, "adapted_errors": 0}
    assert learned.model is None


def test_it_can_be_switched_off(server, repo, maya, taught, proposed):
    taught(repo, maya)
    maya.push(repo, {".github/triagist.yml": "features: {learning: false}"})
    server.settle()

    assert "task_type: migration" not in proposed(repo, porting("gallery"))
