"""Bringing the database up to date at start."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from bot.errors import UserError


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: sa.Connection) -> None:
    """All or nothing, and one node at a time."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("triagist-migrate"))))
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver starts no transaction for DDL.
    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise UserError(f"The database was written by a newer Triagist, or by another program: {error}") from error
