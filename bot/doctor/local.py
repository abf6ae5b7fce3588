"""The checks that need no GitHub. None of them changes anything."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from bot.codebase.indexer import IndexSettings
from bot.doctor.finding import Finding
from bot.errors import UserError
from bot.llm.settings import model_settings
from bot.runtime.logs import describe
from bot.settings import Settings, from_environment
from bot.store import reports
from bot.store.database import create_engine
from bot.store.jobs import jobs
from bot.trackers.lookup import tracker_settings

LITTLE_SPACE_MEGABYTES = 500
MEND_SETTINGS = "Correct it in the environment or in .env; docs/deploy.md has the settings."


def check_options(settings: Settings) -> Finding:
    try:
        model, trackers = model_settings(), tracker_settings().trackers
        from_environment(IndexSettings)
    except UserError as error:
        return Finding("Settings", "failed", str(error), MEND_SETTINGS)
    parts = (
        f"dashboard {'on' if settings.admin_token else 'off'}",
        f"language model {model.llm_model if model else 'off'}",
        f"trackers: {', '.join(trackers) or 'none'}",
    )
    return Finding("Settings", "ok", ", ".join(parts))


def check_data_dir(settings: Settings) -> Finding:
    folder = settings.data_dir.absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        return Finding("Data folder", "failed", f"Cannot write to {folder}.", "Set DATA_DIR, or change who owns it.")
    free = shutil.disk_usage(nearest).free // 2**20
    if free < LITTLE_SPACE_MEGABYTES:
        fix = "Free some space, or lower INDEX_CACHE_MEGABYTES. On a full disk, webhooks are refused."
        return Finding("Data folder", "warning", f"{folder} has only {free} MB free.", fix)
    return Finding("Data folder", "ok", f"{folder}, {free / 1024:,.1f} GB free")


def check_database(settings: Settings) -> Iterator[Finding]:
    scheme, _, path = settings.database.partition(":///")
    if scheme == "sqlite" and path not in ("", ":memory:") and not Path(path).exists():
        yield Finding("Database", "ok", "SQLite, to be created when the server starts")
        return
    try:
        engine = create_engine(settings.database)
    except UserError as error:
        yield Finding("Database", "failed", str(error), MEND_SETTINGS)
        return
    is_sqlite = engine.dialect.name == "sqlite"
    try:
        with engine.connect() as db:
            backlog = reports.backlog(db) if sa.inspect(db).has_table(jobs.name) else None
    except sa.exc.SQLAlchemyError as error:
        damaged = "The file is damaged or not ours. Restore it from a backup, or check who owns it."
        fix = damaged if is_sqlite else "Check DATABASE_URL, and that PostgreSQL runs and has that database."
        cause = describe(error) if isinstance(error, sa.exc.OperationalError) else "database"
        yield Finding("Database", "failed", f"Cannot read the {cause}", fix)
        return
    finally:
        engine.dispose()
    state = f"{backlog.due:,} jobs due" if backlog else "empty until the server starts"
    yield Finding("Database", "ok", f"{'SQLite' if is_sqlite else 'PostgreSQL'}, {state}")
    if backlog and backlog.failed:
        fix = "The dashboard shows the causes and replays them; set ADMIN_TOKEN to switch it on."
        yield Finding("Failed events", "warning", f"{backlog.failed:,} failed for good.", fix)
