"""A task file's fields with their places in the text, so that an edit leaves every other byte alone."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from bot.errors import UserError
from bot.tasks.labelled import is_one_field, labelled_fields, lead_of
from bot.tasks.spellings import KEYS, KNOWN_KEYS, plain

MAX_DEPTH = 20
MAX_FRONT_MATTER = 100_000

Value = str | list["Value"] | dict[str, "Value"]
Writable = str | int | Sequence["Writable"] | Mapping[str, "Writable"]

_LONE_CR = re.compile(r"\r(?!\n)")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_OPENING = re.compile(r"\ufeff?\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*\r?$", re.MULTILINE)
_BARE_HANDLE = re.compile(r"^((?:assignee|reporter|owner): +)@", re.MULTILINE)
_HIDDEN = re.compile(r"^[ \t]*(?:(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z))", re.M | re.S)
_TITLE = re.compile(r"^\ufeff?#[ \t]+([^\r\n]+)", re.MULTILINE)
_SECTION = re.compile(r"^##", re.MULTILINE)
_FIELDS_IN_CODE = re.compile(
    r"\ufeff?\s*(?:# [^\n]*\n\s*)?(?:```ya?ml|\+\+\+)[ \t]*\r?\n(?:[^`\n]*\n){0,30}?status ?[:=]"
)
_STATE = ("status", "priority", "dependencies")
_PLAIN = re.compile(r"[A-Za-z](?:[\w ./-]*\w)?|\d{4}-\d\d-\d\d", re.ASCII)
_NOT_TEXT = {"true", "false", "yes", "no", "on", "off", "null", "y", "n"}
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Unreadable(UserError):
    """Why a file cannot be read as a task."""


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    value: Value
    key_start: int
    key_end: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Document:
    """YAML front matter, or else lines such as `**Status**: done` under the title."""

    text: str
    fields: Mapping[str, Field]  # by plain key
    front_end: int  # where the closing `---` starts; 0 without front matter

    def field(self, name: str) -> Field | None:
        return next((self.fields[key] for key in KEYS[name] if key in self.fields), None)

    def scalar(self, name: str) -> str:
        field = self.field(name)
        return field.value.strip() if field and isinstance(field.value, str) else ""

    def front_fields(self) -> dict[str, Field]:
        return {key: field for key, field in self.fields.items() if field.start < self.front_end}

    def title(self) -> re.Match[str] | None:
        return _TITLE.search(visible(self.text, self.front_end))


def parse(text: str) -> Document:
    lines = _LONE_CR.sub("\n", text)
    opening = _OPENING.match(lines)
    if not opening:
        if _FIELDS_IN_CODE.match(lines):
            raise Unreadable("its fields are in TOML or a code block; put them in YAML between two `---` lines")
        return Document(text, _body_fields(visible(text)), 0)
    closing = _CLOSING.search(lines, opening.end())
    if not closing:
        raise Unreadable("the front matter has no closing `---` line")
    if closing.start() > MAX_FRONT_MATTER:
        raise Unreadable(f"the front matter is longer than {MAX_FRONT_MATTER:,} characters")
    # `assignee: @name` is invalid YAML, but other task tools write it and it can mean only one thing.
    front = _BARE_HANDLE.sub(r"\1 ", lines[opening.end() : closing.start()])
    try:
        fields = _by_key(_yaml_fields(front, opening.end()))
    except yaml.MarkedYAMLError as error:
        line = lines.count("\n", 0, opening.end() + _place(error.problem_mark)) + 1
        advice = '; put a value that holds ": " in quotes' * str(error.problem).startswith("mapping values")
        raise Unreadable(f"invalid YAML at line {line}: {error.problem}{advice}") from error
    except yaml.YAMLError as error:
        raise Unreadable("invalid YAML: the front matter holds a control character") from error
    if not fields.keys() & KEYS["status"]:  # then the body may hold it
        in_body = _body_fields(visible(text, closing.start()))
        fields |= {key: field for key, field in in_body.items() if key not in fields and KNOWN_KEYS[key] in _STATE}
    return Document(text, fields, closing.start())


def visible(text: str, start: int = 0) -> str:
    """The text from `start`, with code blocks and comments blanked out. Offsets stay the same."""
    return "\n" * start + _HIDDEN.sub(lambda match: "\n" * len(match[0]), _LONE_CR.sub("\n", text[start:]))


def newline_of(text: str) -> str:
    first = _NEWLINE.search(text)
    return first[0] if first else "\n"


def line_end(text: str, offset: int) -> int:
    """Where the line that holds `offset` ends, before its line break."""
    found = _NEWLINE.search(text, offset)
    return found.start() if found else len(text)


def line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def as_yaml(value: Writable, quoted: bool = False) -> str:
    """A value on one line."""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, str):
        if not quoted and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT:
            return value
        return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_yaml(key)}: {as_yaml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(as_yaml, value)) + "]"


def set_field(text: str, name: str, value: Writable, new_key: str | None = None) -> str:
    document = parse(text)
    field = document.field(name)
    if not document.front_end or (field and field.start > document.front_end):
        return _set_labelled(document, field, new_key or name, value)
    if not field:
        first = next(iter(document.fields.values()), None)
        indent = text[line_start(text, first.key_start) : first.key_start] if first else ""
        line = f"{indent}{new_key or name}: {as_yaml(value)}{newline_of(text)}"
        return text[: document.front_end] + line + text[document.front_end :]
    written = as_yaml(value, quoted=text.startswith('"', field.start))
    if text.startswith("'", field.start) and isinstance(value, str) and value.isprintable():
        written = "'" + value.replace("'", "''") + "'"
    if text[field.start - 1] == "@" and written != value:
        return text[: field.start - 1] + written + text[field.end :]
    return replace_value(text, field, written)


def replace_value(text: str, field: Field, written: str) -> str:
    """Puts YAML in the place of a field's value."""
    if field.start == field.end or line_end(text, field.key_end) < field.start:
        colon = text.index(":", field.key_end) + 1
        return f"{text[:colon]} {written}{text[max(colon, field.end) :]}"
    return text[: field.start] + written + text[field.end :]


def extend_list(text: str, name: str, values: Sequence[str | int]) -> str:
    document = parse(text)
    field = document.field(name)
    if not values:
        return text
    if not field or not field.value:
        return set_field(text, name, values)
    if not isinstance(field.value, list):
        return set_field(text, name, [*str(field.value).replace(",", " ").split(), *values])
    if text[field.start] == "[":
        end = len(text[: field.end - 1].rstrip().rstrip(","))
        return text[:end] + "".join(f", {as_yaml(value)}" for value in values) + text[end:]
    dash = text.index("-", line_start(text, field.start))
    lead, end = text[line_start(text, dash) : dash], line_end(text, field.end)
    return text[:end] + "".join(f"{newline_of(text)}{lead}- {as_yaml(value)}" for value in values) + text[end:]


def remove_field(text: str, name: str) -> str:
    document = parse(text)
    field = document.field(name)
    if not field:
        return text
    start, end = line_start(text, field.key_start), line_end(text, field.end)
    if field.start > document.front_end and not is_one_field(text[start:end]):
        return text[: field.start] + text[field.end :]
    return text[:start] + _NEWLINE.sub("", text[end:], count=1)


def _set_labelled(document: Document, field: Field | None, key: str, value: Writable) -> str:
    text = document.text
    words = " ".join(value.split()) if isinstance(value, str) else as_yaml(value).strip("[]")
    words = re.sub(r"[|·•]", "/", words).replace("**", "")  # these would start another field
    if field:
        gap = "" if field.start < field.end or text[field.start - 1] in " \t" else " "
        return text[: field.start] + gap + words + text[field.end :]
    line, newline = f"**{key.replace('_', ' ').capitalize()}:** {words}", newline_of(text)
    title = document.title()
    for other in sorted(document.fields.values(), key=lambda other: -other.end):
        end = line_end(text, other.end)
        if (lead := lead_of(text[line_start(text, other.key_start) : end])) is not None:
            return text[:end] + newline + lead + line + text[end:]
    if title and not _SECTION.search(visible(text), 0, title.start()):
        return text[: title.end()] + newline * 2 + line + text[title.end() :]
    start = int(text.startswith("\ufeff"))
    return text[:start] + line + newline * 2 + text[start:]


def _by_key(fields: Iterator[Field]) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for field in fields:
        key = plain(field.key)
        if found.setdefault(key, field).value != field.value and key in KNOWN_KEYS:
            raise Unreadable(f"`{field.key}` is given twice, with different values")
    return found


def _body_fields(text: str) -> dict[str, Field]:
    fields = [_field_at(match) for match in labelled_fields(text)]
    section = _SECTION.search(text)
    head_end = section.start() if section else len(text)
    _by_key(field for field in fields if plain(field.key) == "status" and field.start < head_end)
    return {plain(field.key): field for field in reversed(fields)}


def _field_at(match: re.Match[str]) -> Field:
    value = match[2].rstrip(" \t`*")
    return Field(match[1], value, match.start(1), match.end(1), match.start(2), match.start(2) + len(value))


def _yaml_fields(front: str, offset: int) -> Iterator[Field]:
    # Events rather than a loader: they carry places, keep `0012` as written, and never expand aliases.
    events = yaml.parse(front, yaml.CBaseLoader)
    next(events)
    if isinstance(next(events), yaml.StreamEndEvent):
        return
    root = next(events)
    if not isinstance(root, yaml.MappingStartEvent) or root.flow_style:
        raise Unreadable("the front matter is not made of `key: value` lines")
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        name, key_end = _value(key, events, 1)
        first = next(events)
        if isinstance(first, yaml.AliasEvent) and plain(str(name)) in KNOWN_KEYS:
            raise Unreadable(f"`{name}` is a YAML alias; write its value out")
        value, end = _value(first, events, 1)
        start = _place(first.start_mark)
        end = start + len(front[start:end].rstrip())
        yield Field(str(name), value, *(offset + place for place in (_place(key.start_mark), key_end, start, end)))
    for _ in events:  # an error may still follow
        pass


def _value(event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> tuple[Value, int]:
    """The value that starts with this event, and where it ends."""
    end = _place(event.end_mark)
    if isinstance(event, yaml.ScalarEvent):
        return "" if not event.style and event.value in ("~", "null", "Null", "NULL") else event.value, end
    if not isinstance(event, yaml.CollectionStartEvent):
        return "*alias", end
    if depth > MAX_DEPTH:
        raise Unreadable(f"the front matter is nested more than {MAX_DEPTH} levels deep")
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        item, end = _value(inner, events, depth + 1)
        items.append(item)
    if event.flow_style:
        end = _place(inner.end_mark)
    if isinstance(event, yaml.SequenceStartEvent):
        return items, end
    return dict(zip(map(str, items[::2]), items[1::2], strict=True)), end


def _place(mark: Any) -> int:
    return int(mark.index)
