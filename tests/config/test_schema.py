import json
import re
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from bot.config.repository import parse_config
from bot.config.schema import config_schema
from bot.errors import UserError

SHIPPED = (files("bot.config") / "triagist.schema.json").read_text(encoding="utf-8")
MANUAL = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text(encoding="utf-8")


def problems(text):
    return [error.message for error in Draft202012Validator(json.loads(SHIPPED)).iter_errors(yaml.safe_load(text))]


def test_the_shipped_schema_is_current():
    assert config_schema() == SHIPPED, "Run: triagist doctor --schema > bot/config/triagist.schema.json"
    Draft202012Validator.check_schema(json.loads(SHIPPED))


@pytest.mark.parametrize(
    "text",
    [
        *re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL),
        "",
        "tasks: false\nignore:\ntrusted_bots: renovate",
        "routing: {labels: agent, hand_off: true, agents: {billing: {terms: invoice}, tester: false}}",
    ],
)
def test_what_the_bot_takes_the_editor_takes(text):
    parse_config(text)
    assert problems(text) == []


@pytest.mark.parametrize(
    "text",
    ["coments: never", "comments: often", "thresholds: {high: 101}", "features: false", "routing: {labels: [x]}"],
)
def test_what_the_bot_refuses_the_editor_marks(text):
    with pytest.raises(UserError):
        parse_config(text)
    assert problems(text)
