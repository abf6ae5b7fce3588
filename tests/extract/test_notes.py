"""One model-written note for each kind of writing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.extract.data import load_table
from bot.extract.labels import repository_labels
from bot.extract.names import imperative_name
from bot.extract.notes import extract_issues, looks_like_notes

R, D, A = "RECOMMENDED", "DEFAULT", "ALTERNATIVE"


def proposals(note):
    return extract_issues(note).proposals


@pytest.mark.parametrize(
    ("note", "name", "confidence"),
    [
        (
            "In the coming weeks we are going to split the\nzone into modules, so that it is safer.",
            "Split the zone into modules",
            R,
        ),
        ("Don't forget to rotate the staging key by Friday.", "Rotate the staging key", R),
        ("Can someone look into the slow nightly build?", "Look into the slow nightly build", R),
        ("AI(Tom): check whether restores work", "Check whether restores work", R),
        ("Support Python 3.13 and 3.14", "Support Python 3.13 and 3.14", R),
        ("## Roadmap for v2.0 (2027)\n\n- Fix the build on ARM", "Fix the build on ARM", R),
        ("Authentication should use JWT", "Use JWT for authentication", D),
        ("Maybe we should consider caching?", "Consider caching", A),
        ("Things to do\n\n o add a dark theme", "Add a dark theme", R),
        ("Lee asked if we could publish the minutes sooner.", "Publish the minutes sooner", A),
        ("## Plans\n\n- Keys are going to be stored in the vault.", "Store keys in the vault", D),
        ("The importer should be documented.", "Document the importer", D),
        ("Old sessions should be deleted.", "Delete old sessions", D),
        ("The report must include refunds.", "Add refunds to the report", D),
        ("Errors should never be silently ignored.", "Prevent errors from being silently ignored", D),
        ("The welcome email needs a rewrite.", "Rewrite the welcome email", D),
        ("It would be great if users could pin a tab.", "Allow users to pin a tab", D),
        ("The app crashes when the phone is rotated.", "Fix the app crashing when the phone is rotated", D),
        ("The upload test is flaky on Windows.", "Fix the flaky upload test on Windows", D),
        ("It might be worth adding shortcuts.", "Add shortcuts", A),
        ("It might be advantageous to index the owner column.", "Index the owner column", A),
        ("- Sam still to write the upgrade guide", "Write the upgrade guide", R),
        ("What about a sample project?", "Add a sample project", A),
        ("## Bugs\n\n- `print` doesn't flush", "Fix `print` not flushing", R),
        ("## Bugs\n\n- Crash when the window is resized", "Fix crash when the window is resized", R),
        ("Next month we'll be adding support for ARM.", "Add support for ARM", R),
        ("- Mount options need to be validated", "Validate mount options", D),
        ("- [ ] 修复登录错误", "修复登录错误", D),
        ("## TODO\n\n- Pattern matching", "Add pattern matching", D),
        ("## Roadmap\n\n- Migration of the wiki to Git", "Migrate the wiki to Git", D),
        ("## Open questions\n\n- How should we version the file?", "Decide how to version the file", A),
        ("## What went wrong\n\nThere was no runbook for restores.", "Write runbook for restores", D),
        ("We need to work on:\n\n- Reducing the startup time", "Reduce the startup time", R),
        ("We need to fix:\n\n- the footer on mobile", "Fix the footer on mobile", R),
        ("## Planned\n\n### Add SAML login\n\nCustomers ask for it.", "Add SAML login", R),
        ("**Attendees**\n\nKim, Lee\n\nThe importer should be documented.", "Document the importer", D),
        ("## Announcements\n\nWe plan to retire the old runners.", "Retire the old runners", R),
        ("# Dropped connections\n\n## 4.1 Proxy\n\n- Raise the timeout (@kim)", "Raise the timeout (Proxy)", R),
        ("- Replace the runners\n  - Sam: they are old\n  - Lee: we should order new disks", "Order new disks", R),
        ("Action items\nBenchmark the merge - Lee", "Benchmark the merge", R),
        ("| Action | Status |\n|-|-|\n| Add a canary | open |\n| Rotate the key | Done |", "Add a canary", R),
        ("The search index is huge, so we should compress it.", "Compress the search index", R),
        ("- Set limits on the pods. We need to pick values.\n  - Check the logs", "Set limits on the pods", R),
        ("Attendees: Kim, Lee\n\n- We need a dashboard for builds", "Add a dashboard for builds", D),
        ("<details><summary>More</summary>We need to add a sitemap.</details>", "Add a sitemap", R),
        (
            "## Testing\n\nWhat helped was the board. We need to move it to our servers.",
            "Move the board to our servers",
            R,
        ),
        ("## March 2\n\n- Kim to update the proposal", "Update the proposal", R),
        ("Kim would like to add a retry option.", "Add a retry option", R),
        ("The consensus was to drop the feature flag.", "Drop the feature flag", R),
        ("Our focus for March is offline editing.", "Work on offline editing", R),
        ("The server does not support TLS yet.", "Support TLS in the server", D),
        ("It might be nice if the bell flashed the icon.", "Make the bell flash the icon", A),
        ("## What went wrong\n\n- It was hard to find the logs.", "Make it easier to find the logs", D),
        ("The exporter should:\n\n- Keep the order of events", "Make the exporter keep the order of events", R),
        ("## Roadmap\n\n### Offline mode\n\nFiles would be kept on the device.", "Add offline mode", D),
        ("## Hardware keys\n\nWe want to require them for the VPN.", "Require hardware keys for the VPN", R),
        ("## TODO\n\n- Timeouts are hard-coded. Make them configurable.", "Make timeouts configurable", R),
        ("## TODO\n\n- GC is slow, rewrite it", "Rewrite GC", R),
        ("## Long names\n\nWe aim to lift this restriction.", "Lift the restriction (Long names)", R),
        ("## Audit logs\n\n- Kim\n  -\n- Lee to draft a proposal", "Draft a proposal (Audit logs)", R),
        ("We should add a sitemap.\n\n## Action items\n\n- Add the sitemap", "Add a sitemap", R),
    ],
)
def test_one_item(note, name, confidence):
    assert [(each.name, each.confidence) for each in proposals(note)] == [(name, confidence)]


@pytest.mark.parametrize(
    "note",
    [
        "",
        "## 2.1.0 - 2023-04-02\n\n### Bug fixes\n\n- Fix a crash on start\n- Add proxies",
        "- Add proxies by @kim in #12\n- Fix the footer by @lee in #13",
        "- [x] Add a cache\n- ~~Fix the login~~\n- Add a sitemap (done)\n- ✅ Update the docs",
        "## Non-goals\n\n- [ ] Support Windows XP\n- We should rewrite the parser",
        "We decided not to:\n\n- Rewrite the parser",
        "We could add badges. We decided against it.",
        "## Steps to reproduce\n\n1. Open the app\n2. Delete a file",
        "Agenda:\n\n- Review the snapshot proposal",
        "We should have started earlier. This should be fine. If we need to add a node, it takes a minute.",
        "To upgrade, replace the binary. You should see a new menu. Let us know what you think!",
        "## Adding a migration\n\nCreate a file:\n\n```\ntouch a.sql\n```\n\nMigrations must be idempotent.",
        "## Why not an ORM?\n\nWe need to control every query.",
        "- Kim: we should sync offline\n- Lee: we might break users\n- Sam: I want to point out that it is alpha",
        "## Timeouts\n\nSet the `timeout` option to limit each call. The value must be a number. By default there is "
        "no limit. Check the return code to see whether it expired. The option can also be given on the command line, "
        "where it overrides the one in the configuration file.",
        "tool (2.4-1) unstable; urgency=low\n\n  * Fix the build with GCC 13.\n  * Add a man page.\n\n"
        " -- Kim <kim@example.org>  Mon, 3 Mar 2025",
        "Revision history for Tool\n\n1.2  2024-05-01\n  - Add tests for the parser (GH#3)\n  - Fix a leak",
        "The files we need to keep are small.",
        "Users should upgrade. This release needs Python 3.",
        "Release planning went well. Build times are shorter.",
        "```\nTODO: add a cache\n```\n\n<!-- We should add a cache -->",
        "It might be better not to index the owner column.",
        "It would be dangerous to delete the old table. It would make no sense to rename it.",
    ],
)
def test_what_only_looks_like_work(note):
    assert proposals(note) == ()


def test_each_item_of_a_sentence_has_its_own_clause_and_owner():
    found = proposals("Sara is going to draft the guide and Ben will update the chart.")
    assert [(each.name, each.owner) for each in found] == [("Draft the guide", "Sara"), ("Update the chart", "Ben")]
    assert "chart" not in found[0].source_text


def test_among_commands_a_bare_entry_is_work_too():
    found = proposals("- rework the dialog\n- gapless playback\n- remove the tray icon\n- fix the seek bar")
    assert "Add gapless playback" in [each.name for each in found]


def test_a_fault_and_its_remedy_are_one_item_that_quotes_both():
    note = "The nightly build is slow. We should cache the build layers."
    assert [(each.name, each.source_text) for each in proposals(note)] == [("Cache the build layers", note)]


def test_the_description_holds_the_sentences_and_entries_around_it():
    (found,) = proposals("- Finish the server. It only serves text today.\n  - routing\n  - ~~TLS~~")
    assert found.description == "Finish the server. It only serves text today.\n- routing"


def test_a_nested_entry_is_described_with_the_one_above_it():
    (found,) = proposals("- Old runners\n  - Kim will draft the announcement")
    assert found.description == "Old runners\nKim will draft the announcement"


@pytest.mark.parametrize(
    ("note", "priority"),
    [
        ("Fix the export, it is urgent", "high"),
        ("Fix the export of invoices. This is urgent.", "high"),
        ("Fix the export (not urgent)", "low"),
        ("## Nice to have\n\n- Add themes", "low"),
    ],
)
def test_priority(note, priority):
    assert proposals(note)[0].priority == priority


def test_suggested_labels_become_the_repository_s_own():
    existing = ["Enhancement", "area/docs", "wontfix"]
    assert repository_labels(["feature", "documentation", "backend"], existing) == ["Enhancement", "area/docs"]


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("Meeting notes, 3 March", "- Kim to write the guide\n- Add a cache", True),
        ("Thursday", "## Action items\n\n- Write the guide\n- Add a cache", True),
        ("Meeting notes, 3 March", "Nothing came up.", False),
        ("Release notes are wrong", "Please fix the date. Also update the link.", False),
        ("Build takes 20 minutes", "We should cache the layers. We also need to split the tests.", False),
        pytest.param(
            "Thursday", "We talked.\n\n" * 400 + "## Action items\n- Add a map\n- Fix the date", True, id="long"
        ),
        ("Brainstorm", None, False),
    ],
)
def test_looks_like_notes(title, body, expected):
    assert looks_like_notes(title, body) is expected


@pytest.mark.parametrize("colon", ["", ":"])
def test_labels_between_lists_need_no_empty_lines(colon):
    note = "Done:\n- Upgraded node\nAction items:\n- Add alerts\n- Fix flaky tests\nNon-goals:\n- Add SSO"

    assert [proposal.name for proposal in proposals(note.replace(":", colon))] == ["Add alerts", "Fix flaky tests"]


@pytest.mark.parametrize(
    ("note", "names"),
    [
        ("TODO: add retry", ["Add retry"]),
        ("TODO\nfix the login test\nupdate docs", ["Fix the login test", "Update docs"]),
        (
            "Sync 3 Jan\n\nAI: Kim to set up alerts\nAI(lee): write the postmortem\nThat was all.",
            ["Set up alerts", "Write the postmortem"],
        ),
    ],
)
def test_terse_lines_are_told_from_labels_and_dates(note, names):
    assert [proposal.name for proposal in proposals(note)] == names


COMMON = "we it this they the a to be is are and or of add fix adding added cache users Kim @kim AI: Bug: `x` (a)"
VOCABULARY = [*sorted({word for cue in load_table("cues")["cues"] for word in cue["words"].split()}), *COMMON.split()]
STRUCTURE = [
    ".",
    ",",
    "?",
    ":",
    ";",
    "-",
    "(",
    '"',
    "\n",
    "\n\n",
    "\n- ",
    "\n  - [ ] ",
    "\n## TODO\n- ",
    "\n## Bugs\n- ",
    "\n## Open questions\n- ",
]
notes = st.lists(
    st.sampled_from(VOCABULARY) | st.sampled_from(COMMON.split() + STRUCTURE) | st.text(max_size=2), max_size=60
).map(" ".join)


@given(notes)
def test_any_note_gives_short_one_line_names_and_quotes_itself(note):
    for found in proposals(note):
        assert 0 < len(found.name) <= 100
        assert "\n" not in found.name
        assert found.source_text.split()[0] in found.description


@given(notes)
def test_any_clause_gets_a_name(clause):
    assert 0 < len(imperative_name(clause)) <= 100
