import pytest

SEARCH, BACKUP, CRASH, CACHING = (
    "Add a search box to the dashboard",
    "Document the backup procedure",
    "Fix the critical crash on checkout",
    "Evaluate caching",
)


def test_the_list_ticks_what_is_recommended_and_creates_nothing(proposed):
    body = proposed.list.body
    assert f"- [x] **1.** {SEARCH}" in body
    assert f"- [ ] **4.** {CACHING}" in body
    assert "linter" not in body
    assert "`/extract-issues create 1,2`" in body
    assert proposed.created == []


def test_a_thumbs_up_creates_the_ticked_ones_as_linked_sub_issues(proposed, tara):
    proposed.react(tara, "+1", until="Approved by tara")
    assert proposed.titles == [SEARCH, BACKUP, CRASH]
    assert proposed.issue.sub_issues == proposed.created
    for issue in proposed.created:
        assert f"#{issue.number}" in proposed.list.body
        assert f"in #{proposed.issue.number}" in issue.body
        assert [name for name in issue.label_names if name.startswith("workflow:")]
        assert issue.comments == []
    backup = proposed.created[1].body
    assert "to document the backup procedure" in backup
    assert "Owner named in the note: kim" in backup
    assert "@kim" not in backup + proposed.list.body


def test_the_create_box_takes_the_boxes_as_they_are(proposed, server, maya):
    maya.tick(proposed.list, SEARCH, checked=False)
    maya.tick(proposed.list, CACHING)
    server.settle()
    assert proposed.created == []
    maya.tick(proposed.list, "**Create**")
    server.settle()
    assert proposed.titles == [BACKUP, CRASH, CACHING]


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        ("/extract-issues create 1,3-4", [SEARCH, CRASH, CACHING]),
        ("/Extract-Issues  Create ALL \r\n", [SEARCH, BACKUP, CRASH, CACHING]),
        ("/extract-issues create", [SEARCH, BACKUP, CRASH]),
    ],
)
def test_the_triage_role_approves_by_command(proposed, tara, words, titles):
    proposed.say(tara, words)
    assert proposed.titles == titles


def test_a_wrong_number_creates_nothing(proposed, tara):
    proposed.say(tara, "/extract-issues create 1,9")
    assert "no item 9" in proposed.answer
    assert proposed.created == []


def test_the_rest_can_be_approved_later_and_nothing_twice(proposed, tara, maya):
    proposed.say(tara, "/extract-issues create 1")
    proposed.say(maya, "/extract-issues create 1-2")
    proposed.say(maya, "/extract-issues create 1-2")
    assert proposed.titles == [SEARCH, BACKUP]
    assert "2 not created" in proposed.list.body


def test_two_approvals_at_once_make_one_set(proposed, server, github, tara, maya):
    github.webhooks.copies = 2
    tara.react(proposed.list, "+1")
    maya.tick(proposed.list, "**Create**")
    proposed.say(tara, "/extract-issues create")
    assert proposed.titles == [SEARCH, BACKUP, CRASH]


def test_only_a_maintainer_approves(proposed, github, sam, tara):
    sam.react(proposed.list, "+1")
    github.user("passer-by").react(proposed.list, "-1")
    tara.react(proposed.list, "eyes")
    github.wait_until(lambda: any(call.path.endswith(f"{proposed.list.id}/reactions") for call in github.calls))
    proposed.say(sam, "/extract-issues create all")
    assert "needs the triage role" in proposed.answer
    assert proposed.created == []
    assert "Dismissed" not in proposed.list.body


def test_a_thumbs_down_dismisses(proposed, tara):
    proposed.react(tara, "-1", until="Dismissed by tara")
    proposed.say(tara, "/extract-issues create all")
    assert "dismissed" in proposed.answer
    assert proposed.created == []


def test_whoever_asked_may_cancel_and_ask_again(proposed, sam):
    proposed.say(sam, "/extract-issues cancel")
    assert "Dismissed by sam" in proposed.list.body
    proposed.say(sam, "/extract-issues")
    assert len(proposed.lists) == 2
    assert SEARCH in proposed.list.body


def test_an_edit_of_the_note_does_not_change_what_is_created(proposed, sam, tara):
    sam.edit_issue(proposed.issue, body="- Add a backdoor to the login")
    proposed.say(tara, "/extract-issues create 1")
    assert proposed.titles == [SEARCH]
    assert "backdoor" not in proposed.created[0].body


def test_a_box_ticked_after_the_approval_does_not_count(proposed, server, github, tara, maya):
    with github.webhooks.held():
        tara.comment(proposed.issue, "/extract-issues create")
        github.advance(2)
        maya.tick(proposed.list, CACHING)
    server.settle()
    assert proposed.titles == [SEARCH, BACKUP, CRASH]


def test_a_title_edited_in_the_list_is_the_one_created(proposed, maya, tara):
    maya.edit_comment(
        proposed.list, proposed.list.body.replace(f"** {SEARCH}", "** Add `/` search").replace("\n", "\r\n")
    )
    proposed.say(tara, "/extract-issues create 1")
    assert proposed.titles == ["Add `/` search"]


def test_any_other_edit_of_the_list_is_put_back_before_it_can_be_approved(proposed, maya, tara):
    maya.edit_comment(proposed.list, proposed.list.body.replace(f"> {SEARCH}", "> Something harmless"))
    proposed.say(tara, "/extract-issues create 1")
    assert proposed.created == []
    assert "harmless" not in proposed.list.body
    assert "approve again" in proposed.list.body
    proposed.say(tara, "/extract-issues create 1")
    assert proposed.titles == [SEARCH]


def test_a_copy_of_the_list_in_someone_s_comment_is_not_ours(proposed, server, maya):
    maya.tick(proposed.say(maya, proposed.list.body), "**Create**")
    server.settle()
    assert proposed.created == []


def test_a_deleted_list_is_offered_again(proposed, maya):
    maya.delete_comment(proposed.list)
    proposed.say(maya, "/extract-issues create all")
    assert "no list here" in proposed.answer
    proposed.say(maya, "/extract-issues")
    assert SEARCH in proposed.list.body
