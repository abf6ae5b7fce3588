"""Tag sentences with spaCy, for the tagger to learn from: `python teach.py < sentences.txt > tagged.tsv`.

It needs spacy and en_core_web_sm, and nothing of Triagist. Each input line is words separated by spaces.
spaCy is only reliable on full sentences, so commands and bare noun phrases are cut out of those.
"""

import sys
from collections.abc import Iterator
from typing import Any

import spacy  # type: ignore[import-not-found]

_BY_TAG = {"VB": "V", "VBG": "G", "VBN": "D", "TO": "Z", "PRP$": "T", "RP": "R", "CC": "C", "EX": "O", "PRP": "O"}
_BY_TAG |= dict.fromkeys(("VBZ", "VBP", "VBD", "MD"), "F") | dict.fromkeys(("WDT", "WP", "WP$", "WRB"), "S")
_BY_CLASS = {"DET": "T", "PRON": "O", "ADJ": "J", "ADV": "R", "PART": "R", "INTJ": "R", "ADP": "I", "SCONJ": "I"}
_STAND_INS = {"<code>": "Foo", "<dash>": "-", "<number>": "2"}


def tag_of(word: str, pieces: Any) -> str:
    """spaCy splits "doesn't" and "re-run"; here each is one word."""
    if word in ("<code>", "<number>"):
        return "N"
    if word in (",", ";", ":", "<dash>"):
        return ","
    tags = ["S" if each.dep_ == "mark" and word != "for" else _tag(each) for each in pieces]
    if "'" in word:
        return "F" if "F" in tags else tags[0]
    if len(tags) > 1 and pieces.root.dep_ in ("amod", "compound", "nmod"):
        return "J"
    return tags[int(pieces.root.i - pieces.start)]


def _tag(token: Any) -> str:
    return _BY_TAG.get(token.tag_) or _BY_CLASS.get(token.pos_, "N")


def lessons(words: list[str], parsed: Any) -> Iterator[tuple[str, list[str], list[str]]]:
    spans, start = [], 0
    for word in words:
        end = start + len(_STAND_INS.get(word, word))
        spans.append(parsed.char_span(start, end, alignment_mode="expand"))
        start = end + 1
    tags = [tag_of(word, span) for word, span in zip(words, spans, strict=True)]
    root = next(token for token in parsed if token.dep_ == "ROOT")
    has_subject = any(child.dep_ in ("nsubj", "nsubjpass", "expl") for child in root.children)
    if not ((has_subject and "F" in tags) or (tags[0] == "V" and root.i == 0)):
        return
    yield "sentence", words, tags
    for place, span in enumerate(spans):
        kind = "command" if tags[place] == "V" and words[place] != "be" else "thing" if tags[place] == "N" else None
        if kind and (kind == "command" or span.root.dep_ in ("dobj", "pobj", "attr")):
            first = place if kind == "command" else sum(each.end <= span.root.left_edge.i for each in spans)
            end = sum(each.start <= span.root.right_edge.i for each in spans)
            first += tags[first] == "T"
            if end - first > 1:
                yield kind, words[first:end], tags[first:end]


if __name__ == "__main__":
    lines = [line.split() for line in sys.stdin]
    texts = (" ".join(_STAND_INS.get(word, word) for word in words) + " ." for words in lines)
    teacher = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    for sentence, document in zip(lines, teacher.pipe(texts, batch_size=128), strict=True):
        for lesson, its_words, its_tags in lessons(sentence, document):
            print(lesson, " ".join(its_words), "".join(its_tags), sep="\t")
