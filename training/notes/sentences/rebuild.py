"""Rebuild the sentence model. ../README.md has the command."""

import random
from pathlib import Path

import click
import numpy as np
from scipy.special import expit, softmax

from bot.extract.network import Model
from training.notes.genres import EXAMPLES, GENRE_OF_KIND
from training.notes.marked import marked_notes
from training.notes.sentences import student
from training.notes.sentences.lessons import Lesson, labelled, unlabelled
from training.notes.sentences.teacher import Teacher

TEACHER_SHARE = 0.75


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--unlabelled", "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
def main(files: tuple[Path, ...], folder: Path) -> None:
    """FILES are labelled real notes, manuals and changelogs. The folder has documents named PROJECT--NAME."""
    real, manuals, written, passages = read(files, folder)
    teacher, chance = Teacher(), random.Random(0)
    teacher.learn([real + chance.sample(written, 1000) + chance.sample(manuals, 150), real, real])
    teacher.answer(passages)
    student.save(distilled(teacher, real, manuals, written, passages))


def distilled(
    teacher: Teacher, real: list[Lesson], manuals: list[Lesson], written: list[Lesson], passages: list[Lesson]
) -> Model:
    """The passages hold the teacher's scores. A first student, which knows the rules' readings, adds its own."""
    vocabulary, some = student.vocabulary_of(real + manuals + written + passages), random.Random(0).sample
    meanings = teacher.meanings(list(vocabulary.words))
    first = student.taught(vocabulary, meanings, [real + written, *(real + some(manuals, 300) for _ in range(3))])
    for passage in passages:
        own = np.array(list(map(first.with_reading, first.scores(passage.spots), passage.readings)))
        scores = TEACHER_SHARE * passage.answers + (1 - TEACHER_SHARE) * own
        work = expit(scores[:, :1])
        passage.answers = np.hstack([work, np.minimum(1, 1.5 * work) * softmax(scores[:, 1:], 1)], dtype=np.float32)
    # The real notes come last, or it would learn them by heart.
    early = [passages + some(written, 1300) + some(manuals, 500) for _ in range(5)]
    late = [some(passages, 3000) + real + some(written, 500) + some(manuals, 300) for _ in range(2)]
    return student.taught(vocabulary, meanings, early + late)


def read(files: tuple[Path, ...], folder: Path) -> list[list[Lesson]]:
    """Real notes, manuals and changelogs, written notes, and unlabelled passages."""
    notes = list(marked_notes(files))
    documents = [(file.name.partition("--")[0], file.read_text("utf-8")) for file in sorted(folder.iterdir())]
    groups = [
        [labelled(note) for note in notes if note.items or note.kind not in GENRE_OF_KIND],
        [labelled(note) for note in notes if not note.items and note.kind in GENRE_OF_KIND],
        [labelled(note) for note in marked_notes(sorted(EXAMPLES.glob("*.txt")))],
        [passage for source, text in documents for passage in unlabelled(source, text)],
    ]
    return [[lesson for lesson in group if lesson.spots] for group in groups]


if __name__ == "__main__":
    main()
