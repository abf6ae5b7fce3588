import asyncio
import os
import socket

import psutil
import pytest

from bot.errors import UserError
from bot.llm import process
from bot.llm.client import ask
from bot.llm.failure import ModelFailure
from bot.llm.schemas import Opinion
from bot.llm.settings import ModelSettings, model_settings

OPINION = {"quote": "search is slow", "workflow": "performance"}


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.upper().startswith("LLM_")]:
        monkeypatch.delenv(name)
    model_settings.cache_clear()
    yield
    model_settings.cache_clear()


@pytest.fixture(params=[("openai", "m"), ("anthropic", "m"), ("anthropic", "claude-haiku-4-5")], ids=str)
def asking(request, service):
    provider, model = request.param

    def asking(**more):
        settings = ModelSettings(**{"llm_model": model, "llm_provider": provider, "llm_base_url": service.url} | more)
        return asyncio.run(ask(settings, "Classify.", "Search is slow", Opinion, 50))

    return asking


def test_the_answer_is_typed_and_the_request_has_a_schema_but_no_tools(service, asking):
    service.will_answer(OPINION, tokens=42)
    assert asking(llm_api_key="sk-ours") == (Opinion(**OPINION), 42)
    (request,) = service.requests
    assert "sk-ours" in str(request["headers"])
    assert "product-design" in str(request["json"])
    assert not request["json"].get("tools")


def test_keys_meant_for_other_programs_are_not_sent(service, asking, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "sk-theirs")
    service.will_answer(OPINION)
    asking()
    assert "sk-theirs" not in str(service.requests[0]["headers"])


@pytest.mark.parametrize("status", [401, 410, 429, 500])
def test_a_refusal_is_tried_once_and_shows_only_its_status(service, asking, status):
    service.will_answer(status=status)
    with pytest.raises(ModelFailure, match=f"^answered with status {status}$") as caught:
        asking()
    assert (len(service.requests), caught.value.tokens) == (1, 0)


@pytest.mark.parametrize("content", ["Sure!", '{"quote": "search', {"quote": "x", "workflow": "chore"}, {}])
def test_an_answer_outside_the_schema_is_a_failure(service, asking, content):
    service.will_answer(content)
    with pytest.raises(ModelFailure, match="schema"):
        asking()
    assert len(service.requests) == 1


def test_a_silent_service_times_out(service, asking):
    service.answering.clear()
    with pytest.raises(ModelFailure, match="in time"):
        asking(llm_timeout_seconds=0.1)


def test_a_service_that_is_down(asking):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ModelFailure, match="reached"):
            asking(llm_base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")


def test_a_providers_key_alone_switches_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-theirs")
    assert model_settings() is None


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"LLM_MODEL": "m"}, "LLM_PROVIDER"),
        ({"LLM_MODEL": "m", "LLM_API_KEY": "k"}, "LLM_PROVIDER"),
        ({"LLM_MODEL": "m", "LLM_PROVIDER": "Anthropic"}, "LLM_API_KEY"),
        ({"LLM_PROVIDER": "openai"}, "LLM_MODEL"),
        ({"LLM_MODEL": "m", "LLM_BASE_URL": "localhost:8080"}, "LLM_BASE_URL"),
    ],
)
def test_settings_that_cannot_work_name_the_cause(monkeypatch, environment, cause):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=cause):
        model_settings()


def test_one_child_answers_side_by_side_is_replaced_if_it_dies_and_leaves_when_idle(service, monkeypatch):
    monkeypatch.setenv("LLM_MODEL", "m")
    monkeypatch.setenv("LLM_BASE_URL", service.url)
    monkeypatch.setattr(process, "IDLE_SECONDS", 0.2)
    service.will_answer(OPINION, tokens=42)
    model = process.ModelProcess()

    def asking():
        return asyncio.create_task(model.ask("Classify.", "Search is slow", Opinion, 50, 60))

    def children():
        return [each for each in psutil.Process().children() if each not in others]

    async def until(condition):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def story():
        service.answering.clear()
        questions = [asking(), asking()]
        await until(lambda: len(service.requests) == 2)
        [child] = children()
        child.kill()
        assert list(map(type, await asyncio.gather(*questions, return_exceptions=True))) == [ModelFailure] * 2
        service.answering.set()
        assert await asking() == (Opinion(**OPINION), 42)
        await until(lambda: not children())

    others = psutil.Process().children()
    asyncio.run(story())
