"""The server's indexes, against the sandbox."""

import asyncio
from contextlib import closing

import pytest

from bot.codebase.cache import IndexCache
from bot.codebase.fetching import fetch_and_index
from bot.codebase.index import CodeIndex
from bot.codebase.indexer import Indexer, IndexSettings
from bot.codebase.search import search
from bot.github import code
from bot.github.api import Api, PersonalToken, RepoApi
from bot.github.connection import Connection
from bot.sandbox import Sandbox
from bot.text.reading import read_issue

REPORT = ("Refunds fail", 'It says "Refund window closed".')


def index_file(server, repo):
    return server.folder / "data" / "indexes" / f"{repo.id}.index"


def wait_for_index(server, repo):
    def is_current():
        return IndexCache(index_file(server, repo).parent, 0).is_current(repo.id, repo.commits()[0].sha, max_age=3600)

    server.github.wait_until(is_current, timeout=60)


def comment_on(server, repo, *text):
    issue = server.github.user("maya").open_issue(repo, *text)
    return server.github.wait_until(lambda: issue.comments)[0].body


def downloads(github):
    return [call for call in github.calls if "/tarball" in call.path]


def test_an_index_from_the_first_issue_to_the_uninstall(start_server, shop_files):
    server = start_server(INDEX_DELAY_SECONDS="1")
    github = server.github
    form = {".github/ISSUE_TEMPLATE/report.md": "---\nname: Report\ntitle: '[Security] '\n---\n"}
    repo = github.repository("acme/shop", files=shop_files | form)
    maya = github.member(repo, "maya", "write")

    first = comment_on(server, repo, *REPORT)
    assert "codebase_search_performed: false" in first and "Likely in" not in first

    wait_for_index(server, repo)
    server.settle(within=3)
    github.calls.clear()
    second = comment_on(server, repo, *REPORT)
    assert f"/acme/shop/blob/{repo.commits()[0].sha}/shop/billing/payments.py#L15)" in second
    assert "codebase_search_performed: true" in second and "git_history_relevant: true" in second
    assert [call.path for call in github.calls if call.method == "GET"] == []

    for title, body in (
        ("SQL injection in charge_card", REPORT[1]),
        (f"[Security] {REPORT[0]}", REPORT[1]),
        (REPORT[0], f"### Describe the vulnerability\n\n{REPORT[1]}"),
    ):
        hidden = comment_on(server, repo, title, body)
        assert "codebase_search_performed: true" in hidden and "payments.py" not in hidden

    with github.webhooks.held():
        for number in range(3):
            maya.push(repo, {"shop/gifts.py": "\n" * number + "class GiftCard:\n    pass\n"})
    wait_for_index(server, repo)
    assert "/shop/gifts.py#L3)" in comment_on(server, repo, "GiftCard loses its balance")
    assert len(downloads(github)) == 1

    github.uninstall(repo.installation)
    server.settle()
    assert list(index_file(server, repo).parent.iterdir()) == []
    assert "indexing failed" not in server.log


def test_which_repositories_get_an_index(start_server, shop_files):
    server = start_server(INDEX_DELAY_SECONDS="0.1")
    github = server.github
    config = {".github/triagist.yml": "features: {repository_context: false}"}
    switched_off = github.repository("acme/off", files=shop_files | config)
    empty, broken = github.repository("acme/empty", files={}), github.repository("acme/broken", files=shop_files)
    github.faults.add("GET", "/acme/broken/tarball", status=500, times=None)
    for repo in (switched_off, empty, broken):
        assert "codebase_search_performed: false" in comment_on(server, repo, *REPORT)
    private = github.repository("acme/private", files=shop_files, private=True, installed=False)
    github.member(private, "maya", "write")
    github.install(private)

    wait_for_index(server, private)
    assert "/payments.py#L5)" in comment_on(server, private, "SQL injection in charge_card")
    assert list(index_file(server, private).parent.iterdir()) == [index_file(server, private)]
    assert not any("/acme/off/" in call.path for call in downloads(github))

    left_by_another_node = index_file(server, private).with_name("987654.index")
    left_by_another_node.write_bytes(index_file(server, private).read_bytes())
    server.stop()
    server.start()
    github.wait_until(lambda: not left_by_another_node.exists())
    assert "Likely in" in comment_on(server, private, *REPORT)


@pytest.mark.parametrize("too_large", [False, True])
def test_recent_commits_and_the_size_limit(tmp_path, shop_files, monkeypatch, too_large):
    if too_large:
        monkeypatch.setattr(code, "MAX_ARCHIVE_BYTES", 100)

    async def index(github, repo):
        connection = Connection(github.url)
        api = RepoApi(Api(connection, PersonalToken(maya.token)), repo.full_name)
        try:
            return await fetch_and_index(api, await code.head_commit(api), tmp_path / "index", paths_only=False)
        finally:
            await connection.close()

    with Sandbox() as github:
        github.advance(-60 * 86_400)
        repo = github.repository("acme/shop", files=shop_files, private=True)
        maya = github.member(repo, "maya", "write")
        github.advance(60 * 86_400)
        maya.push(repo, {"shop/login.py": "pass\n"})
        assert asyncio.run(index(github, repo)) is too_large

    with closing(CodeIndex(tmp_path / "index")) as built:
        titles = ("login.py crashes", "payments.py crashes", "charge_card")
        changed, unchanged, defined = (search(built, read_issue(title, "")) for title in titles)
    assert (changed.git_history_relevant, unchanged.git_history_relevant) == (True, False)
    assert defined.component_found is (None if too_large else True)


def test_the_indexer_stops_although_a_request_comes_with_the_cancellation(tmp_path):
    async def stops():
        indexer = Indexer(tmp_path, IndexSettings())
        running = asyncio.create_task(indexer.run(services=None))  # unused while nothing is cached or due
        await asyncio.sleep(0)
        indexer.ask(1)
        await asyncio.sleep(0)
        running.cancel()
        await asyncio.wait([running], timeout=5)
        return running.cancelled()

    assert asyncio.run(stops())
