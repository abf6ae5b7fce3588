"""`python -m bot.store.migrations.new "What changes"` drafts a migration from the tables as they are declared now."""

import sys

import sqlalchemy as sa
from alembic import command
from alembic.script import ScriptDirectory

from bot.store.migrations.upgrade import alembic_config, upgrade

if __name__ == "__main__":
    with sa.create_engine("sqlite://").begin() as connection:
        upgrade(connection)
        config = alembic_config(connection)
        number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
