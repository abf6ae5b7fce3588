import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main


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
