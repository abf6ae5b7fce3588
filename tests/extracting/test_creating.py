import pytest

QUICK_TASKS = "tasks: {batch_seconds: 0}"


def test_only_labels_that_the_repository_has_are_used(proposed, repo, maya, tara):
    for name in ("area/Frontend", "enhancement"):
        if name not in [label.name for label in repo.labels]:
            maya.create_label(repo, name)
    before = {label.name for label in repo.labels}
    proposed.say(tara, "/extract-issues create 1")
    assert {"area/Frontend", "enhancement"} < set(proposed.created[0].label_names)
    assert all(label.name.startswith("workflow:") for label in repo.labels if label.name not in before)


def test_a_writer_s_approval_adds_task_files(open_notes, new_repo, github, maya):
    repo = new_repo(QUICK_TASKS)
    meeting = open_notes(repo=repo)
    meeting.say(maya, "/extract-issues")
    meeting.say(maya, "/extract-issues create 2,3")
    (pull,) = github.wait_until(lambda: repo.pulls)
    backup, crash = (text for path, text in sorted(repo.files(pull.head).items()) if path.startswith(".claude/tasks/"))
    assert "Owner named in the note: kim" in backup
    assert "workflow: " in backup
    assert "tier: " in backup
    assert "priority: high" in crash
    assert "critical" in crash.partition("tags:")[2].partition("---")[0]


def test_the_triage_role_writes_no_files(open_notes, new_repo, tara):
    meeting = open_notes(repo=new_repo(QUICK_TASKS))
    meeting.say(tara, "/extract-issues")
    meeting.say(tara, "/extract-issues create all")
    assert len(meeting.created) == 4
    assert meeting.repo.pulls == []


def test_without_sub_issues_they_are_plain_linked_issues(proposed, repo, tara):
    repo.has_sub_issues = False
    proposed.say(tara, "/extract-issues create 1")
    assert proposed.issue.sub_issues == []
    assert f"#{proposed.issue.number}" in proposed.created[0].body


def test_a_full_parent_gets_plain_linked_issues(proposed, tara, monkeypatch):
    monkeypatch.setattr("bot.sandbox.actions.issues.MAX_SUB_ISSUES", 1)
    proposed.say(tara, "/extract-issues create all")
    assert len(proposed.created) == 4
    assert proposed.issue.sub_issues == proposed.created[:1]


@pytest.mark.parametrize(
    "fault",
    [{"status": 502, "after": True}, {"status": 403, "headers": {"retry-after": "1"}}],
    ids=["outage", "rate limit"],
)
def test_trouble_half_way_resumes_without_doubles(proposed, server, github, tara, fault):
    github.faults.add(
        "POST",
        r"/issues$",
        status=None,
        times=1,
        action=lambda: github.faults.add("POST", r"/issues$", times=1, **fault),
    )
    tara.comment(proposed.issue, "/extract-issues create all")
    github.wait_until(lambda: "Approved" in proposed.list.body)
    assert len(proposed.titles) == len(set(proposed.titles)) == 4


def test_a_refusal_is_shown_and_the_items_stay_on_offer(proposed, github, tara):
    github.faults.add("POST", r"/issues$", status=403, message="Resource not accessible by integration", times=1)
    proposed.say(tara, "/extract-issues create 1")
    assert "Resource not accessible" in proposed.list.body
    proposed.say(tara, "/extract-issues create 1")
    assert len(proposed.created) == 1
    assert "Resource not accessible" not in proposed.list.body


def test_a_crash_half_way_resumes_without_doubles(start_server, open_notes):
    server = start_server()
    repo = server.github.repository("acme/shop")
    tara = server.github.member(repo, "tara", "triage")
    meeting = open_notes(server=server, repo=repo, author=tara)
    meeting.say(tara, "/extract-issues")
    server.github.faults.add("POST", r"/issues$", status=502, after=True, hang=3, times=1)
    tara.comment(meeting.issue, "/extract-issues create all")
    server.github.wait_until(lambda: meeting.created)
    server.kill()
    server.start()
    server.github.wait_until(lambda: "Approved" in meeting.list.body, timeout=60)
    assert len(meeting.titles) == len(set(meeting.titles)) == 4


def test_markup_and_mentions_in_a_note_stay_text(open_notes, tara):
    note = "- [ ] @someone should fix #4 in the parser\n- [ ] Ask @lee about a \\</details> | pipe that Closes #1\n"
    meeting = open_notes(note)
    meeting.say(tara, "/extract-issues")
    shown = meeting.list.body
    meeting.say(tara, "/extract-issues create all")
    assert meeting.titles[1].startswith("Ask `@lee` about")
    for text in (shown, *(issue.body for issue in meeting.created)):
        for live in ("@someone", " @lee", " #4", "Closes #1", "a </details>"):
            assert live not in text
