"""The fixed text of a repository's own issue templates."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from bot.text import forms
from bot.text.reading import without_markup

SIZE_LIMIT = 100_000

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TITLE_TAG = re.compile(r"[^<>\n]*[:\]]")


def template_text(file_name: str, source: str) -> frozenset[str]:
    """What `read_issue` should leave out, for one Markdown template or YAML form. Join several with `|`.

    A file that GitHub could not show as a template gives nothing.
    """
    if len(source) > SIZE_LIMIT:
        return frozenset()
    source = "\n".join(source.lstrip("\ufeff").splitlines())
    if file_name.lower().endswith((".yml", ".yaml")):
        settings = _mapping(source)
        text = "\n".join(dict.fromkeys(_form_text(settings.get("body"))))
    else:
        front = _FRONT_MATTER.match(source)
        settings, text = (_mapping(front[1]), source[front.end() :]) if front else ({}, source)
    fixed = {forms.key(line) for line in without_markup(_COMMENT.sub("", text)).split("\n")} - {""}
    title = settings.get("title")
    if isinstance(title, str) and (tag := _TITLE_TAG.match(title)):
        fixed.add(forms.TITLE_PREFIX + " ".join(tag[0].lower().split()))
    return frozenset(fixed)


def _mapping(source: str) -> dict[str, Any]:
    try:
        parsed = yaml.load(source, yaml.BaseLoader)  # all values stay text; libyaml can crash on deep nesting
    except (yaml.YAMLError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _form_text(fields: object) -> Iterator[str]:
    """Labels, prefilled values and options. Descriptions and placeholders never reach the issue."""
    for field in _items(fields):
        attributes = field.get("attributes") if isinstance(field, dict) else None
        if isinstance(attributes, dict):
            options = (
                item.get("label") if isinstance(item, dict) else item for item in _items(attributes.get("options"))
            )
            found = (attributes.get("label"), attributes.get("value"), *options)
            yield from (text for text in found if isinstance(text, str))


def _items(value: object) -> list[Any]:
    return value[:500] if isinstance(value, list) else []  # YAML aliases can repeat a long list many times
