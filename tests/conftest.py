"""Tests act as people in the sandbox, with the real server running beside it.

With TEST_POSTGRESQL_URL set, each server gets a new database there; otherwise it uses SQLite.
"""

import itertools
import os
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Background indexing would show in every test that counts calls.
QUICK_AND_QUIET = {"POLL_SECONDS": "0.2", "INDEX_DELAY_SECONDS": "3600"}

_owners = itertools.count(1)


def pytest_collection_modifyitems(items):
    for item in items:
        if {"server", "start_server"} & set(item.fixturenames):
            item.add_marker("end_to_end")


@pytest.fixture(scope="session", autouse=True)
def nothing_of_the_users(tmp_path_factory):
    """No test may use the developer's tokens or cache, or reach the real GitHub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GH_", "GITHUB_", "LLM_", "TRACKERS__", "TICKET_HOSTS", "DATABASE_URL")):
                patch.delenv(name)
        patch.setenv("GITHUB_API_URL", "http://127.0.0.1:9")
        patch.setenv("HF_HOME", os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@contextmanager
def _new_database():
    from bot.store.database import create_engine

    if not (address := os.environ.get("TEST_POSTGRESQL_URL")):
        yield {}
        return
    name, engine = f"test_{uuid.uuid4().hex}", create_engine(address)
    with ExitStack() as stack:
        stack.callback(engine.dispose)
        admin = stack.enter_context(engine.connect().execution_options(isolation_level="AUTOCOMMIT"))
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": sa.make_url(address).set(database=name).render_as_string(hide_password=False)}
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _running(folder, environment):
    from bot.sandbox import Sandbox
    from bot.sandbox.process import UNPACED, ServerProcess
    from tests.conformance.traffic import check_traffic

    with Sandbox() as github, _new_database() as database:
        github.limits.lift()
        with ServerProcess(github, folder, {**UNPACED, **QUICK_AND_QUIET, **database, **environment}) as server:
            yield server
        check_traffic(github)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with _running(tmp_path_factory.mktemp("server"), {}) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """One server for all tests. Each test leaves it idle, and fails if one of its jobs met a fault of ours."""
    from bot.store.jobs import jobs
    from bot.store.watches import watches
    from tests.conformance.traffic import check_traffic

    logged = len(shared_server.log)
    shared_server.github.calls.clear()
    yield shared_server
    github = shared_server.github
    github.faults.clear()
    github.faults.delay, github.webhooks.copies, github.webhooks.concurrency = 0, 1, 1
    github.limits.lift()
    try:
        shared_server.settle()
    finally:
        with shared_server.database.begin() as db:
            db.execute(watches.delete())
            db.execute(jobs.delete().where(jobs.c.installation_id.is_not(None), jobs.c.state != "done"))
    log = shared_server.log[logged:]
    print(log)
    assert ".py:" not in log, "the server logged an unforeseen error"
    check_traffic(github)


@pytest.fixture
def start_server(tmp_path):
    """`start_server(NAME="value")`: a server and a sandbox for this test alone."""
    with ExitStack() as stack:
        started = []

        def start(**environment):
            started.append(stack.enter_context(_running(tmp_path / f"server-{len(started)}", environment)))
            return started[-1]

        yield start
        for server in started:
            print(server.log[-20_000:])


@pytest.fixture
def github(server):
    return server.github


@pytest.fixture
def new_repo(github):
    """`new_repo(config="dry_run: true", files={...})`, in an installation of its own."""

    def create(config=None, files=None, **options):
        files = {"README.md": "A shop.\n"} if files is None else files
        files = files if config is None else files | {".github/triagist.yml": config}
        repo = github.repository(f"acme{next(_owners)}/shop", files=files, **options)
        github.member(repo, "maya", "write")
        github.member(repo, "tara", "triage")
        return repo

    return create


@pytest.fixture
def repo(new_repo):
    return new_repo()


@pytest.fixture
def maya(github):
    """Has write access."""
    return github.user("maya")


@pytest.fixture
def tara(github):
    """Has the triage role."""
    return github.user("tara")


@pytest.fixture
def sam(github):
    """Has no role."""
    return github.user("sam")
