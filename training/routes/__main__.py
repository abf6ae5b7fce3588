"""Retrain the routing model: `python -m training.routes ISSUES.jsonl...`"""

import json
from pathlib import Path
from statistics import mean

import click
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from bot.route.model import ROW, WEIGHTS_FILE, packed
from bot.route.router import route
from bot.route.values import COMPLEXITIES, FORCING_FLAGS, TIERS, Route
from training.routes.fit import fit
from training.routes.rows import Row, labelled, written

FOLDS = 5


@click.command()
@click.argument("issues", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--validate", is_flag=True, help="Write nothing. Score each project with a model that has not seen it.")
def main(issues: tuple[Path, ...], validate: bool) -> None:
    """Fit the model to labels.tsv and examples/. ISSUES are JSON Lines of {id, project, title, body}."""
    rows, examples = labelled(issues), list(written())
    if validate:
        print(json.dumps(figures(held_out(rows, examples))))
        return
    table = fit([*rows, *examples])
    WEIGHTS_FILE.write_bytes("\n".join(table).encode() + b"\0" + b"".join(ROW.pack(*row) for row in table.values()))
    print(f"{len(table)} terms from {len(rows)} issues and {len(examples)} examples")


def held_out(rows: list[Row], examples: list[Row]) -> list[tuple[Row, Route]]:
    results = []
    for known, unseen in GroupKFold(FOLDS).split(rows, groups=[row.project for row in rows]):
        table = fit([*(rows[at] for at in known), *examples])
        weights = packed(table, table.values())
        for row in (rows[at] for at in unseen):
            found = route(row.reading, row.task_type, weights=weights)
            assert isinstance(found, Route)
            results.append((row, found))
    return results


def figures(results: list[tuple[Row, Route]]) -> dict[str, float]:
    tiers = dict[str, str](zip(COMPLEXITIES, TIERS, strict=True))
    wanted = ["COMPLEX" if row.flags else tiers[row.complexity] for row, _ in results]
    flags = [(row.flags, found.flags.keys() & set(FORCING_FLAGS)) for row, found in results]
    measured = {
        "tier_macro_f1": f1_score(wanted, [found.tier for _, found in results], average="macro"),
        "agent_accuracy": mean(row.agent == found.agent for row, found in results),
        "risk_recall": mean(bool(want & got) for want, got in flags if want),
        "false_escalation": mean(bool(got) for want, got in flags if not want),
    }
    return {name: round(float(value), 3) for name, value in measured.items()}


if __name__ == "__main__":
    main()
