"""What the operator sets to use a language model."""

from functools import cache
from importlib.util import find_spec
from typing import Annotated, Literal

from pydantic import AnyHttpUrl, BeforeValidator, Field, SecretStr

from bot.errors import UserError
from bot.settings import Environment, from_environment


class ModelSettings(Environment):
    llm_model: str | None = None
    llm_provider: Annotated[
        Literal["anthropic", "openai"] | None, BeforeValidator(lambda name: name and name.lower())
    ] = None
    llm_base_url: AnyHttpUrl | None = None
    llm_api_key: SecretStr | None = None
    llm_timeout_seconds: float = Field(60, gt=0, le=600)
    llm_daily_tokens: int = Field(500_000, ge=0)
    llm_max_input_characters: int = Field(60_000, gt=0)
    llm_max_output_tokens: int = Field(8_000, gt=0)

    @property
    def provider(self) -> Literal["anthropic", "openai"]:
        return self.llm_provider or "openai"


@cache
def model_settings() -> ModelSettings | None:
    """None without a model. Raises UserError for settings that cannot work."""
    settings = from_environment(ModelSettings)
    if not settings.llm_model:
        if settings.llm_provider or settings.llm_base_url:
            raise UserError("LLM_MODEL is missing. Name the model, or unset LLM_PROVIDER and LLM_BASE_URL.")
        return None
    # No default provider: issues and a key must never go to a company that the operator did not name.
    if not settings.llm_base_url and not (settings.llm_provider and settings.llm_api_key):
        raise UserError("LLM_MODEL needs LLM_PROVIDER (anthropic or openai) and LLM_API_KEY, or else LLM_BASE_URL.")
    if not (find_spec("pydantic_ai") and find_spec(settings.provider)):
        raise UserError(
            "LLM_MODEL needs the extra `llm`. In the checkout, run: pip install -c constraints.txt '.[llm]'"
        )
    return settings
