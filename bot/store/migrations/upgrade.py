"""Upgrades the database whose address is on standard input."""

import sys
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from bot.errors import UserError
from bot.store.database import create_engine


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(connection: sa.Connection) -> None:
    """All or nothing, and one node at a time."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("triagist-migrate"))))
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver starts no transaction for DDL.
    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise UserError(f"The database was written by a newer Triagist, or by another program: {error}") from error


if __name__ == "__main__":
    try:
        with create_engine(sys.stdin.read()).begin() as connection:
            upgrade(connection)
    except UserError as error:
        sys.exit(str(error))
    except sa.exc.DBAPIError as error:
        sys.exit(f"Cannot upgrade the database: {error.orig}")
