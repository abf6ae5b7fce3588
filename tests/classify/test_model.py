import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.classify.classifier import classify
from bot.classify.record import IssueSource, UserInteraction, classification_record
from bot.classify.result import CodeContext, Evidence
from bot.text.reading import read_issue

NOISY_LOG = "```\n" + "migrate: cache warm, migration slow\n" * 30 + "Error: exit 1\n```"


def classified(title, body=None, **evidence):
    return classify(read_issue(title, body), Evidence(**evidence))


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize(
    ("title", "body", "task_type"),
    [
        ("Crash on save", "- [ ] Performance\n- [ ] Migration", "development"),
        ("Wrong total", "- [x] I searched for duplicates and upgraded to the latest version", "development"),
        ("Wrong total", "<!-- slow? migrate?\n/classify research -->", "development"),
        ("Not a performance problem: the total is wrong", None, "development"),
        ("Crash after upgrading to 2.0", None, "development"),
        ("Show the author name in Slowpoke", None, "development"),
        ("The job stops halfway", NOISY_LOG, "development"),
        ("Speed up search", None, "performance"),
    ],
)
def test_misleading_words_do_not_decide(title, body, task_type, rules):
    assert classify(read_issue(title, body), rules=rules).task_type == task_type


@pytest.mark.parametrize(
    ("title", "task_type"),
    [
        ("Invoices show last month's address", "development"),
        ("Investigate the crash in the invoice job", "development"),
        ("Implement the finished design for the cart", "development"),
        ("Fix typo on the login page", "development"),
        ("Rather than optimizing the query, remove the button", "development"),
        ("Performance is fine but the totals are wrong", "development"),
        ("Optimising the invoice query", "performance"),
        ("The cart takes 9 seconds to open", "performance"),
        ("Migrating invoices from MySQL to Postgres", "migration"),
        ("Bump left-pad from 1.1.0 to 1.3.0", "migration"),
        ("[Spike] Tax providers", "research"),
        ("Document how refunds work", "research"),
        ("Wireframes and user flow for refunds", "product-design"),
    ],
)
def test_each_type_is_recognised(title, task_type):
    assert classified(title).task_type == task_type


def test_a_form_changes_nothing():
    form = "### Performance checklist\n- [x] I have profiled it\n### What is slow?\n{}\n### Design\n_No response_"
    words = "The total is wrong when a coupon is used."
    assert classified("Wrong total", form.format(words)) == classified("Wrong total", words)


def test_a_log_is_evidence_of_a_bug_only():
    assert classified("The job stops", NOISY_LOG) == classified("The job stops", "```\nError: exit 1\n```")


@pytest.mark.parametrize(
    "title",
    [
        "La aplicación es muy lenta al cargar",
        "Migration der Datenbank auf PostgreSQL",
        "Optimiser la performance du cache",
        "Upgrade naar React 18",
        "Crash aplikacji",
        "Fix lỗi crash app",
        "Приложение падает при запуске",
        "Migrate データベースを PostgreSQL に移行する",
        "Rakendus jookseb kokku salvestamisel",
        "Error inesperado",
        "Feature Wunsch",
    ],
)
def test_another_language_gets_low_confidence(title):
    result = classified(title, labels=("performance",))
    assert result.level() == "low"
    assert "English" in result.reasoning


@pytest.mark.parametrize("title", ["Fix frobnicator", "Frobnicator crashes again"])
def test_one_unknown_name_is_not_another_language(title):
    assert "English" not in classified(title).reasoning


def test_one_accented_word_is_not_another_language():
    assert classified("Speed up résumé upload").level() == "high"


def test_quoted_foreign_text_in_an_english_issue_is_fine():
    assert classified("Crash when the name is `Приложение`", 'The dialog says "Ошибка записи".').level() == "high"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("How do I speed up my slow queries?", None),
        ("[Question] Upgrade to 3.0", None),
        ("Does this support Postgres?", None),
        ("Why is the dashboard so slow?", None),
        ("Error on start", "It stops at once. " * 80 + "What am I doing wrong?"),
        ("Add a proxy", "How can I set one? Thanks"),
    ],
)
def test_a_support_question_is_never_high(title, body):
    result = classified(title, body)
    assert result.level() != "high"
    assert "question" in result.reasoning


@pytest.mark.parametrize("evidence", [{"labels": ("area: Performance",)}, {"issue_type": "Performance"}])
def test_a_label_or_issue_type_is_evidence_and_is_named(evidence):
    result = classified("Rework the query planner", **evidence)
    assert result.task_type == "performance"
    assert 'Performance"' in result.reasoning


def test_a_polite_request_is_not_a_question():
    assert "question" not in classified("Could you add a dark theme?").reasoning


def test_without_keywords_the_reason_names_the_words_that_counted():
    assert '"logback"' in classified("Logback everywhere").reasoning


def test_a_label_does_not_outweigh_clear_words():
    assert classified("Crash on save", labels=("design",)).task_type == "development"


def test_an_error_found_in_the_code_supports_development():
    found = classified("Look at the slow import error", code=CodeContext(errors_found=("no such row",)))
    assert found.probabilities[0] > classified("Look at the slow import error").probabilities[0]


def test_keywords_are_the_authors_own_and_the_reason_quotes_them():
    result = classified("Optimising the orders page", "The load time is awful.")
    assert result.keywords == ("optimising", "load time")
    assert '"optimising"' in result.reasoning


def test_a_repositorys_decisions_can_change_the_answer_and_the_reason_says_so():
    result = classify(read_issue("Search is slow", None), adapt=lambda _: (0.9, 0.1, 0, 0, 0))
    assert result.task_type == "development"
    assert "past decisions" in result.reasoning


@given(st.text(max_size=60), st.text(max_size=200), st.booleans())
def test_any_text_gets_a_result(title, body, rules):
    result = classify(read_issue(title, body), rules=rules)
    assert 0 < result.confidence <= 98
    assert result.reasoning


def test_the_record_keeps_an_override():
    source = IssueSource("github", "#7", "Search is slow", ("p1",))
    code = CodeContext(component_found=False, errors_found=("no such row",))
    record = classification_record(classified("Search is slow"), code, source, UserInteraction("high", "research"))
    assert record["task_type"] == "research"
    assert record["user_interaction"] == {
        "confirmation_level": "high",
        "user_confirmed": True,
        "user_overrode": True,
        "original_classification": "performance",
    }
    assert record["context_analysis"] == {
        "codebase_search_performed": True,
        "component_found": False,
        "error_patterns_found": ["no such row"],
        "git_history_relevant": "not-checked",
    }
    assert record["issue_source"]["labels"] == ["p1"]
