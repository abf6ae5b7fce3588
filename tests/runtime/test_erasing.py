import pytest
import sqlalchemy as sa

from bot.store import similar, watches
from bot.store.erase import thin_out
from bot.store.schema import BATCH, all_tables

TITLE = "Fix crash: error and exception on save"


def tables_with(server, **owner):
    with server.database.connect() as db:
        return [
            table.name
            for table in all_tables().sorted_tables
            if table.name != "jobs" and all(column in table.c for column in owner)
            if db.scalar(sa.select(sa.func.count()).select_from(table).filter_by(**owner))
        ]


def test_an_event_that_arrives_after_its_issues_deletion_stores_nothing(server, github, repo, sam):
    admin = github.member(repo, "ada", "admin")
    with github.webhooks.held() as held:
        issue = sam.open_issue(repo, TITLE)
        admin.delete_issue(issue)
        held.reverse()
    server.settle()

    assert tables_with(server, repository_id=repo.id, issue=issue.number) == ["indexed_issues"]  # an empty row


@pytest.mark.parametrize("how", ["uninstalled", "removed"])
def test_an_event_that_arrives_after_a_repositorys_erasure_stores_nothing(server, github, repo, sam, how):
    sam.open_issue(repo, TITLE)
    server.settle(within=3)
    with github.webhooks.held() as held:
        sam.open_issue(repo, TITLE)
        [late] = [each for each in held if each.action == "opened"]
        held.remove(late)
    github.uninstall(repo.installation) if how == "uninstalled" else github.remove(repo)
    server.settle()

    github.webhooks.redeliver(late)
    server.settle()

    assert tables_with(server, repository_id=repo.id) == []


def test_a_repository_that_is_added_again_is_served_even_before_we_hear_of_that(server, github, repo, sam):
    github.remove(repo)
    server.settle()
    with github.webhooks.held() as held:
        github.install(repo)
        issue = sam.open_issue(repo, TITLE)
        held.reverse()
    server.settle()

    assert len(issue.comments) == 1


def test_what_a_running_job_stores_after_an_erasure_is_erased_too(server, github, repo, run_now):
    owner = {"installation_id": repo.installation.id, "repository_id": repo.id}
    github.remove(repo)
    server.settle()
    with server.database.begin() as db:
        watches.start(db, 3600, **owner, node_id="IC_1", issue=1, comment_id=1, kind="votes")

    run_now(server, "erase_stragglers")

    assert tables_with(server, repository_id=repo.id) == []


def test_a_large_repository_is_erased_a_batch_at_a_time(server, github, repo):
    server.settle(within=3)
    with server.database.begin() as db:
        similar.save(db, repo.id, [similar.Entry(number, 0, True, "Crash", b"") for number in range(3 * BATCH)])
        assert thin_out(db, repo.id)
        assert len(similar.changes(db, repo.id, 0, 3 * BATCH)) == 2 * BATCH

    github.remove(repo)
    server.settle()

    assert tables_with(server, repository_id=repo.id) == []
