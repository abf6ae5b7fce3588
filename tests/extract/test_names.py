"""A name can be filed as it is. All notes here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.extract.grammar import is_statement, protect
from bot.extract.notes import extract_issues
from bot.extract.shortening import shortened
from bot.extract.tagging import TAGS, tagged


def names(note, **options):
    return [each.name for each in extract_issues(note, **options).proposals]


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("Add a cache, the API is slow", "Add a cache"),
        (
            "## Bugs\n\n- The scheduler assigns and pins each of the virtual processors on its own when it starts, "
            "but the assignment cannot be changed",
            "Fix the bug where the assignment cannot be changed",
        ),
        ("Furthermore the old importer should be deleted.", "Delete the old importer"),
        ("Keys expire after a year (TODO: document how to renew a key).", "Document how to renew a key"),
        (
            "Edit the project templates to have strict mode switched on in the configuration of every new project",
            "Edit the project templates to have strict mode switched on in the configuration of every new project",
        ),
        ("We need a sitemap, ideally a generated one.", "Add a sitemap"),
        ("Investigate why the autoscaler didn't kick in.", "Investigate why the autoscaler didn't kick in"),
        ("AI: ping legal re: the licence", "Ping legal about the licence"),
        ("- [ ] Benchmarks vs. Lua and Python", "Add benchmarks vs. Lua and Python"),
        ("## Action items\n1. How to resize the disk [issue](https://a.example/2)", "Document how to resize the disk"),
        ("Kim to comment on the cache is never cleared #4", "Comment on “the cache is never cleared”"),
        ("We need someone to own the upgrade.", "Find someone to own the upgrade"),
        ("Let's have the exporter skip the header.", "Have the exporter skip the header"),
        ("Search, export and help should be hidden by default.", "Hide search, export and help by default"),
        ("## TODO\n- parser: better error messages", "Improve error messages (parser)"),
        ("I'd like to get the RFC merged before the release, will ping reviewers", "Merge the RFC before the release"),
        ("## TODO\n- Windows", "Support Windows"),
        (
            "We should write a thin layer over the storage drivers to keep pieces of the index in memory until a "
            "reader asks for them.",
            "Write a thin layer over the storage drivers",
        ),
    ],
)
def test_it_ends_where_the_phrase_does(note, name):
    assert names(note) == [name]


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("The retry logic is old and should be rewritten.", "Rewrite the retry logic"),
        ("Once panes can be dragged, we should let them be docked.", "Let panes be docked"),
        ("We added a timeout check. We should skip this check on main.", "Skip the timeout check on main"),
        (
            "The export crashes on empty files. We need to fix this.",
            "Fix the export crashing on empty files",
        ),
        ("On release branches, we should skip this check.", "Skip the check on release branches"),
        ("We plan to rework the log output to make this problem rarer.", "Rework the log output"),
        ("## Large files\n\nThis is something that we would like to support.", "Support large files"),
    ],
)
def test_a_pronoun_gives_way_to_what_it_means(note, name):
    assert names(note)[-1] == name


def test_the_issue_s_title_serves_for_a_heading_unless_it_only_names_the_meeting():
    note = "We want to require them for the VPN."
    assert names(note, title="Hardware keys") == ["Require hardware keys for the VPN"]
    assert names(note, title="Meeting notes") == ["Require them for the VPN"]


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("Workers retry forever when the queue is down.", "Fix workers retrying forever when the queue is down"),
        ("The avatar is blurry on retina screens.", "Fix the bug where the avatar is blurry on retina screens"),
        ("## Bugs\n- Pasting text garbles the status bar", "Fix the bug where pasting text garbles the status bar"),
        (
            "## Bugs\n- More than one level of nesting in the settings file is read as a single key with dots in it",
            "Fix: more than one level of nesting in the settings file is read as a single key with dots in it",
        ),
    ],
)
def test_a_bug_told_as_plain_description(note, name):
    assert names(note) == [name]


def test_beside_plain_bugs_a_mere_only_is_one_too():
    note = "- The invoice shows the wrong currency\n- Emails go out twice\n- The list only has 100 rows\n- Kim is happy"
    assert len(names(note)) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The importer drops empty rows", True),
        ("tokens never expire", True),
        ("A flag that hides the rows it skips", False),
        ("Make sure the build is green", False),
        ("Better logs, now it prints nothing", False),
    ],
)
def test_only_the_main_clause_makes_a_statement(text, expected):
    assert is_statement(text) is expected


@given(st.text(alphabet="ab AB.,(`)'-é1", max_size=200))
def test_every_word_gets_one_tag(text):
    said = tagged(protect(text))
    assert len(said.tags) == len(said.words) == len(said.starts) - 1
    assert set(said.tags) <= {*TAGS, "("}


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("## TODO\n- Switch from make to just", "Switch from make to just"),
        ("## TODO\n- Time out requests to the mirror", "Time out requests to the mirror"),
        ("## TODO\n- PR to remove the legacy endpoint", "Remove the legacy endpoint"),
        ("## TODO\n- Onboarding tour for new users", "Add onboarding tour for new users"),
        ("## TODO\n- Performance: the diff is quadratic", "Improve performance"),
        ("## TODO\n- Invite Dana to the next meeting", "Invite Dana to the next meeting"),
        ("## TODO\n- No more merging on the day of a release", "Stop merging on the day of a release"),
        ("- [ ] Kim to either close or update #512", "Close or update #512"),
        ("## Known issues\n- Large files are slow to open", "Speed up opening large files"),
        ("## Open questions\n- how errors cross the boundary", "Decide how errors cross the boundary"),
        ("## Open questions\n- What about Windows paths?", "Consider Windows paths"),
        ("Users have asked for a way to export their settings.", "Allow users to export their settings"),
        ("It may be worth revisiting the decision to keep two caches.", "Revisit the decision to keep two caches"),
        ("It might be useful for the registry to reject symlinks.", "Make the registry reject symlinks"),
        ("The converter should be registered out of the box.", "Register the converter out of the box"),
        ("Next week we'll be focusing on getting uploads working.", "Get uploads working"),
        ("## Bugs\n- The button overlaps the footer", "Fix the button overlapping the footer"),
        ("## TODO\n- no tests at all for the webhook", "Add tests for the webhook"),
        ("## TODO\n- too many feature flags", "Reduce feature flags"),
        ("Action for everyone: enable 2FA", "Enable 2FA"),
        ("We need to be alerted when a disk fills up.", "Alert when a disk fills up"),
        ("- kpark: I think the first thing to do is to list the invariants.", "List the invariants"),
        ("The plan is for kpark to prototype the cache.", "Prototype the cache"),
        ("One thing we could try is caching the nodes.", "Cache the nodes"),
        ("The page shows old plans. We need to send them the form.", "Send them the form"),
        ("## Bugs\n- The sample database does not yet exist", "Fix the sample database not existing"),
        ("@kim is busy. It needs to be figured out how plugins load.", "Figure out how plugins load"),
        (
            "## Allocators\n\nThe cookbook should be updated to show how to do this.",
            "Update the cookbook to show how to do this (Allocators)",
        ),
        ("## TODO\n- exporter: flip the default, nuke the flag", "Flip the default, nuke the flag (exporter)"),
        ("The code should be as portable as possible.", "Make the code as portable as possible"),
        ("It'd be great if cases like nested locks would be supported.", "Support cases like nested locks"),
        ("We plan to add a hook in order to notify clients.", "Add a hook in order to notify clients"),
        ("## Limitations\n\nWe don't have a wiki currently.", "Add a wiki"),
        ("We need to add new colours, but not sure if that can wait.", "Add new colours"),
        ("We want fast access to all data.", "Add fast access to all data"),
    ],
)
def test_it_says_what_the_note_means(note, name):
    assert names(note) == [name]


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("## Const generics\n- Would like to stabilize by the end of the year.", "Stabilize const generics"),
        ("## Unwinding\n- Kim is going to update the tracking issue.", "Update the tracking issue (unwinding)"),
        ("## Windows support\nWe want to run the tests there too.", "Run the tests there (Windows support)"),
        ("## Better errors\nThese need to be replaced with plain words.", "Replace errors with plain words"),
    ],
)
def test_what_a_discussion_leaves_unsaid_comes_from_its_heading(note, name):
    assert [each.lower() for each in names(note)] == [name.lower()]


@pytest.mark.parametrize(
    ("entry", "name", "owner"),
    [
        ("kpark: talk to Lee about the licence", "Talk to Lee about the licence", "kpark"),
        ("Kim Park (kpark): schedule the retro", "Schedule the retro", "Kim Park (kpark)"),
        ("@kim split the proposal in two", "Split the proposal in two", "@kim"),
        ("Everyone: read the new charter", "Read the new charter", None),
    ],
)
def test_an_owner_is_kept_out_of_it(entry, name, owner):
    [proposal] = extract_issues(f"## Action items\n- {entry}").proposals

    assert (proposal.name, proposal.owner) == (name, owner)


def test_lines_typed_without_bullets_or_stops_stay_apart():
    note = (
        "they love the new editor but the export to PDF is broken for tables that are wider than a page\n"
        "asked about the plans again and about what a renewal would cost\n"
        "would like to be able to schedule reports\n"
        "search is too slow\n"
        "maybe offer a training session?"
    )

    assert names(note)[1:] == ["Make it possible to schedule reports", "Speed up search", "Offer a training session"]


@pytest.mark.parametrize(
    "note",
    [
        "The change removed a header that the gateway needs to route requests.",
        "## Next steps\n- Then the parser.\n- Revisit in 6 weeks.",
        "We agreed that:\n- Kim owns the migration",
        "We still need one for the old branch.",
        "**What could have gone better**\n\n- Nobody knew who owned the packages",
        "## Plans\n- Kim: Could be like the importer, which has plugins",
        "Should Debian not continue to ship version 2?",
        "Will anybody in the community be inconvenienced?",
    ],
)
def test_what_would_make_no_name_is_not_proposed(note):
    assert names(note) == []


def test_a_long_condition_with_a_comma_in_a_number_is_shortened():
    symptom = "scheduler queue bookkeeping metadata consistency verification routine output table headers overflow"
    assert shortened(f"if 1,000 unrelated, {symptom}") == symptom
