"""Fit bot/learn/intent.tsv.

    python benchmarks/fit_intent.py NLBSE_TRAIN TYPES_TRAIN

Both are JSON Lines with `project`, `title` and `body`. The first has `label` (bug, feature or question). The second has
`rule`, and its `bug` and `feature-or-refactor` rows are used.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from bot.learn import intent
from bot.text.reading import read_issue

TABLE = Path(intent.__file__).with_name(intent.TABLE)
PARTS = {"title": 1.0, "prose": 1.0, "manner": 0.5}
FAULT_OR_CHANGE = {"bug": 1.0, "feature-or-refactor": -1.0}
# Common terms and a strong penalty: the table must hold what projects share, and remember no issue.
PROJECTS_NEEDED = 4
KIND_PENALTY, KIND_SCALE = 100, 4.0
FAULT_PENALTY, FAULT_SCALE = 3, 0.4


def load(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def fitted_table(kinds, types):
    faults = [row for row in types if row["rule"] in FAULT_OR_CHANGE]
    rows = kinds + faults
    wordings = [intent.wording(read_issue(row["title"], row["body"])) for row in rows]
    names, blocks, factors = [], [], []
    for part, factor in PARTS.items():
        projects, uses = defaultdict(set), defaultdict(int)
        for row, wording in zip(rows, wordings, strict=True):
            for term in wording[part]:
                projects[term].add(row["project"])
                uses[term] += 1
        common = {term for term in projects if len(projects[term]) >= PROJECTS_NEEDED and uses[term] >= 8}
        terms = sorted(common)
        present = MultiLabelBinarizer(classes=terms, sparse_output=True).fit_transform(
            [wording[part] & common for wording in wordings]
        )
        rarity = 1 + np.log(len(rows) / np.array([uses[term] for term in terms]))
        rarity *= factor / np.sqrt((rarity**2) @ np.asarray(present.sum(axis=0))[0] / present.sum())
        blocks.append(normalize(present) @ sparse.diags(rarity))
        names += [(part, term) for term in terms]
        factors.append(rarity)
    matrix = sparse.hstack(blocks).tocsr()
    is_kind = [[row["label"] == column for column in intent.COLUMNS[:3]] for row in kinds]
    kind = Ridge(KIND_PENALTY, fit_intercept=False).fit(matrix[: len(kinds)], np.array(is_kind) - 1 / 3)
    is_fault = [FAULT_OR_CHANGE[row["rule"]] for row in faults]
    fault = Ridge(FAULT_PENALTY, fit_intercept=False).fit(matrix[len(kinds) :], is_fault)
    weights = np.vstack([kind.coef_ * KIND_SCALE, fault.coef_ * FAULT_SCALE]) * np.concatenate(factors)
    thousandths = np.rint(weights.T * 1000).astype(int)
    return "".join("\t".join([*name, *map(str, row)]) + "\n" for name, row in zip(names, thousandths, strict=True))


if __name__ == "__main__":
    TABLE.write_text(fitted_table(load(sys.argv[1]), load(sys.argv[2])), encoding="utf-8")
