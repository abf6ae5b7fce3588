"""Fit bot/learn/intent.tsv: `python -m training.intent.fit ISSUES.jsonl`

The kinds are learned from the model-written examples. The last score is learned from ISSUES, lines of
{project, title, body, rule}: those whose rule is `bug` or `feature-or-refactor`.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from bot.learn.intent import KINDS, PARTS, TABLE_FILE, wording
from bot.text.reading import read_issue
from training.intent.rows import written

FAULT_OR_CHANGE = {"bug": 1.0, "feature-or-refactor": -1.0}
SOURCES_NEEDED = 6  # projects or written examples that use a term, so that the table remembers no real issue
PENALTY = 10
KIND_SPREAD, FAULT_SPREAD = 0.09, 0.3  # of the scores on real issues, which sets their say among the learner's traits


def fitted_table(issues: list[dict[str, str]]) -> str:
    kinds, examples = zip(*written(), strict=True)
    real = [issue for issue in issues if issue["rule"] in FAULT_OR_CHANGE]
    readings = [*examples, *(read_issue(issue["title"], issue["body"]) for issue in real)]
    wordings = [wording(reading) for reading in readings]
    rarity = _rarities(wordings, [*range(len(examples)), *(issue["project"] for issue in real)])
    binarizer = MultiLabelBinarizer(classes=list(rarity), sparse_output=True)
    title, prose = (
        normalize(binarizer.fit_transform([one[part] & rarity.keys() for one in wordings])) for part in PARTS
    )
    # A term has a weight for each part, and one that both share.
    rare = sparse.diags(list(rarity.values()))
    to_parts = sparse.bmat([[rare, None, rare], [None, rare, rare]], format="csr")
    present = sparse.hstack([title, prose], format="csr")

    def weights(rows: slice, targets: list[list[float]], spread: float) -> np.ndarray:
        centred = np.array(targets) - np.mean(targets, axis=0)
        model = Ridge(PENALTY, fit_intercept=False).fit(present[rows] @ to_parts, centred)
        found = to_parts @ np.atleast_2d(model.coef_).T
        return np.asarray(found * spread / (present[len(examples) :] @ found).std(axis=0).mean())

    by_kind = weights(slice(len(examples)), [[kind == one for one in KINDS] for kind in kinds], KIND_SPREAD)
    faults = weights(slice(len(examples), None), [[FAULT_OR_CHANGE[issue["rule"]]] for issue in real], FAULT_SPREAD)
    thousandths = np.rint(np.hstack(np.split(np.hstack([by_kind, faults]), len(PARTS))) * 1000).astype(int)
    return "".join("\t".join([term, *map(str, row)]) + "\n" for term, row in zip(rarity, thousandths, strict=True))


def _rarities(wordings: list[dict[str, set[str]]], sources: list[object]) -> dict[str, float]:
    """Of the common terms, in order. An average use has 1."""
    users, uses = defaultdict(set), Counter[str]()
    for parts, source in zip(wordings, sources, strict=True):
        for term in set[str]().union(*parts.values()):
            users[term].add(source)
            uses[term] += 1
    common = sorted(term for term in users if len(users[term]) >= SOURCES_NEEDED)
    counts = np.array([uses[term] for term in common])
    rarity = 1 + np.log(len(wordings) / counts)
    return dict(zip(common, rarity / np.sqrt(np.average(rarity**2, weights=counts)), strict=True))


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as lines:
        TABLE_FILE.write_text(fitted_table([json.loads(line) for line in lines]), encoding="utf-8")
