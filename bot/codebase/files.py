"""Which of a repository's files are worth indexing, and what each is."""

import re

MAX_FILE_BYTES = 512 * 1024
SOURCE_ENDINGS = frozenset(
    """py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte astro java kt kts scala groovy go rs c h cc cpp cxx hpp hh
    cu m mm cs fs vb swift rb rake php pl pm lua r jl dart ex exs erl hs ml clj cljs zig nim sh bash ps1 sql sol
    gd tf""".split()  # noqa: SIM905
)

_FOREIGN = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|site-packages|_?vendor(?:ed)?|third[_-]?party|3rdparty|Pods|dist"
    r"|__pycache__|\.git|\.?venv|\.yarn|\.next|\.tox)/|\.min\.\w+$"
)
_SECONDARY = re.compile(
    r"(?i:(?:^|/)(?:_*tests?_*|specs?|e2e|testdata|_*fixtures?_*|_*mocks?_*|examples?|samples?|docs?|benchmarks?)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._-](?:tests?|spec|stories|pb2?|generated)\.\w+$)|Tests?\.\w+$|\.d\.ts$|\.pyi$"
)
_ENGLISH_TEXTS = re.compile(r"(?:^|/)en(?:[-_](?:US|GB))?(?:/[^/]+)?\.(?:json|ya?ml|arb)$", re.IGNORECASE)
_PROJECT_DOC = re.compile(
    r"\.maister/docs/(?:index\.md|standards/.+\.md|(?:.+/)?roadmap\.md)|(?:docs/)?roadmap\.md", re.IGNORECASE
)


def is_own(path: str) -> bool:
    """Not a dependency or a build product."""
    return not _FOREIGN.search(path)


def is_secondary(path: str) -> bool:
    """Tests, examples and declarations repeat the names and messages of the code that matters."""
    return bool(_SECONDARY.search(path))


def is_source(path: str) -> bool:
    return path.rpartition(".")[2].lower() in SOURCE_ENDINGS


def is_project_doc(path: str) -> bool:
    return bool(_PROJECT_DOC.fullmatch(path))


def is_worth_reading(path: str, size: int) -> bool:
    has_content = is_source(path) or is_project_doc(path) or bool(_ENGLISH_TEXTS.search(path))
    return has_content and size <= MAX_FILE_BYTES and is_own(path)
