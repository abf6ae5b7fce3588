"""A form field with `render:` puts its whole answer in a code block, even where people answer in sentences."""

import re

_FIELD_START = re.compile(r"^(?=### )", re.MULTILINE)
_FIELD = re.compile(r"(?P<heading>### [^\n]*+)\n\n```[\w+#-]++\n(?P<answer>.*)\n```\s*+", re.DOTALL)
_ASKS_FOR_OUTPUT = re.compile(r"\b(?:logs?|output|errors?|stack|trace|config)", re.IGNORECASE)
_OPENING_LINE = re.compile(r"^(?!https?:)(?:[^\W\d_]|`\w)[^\n]*+", re.MULTILINE)
_PLAIN_WORDS = re.compile(r"(?<!\S)(?:[^\W\d_]++(?:['’]\w++)?[,.]? ){3}[^\W\d_]")
_WORD_THAT_CODE_LACKS = re.compile(
    r"(?<!\S)(?:I|(?i:we|my|you|the|an|it|this|that|there|when|to|of|are|does|will|should|can|please)) "
)
_OPENING_CHARACTERS = 300


def with_sentences_unfenced(body: str) -> str:
    return "".join(map(_unfenced, _FIELD_START.split(body))) if "\n\n```" in body else body


def _unfenced(section: str) -> str:
    field = _FIELD.fullmatch(section)
    if field and not _ASKS_FOR_OUTPUT.search(field["heading"]) and _opens_with_a_sentence(field["answer"]):
        return f"{field['heading']}\n\n{field['answer']}\n\n"
    return section


def _opens_with_a_sentence(answer: str) -> bool:
    """A greeting or a caption may come first."""
    lines = _OPENING_LINE.findall(answer[:_OPENING_CHARACTERS])[:2]
    return any(_PLAIN_WORDS.search(line) and _WORD_THAT_CODE_LACKS.search(line.partition("=")[0]) for line in lines)
