"""The words of a web page or of a rich-text field."""

from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser

MAX_CHARACTERS = 300_000

_NOT_CONTENT = frozenset(
    {"script", "style", "nav", "header", "footer", "aside", "svg", "noscript", "template", "select", "button"}
)
_BLOCKS = frozenset(
    {"p", "div", "br", "li", "tr", "section", "article", "blockquote", "dt", "dd", *(f"h{n}" for n in range(1, 7))}
)


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    summary: str  # what the page offers to link previews
    text: str
    asks_for_password: bool


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.meta: dict[str, str] = {}
        self.title: list[str] = []
        self.text: list[str] = []
        self.open = dict.fromkeys((*_NOT_CONTENT, "title", "pre"), 0)
        self.main_start: int | None = None
        self.asks_for_password = False

    @property
    def is_in_content(self) -> bool:
        return not any(self.open[tag] for tag in _NOT_CONTENT)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "meta":
            self.meta.setdefault(given.get("property") or given.get("name", ""), given.get("content", ""))
        elif tag == "main" and self.main_start is None:
            self.main_start = len(self.text)
        elif given.get("type") == "password" and self.is_in_content:
            self.asks_for_password = True
        self._cross(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._cross(tag, -1)

    def handle_data(self, data: str) -> None:
        if self.is_in_content:
            words = data if self.open["pre"] else data.replace("\n", " ")
            (self.title if self.open["title"] else self.text).append(words)

    def _cross(self, tag: str, step: int) -> None:
        if tag in self.open:
            self.open[tag] = max(0, self.open[tag] + step)
        self.text.append("\n```\n" if tag == "pre" else "\n" if tag in _BLOCKS else " " if tag == "td" else "")


def read_html(source: str) -> Page:
    reader = _Reader()
    with suppress(AssertionError):  # html.parser's way of giving up on a broken declaration
        reader.feed(source[:MAX_CHARACTERS] + "\n")
    lines = (line.strip() for line in "".join(reader.text[reader.main_start :]).splitlines())
    title = " ".join((reader.meta.get("og:title") or "".join(reader.title)).split())
    return Page(title, reader.meta.get("og:description", ""), "\n".join(filter(None, lines)), reader.asks_for_password)
