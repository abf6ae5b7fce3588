"""From YAML text to a validated model, with errors that name the line and the cause."""

from difflib import get_close_matches
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.errors import UserError

M = TypeVar("M", bound=BaseModel)
Path = tuple[str | int, ...]

MAX_CHARACTERS = 100_000
MAX_VALUES = 10_000
MAX_DEPTH = 20
# Text copied from a web page or a chat has spaces that look like any other, but that YAML takes for letters.
_PASTED = str.maketrans("\u00a0\u2007\u202f", "   ", "\u200b")


def read_yaml(text: str, model: type[M]) -> M:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"the file is longer than {MAX_CHARACTERS:,} characters")
    reader = _Reader()
    try:
        root = yaml.compose(text.translate(_PASTED), yaml.SafeLoader)
        return model.model_validate(reader.value(root, ()) or {} if root else {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"line {line}: {_cause(error.problem or '')}") from None
    except (yaml.YAMLError, RecursionError):
        raise UserError("the file is not readable as YAML") from None
    except ValidationError as error:
        details = sorted(error.errors(), key=reader.line_of)[:5]
        raise UserError("\n".join(reader.explain(detail, model) for detail in details)) from None


def _cause(problem: str) -> str:
    if "'\\t'" in problem:
        return "YAML allows no tabs here; use spaces"
    if "cannot start any token" in problem or "alias" in problem:
        return "put a value that starts with @, *, % or ` in quotes"
    if "mapping values are not allowed" in problem or "block" in problem:
        return (
            "check the indentation, that each key has a colon and a space, and that a value with a colon is in quotes"
        )
    return problem


class _Reader:
    """Scalars stay text, for the model to convert: YAML would read a label named `no` or `1.10` as something else."""

    def __init__(self) -> None:
        self.lines: dict[Path, int] = {(): 1}

    def value(self, node: yaml.Node, path: Path) -> Any:
        line = self.lines.setdefault(path, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(path) > MAX_DEPTH:
            raise UserError(f"line {line}: more than {MAX_VALUES:,} values, or nested deeper than {MAX_DEPTH}")
        if isinstance(node, yaml.SequenceNode):
            items = (self.value(item, (*path, index)) for index, item in enumerate(node.value))
            return [item for item in items if item is not None]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, path: Path) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise UserError(f"line {line}: a key must be plain text")
            if key.value in found:
                raise UserError(f'line {line}: "{key.value}" is set twice')
            self.lines[*path, key.value] = line
            found[key.value] = self.value(value, (*path, key.value))
        return {key: value for key, value in found.items() if value is not None}

    def line_of(self, detail: ErrorDetails) -> int:
        path = detail["loc"]
        return next(self.lines[path[:end]] for end in range(len(path), -1, -1) if path[:end] in self.lines)

    def explain(self, detail: ErrorDetails, model: type[BaseModel]) -> str:
        path, line = detail["loc"], self.line_of(detail)
        name = ".".join(map(str, path)) or "the file"
        if detail["type"] == "extra_forbidden":
            similar = get_close_matches(str(path[-1]), _known_keys(model), 1)
            return f'line {line}: unknown key "{name}"' + (f'. Did you mean "{similar[0]}"?' if similar else "")
        if detail["type"] in ("int_parsing", "int_type"):
            return f"line {line}: {name} must be a whole number"
        if detail["type"] in ("bool_parsing", "bool_type"):
            return f"line {line}: {name} must be true or false"
        if detail["type"] in ("model_type", "dict_type"):
            return f'line {line}: {name} must hold "key: value" lines'
        return f"line {line}: {name}: {detail['msg'].removeprefix('Value error, ')}"


def _known_keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    return [key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", {})]
