"""The addresses behind a text's links and images, which its plain words leave out."""

import html
import re
from collections.abc import Iterator
from typing import Any

import pyromark

MOST_LINKS = 20

# No spaces and no percent-encoded ones in a row, so that an address cannot carry a sentence.
_ADDRESS = re.compile(r"https?://(?!(?:\S*?%20){4})[!#-;=?-\[\]-_a-z~]{1,300}")
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<img\b[^<>]*?\bsrc=[\"']([^\"'<>]*)", re.DOTALL | re.IGNORECASE)
IMAGE = "Image"


def links_in(markdown: str) -> list[tuple[str, str]]:
    """Pairs of a link's words, or `IMAGE`, and its web address. Link titles and an image's own words stay out."""
    found = dict.fromkeys(_read(markdown)) if "http" in markdown else {}
    return [(words, url) for words, url in found if words and url not in words and _ADDRESS.fullmatch(url)]


def seen_in(text: str, links: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The images, and the links whose words are in the text."""
    text = " ".join(text.split())
    return [(words, url) for words, url in links[: 10 * MOST_LINKS] if words == IMAGE or words in text]


def listed(links: list[tuple[str, str]]) -> str:
    return "\n".join(f"- {words}: <{url}>" for words, url in links[:MOST_LINKS])


def _read(markdown: str) -> Iterator[tuple[str, str]]:
    words: list[str] = []
    address, markup, in_image = "", "", 0
    events: Any = pyromark.events(markdown)
    for event in events:
        match event:
            case {"Start": {"Link": {"dest_url": address}}}:
                words = []
            case {"End": "Link"}:
                yield " ".join("".join(words).split()), address
            case {"Start": {"Image": {"dest_url": url}}}:
                in_image += 1
                yield IMAGE, url
            case {"End": "Image"}:
                in_image -= 1
            case {"Text": text} if not in_image:
                words.append(text)
            case {"Code": text} if not in_image:
                words.append(f"`{text}`")
            case "SoftBreak":
                words.append(" ")
            case {"Html": text} | {"InlineHtml": text}:
                markup += text
    yield from ((IMAGE, html.unescape(url)) for url in _TAG.findall(markup))
