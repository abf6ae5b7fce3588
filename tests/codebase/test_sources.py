import os
import shutil
import subprocess
import tarfile
from contextlib import closing

import pytest

from bot.cli.context import open_checkout
from bot.codebase import archive, building
from bot.codebase.archive import archive_entries
from bot.codebase.building import TooLarge, build_index
from bot.codebase.cache import IndexCache
from bot.codebase.history import History
from bot.codebase.search import search
from bot.errors import UserError
from bot.text.reading import read_issue

needs_git = pytest.mark.skipif(not shutil.which("git") and not os.environ.get("CI"), reason="needs git")


@pytest.fixture
def checkout(tmp_path, shop_files, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for path, text in shop_files.items():
        (tmp_path / "shop" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / path).write_text(text)
    return tmp_path / "shop"


def ask(root, title):
    with closing(open_checkout(root)) as index:
        return search(index, read_issue(title, ""))


def commit(root, **environment):
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "x"],
    ):
        variables = {"PATH": os.environ["PATH"], **environment}
        subprocess.run(["git", *command], cwd=root, env=variables, check=True, capture_output=True)


def test_an_archive_writes_nothing_but_the_index(tmp_path, tarball):
    link = tarfile.TarInfo("root/link.py")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.py")
    odd = [tarfile.TarInfo(name) for name in ("root/../../out.py", str(tmp_path / "absolute.py"), "../up.py")]
    entries = list(archive_entries(tarball({"ok.py": "pass"}, link, *odd)))
    build_index(tmp_path / "index", entries, "abc", History())
    assert entries == [("ok.py", b"pass")]
    assert [path.name for path in tmp_path.iterdir()] == ["index"]


def test_an_archive_that_unpacks_past_the_limit_leaves_the_old_index(tmp_path, tarball, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 10_000)
    (tmp_path / "index").write_text("old")
    with pytest.raises(TooLarge):
        build_index(tmp_path / "index", archive_entries(tarball({"zeros.bin": bytes(20_000)})), "abc", History())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_without_git_is_indexed_once_and_again_after_a_change(checkout, tmp_path):
    assert ask(checkout, "PaymentGateway is slow").git_history_relevant is None
    (index,) = (tmp_path / "cache").rglob("*.index")
    built = index.stat().st_ino
    assert not ask(checkout, "GiftCard is slow").component_found
    assert index.stat().st_ino == built
    (checkout / "gifts.py").write_text("class GiftCard:\n    pass\n")
    assert ask(checkout, "GiftCard is slow").component_found


def test_a_link_out_of_the_folder_is_not_followed(checkout, tmp_path):
    (tmp_path / "private.py").write_text("class GiftCard:\n    pass\n")
    (checkout / "linked.py").symlink_to(tmp_path / "private.py")
    assert not ask(checkout, "GiftCard is slow").component_found


@needs_git
def test_git_gives_the_recent_commits_and_the_ignored_files(checkout):
    commit(checkout, GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")
    (checkout / "shop/login.py").write_text("def sign_in(user):\n    return None\n")
    (checkout / ".gitignore").write_text("built.py\n")
    (checkout / "built.py").write_text("class GiftCard:\n    pass\n")
    commit(checkout)
    assert ask(checkout, "sign_in returns nothing").git_history_relevant is True
    assert ask(checkout, "PaymentGateway is slow").git_history_relevant is False
    assert not ask(checkout, "GiftCard is slow").component_found


def test_above_the_limit_paths_are_searched_and_names_are_not_denied(checkout, monkeypatch, capsys):
    monkeypatch.setattr(building, "MAX_SOURCE_BYTES", 10)
    assert [file.path for file in ask(checkout, "CartBadge is wrong").likely_files] == ["web/src/CartBadge.tsx"]
    assert ask(checkout, "PaymentGateway").component_found is None
    assert "only its paths" in capsys.readouterr().err


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="nowhere is not a folder"):
        open_checkout(tmp_path / "nowhere")


def test_the_cache_drops_the_least_recently_used_and_what_killed_builds_left(tmp_path):
    cache = IndexCache(tmp_path, max_bytes=25)
    for age, name in enumerate(["1.index", "2.index", "3.index", "4-x.unfinished"]):
        (tmp_path / name).write_bytes(bytes(10))
        os.utime(tmp_path / name, (age, age))
    cache.mark_used(1)
    cache.trim()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["1.index", "3.index"]


def test_a_damaged_index_counts_as_none(tmp_path):
    cache = IndexCache(tmp_path, max_bytes=100)
    cache.path(1).write_text("not a database")
    assert cache.search(1, read_issue("Crash", "")) is None
    assert cache.names() == set()
