"""References to issues and tickets, and which of them an issue is really about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal
from urllib.parse import parse_qs, unquote, urlsplit

from bot.text.reading import Reading

MAX_OTHER_WORDS = 8  # in a text that is "little else"
MAX_SHORT_TEXT = 600
MAX_REFERENCES = 20

_NUMBER = r"[1-9][0-9]{0,8}+"
_KEY = rf"[A-Z][A-Z0-9_]{{1,19}}+-{_NUMBER}"
_REPOSITORY = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}+/(?!\.\.?[#/])[A-Za-z0-9_.-]{1,100}+"
_REFERENCE = re.compile(
    r"`[^`\n]{0,200}+`|(?P<url>(?i:https?://|(?<![\w./-])(?=(?:github\.com|dev\.azure\.com|[\w-]{1,63}+\.atlassian\.net)/))"
    r"[^\s<>\"`|\]\\]{1,2000}+)"
    rf"|(?<![\w/.&#=-])(?:(?i:AB#)(?P<item>{_NUMBER})|(?:(?P<repository>{_REPOSITORY})?#|(?i:GH-))(?P<number>{_NUMBER})"
    rf"|(?P<key>{_KEY}))(?![\w-]|\.\w)"
)
_LONE_KEY = re.compile(_KEY, re.IGNORECASE | re.ASCII)
_GITHUB_PATH = re.compile(rf"/({_REPOSITORY})/(?:issues|pull)/({_NUMBER})(?:/[a-z]*)?")
_JIRA_PATH = re.compile(rf"/(?:browse|projects/\w+/issues|portal/\d+)/({_KEY})/?$", re.IGNORECASE | re.ASCII)
_AZURE_PATH = re.compile(rf"/_workitems/edit/({_NUMBER})/?$", re.IGNORECASE)
_TICKET_PATH = re.compile(
    r"/(?:issues?|tickets?|bugs?|tasks?|work_items|story|stories|cases?|cards?)/(?:[\w-]*\d|[\w-]+/[\w-]*\d)"
    r"|/show_bug\.cgi|/view\.php\?id=|/\+bug/\d|/T\d+$|^trello\.com/c/|^app\.(?:asana|clickup)\.com/.",
    re.IGNORECASE,
)
# Standards, advisories, algorithms, licences and products that are written like Jira keys.
_NOT_PROJECTS = frozenset(
    """ADR AES AGPL APACHE ARM ASCII AVX BASE BCP BIP BSD CAPEC CC COVID CP CRC CUDA CVE CWE DDR DSA ECMA EIP EPSG
    ERC ES EUC FIPS FP GB GCC GHSA GLM GMT GPL GPT HMAC HTML HTTP IE IEC IEEE INT IOS IPV ISO JAVA JDK JEP JRE JSR
    KEP KOI8 LATIN LGPL LLVM MD MIT MPEG MPL NIST NODE OPENJDK OSV PEP PHP PKCS PYSEC RFC RHEL RHSA RS RSA RTX
    RUSTSEC SHA SHA2 SHA3 SOC SSL TLS UCS USB USN UTC UTF VGG WCAG WGS WIN WINDOWS X64 X86""".split()  # noqa: SIM905
)
_COUNTED = re.compile(
    r"\b(?:error|code|step|attempt|try|take|part|line|frame|row|column|page|item|case|test|example|option|number|no|build"
    r"|run|job|worker|thread|order|invoice|colou?r|round|phase|sprint|rule|question|problem|point)\.?:? ?$",
    re.IGNORECASE,
)
_IN_PASSING = re.compile(
    r"\b(?:see also|also see|cf|related|relate[sd](?: to)?|similar to|(?:un)?like|same (?:\w+ )?as|dup(?:licate|e)? of"
    r"|(?:caused|introduced|broken|blocked|fixed|added) (?:by|in)|regress(?:ion|ed) (?:from|in|of|by)|before|after"
    r"|since|depends on|blocks|part of|follow.?up (?:to|on|of|for)|parent|epic|revert|testing)\b"
    r"(?:\W{1,3}(?:issue|ticket|pr|pull request)s?)?\W{0,4}$",
    re.IGNORECASE,
)
_POINTING = frozenset(
    """a about also an and as at azure below bug card classify close closes description detail details devops do follow
    for from github here in info is issue it item jira link look more of on original please pls ref reference related
    same see story task the this ticket to tracked tracking under up work""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]++")


@dataclass(frozen=True, slots=True)
class Reference:
    tracker: Literal["github", "jira", "azure-devops", "web"]
    id: str  # the number, the key, or a page's address
    repository: str | None = None
    url: str | None = None  # if it was written as one

    def __str__(self) -> str:
        prefix = {"github": f"{self.repository or ''}#", "azure-devops": "AB#"}.get(self.tracker, "")
        return prefix + self.id


def find_references(text: str) -> list[Reference]:
    """Those in passing too."""
    return list(dict.fromkeys(reference for reference, _ in _found(text)))


def linked_references(reading: Reading, additions: Sequence[str] = ()) -> list[Reference]:
    """What the issue stands for, likeliest first: named by `/classify`, the title, or a text of little else.

    `additions` are the texts of `/classify` commands and of the author's answers, oldest first.
    """
    title, prose = reading.title[:MAX_SHORT_TEXT], reading.prose[: MAX_SHORT_TEXT + 1]
    texts = [text for text in reversed(additions) if _is_little_else(text)]
    added = [_lone_reference(text) for text in texts]
    texts += [title, prose] if _is_little_else(prose) else [title]
    found = [pair for text in texts for pair in _found(text)]
    meant = [reference for reference, in_passing in found if not in_passing]
    if found and not meant and says_nothing_else(reading):
        meant = [reference for reference, _ in found]
    return list(dict.fromkeys(filter(None, [*added, *meant, _lone_reference(f"{title} {prose}")])))


def _is_little_else(text: str) -> bool:
    return len(text) <= MAX_SHORT_TEXT and len(other_words(text)) <= MAX_OTHER_WORDS


def without_references(text: str) -> str:
    return _REFERENCE.sub(lambda match: "" if _reference(match) or match["url"] else match[0], text)


def other_words(text: str) -> list[str]:
    """The words that do more than point at a ticket."""
    words = _WORD.findall(without_references(text).lower())
    return [] if _LONE_KEY.fullmatch(text.strip()) else [word for word in words if word not in _POINTING]


def says_nothing_else(reading: Reading) -> bool:
    """True of "PROJ-456", and of "Fix PROJ-456": one word describes no work."""
    words = other_words(f"{reading.title}\n{reading.prose[:MAX_SHORT_TEXT]}")
    return not reading.logs and len(words) <= 1 and len("".join(words).encode()) < 16  # Some scripts have no spaces.


def _lone_reference(text: str) -> Reference | None:
    """A text that is one key or one address can mean nothing else, so its case and its path's shape are free."""
    text = text.strip()
    if _LONE_KEY.fullmatch(text):
        return next(iter(find_references(text.upper())), None)
    match = _REFERENCE.fullmatch(text)
    return _from_url(match["url"], any_page=True) if match and match["url"] else None


def _found(text: str) -> Iterator[tuple[Reference, bool]]:
    """Each with whether it is named in passing, as both are in "see also #1 and #2"."""
    in_passing, end = False, 0
    for match in islice(_REFERENCE.finditer(text), MAX_REFERENCES):
        if reference := _reference(match):
            continues = in_passing and text[end : match.start()].strip(" ,/&") in ("", "and", "or")
            in_passing, end = continues or bool(_IN_PASSING.search(_before(match))), match.end()
            yield reference, in_passing


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 40) : match.start()]


def _reference(match: re.Match[str]) -> Reference | None:
    if match["url"]:
        return _from_url(match["url"])
    if match["item"]:
        return Reference("azure-devops", match["item"])
    if match["number"] and not (match[0][0] == "#" and _COUNTED.search(_before(match))):
        return Reference("github", match["number"], match["repository"])
    if match["key"] and match["key"].partition("-")[0] not in _NOT_PROJECTS:
        return Reference("jira", match["key"])
    return None


def _from_url(written: str, any_page: bool = False) -> Reference | None:
    url = written.rstrip(".,;:!?)'*")
    url = url if url.lower().startswith(("http://", "https://")) else f"https://{url}"
    try:
        parts = urlsplit(url)
        if not parts.hostname or "@" in parts.netloc or parts.port == 0 or not url.isprintable():
            return None
    except ValueError:
        return None
    query = {name.lower(): values[0] for name, values in parse_qs(parts.query).items()}
    if match := _GITHUB_PATH.fullmatch(parts.path):
        return Reference("github", match[2], match[1], url)
    key = match[1] if (match := _JIRA_PATH.search(parts.path)) else query.get("selectedissue", "")
    if _LONE_KEY.fullmatch(key):
        return Reference("jira", key.upper(), url=url)
    item = match[1] if (match := _AZURE_PATH.search(parts.path)) else query.get("workitem", "")
    if re.fullmatch(_NUMBER, item):
        return Reference("azure-devops", item, url=url)
    if any_page or _TICKET_PATH.search(unquote(url.partition("://")[2].partition("#")[0])):
        return Reference("web", url, url=url)
    return None
