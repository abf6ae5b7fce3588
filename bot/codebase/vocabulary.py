import tomllib
from importlib.resources import files

from bot.codebase.keys import name_key

_TABLE = tomllib.loads(files("bot.codebase").joinpath("vocabulary.toml").read_text(encoding="utf-8"))

FILLER = frozenset(_TABLE["filler"].split())
COMMON_WORDS = frozenset(map(name_key, [*FILLER, *_TABLE["common"].split()]))
SYSTEM_MESSAGES = frozenset(_TABLE["system_messages"])
