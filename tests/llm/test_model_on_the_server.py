"""The commands with a model configured. One server serves each test, since it takes seconds to start."""

import psutil
import sqlalchemy as sa

from bot.store.model_usage import model_usage

NOTE = "We should add a CSV export for invoices. <!-- hidden words -->"
TASK = {
    "quote": "add a CSV export",
    "name": "Write the exporter for @kim </details> #1",
    "description": "Turn invoices into rows.",
    "criteria": ["a CSV export for invoices", "Made up by the model"],
    "subtasks": [],
    "tags": ["backend"],
    "priority": "high",
    "complexity": "simple",
    "depends_on": [1],
}
ISSUE = TASK | {"name": "Write the exporter", "confidence": "RECOMMENDED", "labels": [], "rationale": "Asked for"}


class Shop:
    def __init__(self, server, name, config=""):
        self.server = server
        files = {".github/triagist.yml": f"features:\n  classify: false\n{config}"}
        self.repo = server.github.repository(name, files=files)
        self.maya = server.github.member(self.repo, "maya", "write")

    def answer(self, command):
        self.issue = self.maya.open_issue(self.repo, "Exports", NOTE)
        self.maya.comment(self.issue, command)
        self.server.settle()
        return self.issue.comments[-1].body


def test_the_model_proposes_people_approve_and_any_failure_gives_the_built_in_result(start_server, service):
    server = start_server(LLM_MODEL="m", LLM_BASE_URL=service.url, LLM_MAX_INPUT_CHARACTERS="200")
    shop = Shop(server, "acme/shop")

    service.will_answer({"tasks": [TASK]})
    plan = shop.answer("/task parse")
    assert "Write the exporter" in plan
    assert "A language model wrote this list" in plan
    assert not any(words in plan for words in ("@kim", " #1", "</details> ", "Made up"))
    assert "hidden words" not in str(service.requests[-1]["json"])
    assert not shop.repo.pulls
    shop.maya.comment(shop.issue, "/task parse create all")
    server.settle(within=5)
    (written,) = [text for path, text in shop.repo.files(shop.repo.pulls[0].head).items() if "tasks/" in path]
    assert "- [ ] a CSV export for invoices" in written
    assert "> add a CSV export" in written

    service.will_answer({"issues": [ISSUE]})
    assert "Write the exporter" in shop.answer("/extract-issues")

    for fault, cause in [
        ({"status": 410}, "answered with status 410"),
        ({"content": "I would love to help!"}, "does not fit the schema"),
        (
            {"content": {"tasks": [TASK | {"quote": "never said so"}], "issues": [ISSUE | {"quote": ""}]}},
            "did not quote",
        ),
        ({"raw": b"<html>a proxy's page</html>"}, "The language model"),
        ({"raw": b'{"choices": []}'}, "The language model"),
    ]:
        service.will_answer(**fault)
        for command in ("/task parse", "/extract-issues"):
            answer = shop.answer(command)
            assert "Add a CSV export for invoices" in answer
            assert cause in answer
            assert "built-in result" in answer
            assert "sk-secret" not in answer + server.log

    asked = len(service.requests)
    assert "at most 200 characters" in shop.answer("/task parse " + NOTE * 10)
    assert "language model" not in Shop(server, "acme/private", "  language_model: false").answer("/task parse")
    assert len(service.requests) == asked


def test_each_installation_has_its_own_budget_for_each_day(start_server, service):
    server = start_server(LLM_MODEL="m", LLM_BASE_URL=service.url, LLM_DAILY_TOKENS="12000")
    shop = Shop(server, "acme/shop")
    service.will_answer(status=500)
    shop.answer("/task parse")
    service.will_answer({"tasks": [TASK]}, tokens=2_000)
    assert ["budget" in shop.answer("/task parse") for _ in range(3)] == [False, False, True]
    assert "budget" in Shop(server, "acme/other").answer("/extract-issues")
    assert len(service.requests) == 3
    assert "budget" not in Shop(server, "globex/shop").answer("/task parse")
    with server.database.begin() as db:
        db.execute(sa.update(model_usage).values(day=model_usage.c.day - 1))
    assert "budget" not in shop.answer("/task parse")


def test_the_first_comment_does_not_wait_for_the_second_opinion(start_server, service):
    server = start_server(LLM_MODEL="m", LLM_BASE_URL=service.url)
    github = server.github
    repo = github.repository("acme/shop", files={".github/triagist.yml": "thresholds: {high: 100, medium: 0}"})
    service.will_answer({"quote": "takes ten seconds", "workflow": "research"})
    service.answering.clear()
    issue = github.user("sam").open_issue(repo, "Speed up the slow search", "Each search query takes ten seconds.")
    github.wait_until(lambda: issue.comments and service.requests, timeout=60)
    assert "language model" not in issue.comments[0].body
    service.answering.set()
    server.settle()
    (comment,) = issue.comments
    assert "A language model suggests **research**" in comment.body
    assert "workflow:research" not in issue.label_names
    [child] = psutil.Process(server.process.pid).children()
    assert server.stop() == 0
    assert not child.is_running()
