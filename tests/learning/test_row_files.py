"""The files of issues that `similar`, `learn` and `classify --batch` read."""

import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main

ROWS = [{"id": 1, "title": "Crash on save"}, {"id": 2, "title": "Saving crashes", "body": None}]


@pytest.fixture
def similar(tmp_path):
    def run(text):
        (tmp_path / "issues").write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["similar", "--batch", str(tmp_path / "issues")])

    return run


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_is_read_like_lines(similar, indent):
    lines = similar("\n".join(map(json.dumps, ROWS))).stdout
    assert similar(f"\n{json.dumps(ROWS, indent=indent)}\n").stdout == lines != ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n{"id": 1, "title": "a",}', "line 2: not valid JSON at column 2"),
        ('\n[\n{"id": 1, "title": "a"}\n{"id": 2}]', "line 4: not valid JSON"),
        ("```json", "Write one JSON object a line"),
        ('[{"id": 1, "title": "a"}, "b"]', "item 2: not an object"),
        ("[" * 100_000, "nesting too deep"),
    ],
    ids=["comma", "array", "fence", "item", "nesting"],
)
def test_a_broken_file_names_the_place(similar, text, message):
    result = similar(text)
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr
