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


@pytest.mark.parametrize(("version", "kept"), [("0001", []), ("0002", ["types"]), ("0003", ["types"])])
def test_an_upgrade_forgets_models_of_other_features_and_keeps_the_rest(tmp_path, version, kept):
    engine = create_engine(f"sqlite:///{tmp_path}/triagist.db")
    migrate(engine)
    facts = {"full_name": "acme/shop", "private": False, "archived": False, "default_branch": "main", "html_url": ""}
    with engine.begin() as db:
        repo = repositories.save(db, 1, installation_id=1, **facts)
        for kind in ("types", "labels"):
            learning.save_model(db, repo.id, kind, {}, b"arrays")
        db.exec_driver_sql("UPDATE alembic_version SET version_num = ?", (version,))

    migrate(engine)

    with engine.connect() as db:
        assert [kind for kind in ("types", "labels") if learning.load_model(db, repo.id, kind, 0)] == kept
        assert repositories.get(db, repo.id) == repo
    engine.dispose()
