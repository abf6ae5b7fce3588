"""Parts of speech, from an averaged perceptron (training/notes/tagger.py). Each tag is one letter:

    N noun, name, number or code    O pronoun          T determiner        J adjective       R adverb or particle
    V base form of a verb           F finite verb      G -ing form         D past participle Z "to" before a verb
    I preposition                   C "and", "or"      S opens a clause    , punctuation     ( an aside

so that a regular expression over the tags finds a phrase.
"""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from bot.extract.data import load_rows

TAGS = "NOTJRVFGDZICS,"
OPEN_TAGS = "NJRVFGD"  # those that an unknown word can have
TOKEN = re.compile(r"(?<!\S)\([^\s()]*\)|[^\s,;:.!?]+(?:[.,:]+[^\s,;:.!?]+)*|[,;:]|\.(?=\w)[^\s,;:!?]*\w")
_PLAIN = re.compile(r"[^\W\d_]+(?:['/-][^\W\d_]+)*'?|[,;:&]")
_MOST_WORDS = 48
_BITS = 16
_BYTES = len(TAGS) * _BITS // 8
_UNPACK = struct.Struct(f"<{len(TAGS)}H").unpack
_MIDDLE = sum(1 << (_BITS * place + _BITS - 1) for place in range(len(TAGS)))  # keeps every sum positive


@dataclass(slots=True, eq=False)
class Tagged:
    text: str
    words: tuple[str, ...]  # in lower case
    tags: str
    starts: tuple[int, ...]  # of each word in the text, and of what follows the last

    def between(self, first: int, end: int) -> str:
        """The text of the words from `first` up to `end`."""
        return self.text[self.starts[first] : self.starts[end]].rstrip(" .!?")


@lru_cache(512)
def tagged(text: str) -> Tagged:
    """The first words of a protected text."""
    found = list(islice(TOKEN.finditer(text), _MOST_WORDS + 1))
    starts = (*map(re.Match.start, found), len(text))[: _MOST_WORDS + 1]
    written = [match[0] for match in found[:_MOST_WORDS]]
    if "(" in text:
        guesses = iter(_guessed([word for word in written if not is_aside(word)]))
        tags = "".join("(" if is_aside(word) else next(guesses) for word in written)
    else:
        tags = _guessed(written)
    words, main = tuple(map(str.lower, written)), tags.partition("S")[0]
    if len(main) > 2 and "F" not in main and main[0] != "V" and (missed := _missed_verb(words, main)):
        tags = f"{tags[:missed]}F{tags[missed + 1 :]}"
    return Tagged(text, words, tags, starts)


def _missed_verb(words: Sequence[str], tags: str) -> int | None:
    """Read from the left, "resizing the window garbles" is a noun phrase until "the bar" follows."""
    if after_an_adverb := re.match("[TJN]*NR+(?=V)", tags):
        return after_an_adverb.end()
    if re.match("N[NV][RTS]", tags) and words[0].endswith("s") and "F" in usual_tags(words[1]):
        return 1
    for noun in re.finditer("(?<=[NJ])N(?=.)", tags):
        word, following = words[noun.start()], words[noun.end()]
        takes_an_object = following in ("the", "a", "an", "only") or (words[0][0] == "`" and tags.startswith("NNN"))
        if takes_an_object and re.fullmatch("[a-z]+[^su]s", word):
            return noun.start()
    return None


def is_aside(word: str) -> bool:
    return word[0] == "(" and word[-1] == ")"


@lru_cache(4096)
def usual_tags(word: str) -> str:
    """The tags that a word in lower case can have, the commonest first; "" for a rare word."""
    return _lexicon().get(word, "").rstrip("^")


def is_name(word: str) -> bool:
    """Whether a word in lower case is mostly written with a capital."""
    return _lexicon().get(word, "").endswith("^")


@lru_cache(4096)
def form_of(word: str) -> str:
    """The word in lower case, or what stands for all code, numbers or dashes."""
    if _PLAIN.fullmatch(word) and (word[1:].islower() or word.isupper() or len(word) == 1 or "-" in word):
        return word.lower()
    return "<number>" if word[0].isdigit() else "<dash>" if not word.strip("-–—=>→") else "<code>"


def features(written: Sequence[str], forms: Sequence[str], kinds: Sequence[str], tags: str) -> tuple[str, ...]:
    """Of the word that follows `tags`, which opens with "^^". `forms` and `kinds` end with two "$"."""
    place = len(tags) - 2
    form, kind, last = forms[place], kinds[place], tags[-1]
    ending, capital = form[-2:], written[place][0].isupper()
    return (
        f"w {form}",
        f"s {form[-3:]}",
        f"p {forms[place - 1]}",
        f"n {forms[place + 1]}",
        f"t {tags[-2:]} {kind[:2]}",
        f"u {last} {form}",
        f"v {last} {kind[:2]} {kinds[place + 1][:2]}",
        f"k {kind[:1]} {kinds[place + 1][:2]} {kinds[place + 2][:2]}",
        f"c {capital:d} {last} {ending}",
        f"f {tags.rfind('F') > tags.rfind('S'):d}{tags[2:3] == 'V':d}{forms[place - 1][-1] == 's':d} {last} {kind[:3]}",
    )


def _guessed(written: list[str]) -> str:
    forms = [*map(form_of, written), "$", "$"]
    kinds, weights = list(map(usual_tags, forms)), _weights()
    tags = "^^"
    for kind in kinds[:-2]:
        if len(kind) != 1:
            known = filter(weights.rows.__contains__, features(written, forms, kinds, tags))
            scores = _UNPACK(sum(map(weights.__getitem__, known), _MIDDLE).to_bytes(_BYTES, "little"))
            kind = TAGS[max(_columns(kind), key=scores.__getitem__)]
        tags += kind
    return tags[2:]


@cache
def _columns(kind: str) -> tuple[int, ...]:
    return tuple(map(TAGS.index, kind or OPEN_TAGS))


class _Weights(dict[str, int]):
    """A feature's weights for all tags in one integer, so that one addition does for them all. Unpacked on demand."""

    def __init__(self, rows: dict[str, str]) -> None:
        self.rows = rows

    def __missing__(self, feature: str) -> int:
        self[feature] = sum(int(each[1:]) << _BITS * TAGS.index(each[0]) for each in self.rows[feature].split())
        return self[feature]


@cache
def _weights() -> _Weights:
    return _Weights(load_rows("tagger"))


@cache
def _lexicon() -> dict[str, str]:
    return load_rows("lexicon")
