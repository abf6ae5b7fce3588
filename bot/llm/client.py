"""One question to the model, with no tools and no second try."""

import asyncio
from typing import TypeVar

from pydantic import BaseModel
from pydantic_ai import Agent, NativeOutput, PromptedOutput
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError, OutputTokenLimitExceeded, UnexpectedModelBehavior
from pydantic_ai.models import Model
from pydantic_ai.usage import RunUsage

from bot.llm.failure import UNFIT, ModelFailure
from bot.llm.settings import ModelSettings

Answer = TypeVar("Answer", bound=BaseModel)


async def ask(
    settings: ModelSettings, instructions: str, text: str, schema: type[Answer], most_tokens: int
) -> tuple[Answer, int]:
    """The answer and the tokens that it cost. Raises ModelFailure."""
    model = _model(settings)
    enforced = model.profile.get("supports_json_schema_output")
    # OpenAI's strict mode takes no limits on length, and a local model needs them to stop rambling.
    strict = settings.provider == "anthropic" or not settings.llm_base_url
    output = NativeOutput(schema, strict=strict) if enforced else PromptedOutput(schema)
    agent = Agent(model, instructions=instructions, output_type=output, retries=0)
    usage = RunUsage()
    try:
        async with asyncio.timeout(settings.llm_timeout_seconds), agent:
            result = await agent.run(text, usage=usage, model_settings={"max_tokens": most_tokens})
    except TimeoutError as error:
        raise ModelFailure("did not answer in time") from error
    except ModelHTTPError as error:
        raise ModelFailure(f"answered with status {error.status_code}", tokens=0) from error
    except OutputTokenLimitExceeded as error:
        raise ModelFailure("did not finish its answer", usage.total_tokens or None) from error
    except UnexpectedModelBehavior as error:
        raise ModelFailure(UNFIT, usage.total_tokens or None) from error
    except ModelAPIError as error:
        raise ModelFailure("could not be reached", tokens=0) from error
    return result.output, usage.total_tokens


def _model(settings: ModelSettings) -> Model:
    # Both are always given, or the libraries would take OPENAI_API_KEY and the like from the environment.
    key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else "none"
    address, name = str(settings.llm_base_url or ""), settings.llm_model or ""
    if settings.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AnthropicProvider(api_key=key, base_url=address or "https://api.anthropic.com")
        anthropic.client.max_retries = 0
        return AnthropicModel(name, provider=anthropic)
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    openai = OpenAIProvider(api_key=key, base_url=address or "https://api.openai.com/v1")
    openai.client.max_retries = 0
    return OpenAIChatModel(name, provider=openai)
