import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import UserError
from bot.store.database import create_engine
from bot.store.migrate import migrate
from bot.store.schema import all_tables


def test_the_migrations_give_the_declared_tables(server):
    with server.database.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), all_tables()) == []


def test_a_database_from_a_newer_release_is_refused(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/triagist.db")
    migrate(engine)
    with engine.begin() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(UserError, match="newer Triagist"):
        migrate(engine)
    engine.dispose()
