"""Rebuild the part-of-speech tagger. README.md has the commands."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import click

from bot.extract import data
from bot.extract.grammar import protect
from bot.extract.tagging import OPEN_TAGS, TOKEN, features, form_of, is_aside
from bot.extract.verbs import KNOWN, is_verb, third_person
from bot.text.blocks import parse_blocks
from bot.text.sentences import sentences

Lesson = tuple[list[str], str]
EPOCHS = 4
FEWEST_USES = 5
SMALLEST_WEIGHT = 18  # tenths


@click.group()
def main() -> None: ...


@main.command("sentences")
@click.argument("files", type=click.File(encoding="utf-8"), nargs=-1)
def write_sentences(files: tuple[TextIO, ...]) -> None:
    """Print the prose in the `title` and `body` of each JSON line, a sentence a line."""
    rows = (json.loads(line) for file in files for line in file)
    blocks = (block for row in rows for block in parse_blocks(f"{row.get('title', '')}\n\n{row['body'] or ''}"))
    found: dict[str, None] = {}
    for sentence in (each for block in blocks if block.kind in ("paragraph", "item") for each in sentences(block.text)):
        words = [word for word in TOKEN.findall(protect(sentence)) if not is_aside(word)]
        words = [form_of(word) if form_of(word)[0] == "<" else word for word in words]
        if 3 < len(words) < 40 and sum(word[0] == "<" for word in words) * 4 <= len(words):
            found[" ".join(words)] = None
    click.echo("\n".join(found))


@main.command()
@click.argument("file", type=click.File(encoding="utf-8"))
def fit(file: TextIO) -> None:
    """Learn from what teach.py printed. The last twentieth is kept back to measure agreement."""
    rows = [line.rstrip("\n").split("\t") for line in file]
    lexicon = _lexicon([(words.split(), tags) for kind, words, tags in rows if kind == "sentence"])
    chance = random.Random(0)
    lessons = list(_as_in_notes(rows, chance))
    training, kept_back = lessons[: -len(lessons) // 20], lessons[-len(lessons) // 20 :]
    model = _Perceptron({word: tags.rstrip("^") for word, tags in lexicon.items()})
    for _ in range(EPOCHS):
        chance.shuffle(training)
        for words, tags in training:
            model.tag(words, tags)
    model.average()
    agreed = [ours == theirs for words, tags in kept_back for ours, theirs in zip(model.tag(words), tags, strict=True)]
    click.echo(f"Agrees with the teacher on {sum(agreed) / len(agreed):.1%} of {len(agreed):,} words")
    weights = {name: " ".join(f"{tag}{each}" for tag, each in row.items()) for name, row in model.weights.items()}
    for name, table in (("lexicon", lexicon), ("tagger", weights)):
        lines = "".join(f"{key}\t{value}\n" for key, value in sorted(table.items()) if value)
        Path(data.__file__).with_name(f"{name}.tsv").write_text(lines, encoding="utf-8")


def _form(word: str) -> str:
    return word if word[0] == "<" else form_of(word)


def _lexicon(lessons: list[Lesson]) -> dict[str, str]:
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    capitals: Counter[str] = Counter()
    for words, tags in lessons:
        for place, (word, tag) in enumerate(zip(words, tags, strict=True)):
            uses[_form(word)][tag] += 1
            capitals[_form(word)] += 0 if not place else 1 if word[0].isupper() else -4
    lexicon = {}
    for word, counts in uses.items():
        if counts.total() >= FEWEST_USES and word.isascii():
            tags = "".join(tag for tag, count in counts.most_common() if count * 60 > counts.total())
            # Notes use as a verb many a word that prose has mostly as a noun.
            tags += "V" * (is_verb(word) and "V" not in tags)
            tags += "F" * ((is_verb(word) or is_verb(word.removesuffix("s"))) and "F" not in tags)
            lexicon[word] = tags + "^" * (capitals[word] > 1 and tags[0] in "NJ")
    for verb in KNOWN:
        for form, tags in ((verb, "VFN"), (third_person(verb), "FN")):
            lexicon.setdefault(form, tags)
    return lexicon


def _as_in_notes(rows: list[list[str]], chance: random.Random) -> Iterator[Lesson]:
    """Some without their articles, and with or without a capital."""
    for kind, text, tags in rows:
        if kind != "sentence" and chance.random() < 0.5:
            continue
        pairs = list(zip(text.split(), tags, strict=True))
        if chance.random() < 0.3:
            pairs = [pair for pair in pairs if pair[0].lower() not in ("a", "an", "the")]
        if words := [word for word, _ in pairs]:
            words[0] = chance.choice((str.upper, str.upper, str.lower))(words[0][0]) + words[0][1:]
            yield words, "".join(tag for _, tag in pairs)


class _Perceptron:
    def __init__(self, lexicon: dict[str, str]) -> None:
        self.lexicon = lexicon
        self.weights: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._timed: defaultdict[str, Counter[str]] = defaultdict(Counter)  # each update times the step it came at
        self._step = 0

    def tag(self, words: list[str], wanted: str = "") -> str:
        forms = [*map(_form, words), "$", "$"]
        kinds = [self.lexicon.get(form, "") for form in forms]
        tags = "^^"
        for place, kind in enumerate(kinds[:-2]):
            if len(kind) != 1:
                active, options = features(words, forms, kinds, tags), kind or OPEN_TAGS
                rows = [self.weights[name] for name in active if name in self.weights]
                kind = max(options, key=lambda tag: sum([row.get(tag, 0) for row in rows]))
                self._step += 1
                if wanted and wanted[place] != kind and wanted[place] in options:
                    self._update(active, wanted[place], kind)
            tags += kind
        return tags[2:]

    def _update(self, active: tuple[str, ...], right: str, wrong: str) -> None:
        for name in active:
            for tag, change in ((right, 1), (wrong, -1)):
                self.weights[name][tag] += change
                self._timed[name][tag] += change * self._step

    def average(self) -> None:
        for name, row in self.weights.items():
            means = {tag: round(10 * (weight - self._timed[name][tag] / self._step)) for tag, weight in row.items()}
            self.weights[name] = Counter({tag: mean for tag, mean in means.items() if abs(mean) >= SMALLEST_WEIGHT})


if __name__ == "__main__":
    main()
