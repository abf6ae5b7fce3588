import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from bot.codebase.indexer import IndexSettings
from bot.errors import UserError
from bot.llm.settings import ModelSettings
from bot.settings import Settings, from_environment
from bot.store.schema import all_tables
from bot.trackers.settings import TrackerSettings

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields.keys() - {"github_api_url"}:
        monkeypatch.delenv(name.upper(), raising=False)


def refusal(**environment):
    command = [sys.executable, "-m", "bot", "serve"]
    ran = subprocess.run(command, env={**os.environ, "PORT": "0", **environment}, capture_output=True, timeout=120)
    assert ran.returncode == 1
    (line,) = ran.stderr.decode().splitlines()
    return line


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(PORT=str(port))


def test_a_part_of_the_credentials():
    assert "Set PRIVATE_KEY (or PRIVATE_KEY_PATH) and WEBHOOK_SECRET too" in refusal(APP_ID="1")


def test_a_data_folder_that_cannot_be_written():
    Path("file").touch()
    assert "Cannot write to DATA_DIR" in refusal(DATA_DIR="file/data")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"ADMIN_TOKEN=hunter2", "ADMIN_TOKEN: needs at least 16 characters"),
        (b"PORT=http", "PORT: "),
        (b"GITHUB_API_URL=github.example.com", "GITHUB_API_URL: must be an address"),
        ("PORT=1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, line, cause):
    monkeypatch.delenv("GITHUB_API_URL")
    Path(".env").write_bytes(line)
    with pytest.raises(UserError, match=cause) as error:
        from_environment(Settings)
    assert "hunter2" not in str(error.value)


def test_saved_credentials_give_way_to_the_environment(monkeypatch):
    key = "-----BEGIN KEY-----\nab+/c=\n-----END KEY-----"
    blank = from_environment(Settings)
    blank.prepare_data_dir()
    blank.save_credentials(7, key, "secret")
    saved = from_environment(Settings)
    assert (saved.app_id, saved.read_private_key(), saved.webhook_secret.get_secret_value()) == ("7", key, "secret")

    Path("new.pem").write_text("a new key")
    monkeypatch.setenv("PRIVATE_KEY_PATH", "new.pem")
    assert from_environment(Settings).read_private_key() == "a new key"
    assert from_environment(Settings).has_credentials

    monkeypatch.setenv("APP_ID", "8")
    assert from_environment(Settings).missing_credentials == ["WEBHOOK_SECRET"]


def test_every_setting_is_documented():
    manual = "".join(
        (DOCS / f"{page}.md").read_text("utf-8") for page in ("deploy", "language-model", "linked-tickets")
    )
    names = {
        name.upper() for kind in (Settings, IndexSettings, ModelSettings, TrackerSettings) for name in kind.model_fields
    }
    assert names <= set(re.findall(r"\b([A-Z_]+?)(?:\b|__)", manual))


def test_every_table_is_documented():
    manual = (DOCS / "data.md").read_text(encoding="utf-8")
    assert set(all_tables().tables) <= set(re.findall(r"`(\w+)`", manual))
