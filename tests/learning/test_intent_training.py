from string import ascii_lowercase

import numpy as np
import pytest

from bot.learn.intent import KINDS, intent, wording
from bot.text.reading import read_issue
from training.intent.fit import SOURCES_NEEDED, fitted_table


def test_the_table_learns_common_terms_and_leaves_out_one_projects_own():
    titles = {"bug": "Zanzibar {} wobbles", "feature-or-refactor": "Frobnicate {}"}
    issues = [
        {"project": project, "title": title.format(f"{project}only"), "body": "", "rule": rule}
        for project in ascii_lowercase[:SOURCES_NEEDED] * 5
        for rule, title in titles.items()
    ]

    rows = {term: weights for term, *weights in (line.split("\t") for line in fitted_table(issues).splitlines())}

    assert int(rows["zanzibar"][len(KINDS)]) > 0 > int(rows["frobnic"][len(KINDS)])
    assert not [term for term in rows if "aon" in term]


@pytest.mark.parametrize(
    ("kind", "title", "body"),
    [
        ("report", "The list is blank after sorting", "The rows disappear when the column is empty."),
        ("wish", "Option to mute sounds", "It would be nice to have a setting for this."),
        ("question", "How do I rotate the keys?", "Is there a guide? What is the usual way?"),
        ("trouble", "Cannot install", "I tried everything and I get an error on my laptop. Please help me."),
    ],
)
def test_the_shipped_table_tells_the_kinds_apart(kind, title, body):
    assert KINDS[np.argmax(intent(wording(read_issue(title, body)))[: len(KINDS)])] == kind
