def test_a_label_that_the_issue_was_opened_with_stays(opened, maya, repo):
    maya.create_label(repo, "workflow:research")
    issue = opened("Fix crash", labels=["workflow:research"])

    assert issue.label_names == ["workflow:research"]
    assert "chosen by sam" in issue.comments[0].body


def test_a_removed_label_stays_off_after_an_edit(server, opened, sam, tara):
    issue = opened()
    tara.remove_label(issue, "workflow:development")
    sam.edit_issue(issue, body="Fix this bug, it is broken.")
    server.settle()

    assert issue.label_names == []
    assert "tara removed the label" in issue.comments[0].body


def test_a_swapped_label_stays_after_an_edit(server, opened, sam, tara, maya, repo):
    issue = opened()
    maya.create_label(repo, "Workflow:Research")
    tara.remove_label(issue, "workflow:development")
    tara.add_label(issue, "Workflow:Research")
    sam.edit_issue(issue, body="Fix this bug, it is broken.")
    server.settle()

    assert issue.label_names == ["Workflow:Research"]


def test_adding_a_type_label_replaces_ours(server, opened, maya):
    issue = opened()
    maya.add_label(issue, "workflow:migration")
    server.settle()

    assert issue.label_names == ["workflow:migration"]


def test_swapping_there_and_back_before_we_hear_of_it(server, opened, github, maya):
    issue = opened()
    with github.webhooks.held():
        for old, new in [("development", "research"), ("research", "development")]:
            maya.add_label(issue, f"workflow:{new}")
            maya.remove_label(issue, f"workflow:{old}")
    server.settle()

    assert issue.label_names == ["workflow:development"]


def test_another_bots_label_survives(server, github, repo, sam):
    def interfere():
        github.bot("prioritiser").add_label(repo.issues[0], "p1")

    github.faults.add("POST", r"/issues/\d+/labels$", status=None, action=interfere, times=1)
    issue = sam.open_issue(repo, "Fix crash: error and exception on save")
    server.settle()

    assert sorted(issue.label_names) == ["p1", "workflow:development"]


def test_we_do_not_fight_another_bot_over_our_label(server, opened, github):
    issue = opened()
    github.calls.clear()
    github.bot("tidier").remove_label(issue, "workflow:development")
    server.settle()

    assert github.writes == []


def test_a_late_label_event_loses_to_a_newer_decision(server, opened, github, maya, tara):
    issue = opened()
    with github.webhooks.held() as held:
        maya.add_label(issue, "workflow:migration")
        github.advance(2)
        tara.comment(issue, "/classify research")
        held.reverse()
    server.settle()

    assert issue.label_names == ["workflow:research"]


def test_an_edit_that_overtakes_the_opening_is_what_gets_classified(server, github, repo, sam):
    with github.webhooks.held() as held:
        issue = sam.open_issue(repo, "Fix crash: error and exception on save")
        sam.edit_issue(issue, title="Optimize slow search: latency bottleneck")
        held.reverse()
    server.settle()

    assert issue.label_names == ["workflow:performance"]


def test_labels_can_be_the_repositorys_own(server, opened, new_repo, maya, tara):
    repo = new_repo("classifier: rules\nlabels:\n  development: 'c# / bug'\n")
    maya.create_label(repo, "C# / Bug", color="ff0000")
    issue = opened(repo=repo)
    assert issue.label_names == ["C# / Bug"]

    tara.comment(issue, "/classify none")
    server.settle()

    assert issue.label_names == []
    assert "Not a piece of work" in issue.comments[0].body


def test_a_command_brings_back_a_label_that_was_deleted_from_the_repository(server, opened, repo, maya):
    issue = opened()
    maya.delete_label(repo, "workflow:development")
    maya.comment(issue, "/classify accept")
    server.settle()

    assert issue.label_names == ["workflow:development"]
