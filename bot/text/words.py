"""Words and their stems."""

import re
from functools import lru_cache
from itertools import compress, count

_ADDRESS = re.compile(r"https?://\S+")
_TOKEN = re.compile(r"\d++(?:\.[\dx]++)++|[^\W_]++(?:'[a-z]{1,2}\b)?|[.!?:;,](?!\S)|->|[\n→]")
_ASCII_TOKEN = re.compile(_TOKEN.pattern.replace(r"[^\W_]", "[a-z0-9]"), re.ASCII)  # the same, but quicker
_ENDING = re.compile(r"(?:ions?|ings?|ness|ies|ied|ly|ed|es|(?<![su])s|e|y)$")
_LONGEST_ENDING = 4
_DOUBLED = tuple(letter * 2 for letter in "bdgmnprt")
_DENIAL_STARTS = frozenset(
    {"not", "isn't", "no", "nothing", "unrelated", "don't", "do", "rather", "never", "performance"}
)
_LONGEST_DENIAL = 9
_CLAUSE_WORD = r"(?:(?!but |it |the |and |so |just )[^\s.!?:;,]++ )"
_DENIAL = re.compile(
    r"(?:(?:not|isn't) (?:really |just )?(?:an? |about |related to |asking (?:for|to) (?:an? )?)"
    rf"|(?:not|isn't) (?=slow )|(?:don't|do not) want to |nothing to do with |unrelated to "
    r"|rather than (?=\w+ing )|never mind (?:the )?"
    rf"|(?:no|don't|do not) need (?:to |for )?(?:an? )?){_CLAUSE_WORD}{{1,3}}"
    rf"|no {_CLAUSE_WORD}{{1,2}}(?:is |are )?(?:needed|required|necessary|impact|issues?|problems?|concerns?) "
    r"|performance (?:is|was|seems|looks) (?:fine|ok|okay|good|unaffected) "
)
_OTHER_SIGN = re.compile(r"[^\x00-\x7f\w]")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum() and code != ord("\n"))
_BLANK_SIGNS = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))

BREAKS = frozenset(".!?:;,\n")


def tokens(text: str) -> list[str]:
    """Lower-case words, version numbers, arrows and the marks that end a clause. Addresses are left out."""
    text = _ADDRESS.sub(" ", text).lower().replace("’", "'")
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def letters_and_digits(text: str) -> str:
    """With a space for all else but line ends. Splitting this is several times quicker than matching each word."""
    return (text if text.isascii() else _OTHER_SIGN.sub(" ", text)).encode().translate(_BLANK_SIGNS).decode()


@lru_cache(maxsize=200)
def stated_words(text: str) -> tuple[str, ...]:
    """The tokens that the author does not rule out. Kept for a moment, since routing reads what the classifier read."""
    return tuple(without_denials(tokens(text)))


@lru_cache(maxsize=5_000)
def stem(word: str) -> str:
    """The same for "optimise", "optimized" and "optimization". It need not be a word."""
    if len(word) <= 3:
        return word
    root = word.removesuffix("'s")[:40]
    if ending := _ENDING.search(root, len(root) - _LONGEST_ENDING):
        root = root[: ending.start()]
    if len(root) < 3:
        return word
    if len(root) >= 6:
        root = root.removesuffix("at")  # "migrate" and "migration" must meet
    if len(root) >= 8:
        root = root.removesuffix("ment").removesuffix("e")  # as must "document" and "documentation"
    if len(root) > 4 and root.endswith(("is", "ys")):
        root = root[:-1] + "z"
    return root[:-1] if len(root) > 3 and root.endswith(_DOUBLED) else root


def without_denials(words: list[str]) -> list[str]:
    """Drop what the author rules out: "not a performance problem", "no migration needed", "nothing to do with speed".

    A plain "not" stays with its words, since "does not scale" and "not fast" are complaints.
    """
    if _DENIAL_STARTS.isdisjoint(words):
        return words
    kept: list[str] = []
    done = 0
    for at in compress(count(), map(_DENIAL_STARTS.__contains__, words)):
        if at >= done and (denial := _DENIAL.match(" ".join(words[at : at + _LONGEST_DENIAL]) + " ")):
            kept += [*words[done:at], ","]
            done = at + denial[0].count(" ")
    return kept + words[done:] if done else words
