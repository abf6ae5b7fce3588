"""The tokens that each installation has spent on the language model today."""

import sqlalchemy as sa

from bot.store.schema import metadata, upsert

model_usage = sa.Table(
    "model_usage",
    metadata,
    sa.Column("installation_id", sa.BigInteger, primary_key=True),
    sa.Column("day", sa.Integer, primary_key=True),  # days since the epoch, in UTC
    sa.Column("tokens", sa.BigInteger, nullable=False),
)


def reserve(db: sa.Connection, installation_id: int, day: int, tokens: int, budget: int) -> bool:
    """False, and nothing is taken, if they do not fit into what is left of the day's budget."""
    ours = model_usage.c.installation_id == installation_id
    db.execute(model_usage.delete().where(ours, model_usage.c.day < day - 1))
    db.execute(
        upsert(db, model_usage).values(installation_id=installation_id, day=day, tokens=0).on_conflict_do_nothing()
    )
    spent = model_usage.c.tokens + tokens
    return (
        db.execute(
            model_usage.update().where(ours, model_usage.c.day == day, spent <= budget).values(tokens=spent)
        ).rowcount
        > 0
    )


def correct(db: sa.Connection, installation_id: int, day: int, difference: int) -> None:
    which = model_usage.c.installation_id == installation_id, model_usage.c.day == day
    db.execute(model_usage.update().where(*which).values(tokens=model_usage.c.tokens + difference))
