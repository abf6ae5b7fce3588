import sqlalchemy as sa

from bot.store.schema import all_tables


def migrate(connection: sa.Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("triagist-migrate"))))
    all_tables().create_all(connection)
