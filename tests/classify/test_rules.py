import pytest

from bot.classify.classifier import classify
from bot.classify.result import CodeContext, Evidence
from bot.text.reading import read_issue


def by_rules(title, **evidence):
    return classify(read_issue(title, None), Evidence(**evidence), rules=True)


@pytest.mark.parametrize(
    ("title", "task_type", "confidence"),
    [
        ("The total looks odd", "development", 50),
        ("Search is slow", "performance", 65),
        ("Slow, slow, SLOW search", "performance", 65),
        ("Fix login bug", "development", 75),
        ("Fix the crash bug", "development", 80),
        ("Fix the crash bug and its error", "development", 85),
        ("Fix slow search latency", "performance", 65),
        ("Fix slow latency, research it", "performance", 55),
        ("Move from the old queue to Kafka", "migration", 65),
        ("Pros and cons of a spike", "research", 75),
        ("Wireframe the user journey", "product-design", 75),
        ("fix bug broken error crash defect regression timeout exception", "development", 98),
    ],
)
def test_confidence_follows_the_formula(title, task_type, confidence):
    result = by_rules(title)
    assert (result.task_type, result.confidence) == (task_type, confidence)


@pytest.mark.parametrize(
    ("evidence", "boost"),
    [
        ({"labels": ("kind/bug",)}, 5),
        ({"issue_type": "Bug"}, 5),
        ({"labels": ("performance", "p1")}, 0),
        ({"code": CodeContext(component_found=True)}, 10),
        ({"code": CodeContext(component_found=False)}, 0),
        ({"code": CodeContext(errors_found=("no such row",))}, 20),
        ({"code": CodeContext(stack_trace_verified=True)}, 15),
        ({"code": CodeContext(exception_handling_found=True)}, 10),
    ],
)
def test_evidence_raises_the_confidence(evidence, boost):
    assert by_rules("Crash on save", **evidence).confidence == 65 + boost


def test_errors_in_the_code_do_not_support_other_types():
    assert by_rules("Search is slow", code=CodeContext(errors_found=("no such row",))).confidence == 65


def test_context_breaks_a_tie():
    assert by_rules("Fix slow search", labels=("perf",)).task_type == "performance"
    assert by_rules("Fix slow search", code=CodeContext(stack_trace_verified=True)).task_type == "development"


def test_an_unbroken_tie_is_never_high():
    result = by_rules("fix bug error crash defect slow latency faster throughput bottleneck")
    assert result.level() == "medium"
    assert "Tied" in result.reasoning


def test_the_result_names_its_keywords_and_its_sum():
    result = by_rules("Speed up the slow build")
    assert result.keywords == ("speed up", "slow")
    assert "2 performance keywords +25, competing development keywords -10" in result.reasoning
