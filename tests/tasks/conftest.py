import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.tasks.board import Board


class Folder:
    """A task folder, used through the command line."""

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def task(self, number, status="pending", priority="medium", needs=(), body=""):
        front = f"id: {number}\nname: Job {number}\nstatus: {status}\npriority: {priority}\ndependencies: {list(needs)}"
        self.write(f"{number}-job.md", f"---\n{front}\n---\n{body}")

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, *arguments):
        return CliRunner().invoke(main, ["task", *map(str, arguments), "--dir", str(self.path)], catch_exceptions=False)

    def says(self, *arguments, status=0):
        result = self.run(*arguments)
        assert result.exit_code == status, result.output
        return result.output

    def json(self, *arguments):
        return json.loads(self.says(*arguments, "--format", "json"))

    def problems(self):
        return {problem["file"]: problem["message"] for problem in self.json("list")["problems"]}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "tasks")


class Team:
    """A repository in the sandbox, and a writer who gives commands on one of its issues."""

    def __init__(self, server, repo):
        self.server, self.github, self.repo = server, server.github, repo
        self.maya = self.github.user("maya")
        self.issue = self.open("Planning")

    def open(self, title, body="", by=None):
        issue = (by or self.maya).open_issue(self.repo, title, body)
        self.server.settle()
        return issue

    def say(self, words, on=None, by=None):
        """Comments, and gives the bot's answers."""
        issue = on or self.issue
        count = len(issue.comments)
        (by or self.maya).comment(issue, words)
        self.server.settle()
        return "\n".join(comment.body for comment in issue.comments[count + 1 :])

    def do(self, action, *arguments, **options):
        result = getattr(self.maya, action)(*arguments, **options)
        self.server.settle()
        return result

    def edit(self, name, old, new, branch=None):
        path = f".claude/tasks/{name}"
        text = self.repo.file(path, branch)
        assert old in text
        self.do("push", self.repo, {path: text.replace(old, new)}, branch=branch)

    @property
    def pull(self):
        (pull,) = [pull for pull in self.repo.pulls if pull.state == "open"]
        return pull

    def board(self, ref=None):
        files = self.repo.files(ref).items()
        return Board({path[14:]: text for path, text in files if path.startswith(".claude/tasks/")})

    def merge(self, method="merge", **options):
        self.do("merge", self.pull, method, **options)
        return self.board()


@pytest.fixture
def team_on():
    return Team


@pytest.fixture
def new_team(server, new_repo):
    def create(tasks=0, config="tasks: {batch_seconds: 0}", files=None):
        text = "---\nid: {0}\nname: Job {0}\npriority: medium\nstatus: pending\nupdated: 2020-01-01\n---\n"
        existing = {f".claude/tasks/{number}-job.md": text.format(number) for number in range(1, tasks + 1)}
        return Team(server, new_repo(config, {"README.md": "One\ntwo\nthree\n", **existing, **(files or {})}))

    return create


@pytest.fixture
def team(new_team):
    return new_team(tasks=2)
