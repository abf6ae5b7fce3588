import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import UserError
from bot.store import learning, repositories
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


def test_an_upgrade_forgets_models_of_other_features_and_keeps_the_rest(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/triagist.db")
    migrate(engine)
    facts = {"full_name": "acme/shop", "private": False, "archived": False, "default_branch": "main", "html_url": ""}
    with engine.begin() as db:
        repo = repositories.save(db, 1, installation_id=1, **facts)
        learning.save_model(db, repo.id, "types", {}, b"arrays")
        assert learning.load_model(db, repo.id, "types", 0)
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '0001'")

    migrate(engine)

    with engine.connect() as db:
        assert learning.load_model(db, repo.id, "types", 0) is None
        assert repositories.get(db, repo.id) == repo
    engine.dispose()
