"""What all tables share. Times are seconds since the epoch."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

import bot.store

T = TypeVar("T")

BATCH = 1000

metadata = sa.MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s"})

# SQLite numbers rows by itself only in a column declared INTEGER.
SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upsert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT with `on_conflict_do_update` and `on_conflict_do_nothing`, for either database."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def delete_batch(connection: sa.Connection, table: sa.Table, which: sa.ColumnElement[bool]) -> bool:
    """Only so many rows that acknowledgements never wait long. True if there may be more."""
    batch = sa.select(*table.primary_key).where(which).limit(BATCH).correlate(None)
    return connection.execute(table.delete().where(sa.tuple_(*table.primary_key).in_(batch))).rowcount == BATCH


def once_a_dialect(build: Callable[[sa.Connection], T]) -> Callable[[sa.Connection], T]:
    """For an upsert on a busy path, which costs more to build than to run."""
    built: dict[str, T] = {}

    def statement(connection: sa.Connection) -> T:
        if connection.dialect.name not in built:
            built[connection.dialect.name] = build(connection)
        return built[connection.dialect.name]

    return statement


@cache
def all_tables() -> sa.MetaData:
    for module in pkgutil.iter_modules(bot.store.__path__):
        importlib.import_module(f"bot.store.{module.name}")
    return metadata
