"""The protocol, against llama.cpp with a model that is too small to give good answers."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from bot.llm import opinions, plans, proposals
from bot.llm.client import ask
from bot.llm.failure import ModelFailure
from bot.llm.settings import ModelSettings

TEXT = "We need to add a CSV export for invoices."


@pytest.fixture(scope="module")
def address(request):
    program = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "needs llama-server, on PATH or in LLAMA_SERVER"
        )
    model = request.config.cache.mkdir("models") / "tiny.gguf"
    if not model.exists():
        subprocess.run([sys.executable, Path(__file__).with_name("tiny_model.py"), model], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 2048 --parallel 1 --temp 0 --alias tiny"
    with subprocess.Popen([program, "--model", model, *options.split()]) as server:
        try:
            while not _is_ready(port):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def _is_ready(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def answer(address, question, text=TEXT, most_tokens=300):
    settings = ModelSettings(
        llm_model="tiny", llm_provider="openai", llm_base_url=f"{address}/v1", llm_timeout_seconds=240
    )
    return asyncio.run(ask(settings, question.instructions, text, question.schema, most_tokens))


def briefly(question):
    """A model this small rambles until every list and string is full, so it is given less room."""

    def shrink(node, handler):
        node = handler.resolve_ref_schema(node)
        node.update({key: most for key, most in (("maxLength", 12), ("maxItems", 1)) if key in node})
        for child in [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
            shrink(child, handler)

    class Brief(question.schema):
        @classmethod
        def __get_pydantic_json_schema__(cls, schema, handler):
            shrink(described := handler(schema), handler)
            return described

    return replace(question, schema=Brief)


@pytest.mark.parametrize("module", [opinions, proposals, plans], ids=lambda module: module.__name__)
def test_the_server_answers_in_our_schema(address, module):
    value, tokens = answer(address, briefly(module.QUESTION))
    assert isinstance(value, module.QUESTION.schema)
    assert tokens > 50
    print(value, tokens)


def test_an_answer_that_is_cut_off_is_a_failure(address):
    with pytest.raises(ModelFailure, match="did not finish"):
        answer(address, opinions.QUESTION, most_tokens=3)


def test_a_text_longer_than_the_models_context_is_a_failure(address):
    with pytest.raises(ModelFailure, match="status 400"):
        answer(address, opinions.QUESTION, TEXT * 400)
