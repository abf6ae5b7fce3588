from collections import Counter
from random import Random

import pytest

from benchmarks.fault_run import fault_run
from benchmarks.faults import oracle
from benchmarks.faults.stories import Story, staffed_repository


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_short_fault_run_loses_and_doubles_nothing(database, tmp_path, request):
    if database == "postgresql":
        request.getfixturevalue("postgresql_programs")

    result = fault_run(database, tmp_path, events=200, seed=1, quick=True)

    assert result.problems == []
    assert result.events.total() >= 200 and result.mishaps["kill -9"] == 2 and result.figures["API faults"] > 20


def test_the_oracle_notices_a_doubled_comment_a_wrong_label_and_an_unanswered_command(start_server):
    server = start_server()
    github = server.github
    repository = staffed_repository(github, "oracle/shop", 0)
    story = Story(github, repository, Random(1), Counter())
    server.settle()
    assert list(oracle.problems(repository, [story.expected])) == []

    with github.webhooks.held() as held:
        github.bot("twin").comment(story.issue, story.issue.comments[0].body)
        story.say(story.maintainer("triage"), "/classify none", "commands")
        story.expected.decide(None, oracle.MAINTAINER)
        held.clear()

    found = " ".join(oracle.problems(repository, [story.expected]))
    assert "labels [" in found and "'classification': 2" in found and "0 answers" in found
