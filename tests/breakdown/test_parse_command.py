import pytest

from bot.tasks.board import Board

REQUIREMENTS = """## Tasks

- Create the wishlist model
- Add a wishlist endpoint
  - It answers 404 for an unknown product
- Build the wishlist page
"""
CONFIG = "tasks:\n  batch_seconds: 0\n"


@pytest.fixture
def repo(new_repo):
    return new_repo(config=CONFIG, files={"docs/wishlist.md": REQUIREMENTS})


@pytest.fixture
def say(server):
    def say(person, issue, text):
        person.comment(issue, text)
        server.settle(within=2)
        return issue.comments[-1]

    return say


@pytest.fixture
def issue(server, repo, sam):
    issue = sam.open_issue(repo, "Wishlists", REQUIREMENTS)
    server.settle()
    return issue


def board_of(repo, folder=".claude/tasks/"):
    (pull,) = [pull for pull in repo.pulls if pull.state == "open"]
    files = repo.files(pull.head)
    board = Board({path.removeprefix(folder): text for path, text in files.items() if path.startswith(folder)})
    assert not board.problems
    return board


def summary(repo):
    return {task.id: (task.name, task.dependencies) for task in board_of(repo).tasks}


WHOLE = {
    1: ("Create the wishlist model", ()),
    2: ("Add a wishlist endpoint", (1,)),
    3: ("Build the wishlist page", (2,)),
}


def test_each_task_of_a_plan_has_its_own_route(repo, issue, maya, say):
    say(maya, issue, "/task parse\n- Fix the SQL injection in the password login\n- Update the README")
    say(maya, issue, "/task parse create all")
    risky, plain = (task.route for task in board_of(repo).tasks)
    assert "matched_flags" in risky
    assert plain["agent"]
    assert "matched_flags" not in plain


def test_the_plan_is_shown_and_written_only_on_approval(server, github, repo, issue, sam, maya, say):
    plan = say(sam, issue, "/task parse")
    for words in ("3 tasks", "`.claude/tasks/`", "Build the wishlist page", "after 2", "It answers 404"):
        assert words in plan.body
    assert not repo.pulls
    maya.react(plan, "+1")
    github.wait_until(lambda: repo.pulls)
    server.settle(within=2)
    assert summary(repo) == WHOLE
    assert {task.issue for task in board_of(repo).tasks} == {issue.number}
    assert "(task 3)" in plan.body
    assert "#3" not in plan.body


def test_approving_needs_write_access(repo, issue, sam, tara, say):
    say(sam, issue, "/task parse")
    for person in (sam, tara):
        assert "write" in say(person, issue, "/task parse create all").body
    assert not repo.pulls


def test_what_was_shown_is_written_although_the_issue_has_changed(repo, issue, sam, maya, say):
    say(maya, issue, "/task parse")
    sam.edit_issue(issue, body="- Delete the database")
    say(maya, issue, "/task parse create all")
    say(maya, issue, "/task parse create all")
    assert summary(repo) == WHOLE


def test_dependencies_bridge_a_task_left_out_and_join_it_later(repo, issue, maya, say):
    say(maya, issue, "/task parse")
    say(maya, issue, "/task parse create 1,3")
    assert summary(repo) == {1: ("Create the wishlist model", ()), 2: ("Build the wishlist page", (1,))}
    say(maya, issue, "/task parse create 2")
    assert summary(repo)[3] == ("Add a wishlist endpoint", (1,))
    assert summary(repo)[2] == ("Build the wishlist page", (1, 3))


def test_the_issues_single_task_is_refined(repo, issue, maya, say):
    say(maya, issue, "/task add")
    say(maya, issue, "/task pick")
    assert "refines task 1" in say(maya, issue, "/task parse").body
    say(maya, issue, "/task parse create all")
    assert summary(repo) == WHOLE
    assert board_of(repo).get(1).status == "in_progress"


def test_a_file_leaves_the_issues_task_alone_and_is_not_doubled_after_an_edit(repo, issue, maya, say):
    say(maya, issue, "/task add")
    say(maya, issue, "/task parse docs/wishlist.md")
    say(maya, issue, "/task parse create all")
    assert "Nothing new" in say(maya, issue, "/task parse docs/wishlist.md").body
    maya.push(repo, {"docs/wishlist.md": REQUIREMENTS + "- Document the wishlist\n"})
    say(maya, issue, "/task parse docs/wishlist.md")
    say(maya, issue, "/task parse create all")
    tasks = board_of(repo).tasks
    assert [task.source for task in tasks[1:]] == ["docs/wishlist.md"] * 4
    assert "ishlists" in tasks[0].name


def test_a_plan_whose_tasks_were_dropped_is_offered_again(server, repo, issue, maya, say):
    say(maya, issue, "/task parse")
    say(maya, issue, "/task parse create all")
    maya.close(repo.pulls[0])
    server.settle(within=2)
    assert "3 tasks" in say(maya, issue, "/task parse").body


def test_two_breakdowns_before_a_merge_get_distinct_ids(repo, issue, maya, say):
    for text in ("Add a search box.", "Add a dark theme."):
        say(maya, issue, f"/task parse {text}")
        say(maya, issue, "/task parse create all")
    assert summary(repo) == {1: ("Add a search box", ()), 2: ("Add a dark theme", ())}


@pytest.mark.parametrize("phrase", ["Break down this feature into tasks", "create tasks from requirements"])
def test_trigger_phrases(github, issue, maya, say, phrase):
    assert "3 tasks" in say(maya, issue, f"@{github.app.slug} {phrase}").body


def test_the_configured_folder_is_shown_and_used(new_repo, maya, say):
    repo = new_repo(config=CONFIG + "  folder: plans\n")
    issue = maya.open_issue(repo, "Wishlists", REQUIREMENTS)
    assert "`plans/`" in say(maya, issue, "/task parse").body
    say(maya, issue, "/task parse create all")
    assert len(board_of(repo, "plans/").tasks) == 3


def test_users_words_stay_text(issue, maya, say):
    text = "- Tell @kim about #4 now\n  - It closes #1 and pings @lee\n\n  ```\n  </details> @max\n  ```"
    body = say(maya, issue, f"/task parse\n## Tasks\n{text}").body
    assert "kim" in body
    assert not any(words in body for words in ("@kim", "@lee", "#4", "#1"))
    assert "````\n```\n</details> @max\n```\n````" in body


def test_a_long_plan_comes_in_parts_that_are_joined(repo, issue, maya, say):
    steps = "\n".join(f"{number}. Add report number {number}" for number in range(1, 61))
    maya.edit_issue(issue, body=f"## Steps\n{steps}")
    assert "10 more did not fit" in say(maya, issue, "/task parse").body
    say(maya, issue, "/task parse create all")
    assert "10 tasks" in say(maya, issue, "/task parse").body
    say(maya, issue, "/task parse create all")
    assert summary(repo)[51] == ("Add report number 51", (50,))


def test_text_without_work_and_a_missing_file_get_the_cause(issue, maya, say):
    assert "Found no work" in say(maya, issue, "/task parse Thanks all. The weather was nice.").body
    assert "no file" in say(maya, issue, "/task parse docs/missing.md").body


def test_an_approval_of_a_changed_plan_does_not_count_for_the_restored_one(server, github, repo, issue, maya, say):
    plan = say(maya, issue, "/task parse")
    written = plan.body
    maya.edit_comment(plan, written.replace("It answers 404", "It answers 200"))
    server.settle()
    with github.webhooks.held():
        maya.comment(issue, "/task parse create all")
        github.advance(2)
        maya.edit_comment(plan, written)
    server.settle()
    assert "approve again" in plan.body
    assert not repo.pulls


def test_another_issue_is_read_with_its_title_and_labels(server, repo, issue, maya, say):
    body = "I work at night, and my eyes hurt. You can dim the screen, but that is a nuisance."
    other = maya.open_issue(repo, "Dark mode", body, labels=["enhancement"])
    say(maya, issue, f"/task parse #{other.number}")
    say(maya, issue, "/task parse create all")
    assert [(task.name, task.issue) for task in board_of(repo).tasks] == [("Add dark mode", other.number)]
