"""An issue's title as a task's name: a verb and a noun, where that loses none of the title's meaning."""

import re
from collections.abc import Iterable

from bot.extract.grammar import is_command, is_statement, protect, stems
from bot.extract.names import imperative_name
from bot.extract.verbs import NOUN_LIKE, base_form

_FAULT = r"bug(?: report)?|fix|defect|crash|regression"
_WISH = r"(?:minor |new )?feat(?:ure)?(?:[ -](?:request|idea))?|enhancement|fr|rfe|request|suggestion|idea|proposal"
_KIND = rf"{_FAULT}|{_WISH}|task|chore|question|rfc|discuss(?:ion)?"
_MARK = re.compile(
    rf"[^\w\[`]*(?:\[(?:([\w-]+) )??({_KIND})\]:?|({_KIND})(?:\(([\w ./-]{{1,30}})\))?!?(?::| [-–—]+ ))\s*", re.I
)
_SCOPE = re.compile(r"\[([\w./-]{1,30})\]:? |([\w./@-]{1,30}(?::? [\w./-]{1,30}){0,2}): ")
_VERBS = {"Fix": re.compile(rf"\b(?:{_FAULT})\b", re.I), "Add": re.compile(rf"\b(?:{_WISH})\b", re.I)}
_WISHES = re.compile(r"\b(?:describe the (?:solution|feature)|would be (?:nice|great|useful) to have)\b", re.I)
_SAID_BY_THE_VERB = stems("slow should must need able please want would like broken")
_DUTY = re.compile(r" (?:should|must) ")
_DENIAL = re.compile(r"n['’]t\b|\b(?:not|no|cannot|never|unable)\b", re.I)
_QUESTION = re.compile(r"(?:how|why|what|which|is|does)\b|.*\?$", re.I)
_PLAIN_WORDS = re.compile(r"[\w`][^:;?!\[\]()]*")


def task_name(title: str, body: str, labels: Iterable[str]) -> str:
    """The `api` of `feat(api): …` or `api: …` goes to the end, in brackets."""
    mark = _MARK.match(title)
    words = (title[mark.end() :] if mark else title).strip() or title
    scope = mark and (mark[1] or mark[4])
    kinds = [mark[2] or mark[3]] if mark else list(labels)
    verbs = [verb for verb, pattern in _VERBS.items() if any(map(pattern.search, kinds))]
    verb = verbs[0] if len(verbs) == 1 else "Add" if not verbs and _WISHES.search(body) else None
    if not scope and (lead := _SCOPE.match(words)) and not (" " in lead[0].strip() and _is_command(lead[0])):
        rest = words[lead.end() :]
        if _is_command(rest) or (_DUTY.search(rest) and _named(rest, None) != rest):
            scope, words = lead[1] or lead[2], rest
    name = _named(words, verb)
    return f"{name} ({scope})" if scope else name


def _is_command(words: str) -> bool:
    is_noun = words.partition(" ")[0].lower() in NOUN_LIKE
    return is_command(protect(words), among_work=True) and not is_noun and not is_statement(words)


def _named(title: str, verb: str | None) -> str:
    if _is_command(title):
        return title[0].upper() + title[1:]
    if not title or _QUESTION.match(title):
        return title
    if _PLAIN_WORDS.fullmatch(title) and _says_the_same(name := imperative_name(title, verb or "Add"), title):
        # Without a sign of which it is, "Dark mode" could be added or fixed.
        is_guess = verb is None and name.startswith("Add ") and not title.lower().endswith(" support")
        if not is_guess and (verb != "Fix" or name.startswith(("Fix ", "Speed up "))):
            return name
    return f"Fix: {title}" if verb == "Fix" else title


def _says_the_same(name: str, title: str) -> bool:
    verb, _, rest = name.partition(" ")
    has_own_verb = is_statement(rest) or any(word.endswith("s") and base_form(word) for word in rest.split()[1:-1])
    return (
        not (has_own_verb and (verb in _VERBS or title.endswith(rest)))
        and stems(title) - _SAID_BY_THE_VERB <= stems(name)
        and bool(_DENIAL.search(title)) == bool(_DENIAL.search(name))
    )
