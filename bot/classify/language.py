"""Whether the model can read an issue at all. It knows English only."""

import re
import tomllib
from collections.abc import Container
from pathlib import Path

from bot.classify.features import word_form
from bot.text.reading import Reading

_TABLES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
_OTHER = frozenset(" ".join(_TABLES["other"].values()).split())
COMMON_WORDS = frozenset(_TABLES["english"]["words"].split())
_VERBS = frozenset(_TABLES["english"]["verbs"].split())
_OTHER_ENDINGS = tuple(_TABLES["endings"]["other"].split())

_SAMPLE = 300
_QUOTED = re.compile(r'`[^`\n]*`|"[^"\n]*"|https?://\S+')
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_LOAN_WORD = re.compile(r" [A-Z][a-z]*[ß-ɏ]|é[e ]?\b|ïve|çade")  # a name, or "Slow résumé upload"
_PLAIN_WORD = re.compile(r"(?<![^\s(¿¡])[^\W\d_][a-zß-ɏḀ-ỿ]+(?=[,.:;?!)]?(?:\s|$))")  # not an identifier or an acronym


def is_readable(reading: Reading, vocabulary: Container[str]) -> bool:
    text = f"{reading.title[:_SAMPLE]}\n{reading.prose[:_SAMPLE]}"
    pieces = text.lower().split()
    if text.isascii() and _OTHER.isdisjoint(pieces) and not COMMON_WORDS.isdisjoint(pieces):
        return True
    text = _QUOTED.sub(" ", text)
    words = [word.lower() for word in _PLAIN_WORD.findall(text)]
    english = sum(word in COMMON_WORDS for word in words)
    accented = sum(not word.isascii() for word in words)
    if accented == 1 and _LOAN_WORD.search(text) and sum(word_form(word) in vocabulary for word in words) > 1:
        accented = 0
    unknown = [word for word in words if word_form(word) not in vocabulary]
    other = accented + sum(word in _OTHER for word in words) + sum(word.endswith(_OTHER_ENDINGS) for word in unknown)
    if not text.isascii():
        other += len(_OTHER_SCRIPT.findall(text)) // 2
    if other > english and other * 8 > len(words):
        return False
    # A language that has no list above shows itself by words that the model has never met.
    if english > 0 or not unknown or len(unknown) * 2 < len(words):
        return True
    return len(unknown) * 2 == len(words) and (len(words) > 2 or words[0] in _VERBS)
