import pytest
from click.testing import CliRunner

from benchmarks.beside_probot import main
from benchmarks.speed import runs, tables


def test_a_missing_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))

    result = CliRunner().invoke(main, ["--quick"])

    assert result.exit_code == 1 and "needs Node 22" in result.output


@pytest.mark.end_to_end
def test_the_loads_run_and_an_opened_issue_costs_two_calls():
    texts = [("Fix the crash on save", "It fails every time."), ("Speed up search", "A query takes 9 seconds.")]

    [result] = runs.in_turns(runs.QUICK, runs.triagist(texts, runs.QUICK))

    assert result.stream.calls_per_issue == 2
    assert result.lost[0] == 0
    assert "Reaction → label" in tables.side_by_side(runs.QUICK, {"Triagist": result})
