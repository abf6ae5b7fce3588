import json

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.cli.main import main
from bot.llm.settings import model_settings
from bot.sandbox import Sandbox
from bot.settings import Settings
from bot.trackers.lookup import tracker_settings


@pytest.fixture(autouse=True)
def as_a_new_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields.keys() - {"github_api_url"}:
        monkeypatch.delenv(name.upper(), raising=False)
    for cached in (model_settings, tracker_settings):
        cached.cache_clear()
    yield
    for cached in (model_settings, tracker_settings):
        cached.cache_clear()


@pytest.fixture
def sandbox():
    with Sandbox() as github:
        yield github


def doctor(environment, *arguments):
    """Each check's last finding, as one line."""
    result = CliRunner().invoke(
        main, ["doctor", "--format", "json", *arguments], env=environment, catch_exceptions=False
    )
    checks = json.loads(result.stdout)["checks"]
    assert result.exit_code == any(each["status"] == "failed" for each in checks)
    assert all(each["fix"] for each in checks if each["status"] != "ok")
    return {each["check"]: f"{each['status']}: {each['detail']} {each['fix']}" for each in checks}


def test_a_sound_installation_passes_and_a_wrong_secret_or_address_or_a_stopped_server_does_not(start_server):
    server = start_server()
    github = server.github
    repo = github.repository("acme/shop", {".github/triagist.yml": "comments: uncertain"})
    github.user("sam").open_issue(repo, "Search is slow", "")
    server.settle()

    found = doctor(server.environment, "https://github.com/acme/shop")
    assert {"Key", "Clock", "Permissions", "Events", "Webhook URL", "Deliveries", "Database", "Config"} <= set(found)
    assert [line for name, line in found.items() if not line.startswith("ok") and name != "Data folder"] == []
    assert "Make WEBHOOK_SECRET the same" in doctor(server.environment | {"WEBHOOK_SECRET": "other"})["Webhook URL"]
    github.webhooks.url = server.url
    assert "answers 405 to a signed ping. Correct the address" in doctor(server.environment)["Webhook URL"]

    server.stop()
    github.user("sam").open_issue(repo, "Nobody hears this", "")
    github.webhooks.wait()
    found = doctor(server.environment)
    assert "does not answer" in found["Webhook URL"] and "got no answer" in found["Deliveries"]


def test_without_credentials_it_points_to_setup_and_creates_nothing(tmp_path):
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 1
    assert "✗ Credentials" in result.stdout and "→ Run `triagist serve`" in result.stdout
    assert not list(tmp_path.iterdir())


def test_a_bad_key(sandbox):
    other = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    for change, cause in (
        ({"PRIVATE_KEY": "a client secret"}, "not an RSA key"),
        ({"PRIVATE_KEY": "", "PRIVATE_KEY_PATH": "missing.pem"}, "cannot be read"),
        ({"PRIVATE_KEY": other.decode()}, "GitHub refuses it"),
        ({"APP_ID": "999"}, "Check APP_ID"),
    ):
        assert cause in doctor(sandbox.environment | change)["Key"]


def test_a_wrong_clock_is_told_from_a_wrong_key(sandbox):
    sandbox.advance(1800)
    sandbox.faults.add("GET", "/app$", status=401, message="The JWT has expired")
    found = doctor(sandbox.environment)
    assert "failed" in found["Clock"] and "behind GitHub's" in found["Clock"]
    assert "Set the clock first" in found["Key"]


def test_what_the_app_lacks(sandbox):
    sandbox.app.permissions["contents"] = "read"
    sandbox.app.events.remove("issue_comment")
    found = doctor(sandbox.environment)
    assert found["Permissions"].startswith("failed: Missing contents: write.")
    assert found["Events"].startswith("failed: Missing issue_comment.")
    assert found["Webhook URL"].startswith("failed: The App has none.")
    assert "/installations/new" in found["Installations"]


def test_what_an_installation_or_a_repository_lacks(sandbox):
    repo = sandbox.repository("acme/shop", {".github/triagist.yml": "dry_run: false\ncoments: never"})
    repo.installation.permissions = {"metadata": "read", "issues": "write", "contents": "write"}
    repo.has_issues = False
    found = doctor(sandbox.environment, "acme/shop")
    assert "acme has not accepted pull_requests: write" in found["Installations"]
    assert "issues switched off" in found["Repository"]
    assert 'line 2: unknown key "coments". Did you mean "comments"?' in found["Config"]
    assert "not installed on acme/other" in doctor(sandbox.environment, "acme/other")["Repository"]
    sandbox.suspend(repo.installation)
    assert "suspended" in doctor(sandbox.environment, "acme/shop")["Repository"]


def test_github_out_of_service(sandbox):
    sandbox.faults.add("GET", "/app$", status=503, times=None)
    assert "Check the network" in doctor(sandbox.environment)["GitHub"]


def test_bad_local_settings(tmp_path):
    (tmp_path / "notes.txt").write_text("This is no database, though it is long enough to be taken for one. " * 9)
    assert doctor({"DATABASE_URL": "sqlite:///notes.txt"})["Database"].startswith("failed")
    assert "PostgreSQL database or a SQLite file" in doctor({"DATABASE_URL": "mysql://localhost/x"})["Database"]
    assert doctor({"DATA_DIR": "notes.txt/data"})["Data folder"].startswith("failed")
    assert doctor({"PORT": "http"})["Settings"].startswith("failed: PORT")
    assert doctor({"INDEX_CACHE_MEGABYTES": "0"})["Settings"].startswith("failed: INDEX_CACHE_MEGABYTES")


def test_a_config_file_is_checked_without_credentials(tmp_path):
    for text, start in (("\ufeffComments: Never\r\n", "ok"), ("dry_run: yes", "warning"), ("comments: [", "failed")):
        (tmp_path / "triagist.yml").write_bytes(text.encode())
        assert doctor({}, "--config", "triagist.yml")["Config"].startswith(start)
