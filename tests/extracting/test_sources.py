import pytest


def test_the_text_of_the_command_comes_first(open_notes, sam):
    meeting = open_notes()
    meeting.say(sam, "/extract-issues Create a status page.\nWe also need to rotate the signing key.")
    assert "**1.** Create a status page" in meeting.list.body
    assert "**2.** Rotate the signing key" in meeting.list.body
    assert "search box" not in meeting.list.body


def test_the_thread_links_each_item_to_its_comment(open_notes, sam, tara, github):
    meeting = open_notes("We should add a sitemap.")
    said = meeting.say(tara, "> We should add a sitemap.\n\nYes. We also need to compress the images.")
    meeting.say(github.bot("helper"), "Please update the dependencies.")
    meeting.say(tara, "/extract-issues thread")
    meeting.say(tara, "/extract-issues create all")
    assert meeting.titles == ["Add a sitemap", "Compress the images"]
    assert f"#issuecomment-{said.id}" in meeting.created[1].body


def test_a_comment_s_link(open_notes, github, repo, sam):
    other = open_notes("Hello")
    said = other.say(sam, "TODO: renew the certificate")
    meeting = open_notes()
    meeting.say(
        sam, f"/extract-issues {github.url}/{repo.full_name}/issues/{other.issue.number}#issuecomment-{said.id}"
    )
    assert "Renew the certificate" in meeting.list.body


@pytest.mark.parametrize("path", ["docs/plan b.md", "`./docs/plan b.md`", "{home}/blob/main/docs/plan%20b.md"])
def test_a_file_is_linked_by_line_at_its_commit(open_notes, new_repo, github, sam, path):
    repo = new_repo(files={"docs/plan b.md": "\ufeff# Next steps\r\n\r\n- Add a changelog\r\n"})
    meeting = open_notes(repo=repo)
    meeting.say(sam, "/extract-issues " + path.format(home=f"{github.url}/{repo.full_name}"))
    assert f"/blob/{repo.branches['main']}/docs/plan%20b.md?plain=1#L3-L3" in meeting.list.body


@pytest.mark.parametrize(
    ("argument", "answer"),
    [
        ("docs/missing.md", "no file `docs/missing.md`"),
        ("../../other/repo/notes.md", "not a valid name or path"),
        ("{url}/other/repo/issues/1#issuecomment-5", "in this repository"),
        ("#999", "not in this repository"),
        ("Thanks, everyone!", "Found no work"),
        ("create 1", "no list here"),
    ],
)
def test_what_cannot_be_read_gets_one_line(open_notes, github, sam, argument, answer):
    meeting = open_notes()
    meeting.say(sam, "/extract-issues " + argument.format(url=github.url))
    assert answer in meeting.answer
    assert meeting.lists == []


def test_a_second_run_proposes_only_what_is_new(proposed, sam, tara):
    proposed.say(tara, "/extract-issues create 1")
    proposed.say(sam, "/extract-issues")
    assert "Nothing new" in proposed.answer
    sam.edit_issue(proposed.issue, body="We need to translate the emails.\n\n" + proposed.issue.body)
    proposed.say(sam, "/extract-issues")
    assert "**1 new proposal**" in proposed.list.body
    assert "Translate the emails" in proposed.list.body


def test_item_one_of_two_notes_on_one_issue(open_notes, tara):
    meeting = open_notes()
    for note in ("Add a sitemap", "Remove the old importer"):
        meeting.say(tara, f"/extract-issues {note}")
        meeting.say(tara, "/extract-issues create 1")
    assert meeting.titles == ["Add a sitemap", "Remove the old importer"]


def test_a_quoted_command_and_a_mended_typo_run_nothing(open_notes, server, sam):
    meeting = open_notes()
    meeting.say(sam, "> /extract-issues\n\nthanks")
    assert meeting.lists == []
    sam.edit_comment(meeting.say(sam, "/extract-issues Add a sitemp"), "/extract-issues Add a sitemap")
    server.settle()
    assert len(meeting.lists) == 1


def test_a_huge_list_is_capped_and_goes_on_with_the_next_run(open_notes, sam):
    meeting = open_notes("\n".join(f"- Add widget number {number}" for number in range(1, 2001)))
    meeting.say(sam, "/extract-issues")
    assert "more did not fit" in meeting.list.body
    meeting.say(sam, "/extract-issues")
    assert "**1.** Add widget number 51 " in meeting.list.body


def test_long_items_are_capped_by_size(open_notes, sam):
    meeting = open_notes("\n".join(f"- Add widget number {number}. {'<&> ' * 290}" for number in range(50)))
    meeting.say(sam, "/extract-issues")
    assert "more did not fit" in meeting.list.body
    assert "**Create**" in meeting.list.body


def test_it_can_be_switched_off(open_notes, new_repo, sam):
    meeting = open_notes(repo=new_repo("features: {extract_issues: false}"))
    meeting.say(sam, "/extract-issues")
    assert "switched off" in meeting.answer


def test_a_proposal_that_an_issue_covers_starts_unticked(open_notes, sam):
    existing = open_notes("", title="Search box for the dashboard").issue
    meeting = open_notes()
    meeting.say(sam, "/extract-issues")
    (line,) = (line for line in meeting.list.body.splitlines() if line.startswith("- [ ] **1.**"))
    assert f"may be covered by #{existing.number}" in line


def test_notes_are_offered_the_command(open_notes):
    assert "/extract-issues" in open_notes().issue.comments[0].body
    assert "/extract-issues" not in open_notes("It crashes.", title="Crash on save").issue.comments[0].body


def test_a_list_that_could_not_be_posted_is_still_new(open_notes, maya):
    meeting = open_notes()
    maya.lock(meeting.issue)
    meeting.say(maya, "/extract-issues")
    maya.unlock(meeting.issue)
    meeting.say(maya, "/extract-issues")
    assert "**4 proposals**" in meeting.list.body


def test_an_answer_needs_no_reaction_beside_it(open_notes, sam):
    meeting = open_notes()
    commands = [meeting.say(sam, words) for words in ("/extract-issues", "/extract-issues all is well")]
    assert "Found no work" in meeting.answer
    assert [command.reactions for command in commands] == [[], []]
