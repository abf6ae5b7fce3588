from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

LOWER_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])


def path_parts(typed: str) -> list[str]:
    return [part for part in typed.strip().replace("\\", "/").split("/") if part not in ("", ".")]


def _spelling(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "").replace(" ", "")


class Section(BaseModel):
    """A part of `.github/triagist.yml`. Unknown keys are mistakes, so they are rejected."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _accept_other_spellings(cls, given: Any) -> Any:
        """`dry-run` and `dryRun` mean `dry_run`, and `tasks: false` means `tasks: {enabled: false}`."""
        if isinstance(given, str | bool) and "enabled" in cls.model_fields:
            return {"enabled": given}
        if not isinstance(given, dict):
            return given
        keys = {_spelling(name): field.alias or name for name, field in cls.model_fields.items()}
        respelled = {keys.get(_spelling(key), key): value for key, value in given.items()}
        if len(respelled) < len(given):
            raise ValueError("a key is set twice, in different spellings")
        return respelled
