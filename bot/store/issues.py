"""Each issue's state. The columns beside it repeat what reports and learning ask about."""

import sqlalchemy as sa

from bot.store.schema import metadata, once_a_dialect, upsert
from bot.triage.state import Triage

issues = sa.Table(
    "issues",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("opened_at", sa.Double, nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False),
    sa.Column("proposed", sa.Text),  # null if it was never classified
    sa.Column("confidence", sa.Integer),
    sa.Column("decided", sa.Text),  # a workflow, "none", or null while undecided
    sa.Column("decided_role", sa.Integer),
    sa.Column("decided_at", sa.Double),
    sa.Column("state", sa.Text, nullable=False),
)

_GET = sa.select(issues.c.state).where(
    issues.c.repository_id == sa.bindparam("repository"), issues.c.issue == sa.bindparam("number")
)


def get(db: sa.Connection, repository_id: int, number: int) -> Triage | None:
    stored = db.scalar(_GET, {"repository": repository_id, "number": number})
    return Triage.model_validate_json(stored) if stored else None


def save(db: sa.Connection, repository_id: int, state: Triage) -> None:
    result = state.proposal.result if state.proposal else None
    decision = state.decision if state.is_decided else None
    values = {
        "opened_at": state.issue.created_at,
        "is_open": state.issue.state == "open",
        "proposed": result and result.task_type,
        "confidence": result and result.confidence,
        "decided": decision and (decision.chosen or "none"),
        "decided_role": decision and int(decision.role),
        "decided_at": decision and decision.at,
        "state": state.model_dump_json(exclude_defaults=True),
    }
    db.execute(_insert_or_replace(db), values | {"repository_id": repository_id, "issue": state.issue.number})


@once_a_dialect
def _insert_or_replace(db: sa.Connection) -> sa.Insert:
    insert = upsert(db, issues)
    replaced = {column.name: insert.excluded[column.name] for column in issues.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=issues.primary_key, set_=replaced)
