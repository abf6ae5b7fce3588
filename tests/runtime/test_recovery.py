import pytest
import sqlalchemy as sa

from bot.store.schema import all_tables

TITLE = "Fix crash: error and exception on save"
RULES = "classifier: rules"


def is_triaged(issue):
    return len(issue.comments) == 1 and issue.label_names == ["workflow:development"]


@pytest.fixture
def repo(new_repo):
    return new_repo(RULES)


def own_repo(server):
    return server.github.repository("acme/shop", files={".github/triagist.yml": RULES})


def test_the_same_delivery_twice_at_once_has_one_effect(server, github, repo, sam):
    github.webhooks.copies = github.webhooks.concurrency = 2
    issue = sam.open_issue(repo, TITLE)
    server.settle()

    assert is_triaged(issue)


@pytest.mark.parametrize("after", [False, True])
def test_a_502_gives_one_comment_whether_or_not_it_was_created(server, github, repo, sam, after):
    github.faults.add("POST", "/comments$", status=502, after=after, times=1)
    issue = sam.open_issue(repo, TITLE)
    server.settle()

    assert is_triaged(issue)


def test_our_marker_in_a_persons_comment_is_not_taken_for_ours(server, github, repo, sam):
    def imitate():
        sam.comment(repo.issues[0], "Mine\n\n<!-- triagist:classification -->")

    github.faults.add("POST", "/comments$", status=502, action=imitate, times=1)
    issue = sam.open_issue(repo, TITLE)
    server.settle()

    assert [comment.author.login for comment in issue.comments] == ["sam", github.app.bot.login]


def test_an_expired_token_is_replaced_once_for_many_events(server, github, repo, sam):
    sam.open_issue(repo, TITLE)
    server.settle(within=3)
    github.expire_tokens()
    github.calls.clear()
    github.webhooks.concurrency = 10
    issues = [sam.open_issue(repo, TITLE) for _ in range(10)]
    server.settle()

    assert all(map(is_triaged, issues))
    assert len([call for call in github.calls if call.path.endswith("/access_tokens")]) == 1


def test_a_rate_limit_is_waited_out(server, github, repo, sam):
    github.faults.add(
        "POST", "/comments$", status=403, headers={"retry-after": "1"}, message="secondary rate limit", times=1
    )
    issue = sam.open_issue(repo, TITLE)
    github.wait_until(lambda: is_triaged(issue))

    first, second = (call.time for call in github.calls if call.path.endswith("/comments") and call.method == "POST")
    assert second - first >= 1


def test_an_event_from_before_a_rename_follows_it(server, github, repo, sam):
    admin = github.member(repo, "ada", "admin")
    with github.webhooks.held() as held:
        issue = sam.open_issue(repo, TITLE)
        admin.rename(repo, "store")
        del held[1:]
    server.settle()

    assert is_triaged(issue)


def test_a_late_event_follows_a_rename_even_if_the_old_name_is_taken_again(server, github, repo, sam):
    admin, old_name = github.member(repo, "ada", "admin"), repo.full_name
    sam.open_issue(repo, TITLE)
    server.settle(within=3)
    with github.webhooks.held() as held:
        issue = sam.open_issue(repo, TITLE)
        [late] = [each for each in held if each.action == "opened"]
        held.remove(late)
        admin.rename(repo, "store")
    server.settle()
    github.repository(old_name)

    github.webhooks.redeliver(late)
    server.settle()

    assert len(issue.comments) == 1


@pytest.mark.parametrize("fate", ["deleted", "transferred", "locked", "archived"])
def test_an_issue_that_is_out_of_reach_fails_nothing(server, github, repo, sam, fate):
    admin = github.member(repo, "ada", "admin")
    other = github.repository(repo.full_name + "-other", files={".github/triagist.yml": RULES})
    github.member(other, "ada", "admin")
    logged = len(server.log)
    with github.webhooks.held():
        issue = sam.open_issue(repo, TITLE)
        {
            "deleted": lambda: admin.delete_issue(issue),
            "transferred": lambda: admin.transfer(issue, other),
            "locked": lambda: admin.lock(issue),
            "archived": lambda: admin.archive(repo),
        }[fate]()
    server.settle()

    assert "failed for good" not in server.log[logged:]


def test_a_transferred_issue_keeps_its_one_comment(server, github, repo, sam, maya):
    other = github.repository(repo.full_name + "-other", files={".github/triagist.yml": RULES})
    issue = sam.open_issue(repo, TITLE)
    server.settle()
    moved = maya.transfer(issue, other)
    server.settle()

    assert is_triaged(moved)
    assert "✅" not in moved.comments[0].body


def test_a_transferred_issue_keeps_its_decided_type(server, github, repo, sam, maya):
    other = github.repository(repo.full_name + "-other", files={".github/triagist.yml": RULES})
    issue = sam.open_issue(repo, TITLE)
    maya.comment(issue, "/classify research")
    server.settle()
    moved = maya.transfer(issue, other)
    server.settle()

    assert moved.label_names == ["workflow:research"]


def test_our_deleted_comment_returns_only_when_asked_for(server, repo, sam, maya):
    issue = sam.open_issue(repo, TITLE)
    server.settle()
    maya.delete_comment(issue.comments[0])
    sam.edit_issue(issue, title="Optimize slow search: latency bottleneck")
    server.settle()
    assert issue.comments == []

    maya.comment(issue, "/classify")
    server.settle()
    assert "**performance**" in issue.comments[-1].body


def test_work_waits_out_a_suspension(server, github, repo, sam):
    with github.webhooks.held():
        issue = sam.open_issue(repo, TITLE)
        github.suspend(repo.installation)
    server.settle()
    github.unsuspend(repo.installation)
    server.settle()

    assert is_triaged(issue)


def test_uninstalling_erases_the_installations_data(server, github, repo, sam, maya):
    maya.comment(sam.open_issue(repo, TITLE), "/classify accept")
    server.settle(within=3)
    owners = {"repository_id": repo.id, "installation_id": repo.installation.id}
    github.uninstall(repo.installation)
    server.settle()

    with server.database.connect() as db:
        left = [
            table.name
            for table in all_tables().sorted_tables
            for column, owner in owners.items()
            if column in table.c and db.scalar(sa.select(sa.func.count()).where(table.c[column] == owner))
        ]
    assert left == []


def test_kill_9_loses_and_doubles_nothing_and_reactions_made_meanwhile_count(start_server):
    server = start_server()
    github, repo = server.github, own_repo(server)
    sam, tara = github.user("sam"), github.member(repo, "tara", "triage")
    first = sam.open_issue(repo, TITLE)
    server.settle()
    github.faults.delay, github.webhooks.copies, github.webhooks.concurrency = 0.3, 2, 20
    issues = [sam.open_issue(repo, TITLE) for _ in range(150)]
    github.webhooks.wait()
    github.wait_until(lambda: any(issue.comments for issue in issues))

    server.kill()
    assert not all(map(is_triaged, issues))
    for content in ("-1", "rocket"):
        tara.react(first.comments[0], content)
    github.faults.delay = 0
    server.start()
    server.settle()

    assert all(map(is_triaged, issues))
    github.wait_until(lambda: first.label_names == ["workflow:performance"])


def test_sigterm_lets_running_work_finish(start_server):
    server = start_server()
    github = server.github
    github.faults.delay = 0.3
    issue = github.user("sam").open_issue(own_repo(server), TITLE)
    github.wait_until(lambda: github.calls)

    assert server.stop() == 0
    assert is_triaged(issue)


def test_near_the_write_limit_labels_go_first_and_other_installations_do_not_wait(start_server):
    server = start_server(WRITES_PER_MINUTE="80", WRITES_PER_HOUR="60")
    github, busy = server.github, own_repo(server)
    sam = github.user("sam")
    for _ in range(10):
        sam.open_issue(busy, TITLE)
        server.settle()
    elsewhere = sam.open_issue(github.repository("other/shop", files={".github/triagist.yml": RULES}), TITLE)
    server.settle()

    assert is_triaged(elsewhere)
    assert sum(len(issue.comments) for issue in busy.issues) < sum(len(issue.label_names) for issue in busy.issues) < 10
