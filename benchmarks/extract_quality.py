"""Score the extractor on labelled notes: `python benchmarks/extract_quality.py [--show] benchmarks/notes/unseen.txt`.

training/notes/marked.py describes the format.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from bot.extract.grammar import stems
from bot.extract.notes import extract_issues
from bot.extract.proposal import Proposal
from training.notes.marked import Note, marked_notes

LONGEST_SURPLUS = 30  # words; a whole paragraph is no match for one clause of it


def overlap(quote: str, proposal: Proposal) -> float:
    wanted, given = stems(quote), stems(proposal.source_text)
    return len(wanted & given) / len(wanted) if wanted and len(given) <= len(wanted) + LONGEST_SURPLUS else 0


def outcomes(note: Note) -> Iterator[tuple[str, str, str]]:
    """The label's tag and the proposal's, "-" for none, and the words to show."""
    proposals = list(extract_issues(note.text).proposals)
    for tag, quote in sorted(note.items, key=lambda item: item[0].islower()):
        matches = [each for each in proposals if overlap(quote, each) >= 0.5]
        if matches:
            best = max(matches, key=lambda each: overlap(quote, each))
            proposals.remove(best)
            yield tag, best.confidence[0], best.name
        else:
            yield tag, "-", quote
    for extra in proposals:
        yield "-", extra.confidence[0], f"{extra.name} <= {extra.source_text}"


def main(arguments: list[str]) -> None:
    pairs: Counter[str] = Counter()
    quiet = []
    for note in marked_notes(Path(path) for path in arguments if path != "--show"):
        results = list(outcomes(note))
        if not note.items:
            quiet.append(not results)
        for wanted, given, words in results:
            pairs[wanted + given] += 1
            if "--show" in arguments:
                print(wanted + given, " ".join(words.split()))

    def count(wanted: str, given: str) -> int:
        return sum(pairs[left + right] for left in wanted for right in given)

    hits, misses, extras = count("RDA", "RDA"), count("RDA", "-"), count("-", "RDA")
    tags = mean(2 * count(tag, tag) / max(1, count(tag, "RDA") + count("RDA", tag)) for tag in "RDA")
    print(
        f"{hits + misses} items: F1 {2 * hits / (2 * hits + misses + extras):.2f}, "
        f"precision {hits / (hits + extras):.2f}, recall {hits / (hits + misses):.2f}, tag macro-F1 {tags:.2f}; "
        f"quiet on {sum(quiet)} of {len(quiet)} notes without work"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
