import pytest

CONFIG = ".github/triagist.yml"
RULES = "classifier: rules\n"
UNSURE = "The checkout page shows the old logo"


def reports(repo):
    return [issue for issue in repo.issues if "triagist.yml" in issue.title]


@pytest.mark.parametrize(("comments", "confident", "unsure"), [("always", 1, 1), ("uncertain", 0, 1), ("never", 0, 0)])
def test_when_to_comment(opened, new_repo, comments, confident, unsure):
    repo = new_repo(f"{RULES}comments: {comments}")

    first, second = opened(repo=repo), opened(UNSURE, repo=repo)

    assert (len(first.comments), len(second.comments)) == (confident, unsure)
    assert first.label_names == ["workflow:development"]


@pytest.mark.parametrize(
    "config",
    [
        "dry_run: true",
        "features: {classify: false}",
        "ignore: {authors: [SAM]}",
        "ignore: {titles: ['fix CRASH']}",
        "ignore: {labels: Wontfix}",
    ],
)
def test_ways_to_leave_an_issue_alone(opened, new_repo, github, maya, config):
    repo = new_repo(config)
    maya.create_label(repo, "wontfix")
    opened(repo=repo, labels=["wontfix"])

    assert github.writes == []


def test_a_dry_run_logs_what_it_would_do_and_answers_no_command(server, opened, new_repo, github, maya):
    issue = opened(repo=new_repo(f"{RULES}dry_run: true"))
    maya.comment(issue, "/classify research")
    maya.comment(issue, "/triagist help")
    server.settle(within=5)

    assert github.writes == []
    assert '"would_label": "research"' in server.log


def test_thresholds(opened, new_repo):
    issue = opened(repo=new_repo(f"{RULES}thresholds: {{high: 95}}"))

    assert issue.label_names == ["workflow:unconfirmed"]


def test_only_trusted_bots_issues_are_classified(server, new_repo, github):
    repo = new_repo("trusted_bots: [renovate]")
    trusted, other = (github.bot(name).open_issue(repo, "Fix crash") for name in ("renovate", "scanner"))
    server.settle()

    assert (len(trusted.comments), len(other.comments)) == (1, 0)


def test_pull_requests_are_left_alone(server, repo, github, maya):
    maya.push(repo, {"a.txt": "a"}, branch="fix")
    maya.comment(maya.open_pull(repo, "fix", "Fix crash", ""), "/classify")
    server.settle()

    assert github.writes == []


def test_the_owners_config_is_the_fallback_and_is_followed(server, opened, new_repo, github):
    repo = new_repo()
    shared = github.repository(repo.full_name.replace("shop", ".github"), files={CONFIG: "comments: never"})
    assert opened(repo=repo).comments == []

    github.member(shared, "maya", "write").push(shared, {CONFIG: "comments: always"})
    server.settle()

    assert len(opened(repo=repo).comments) == 1


def test_a_broken_config_is_reported_once_and_the_last_good_one_stays(server, opened, new_repo, maya):
    repo = new_repo("comments: never")
    opened(repo=repo)
    maya.push(repo, {CONFIG: "dry_run: false\ncoments: always\n"})
    server.settle()

    assert opened(repo=repo).comments == opened(repo=repo).comments == []
    [report] = reports(repo)
    assert 'line 2: unknown key "coments". Did you mean "comments"?' in report.body

    maya.push(repo, {CONFIG: "comments: always\n"})
    server.settle()
    assert report.state == "closed"


def test_events_wait_for_a_config_that_was_never_good(server, opened, new_repo, maya):
    repo = new_repo("labels: [")
    issue = opened(repo=repo)
    assert issue.comments == [] and len(reports(repo)) == 1

    maya.push(repo, {"other.txt": "x"})
    maya.push(repo, {CONFIG: RULES})
    server.settle()

    assert issue.label_names == ["workflow:development"]


def test_the_repositorys_own_template_counts_for_nothing(opened, new_repo):
    fixed = "Our team will migrate, port to and switch from anything you ask for."
    repo = new_repo(RULES, files={".github/ISSUE_TEMPLATE/any.md": f"---\nname: Any\n---\n{fixed}\n"})

    issue = opened("Search is slow", fixed, repo=repo)

    assert "**performance**" in issue.comments[0].body


def test_the_config_may_end_in_yaml(server, github, repo, sam):
    other = github.repository(repo.full_name + "-yaml", files={".github/triagist.yaml": "dry_run: true"})
    issue = sam.open_issue(other, "Fix crash on save")
    server.settle()

    assert (issue.comments, issue.label_names) == ([], [])
