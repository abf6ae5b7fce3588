"""What the operator sets, in the environment or in `.env`."""

from pathlib import Path
from typing import TypeVar

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import UserError


class Environment(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )


class Settings(Environment):
    app_id: str | None = None
    private_key: SecretStr | None = None
    private_key_path: Path | None = None
    webhook_secret: SecretStr | None = None
    host: str = "127.0.0.1"
    port: int = Field(3000, ge=0, le=65_535)
    github_api_url: str = "https://api.github.com"
    github_timeout_seconds: float = Field(20, gt=0)
    database_url: SecretStr | None = None
    data_dir: Path = Path("data")
    log_level: str = "info"
    writes_per_minute: int = Field(80, ge=4)
    writes_per_hour: int = Field(500, ge=20)
    poll_seconds: float = Field(4, gt=0)
    takeover_seconds: float = Field(30, ge=3)

    @property
    def has_credentials(self) -> bool:
        return bool(self.app_id and (self.private_key or self.private_key_path) and self.webhook_secret)

    @property
    def database(self) -> str:
        return self.database_url.get_secret_value() if self.database_url else f"sqlite:///{self.data_dir}/triagist.db"

    def read_private_key(self) -> str:
        if self.private_key:
            return self.private_key.get_secret_value().replace("\\n", "\n")
        try:
            return Path(self.private_key_path or "").read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"PRIVATE_KEY_PATH cannot be read: {error}") from error


E = TypeVar("E", bound=Environment)


def from_environment(kind: type[E]) -> E:
    try:
        return kind()
    except ValidationError as error:
        causes = (f"{'_'.join(map(str, detail['loc'])).upper()}: {detail['msg']}" for detail in error.errors())
        raise UserError("\n".join(causes)) from None
