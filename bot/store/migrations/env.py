from alembic import context

from bot.store.schema import all_tables

context.configure(context.config.attributes["connection"], target_metadata=all_tables(), render_as_batch=True)
context.run_migrations()
