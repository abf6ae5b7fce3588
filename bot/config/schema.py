"""The config's JSON Schema, for editors."""

import json

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from bot.config.place import CONFIG_PATH
from bot.config.repository import RepoConfig


class _WithShortForms(GenerateJsonSchema):
    """The reader also takes one name for a list of names, `false` for a section, and a key without a value."""

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        listed = super().tuple_schema(schema)
        return {"anyOf": [listed, listed["items"], {"type": "null"}]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        section = super().model_schema(schema)
        return section | {"type": ["object", "null", *["boolean"] * ("enabled" in section["properties"])]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        return super().dict_schema(schema) | {"type": ["object", "null"]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        field = super().default_schema(schema)
        if "$ref" in field:  # The section's own keys have their defaults.
            field.pop("default", None)
        return field

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def config_schema() -> str:
    schema = RepoConfig.model_json_schema(schema_generator=_WithShortForms)
    return json.dumps({"$schema": _WithShortForms.schema_dialect, **schema, "title": CONFIG_PATH}, indent=2) + "\n"
