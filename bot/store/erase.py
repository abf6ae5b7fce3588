"""Erasing everything that belongs to a repository or an installation. Every such table names its owner."""

import sqlalchemy as sa

from bot.store.schema import all_tables


def erase(db: sa.Connection, owner_column: str, owner_id: int) -> None:
    for table in reversed(all_tables().sorted_tables):
        if owner_column in table.c:
            db.execute(table.delete().where(table.c[owner_column] == owner_id))


def erase_issue(db: sa.Connection, repository_id: int, number: int) -> None:
    for table in reversed(all_tables().sorted_tables):
        if "repository_id" in table.c and "issue" in table.c and not table.info.get("outlives_issue"):
            db.execute(table.delete().where(table.c.repository_id == repository_id, table.c.issue == number))
