"""The one GitHub App that is registered in the sandbox."""

import secrets
from dataclasses import dataclass, field
from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.github.manifest import manifest
from bot.sandbox.model import Account


@cache
def signing_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@dataclass
class App:
    id: int
    owner: Account
    bot: Account
    name: str = "Triagist"
    client_id: str = "Iv23sandbox"
    webhook_secret: str = field(default_factory=lambda: secrets.token_hex(20))
    permissions: dict[str, str] = field(default_factory=lambda: dict(manifest()["default_permissions"]))
    events: list[str] = field(default_factory=lambda: list(manifest()["default_events"]))
    public: bool = False

    @property
    def slug(self) -> str:
        return self.bot.login.removesuffix("[bot]")

    @property
    def private_key(self) -> str:
        """In PKCS #1, as GitHub hands it out."""
        layout = serialization.PrivateFormat.TraditionalOpenSSL
        return signing_key().private_bytes(serialization.Encoding.PEM, layout, serialization.NoEncryption()).decode()
