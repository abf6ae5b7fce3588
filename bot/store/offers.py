"""The lists that wait, or waited, for approval."""

import time

import sqlalchemy as sa

from bot.approval.offer import Offer
from bot.store.schema import metadata, upsert

offers = sa.Table(
    "offers",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
)


def on_issue(db: sa.Connection, repository_id: int, issue: int) -> list[Offer]:
    """Oldest first."""
    query = sa.select(offers.c.state).where(offers.c.repository_id == repository_id, offers.c.issue == issue)
    return [Offer.model_validate_json(state) for state in db.scalars(query.order_by(offers.c.created_at))]


def save(db: sa.Connection, repository_id: int, offer: Offer) -> None:
    state = offer.model_dump_json(exclude_defaults=True)
    insert = upsert(db, offers).values(
        repository_id=repository_id, issue=offer.issue, key=offer.key, created_at=time.time(), state=state
    )
    db.execute(insert.on_conflict_do_update(index_elements=list(offers.primary_key), set_={"state": state}))


def forget(db: sa.Connection, repository_id: int, offer: Offer) -> None:
    which = offers.c.repository_id == repository_id, offers.c.issue == offer.issue, offers.c.key == offer.key
    db.execute(offers.delete().where(*which))
