"""What the operator sets, in the environment or in `.env`, and the credentials that the setup page saves."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, DotEnvSettingsSource, SettingsConfigDict

from bot.errors import UserError

CREDENTIALS_FILE = "credentials.env"
SHORTEST_ADMIN_TOKEN = 16


def _spelled_as_level(text: str) -> str:
    level = text.strip().lower()
    return {"trace": "debug", "warn": "warning", "fatal": "error"}.get(level, level)  # Probot's names


class Environment(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )


class Settings(Environment):
    app_id: str | None = None
    private_key: SecretStr | None = None
    private_key_path: Path | None = None
    webhook_secret: SecretStr | None = None
    admin_token: SecretStr | None = None
    host: str = "127.0.0.1"
    port: int = Field(3000, ge=0, le=65_535)
    github_api_url: str = "https://api.github.com"
    github_timeout_seconds: float = Field(20, gt=0)
    database_url: SecretStr | None = None
    data_dir: Path = Path("data")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_spelled_as_level)] = "info"
    writes_per_minute: int = Field(80, ge=4)
    writes_per_hour: int = Field(500, ge=20)
    poll_seconds: float = Field(4, gt=0)
    takeover_seconds: float = Field(30, ge=3)

    @model_validator(mode="before")
    @classmethod
    def _add_saved_credentials(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Each saved value can be overridden alone, as when a key is replaced. Another App inherits none of them."""
        path = Path(given.get("data_dir", cls.model_fields["data_dir"].default)) / CREDENTIALS_FILE
        try:
            saved = DotEnvSettingsSource(cls, env_file=path)()
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}. Check DATA_DIR and who owns it.") from None
        if "private_key_path" in given:
            saved.pop("private_key", None)
        return saved | given if given.get("app_id") in (None, saved.get("app_id")) else given

    @field_validator("app_id", "admin_token", "github_api_url", "host", mode="before")
    @classmethod
    def _strip(cls, value: Any) -> Any:
        return value.strip() if isinstance(value, str) else value

    @field_validator("admin_token")
    @classmethod
    def _is_hard_to_guess(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and len(token) < SHORTEST_ADMIN_TOKEN:
            raise ValueError(f"needs at least {SHORTEST_ADMIN_TOKEN} characters; `openssl rand -hex 24` makes one")
        return token

    @field_validator("github_api_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if not url.lower().startswith(("https://", "http://")):
            raise ValueError("must be an address such as https://github.example.com/api/v3")
        return url.rstrip("/")

    @property
    def missing_credentials(self) -> list[str]:
        parts = {
            "APP_ID": self.app_id,
            "PRIVATE_KEY (or PRIVATE_KEY_PATH)": self.private_key or self.private_key_path,
            "WEBHOOK_SECRET": self.webhook_secret,
        }
        return [name for name, value in parts.items() if not value]

    @property
    def has_credentials(self) -> bool:
        return not self.missing_credentials

    @property
    def needs_setup(self) -> bool:
        return not (self.app_id or self.private_key or self.private_key_path or self.webhook_secret)

    @property
    def database(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.data_dir}/triagist.db"

    def read_private_key(self) -> str:
        if self.private_key:
            return self.private_key.get_secret_value().replace("\\n", "\n")
        try:
            return Path(self.private_key_path or "").read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise UserError("PRIVATE_KEY_PATH is not a text file. It should be the .pem from GitHub.") from None
        except OSError as error:
            # The value is left out, since people put the key itself there by mistake.
            raise UserError(f"PRIVATE_KEY_PATH cannot be read: {error.strerror}.") from None

    def prepare_data_dir(self) -> None:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=self.data_dir).close()
        except OSError as error:
            raise UserError(f"Cannot write to DATA_DIR ({self.data_dir.absolute()}): {error.strerror}.") from None

    def save_credentials(self, app_id: int, private_key: str, webhook_secret: str) -> None:
        """Whole or not at all, and readable by the owner only. GitHub hands them out once."""
        values = {
            "GITHUB_API_URL": self.github_api_url,
            "APP_ID": app_id,
            "WEBHOOK_SECRET": webhook_secret,
            "PRIVATE_KEY": "\\n".join(private_key.splitlines()),
        }
        with TemporaryDirectory(dir=self.data_dir, prefix=".credentials-") as folder:
            draft = Path(folder, CREDENTIALS_FILE)
            draft.touch(0o600)
            with draft.open("w", encoding="utf-8") as file:
                file.writelines(f"{name}={value}\n" for name, value in values.items())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.data_dir / CREDENTIALS_FILE)


E = TypeVar("E", bound=Environment)


def from_environment(kind: type[E]) -> E:
    try:
        return kind()
    except ValidationError as error:
        causes = (
            f"{'__'.join(map(str, detail['loc'])).upper()}: {detail['msg'].removeprefix('Value error, ')}"
            for detail in error.errors()
        )
        raise UserError("\n".join(causes)) from None
    except UnicodeDecodeError:
        raise UserError(".env is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {error.filename}: {error.strerror}.") from None
