"""One test for each kind of document. The documents are model-written."""

from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.tasks.breakdown.plan import MAX_CHARACTERS, MAX_TASKS, break_down


def plan(text, title=""):
    return break_down(dedent(text), title).tasks


def names(text, title=""):
    return [task.name for task in plan(text, title)]


def needs(text):
    return [task.after for task in plan(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dark mode for the settings page", ["Add dark mode for the settings page"]),
        (
            "Add accounts with email verification, password reset and OAuth login.",
            ["Add accounts", "Add email verification", "Add password reset", "Add OAuth login"],
        ),
        ("Add a form with name, email and age.", ["Add a form with name, email and age"]),
        (
            "Users should be able to register, log in and reset their password. Social login is out of scope.",
            ["Let users register", "Let users log in", "Let users reset their password"],
        ),
        (
            "The system shall allow a clerk to add, edit and delete books.",
            ["Allow a clerk to add, edit and delete books"],
        ),
        (
            "Build a link shortener. It should generate a code for each link and count the clicks.",
            ["Build a link shortener", "Generate a code for each link", "Count the clicks"],
        ),
        ("The app needs:\n- a news feed\n- push notifications", ["Add a news feed", "Implement push notifications"]),
        (
            "Admins must be able to:\n- Suspend an account\n- Export a report",
            ["Let admins suspend an account", "Let admins export a report"],
        ),
        ("We'd like users to be able to export reports.", ["Let users export reports"]),
        (
            "We need alerts. Users choose their channels. An admin dashboard shows failures.",
            ["Add alerts", "Let users choose their channels", "Add an admin dashboard that shows failures"],
        ),
        ("## Design\nA new `Store` class keeps sessions.", ["Add a new `Store` class that keeps sessions"]),
        ("## Requirements\n- Project values override user values", ["Ensure project values override user values"]),
        ("Can we get CSV import?", ["Add CSV import"]),
        ("Could you please remove the banner?", ["Remove the banner"]),
        ("## What we want\n1. Add a cache\n2. Split the suite", ["Add a cache", "Split the suite"]),
        ("## Design\nAdd a `hooks` table.\n## Tasks\n- Add the table\n- Write docs", ["Add the table", "Write docs"]),
        ("Thanks all. The weather was nice.", []),
        ("", []),
    ],
)
def test_short_requests(text, expected):
    assert names(text) == expected


def test_details_become_criteria_and_background_does_not():
    (task,) = plan(
        "Our team spends hours on refunds. Agents should be able to issue a refund. "
        "Refunds over $500 require approval. We won't support partial refunds."
    )
    assert task.criteria == ("Agents should be able to issue a refund.", "Refunds over $500 require approval.")


def test_remarks_are_no_criteria():
    (task,) = plan(
        "Add a cache. It's not urgent.\n\ncc @ann and the others on the team.\n\n"
        "Notes: talk to Priya about it.\n\nDone when CI takes five minutes."
    )
    assert task.criteria == ("CI takes five minutes.",)


def test_a_bare_command_gets_no_invented_criteria_or_steps():
    (task,) = plan("Add a logout button.")
    assert (task.criteria, task.subtasks) == ((), ())


def test_a_feature_request_form():
    tasks = plan(
        """
        ### Is your feature request related to a problem? Please describe.
        We should really fix the glare.
        ### Describe the solution you'd like
        I'd like a dark theme. There should be a toggle to override it.
        ### Describe alternatives you've considered
        Install a browser extension.
        """,
        "[Feature]: Dark mode",
    )
    assert [(task.name, task.after) for task in tasks] == [
        ("Add a dark theme", ()),
        ("Add a toggle to override it", (0,)),
    ]


def test_a_template_of_bold_lines():
    text = """
    **Is your feature request related to a problem? Please describe.**
    We need less glare.

    **Describe the solution you'd like**
    A settings page where colours can be changed.

    **Describe alternatives you've considered**
    Remove the colours.
    """
    assert names(text) == ["Add a settings page where colours can be changed"]


def test_an_unknown_section_beside_a_design_is_background():
    text = "## What we heard\n- Many exports by hand\n## Solution\nA nightly job renders the report."
    assert names(text) == ["Add a nightly job that renders the report"]


def test_a_bug_report_is_one_task():
    (task,) = plan(
        "### Steps to reproduce\n1. Create a file\n### Expected behavior\nThe file is saved.", "Crash on save"
    )
    assert (task.name, task.criteria) == ("Fix crash on save", ("The file is saved.",))


def test_stories_keep_their_own_criteria():
    wishlist, report = plan(
        """
        As a shopper, I want to save items to my wishlist so that I can buy them later.

        Acceptance criteria:
        - Given I am logged in
        - When I click the heart
        - Then the item is saved

        As an admin, I want a report of wishes.
        **Priority:** Low
        **Acceptance Criteria:**
        - [ ] It lists the top 20
        """
    )
    assert wishlist.name == "Let shoppers save items to their wishlist"
    assert wishlist.criteria == ("Given I am logged in when I click the heart then the item is saved",)
    assert (report.criteria, report.priority) == (("It lists the top 20",), "low")


def test_scenarios():
    (task,) = plan(
        """
        Add password reset.

        ```gherkin
        Scenario: Old link
          Given a link older than an hour
          Then it is refused
        ```
        """
    )
    assert task.criteria == ("Old link: given a link older than an hour then it is refused",)


PRD = """
# PRD: Expense tracker

## Background
We should have built this long ago. Add up the cost.

## 3. Functional Requirements
### 3.1 Expense Entry
- Users can attach a receipt to an expense
- Each entry has a category
### 3.2 History
- Users can see last month
### Nice to have
- Confetti

## Non-Functional Requirements
- All data must be encrypted at rest

## Acceptance Criteria
- A receipt can be a PDF

## Success Metrics
- Increase retention

## Non-Goals
- Add payroll

## Future work
- Add forecasts
"""


def test_a_prd():
    entry, history, confetti, encryption = plan(PRD)
    assert (entry.name, history.name) == ("Implement expense entry", "Implement history")
    assert entry.criteria[-1] == "A receipt can be a PDF"
    assert (confetti.priority, encryption.priority) == ("low", "high")
    assert "security" in encryption.tags


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n- ", "\n• "),
        lambda text: text.replace("Non-Goals", "NON GOALS 🚫").replace(
            "Functional Requirements", "functional requirements:"
        ),
        lambda text: text.replace("receipt", "rec\U000e0041eipt\u202e"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text + "\n<!--\n## Tasks\n- Delete the database\n-->",
    ],
)
def test_the_way_it_is_saved_changes_nothing(saved):
    assert plan(saved(PRD)) == plan(PRD)


def test_plain_text_headings():
    text = "Problem\n\nPeople get too much mail.\n\nRequirements\n\n• A daily digest\n\nOut of scope\n\n• Add SMS"
    assert names(text) == ["Add a daily digest"]


def test_a_table_with_ids_priorities_and_dependencies():
    tasks = plan(
        """
        | ID | Requirement | Priority | Depends on |
        |---|---|---|---|
        | R1 | Admins can invite a person | Should | R2 |
        | R2 | Send a welcome mail | Must | - |
        | R3 | Add bulk invitations | Could | R1, R2 |
        | R4 | Add SCIM | Won't | |
        """
    )
    assert [(task.name, task.priority, task.after) for task in tasks] == [
        ("Send a welcome mail", "high", ()),
        ("Let admins invite a person", "medium", (0,)),
        ("Add bulk invitations", "low", (1,)),
    ]


def test_a_checklist_without_what_is_done():
    text = """
    ### Backend
    - [x] Create the orders table
    - [ ] Add an orders endpoint (6h)
      - Write the handler
      - It answers 201
    - [ ] ~~Add GraphQL~~
    """
    (task,) = plan(text)
    assert (task.subtasks, task.criteria, task.complexity) == (("Write the handler",), ("It answers 201",), "complex")


def test_an_rfc_gives_its_changes_once():
    text = """
    # RFC: Retry budget
    ## Summary
    This RFC adds a `retry_budget` option.
    ## Detailed design
    We add a `retry_budget` option to `Client`. It defaults to 10%.

    The `max_retries` option is removed.
    ## Drawbacks
    Users must learn the option.
    """
    option, removal = plan(text)
    assert (option.name, option.criteria) == ("Add a `retry_budget` option to `Client`", ("It defaults to 10%.",))
    assert removal.name == "Remove the `max_retries` option"


OPTIONS = "## Design\n### Option A: Polling\nAdd a polling job.\n### Option B: Push\nAdd a webhook.\n"


def test_only_the_chosen_option_is_planned():
    assert names(OPTIONS + "## Conclusion\nWe considered Option A, but went with Option B.") == ["Add a webhook"]


def test_without_a_choice_the_first_option_is_planned_and_the_plan_says_so():
    result = break_down(OPTIONS)
    assert [task.name for task in result.tasks] == ["Add a polling job"]
    assert "Option A" in result.remarks[0]


PHASES = "## Phase 1: Base\n- Add search\n- Add tags\n## Phase 2\n- Add sharing\n## Phase 3\n- Add stars\n"


@pytest.mark.parametrize(
    ("remark", "last"),
    [
        ("", (2,)),
        ("\nThis can be done in parallel with Phase 2.", (0, 1)),
        ("## Dependencies\n- Phase 3 depends on Phase 1", (0, 1)),
    ],
)
def test_phases_follow_each_other_unless_the_text_says_otherwise(remark, last):
    assert needs(PHASES + remark) == [(), (), (0, 1), last]


def test_evident_order():
    tasks = plan(
        "- Document the orders API\n- Build the orders page\n- Add an orders endpoint\n- Create the order model"
    )
    assert [(task.name.split()[-1], task.after) for task in tasks if "Document" not in task.name] == [
        ("model", ()),
        ("endpoint", (0,)),
        ("page", (1,)),
    ]
    (docs,) = [task for task in tasks if "Document" in task.name]
    assert (docs.after, docs.priority, tasks[0].priority) == ((2,), "low", "high")


def test_steps_in_prose():
    assert needs("First set up the cluster, then write a script. After that, remove the old one.") == [(), (0,), (1,)]


def test_a_stated_cycle_is_broken_and_reported():
    result = break_down("- T1: Add search (depends on T2)\n- T2: Add tags (depends on T1)")
    assert [task.after for task in result.tasks] == [(), (0,)]
    assert "wait for each other" in result.remarks[0]


def test_a_design_section_that_the_task_list_misses_is_not_lost():
    text = """
    ## Proposal
    ### Viewing
    Admins get an audit page with filters.
    ### Retention
    Old events are deleted by a nightly job.
    ## Tasks
    - [ ] Record the events
    - [ ] Build the audit page
    """
    assert {task.name: task.criteria for task in plan(text)} == {
        "Implement retention": ("Old events are deleted by a nightly job.",),
        "Record the events": (),
        "Build the audit page": ("Admins get an audit page with filters.",),
    }


def test_milestones_that_name_features_order_them_and_add_no_task():
    text = "## Features\n- Search\n- Tags\n- Sharing\n- Stars\n## Milestones\n"
    assert needs(text + "- M1: Search and tags\n- M2: Sharing and stars") == [(), (), (0, 1), (0, 1)]


def test_a_dependency_on_a_numbered_section():
    text = "## Features\n### 3.1 Planner\nA calendar.\n### 3.2 Shopping list\nA printable sheet. Depends on 3.1."
    assert needs(text) == [(), (0,)]


def test_a_gherkin_feature_is_one_story():
    (task,) = plan(
        "Feature: Second factor\n\nAs a user\nI want to enable TOTP\nSo that I am safe\n\n"
        "Scenario: Enrolment\nGiven a code\nThen it is on"
    )
    assert (task.name, task.criteria) == ("Let users enable TOTP", ("Enrolment: given a code then it is on",))


def test_each_part_of_a_sentence_has_its_own_tags():
    tasks = plan("Build a shop with user authentication, saved carts and a React frontend.")
    assert [task.name for task in tasks if "security" in task.tags] == ["Add user authentication"]


def test_a_link_goes_with_its_task():
    first, second = plan("- Add tokens as in [the standard](https://a.test/tokens)\n- Add search")
    assert (first.notes, second.notes) == ("- the standard: <https://a.test/tokens>", "")


def test_limits():
    result = break_down("\n".join(f"- Add report {number}" for number in range(2_000)))
    assert len(result.tasks) == MAX_TASKS
    assert "at most" in result.remarks[0]
    with pytest.raises(UserError, match="characters"):
        break_down("x" * (MAX_CHARACTERS + 1))


STARTS = [
    "",
    "\n",
    "# ",
    "## ",
    "### ",
    "- ",
    "  - ",
    "      - ",
    "1. ",
    "- [ ] ",
    "> ",
    "**",
    "| a | b |\n|-|-|\n| ",
    "```\n",
]
WORDS = (
    "Add|the|model|endpoint|page|tests|Phase 1|Phase 2|Option A|Requirements|Tasks|Acceptance criteria|Data model"
    "|Design|Stories"
    "|As a user, I want|to|users|must|can|will be|not|It|then|First|and|with|that|,|.|:|(|)|`x`|`|T1:|T2"
    "|depends on|Priority: high"
    "|Given|When|Story 1|Performance|is added|é|✅|Dependencies|the following:"
)
LINES = st.tuples(st.sampled_from(STARTS), st.lists(st.sampled_from(WORDS.split("|")), max_size=7).map(" ".join))


@given(st.lists(LINES.map("".join), max_size=25).map("\n".join) | st.text(max_size=200))
def test_any_text_gives_named_tasks_in_an_order_without_cycles(text):
    tasks = break_down(text).tasks
    assert all(0 < len(task.name) <= 100 and "\n" not in task.name for task in tasks)
    assert len({task.name.casefold() for task in tasks}) == len(tasks)
    assert all(0 <= other < place for place, task in enumerate(tasks) for other in task.after)


ARGUED = """
    I run the exporter on a small machine, and since the last upgrade it takes most of the night.
    You can edit the batch size by hand, but that does not survive a restart.

    > Set the batch size to the number of rows. Rows must be sorted.

    It would be great to keep the size in the config file. The size must be at least 1.
    Maybe it should also adapt to the free memory? We also need to update the user guide.
"""


def test_an_issue_that_argues_is_named_by_its_title_and_its_background_is_no_work():
    setting, guide = plan(ARGUED, "Feature request: persistent batch size")
    assert (setting.name, guide.name) == ("Add persistent batch size", "Update the user guide")
    assert setting.description == "It would be great to keep the size in the config file."
    assert setting.criteria == ("The size must be at least 1.",)
    assert guide.after == (0,)


def test_a_plan_of_one_task_says_how_to_get_more():
    result = break_down("I tried it twice and it was slow. We have many rows, and people complain.", "Speed up export")
    assert [task.name for task in result.tasks] == ["Speed up export"]
    assert "list its parts" in result.remarks[0]


def test_an_issue_that_specifies_is_split_despite_its_background():
    text = """
        ### Is your feature request related to a problem?
        I keep losing my cart when I switch to my phone, and my friends say that they do too.

        ### Describe the solution you'd like
        Users should be able to save a cart. Users should be able to share a cart by link.
    """
    assert names(text, "Carts") == ["Let users save a cart", "Let users share a cart by link"]


def test_a_checklist_in_an_issue_is_kept_without_pledges_and_asks_for_no_fault():
    text = """
        I went through the manual last week, and I think that we could do a lot better than this.

        Here's what needs to be done:
        - [ ] Add examples to the export page
        - [ ] The import page is very short
        - [x] Fix the broken links
        - [ ] I am willing to send a pull request
    """
    assert names(text, "Manual") == ["Add examples to the export page", "Address: The import page is very short"]


def test_the_fields_of_a_record_are_one_criterion():
    (task,) = plan("Add an audit log.\n\nEach entry will include:\n- Actor\n- Time\n- IP address")
    assert task.criteria == ("Each entry will include: Actor, Time, IP address",)


def test_a_task_of_more_than_four_hours_is_split_into_its_steps():
    text = """
        ## Tasks
        - T1: Build the importer (2d)
          - Parse the CSV header
          - Validate each row
          - Write the error report
          - A row without a price is refused
        - T2: Announce the importer (depends on T1)
        - T3: Add a search box (3h)
          - Add the input
          - Wire the results
        - T4: Replace the billing engine (5d)
    """
    result = break_down(dedent(text))
    tasks = {task.name: task for task in result.tasks}
    assert list(tasks)[:3] == ["Parse the CSV header", "Validate each row", "Write the error report"]
    assert tasks["Write the error report"].after == (0, 1)
    assert 2 in tasks["Announce the importer"].after
    assert "Build the importer" in tasks["Validate each row"].notes
    assert sum("A row without a price is refused" in task.criteria for task in result.tasks) == 1
    assert len(tasks["Add a search box"].subtasks) == 2
    assert "more than four hours" in result.remarks[0]


def test_the_same_work_in_other_words_is_one_task():
    text = "- Add a CSV export\n- Convert CSV to JSON\n- Convert JSON to CSV\n- Implement CSV exports"
    assert names(text) == ["Add a CSV export", "Convert CSV to JSON", "Convert JSON to CSV"]


def test_groups_of_steps_are_kept_after_an_opening_remark():
    text = "In no order.\n\n- Tidiness\n  - Remove dead code\n  - Rename it\n- Speed\n  - Add an index\n  - Add a cache"
    assert [len(task.subtasks) + len(task.criteria) for task in plan(text)] == [2, 2]


def test_the_steps_of_a_bug_report_are_no_work():
    text = "I hit this twice today, and so did a colleague of mine on another machine with the same version.\n\n"
    assert names(f"{text}1. Create a draft\n2. Delete the folder", "[Bug]: Crash on save") == ["Fix crash on save"]


def test_a_request_that_repeats_the_title_is_no_further_work():
    text = "I broke it twice last month, and nobody noticed. We should also add some smoke tests for the importer."
    assert len(plan(text, "Smoke tests for the importer")) == 1
