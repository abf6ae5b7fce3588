"""A Markdown document as a flat list of blocks that know their place in it."""

import html
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal
from unicodedata import normalize

import pyromark

Kind = Literal["heading", "paragraph", "item", "row", "code"]

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
)
# Words hidden in these would reach a task file unseen. Joiners stay, as scripts and emoji need them.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m"  # terminal colours
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=]).*?\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_PASTED_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪▫‣●○■·][ \t]*|[–—][ \t]+|o[ \t]+(?:- )?(?=[A-Za-z]{2}|A ))", re.MULTILINE)
_PASTED_BOX = re.compile(r"^([ \t]*)(?:[-*+][ \t]+)?(?:\[ ?\]|☐|(\[[xX]\]|[☑☒]\ufe0f?))[ \t]+", re.MULTILINE)
# A label typed between two lists, which Markdown takes for the end of the entry above it.
_LABEL_BETWEEN_LISTS = re.compile(
    r"^([ \t]*+(?:[-*+]|\d{1,3}[.)]) .*\n)"
    r"(?=[*_]{0,2}[A-Z](?:.{0,60}:|[\w'/-]*+(?: [\w'&/-]++){0,3})[*_ ]{0,3}\n(?:[-*+]|\d{1,3}[.)]) )",
    re.MULTILINE,
)
# A link at the end of a line that only says "issue" is an aside, not the last word of the sentence.
_POINTER = re.compile(
    r"(?<=[\w`.]) (?<! an )(?<! the )(?<! this )(\[(?:[Ii]ssue|[Ll]ink|PR|[Tt]icket)\]\([^()\s]{1,300}\))(?=\.?$)",
    re.MULTILINE,
)
_INLINE = frozenset(("Strong", "Emphasis", "Strikethrough", "Image", "Link"))
_INDENTED_LIST = re.compile(r"(?:[-*+]|\d+[.)]) ")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HTML_CODE = re.compile(r"<(?:pre|script|style)\b", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"</?(?:a|b|br|blockquote|center|code|del|details|div|em|h[1-6]|hr|i|img|ins|kbd|li|ol|p|picture|s|small|source"
    r"|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul|video)\b[^<>]*>",
    re.IGNORECASE,
)
_HTML_STRIKE = re.compile(r"<(/?)(?:del|s|strike)>", re.IGNORECASE)
_HTML_LINE_END = re.compile(r"</(?:summary|p|div|li|tr|td|th|h[1-6])>|<br ?/?>", re.IGNORECASE)
_HTML_BREAK = re.compile(r"<br\b", re.IGNORECASE)


@dataclass(slots=True, unsafe_hash=True)  # not frozen, which would triple the time to make one
class Block:
    kind: Kind
    text: str  # no markup but `code spans`; struck-out words are left out; the author's line breaks stay
    first_line: int  # counted from 1
    last_line: int  # an item's range does not include its sub-items
    headings: tuple[str, ...] = ()  # the headings above it, outermost first
    level: int = 0  # a heading's level; otherwise the number of lists around it
    parent: int | None = None  # the index of the list item that it is nested in
    lead_in: int | None = None  # the index of the paragraph just before its list or table
    ordered: bool = False
    ticked: bool | None = None  # None without a checkbox
    struck: bool = False  # more of it is struck out than not
    quoted: bool = False
    bold: bool = False  # all of it is emphasised, which people use as a heading
    cells: tuple[tuple[str, str], ...] = ()  # a table row's (column title, text) pairs
    repeat: int = 1  # 2 for the second block with these words

    @property
    def id(self) -> str:
        """From the words alone, so it survives edits elsewhere in the document."""
        return f"block-{_digest(self.text)}" + (f"-{self.repeat}" if self.repeat > 1 else "")


@lru_cache(1)  # Hundreds of proposals can come from one long paragraph.
def _digest(text: str) -> str:
    return blake2b(" ".join(text.lower().split()).encode(), digest_size=4).hexdigest()


def parse_blocks(markdown: str) -> list[Block]:
    """Every block in reading order. HTML comments, front matter, images and invisible characters are left out."""
    source = normalize("NFC", _INVISIBLE.sub("", markdown)).replace("\r\n", "\n").replace("\r", "\n")
    source = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), source)
    source = _PASTED_BULLET.sub(r"\1- ", source)
    source = _PASTED_BOX.sub(lambda match: f"{match[1]}- [{'x' if match[2] else ' '}] ", source)
    source = _POINTER.sub(r" (\1)", source)
    source = _LABEL_BETWEEN_LISTS.sub("\\1\r", source)  # an empty line that leaves the line numbers alone
    reader = _Reader()
    reader.read(source)
    return reader.blocks


@dataclass(slots=True)
class _List:
    ordered: bool
    lead_in: int | None
    item: int | None = None  # the index of the current item, once its text has been read
    awaits_text: bool = False


@dataclass(slots=True)
class _Words:
    """The inline content of the block being read."""

    pieces: list[str] = field(default_factory=list)
    start: int | None = None
    end: int = 0
    ticked: bool | None = None
    struck: int = 0
    unemphasised: bool = False
    striking: int = 0
    emphasis: int = 0
    hidden: int = 0

    def add(self, piece: str, span: Any) -> None:
        if self.start is None:
            self.start = span["start"]
        self.end = span["end"]
        if self.striking > 0:
            self.struck += len(piece)
        elif not self.hidden:
            self.pieces.append(piece)
            self.unemphasised = self.unemphasised or (not self.emphasis and bool(piece.strip(" :\n")))

    def text(self) -> str:
        joined = "".join(self.pieces)
        if "\n" not in joined:
            return " ".join(joined.split())
        lines = (" ".join(line.split()) for line in joined.split("\n"))
        return "\n".join(line for line in lines if line)


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._seen: dict[str, int] = {}
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._lists: list[_List] = []
        self._quotes = 0
        self._words = _Words()
        self._columns: list[str] = []
        self._cells: list[str] = []
        self._table_lead_in: int | None = None
        self._newlines: list[int] = []
        self._lines_before = 0

    def read(self, source: str, lines_before: int = 0, may_dedent: bool = True) -> None:
        place = self._newlines, self._lines_before
        self._newlines = [match.start() for match in re.finditer(b"\n", source.encode())]  # ranges count bytes
        self._lines_before = lines_before
        events: Any = pyromark.events_with_range(source, options=_OPTIONS)
        for event, span in events:
            if isinstance(event, str):
                if event != "Rule":
                    self._words.add("\n", span)
            elif "Text" in event:
                self._words.add(event["Text"], span)
            elif "Start" in event:
                tag = event["Start"]
                self._start(*((tag, None) if isinstance(tag, str) else tag.popitem()))
            elif "End" in event:
                tag, detail = (event["End"], None) if isinstance(event["End"], str) else event["End"].popitem()
                self._end(tag, detail, span, may_dedent)
            elif "Code" in event:
                self._words.add(f"`{event['Code']}`", span)
            elif "Html" in event:
                self._words.add(event["Html"], span)
            elif "InlineHtml" in event:
                self._inline_html(event["InlineHtml"], span)
            elif "TaskListMarker" in event:
                self._words.ticked = event["TaskListMarker"]
        self._newlines, self._lines_before = place

    def _inline_html(self, markup: str, span: Any) -> None:
        if strike := _HTML_STRIKE.match(markup):
            self._words.striking += -1 if strike[1] else 1
        elif _HTML_BREAK.match(markup):
            self._words.add("\n", span)
        elif not markup.startswith("<!") and not _HTML_TAG.match(markup):
            self._words.add(markup, span)  # such as the <T> of Option<T>

    def _start(self, tag: str, detail: Any) -> None:
        if tag in _INLINE:
            self._inline(tag, 1)
            return
        self._flush()
        if tag == "List":
            self._lists.append(_List(detail is not None, self._last_paragraph()))
        elif tag == "Item":
            self._lists[-1].awaits_text = True
        elif tag == "BlockQuote":
            self._quotes += 1
        elif tag == "Table":
            self._table_lead_in = self._last_paragraph()

    def _end(self, tag: str, detail: Any, span: Any, may_dedent: bool) -> None:
        if tag in _INLINE:
            self._inline(tag, -1)
        elif tag == "Heading":
            self._heading(int(detail[1]))
        elif tag == "CodeBlock":
            self._code(span, may_dedent)
        elif tag == "HtmlBlock":
            self._html(span)
        elif tag == "TableCell":
            self._cells.append(self._take().text())
        elif tag == "TableHead":
            self._columns, self._cells = self._cells, []
        elif tag == "TableRow":
            cells, self._cells = tuple(zip(self._columns, self._cells, strict=False)), []
            text = " | ".join(cell for _, cell in cells if cell)
            row = self._add("row", text, span["start"], span["end"])
            row.cells, row.lead_in = cells, self._table_lead_in
        else:
            self._flush()
            if tag == "List":
                self._lists.pop()
            elif tag == "BlockQuote":
                self._quotes -= 1

    def _inline(self, tag: str, step: int) -> None:
        if tag in ("Strong", "Emphasis"):
            self._words.emphasis += step
        elif tag == "Strikethrough":
            self._words.striking += step
        elif tag == "Image":
            self._words.hidden += step

    def _take(self) -> _Words:
        words, self._words = self._words, _Words()
        return words

    def _flush(self) -> None:
        if self._words.start is None:
            return
        words = self._take()
        text = words.text()
        if not text and not words.struck:
            return
        is_item = bool(self._lists) and self._lists[-1].awaits_text
        block = self._add("item" if is_item else "paragraph", text, words.start or 0, words.end)
        block.ticked, block.struck = words.ticked, words.struck > len(text)
        block.bold = bool(text) and not words.unemphasised
        if is_item:
            block.ordered, block.lead_in = self._lists[-1].ordered, self._lists[-1].lead_in
            self._lists[-1].item, self._lists[-1].awaits_text = len(self.blocks) - 1, False

    def _heading(self, level: int) -> None:
        if self._lists and self._lists[-1].awaits_text:  # An empty bullet under an entry underlines it, in Markdown.
            self._flush()
            return
        words = self._take()
        text = words.text().replace("\n", " ")
        kept = bisect_left(self._levels, level)
        self._headings = self._headings[:kept]
        if words.start is not None:
            block = self._add("heading", text, words.start, words.end)
            block.level, block.struck = level, words.struck > len(text)
        self._levels, self._headings = [*self._levels[:kept], level], (*self._headings, text)

    def _code(self, span: Any, may_dedent: bool) -> None:
        words = self._take()
        code = "".join(words.pieces).replace("\r", "")
        if may_dedent and words.start == span["start"] and _INDENTED_LIST.match(code.lstrip(" ")):
            # A list pasted from an editor is often indented too far, which Markdown takes for code.
            self.read(code, self._line(span["start"]) - 1, may_dedent=False)
        else:
            self._add("code", code.rstrip("\n"), span["start"], span["end"])

    def _html(self, span: Any) -> None:
        markup = "".join(self._take().pieces)
        words = _Words([html.unescape(_HTML_TAG.sub("", _HTML_LINE_END.sub("\n", _COMMENT.sub("", markup))))])
        if text := words.text():
            kind: Kind = "code" if _HTML_CODE.match(markup) else "paragraph"
            self._add(kind, text, span["start"], span["end"]).bold = "<summary" in markup and "\n" not in text

    def _last_paragraph(self) -> int | None:
        return len(self.blocks) - 1 if self.blocks and self.blocks[-1].kind == "paragraph" else None

    def _line(self, offset: int) -> int:
        return self._lines_before + bisect_left(self._newlines, offset) + 1

    def _add(self, kind: Kind, text: str, start: int, end: int) -> Block:
        words = " ".join(text.lower().split())
        repeat = self._seen[words] = self._seen.get(words, 0) + 1
        depth = len(self._lists)
        outer = depth - (kind == "item")
        first = self._lines_before + bisect_left(self._newlines, start) + 1
        last = max(first, self._lines_before + bisect_left(self._newlines, end - 1) + 1)
        block = Block(kind, text, first, last, self._headings, depth, self._lists[outer - 1].item if outer else None)
        block.quoted, block.repeat = self._quotes > 0, repeat
        self.blocks.append(block)
        return block
