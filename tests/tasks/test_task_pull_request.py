"""The one task pull request, while people work around it."""

import pytest

from bot.sandbox import Rule
from bot.store.tasks import changes, ledgers

MINE = "---\nid: 3\nname: A person's task\nstatus: pending\n---\n"


def names(board):
    assert not board.problems
    return {task.id: task.name for task in board.all_tasks}


def test_pushes_come_in_batches_with_a_commit_each(new_team):
    team = new_team(config="tasks: {batch_seconds: 3}")
    team.say("/task add One")
    team.say("/task add Two\n/task add Three\n/task pick 3")
    assert "taken by maya" in team.say("/task show 3")
    team.server.settle(within=5)
    assert len(team.repo.commits(team.pull.head)) == len(team.repo.commits()) + 4
    assert len([call for call in team.github.writes if "/git/refs" in call.path]) == 2


def test_a_persons_edit_on_the_default_branch_wins_field_by_field(team):
    team.say("/task pick 1\n/task priority 1 low")
    team.edit("1-job.md", "medium", "high")
    assert "high" not in team.pull.body
    team.say("/task done 2")
    board = team.merge()
    assert (board.get(1).priority, board.get(1).status, board.get(2).status) == ("high", "in_progress", "done")


def test_a_later_command_wins_over_an_earlier_edit(team):
    team.say("/task pick 2")
    team.edit("1-job.md", "medium", "high")
    team.say("/task priority 1 low")
    assert team.merge().get(1).priority == "low"


def test_other_work_on_the_default_branch_causes_no_push(team):
    team.say("/task pick 1")
    head = team.pull.head_sha
    team.do("push", team.repo, {"src/app.py": "pass\n"})
    team.edit("2-job.md", "medium", "high")
    assert team.pull.head_sha == head
    assert team.merge().get(2).priority == "high"


def test_peoples_commits_on_the_branch_are_kept(team):
    team.say("/task add Draft\n/task pick 1")
    branch = team.pull.head
    team.edit("3-draft.md", '"Draft"', '"Polished"', branch)
    theirs = team.do("push", team.repo, {"docs/a.md": "A\n", "README.md": "1\ntwo\nthree\n"}, branch=branch)
    assert "Polished" in team.pull.body
    team.do("push", team.repo, {"README.md": "One\ntwo\n3\n", "docs/b.md": "B\n"})
    team.edit("1-job.md", "medium", "high")
    team.say("/task done 3")
    assert theirs in [commit.sha for commit in team.repo.commits(branch)]
    task = team.merge().get(3)
    assert (task.name, task.status) == ("Polished", "done")
    assert [team.repo.file(path) for path in ("docs/a.md", "docs/b.md", "README.md")] == ["A\n", "B\n", "1\ntwo\n3\n"]


def test_a_conflict_between_people_is_left_to_them(team):
    team.say("/task pick 1")
    team.do("push", team.repo, {"README.md": "Ours\n"}, branch=team.pull.head)
    team.do("push", team.repo, {"README.md": "Theirs\n"})
    team.edit("1-job.md", "medium", "high")
    assert "`README.md` was changed both" in team.pull.comments[0].body
    team.do("push", team.repo, {"README.md": "Theirs\n"}, branch=team.pull.head)
    assert team.merge().get(1).status == "in_progress"


def test_a_commit_that_lands_during_our_push_is_kept(team):
    team.say("/task pick 1")
    branch = team.pull.head
    team.github.faults.add(
        "PATCH", "/git/refs", status=None, times=1, action=lambda: team.maya.push(team.repo, {"a": "A"}, branch)
    )
    team.say("/task pick 2")
    assert team.merge().get(2).status == "in_progress"
    assert team.repo.file("a") == "A"


@pytest.mark.parametrize("delete_branch", [False, True])
def test_a_squash_just_before_our_push_loses_nothing(team, delete_branch):
    team.say("/task add First")
    first = team.pull
    team.github.faults.add(
        "PATCH",
        "/git/refs",
        status=None,
        times=1,
        action=lambda: team.maya.merge(first, "squash", delete_branch=delete_branch),
    )
    team.say("/task add Second")
    assert team.pull is not first
    assert "First" not in team.pull.body
    assert set(team.repo.branches) == {"main", team.pull.head}
    assert names(team.merge("squash")) == {1: "Job 1", 2: "Job 2", 3: "First", 4: "Second"}


def test_a_merge_that_we_never_hear_of(team):
    team.say("/task add First")
    with team.github.webhooks.held() as held:
        team.maya.merge(team.pull, "squash")
        team.maya.push(team.repo, {".claude/tasks/3-first.md": None})
        held.clear()
    assert "task 4" in team.say("/task add Second")
    assert names(team.merge()) == {1: "Job 1", 2: "Job 2", 4: "Second"}


def test_closing_drops_and_reopening_restores(team):
    issue = team.open("Fix crash on save")
    team.say("/classify development\n/task pick 1", on=issue)
    pull = team.pull
    team.do("close", pull)
    assert "- Add task 3: Fix crash on save" in pull.comments[0].body
    assert "- Start task 1: Job 1" in pull.comments[0].body
    assert "task 3" not in issue.comments[0].body
    assert f"refs/triagist/ended/{pull.head}" in team.repo.refs
    assert "no task 3" in team.say("/task show 3")
    team.do("reopen", pull)
    assert "task 3" in issue.comments[0].body
    assert f"refs/triagist/ended/{pull.head}" not in team.repo.refs
    team.say("/task done 3")
    assert team.pull is pull
    assert [task.status for task in team.merge().tasks] == ["in_progress", "pending", "done"]


def test_reopening_beside_a_newer_pull_request_leaves_one(team):
    team.say("/task add Dropped")
    old = team.pull
    team.do("close", old)
    assert "task 4" in team.say("/task add Newer")
    team.do("reopen", old)
    assert f"restored in #{team.pull.number}" in old.comments[-1].body
    assert names(team.merge()) == {1: "Job 1", 2: "Job 2", 3: "Dropped", 4: "Newer"}


def test_a_pending_id_makes_way_for_a_persons_task(team):
    issue = team.open("Fix crash on save")
    team.say("/classify development", on=issue)
    team.say("/task add Follow up --depends-on 3")
    team.do("push", team.repo, {".claude/tasks/3-mine.md": MINE})
    assert "task 5 (`5-fix-crash-on-save.md`)" in issue.comments[0].body
    assert "was task 3" in team.pull.body
    team.say("/task pick 3\n/task done", on=issue)
    board = team.merge()
    assert names(board) == {1: "Job 1", 2: "Job 2", 3: "A person's task", 4: "Follow up", 5: "Fix crash on save"}
    assert (board.get(4).dependencies, board.get(3).status, board.get(5).status) == ((5,), "in_progress", "done")


def test_an_id_that_is_taken_before_its_first_push(team):
    team.github.faults.add(
        "POST", "/git/trees", times=1, action=lambda: team.maya.push(team.repo, {".claude/tasks/3.md": MINE})
    )
    team.say("/task add Ours\n/task pick 3")
    board = team.merge()
    assert names(board) == {1: "Job 1", 2: "Job 2", 3: "A person's task", 4: "Ours"}


def test_an_id_that_is_merged_twice_is_separated(team):
    team.say("/task add Ours\n/task add After --depends-on 3")
    with team.github.webhooks.held():
        team.maya.push(team.repo, {".claude/tasks/3-mine.md": MINE})
        team.maya.merge(team.pull, "squash")
    team.server.settle()
    board = team.merge()
    assert names(board) == {1: "Job 1", 2: "Job 2", 3: "A person's task", 4: "After", 5: "Ours"}
    assert board.get(4).dependencies == (5,)


def test_a_merge_between_renumbering_and_its_push(team):
    team.say("/task add Ours\n/task add After --depends-on 3")
    pull = team.pull
    team.github.faults.add("POST", "/git/trees", status=None, times=1, action=lambda: team.maya.merge(pull, "squash"))
    team.do("push", team.repo, {".claude/tasks/3-mine.md": MINE})
    board = team.merge()
    assert names(board) == {1: "Job 1", 2: "Job 2", 3: "A person's task", 4: "After", 5: "Ours"}
    assert board.get(4).dependencies == (5,)


def test_moving_the_folder_moves_what_is_pending(new_team):
    team = new_team()
    team.say("/task add First")
    old = team.pull
    assert "`tasks.folder`" in old.body
    team.do("push", team.repo, {".github/triagist.yml": "tasks: {folder: plan, batch_seconds: 0}"})
    assert "`plan`" in old.comments[0].body
    assert [path for path in team.repo.files(team.pull.head) if "first" in path] == ["plan/1-first.md"]


def test_an_open_pull_request_is_taken_over_after_the_database_is_lost(team):
    team.say("/task add First")
    with team.server.database.begin() as db:
        for table in (ledgers, changes):
            db.execute(table.delete().where(table.c.repository_id == team.repo.id))
    team.say("/task add Second")
    assert len(team.repo.pulls) == 1
    assert names(team.merge()) == {1: "Job 1", 2: "Job 2", 3: "First", 4: "Second"}


def test_an_empty_repository(server, new_repo, team_on):
    team = team_on(server, new_repo(files={}))
    assert "repository is empty" in team.say("/task add First")
    assert "repository is empty" in team.say("/classify development")


@pytest.mark.parametrize(("permission", "named"), [("contents", "Contents"), ("pull_requests", "Pull requests")])
def test_a_missing_permission_is_named_and_nothing_is_lost(team, permission, named):
    team.repo.installation.permissions[permission] = "read"
    team.github.expire_tokens()
    assert f"lacks the permission `{named}: read and write`" in team.say("/task add First")
    team.repo.installation.permissions[permission] = "write"
    team.github.expire_tokens()
    team.say("/task add Second")
    assert list(names(team.merge())) == [1, 2, 3, 4]
    assert any("can be written again" in comment.body for comment in team.issue.comments)


def test_a_branch_rule_is_named(team):
    team.repo.rules.append(Rule("creation", branches="triagist/*"))
    assert "A branch rule refused the push" in team.say("/task add First")
    assert "cannot reach their pull request" in team.say("/task priority 3 high")


@pytest.mark.parametrize(("method", "path"), [("POST", "/git/refs"), ("POST", "/pulls"), ("POST", "/comments")])
def test_a_write_whose_answer_is_lost_is_not_doubled(team, method, path):
    team.github.faults.add(method, f"{path}$", status=502, after=True, times=1)
    assert team.say("/task add First").count("Added") == 1
    assert len(team.repo.commits(team.pull.head)) == len(team.repo.commits()) + 1
    assert len(team.repo.pulls) == 1
    assert list(names(team.merge())) == [1, 2, 3]


def test_20_commands_at_once(new_team):
    team = new_team(tasks=6)
    issues = [team.maya.open_issue(team.repo, f"Issue {number}", "") for number in range(20)]
    team.server.settle()
    commands = (
        [f"add New {number}" for number in range(10)] + [f"done {number}" for number in range(2, 7)] + ["pick 1"] * 5
    )
    team.github.webhooks.concurrency, team.github.webhooks.copies, team.github.faults.delay = 20, 2, 0.01
    with team.github.webhooks.held():
        for issue, command in zip(issues, commands, strict=True):
            team.maya.comment(issue, f"/task {command}")
    team.server.settle()
    assert len(team.repo.pulls) == 1
    assert sum("already in progress" in issue.comments[-1].body for issue in issues) == 4
    board = team.merge()
    assert sorted(names(board).values())[6:] == [f"New {number}" for number in range(10)]
    assert [task.status for task in board.tasks] == ["in_progress"] + ["done"] * 5 + ["pending"] * 10


def test_kill_at_each_write(start_server, team_on):
    server = start_server(TAKEOVER_SECONDS="3")
    repo = server.github.repository("acme/shop", files={".github/triagist.yml": "tasks: {batch_seconds: 0}"})
    server.github.member(repo, "maya", "write")
    team = team_on(server, repo)
    for number, (method, path) in enumerate([("POST", "/git/refs$"), ("PATCH", "/git/refs/")]):
        team.github.faults.add(method, path, status=None, times=1, action=server.process.kill)
        team.maya.comment(team.issue, f"/task add Job {number}")
        server.process.wait(20)
        server.start()
        server.settle()
    assert len(repo.commits(team.pull.head)) == len(repo.commits()) + 2
    assert names(team.merge()) == {1: "Job 0", 2: "Job 1"}
