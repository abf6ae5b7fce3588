"""A task folder on this machine. Writes are atomic, and one process at a time."""

import functools
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import click

from bot.config.place import config_path_in
from bot.errors import UserError
from bot.tasks.board import Board
from bot.tasks.reading import A_LINK, NOT_LOADED, TOO_LARGE, file_text, is_candidate
from bot.tasks.values import DEFAULT_FOLDER, MAX_FILE_BYTES, MAX_FILES, TOO_MANY_FILES, Change


@dataclass(frozen=True, slots=True)
class LocalFolder:
    path: Path

    def read(self) -> Board:
        return Board(dict(self._files()))

    def change(self, decide: Callable[[Board, date], Change]) -> tuple[Board, Change]:
        """Applies what `decide` returns, and gives the folder as it is afterwards."""
        today = datetime.now().astimezone().date()
        if not self.path.exists() and not (change := decide(Board({}), today)):
            return Board({}), change
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with self._lock():
                board = self.read()
                change = decide(board, today)
                self._apply(change)
        except OSError as error:
            raise UserError(f"Cannot write to {self.path}: {error.strerror or error}") from error
        return board.after(change), change

    def _files(self) -> Iterator[tuple[str, str]]:
        count = 0
        for directory, folders, names in os.walk(self.path, onerror=_refuse):
            folders[:] = [folder for folder in folders if not folder.startswith(".")]
            inside = Path(directory).relative_to(self.path).as_posix()
            for name in filter(is_candidate, names):
                if (count := count + 1) > MAX_FILES:
                    raise UserError(TOO_MANY_FILES)
                yield name if inside == "." else f"{inside}/{name}", _text(Path(directory, name))

    def _apply(self, change: Change) -> None:
        # A move is a rename, so that a task is never in two places or in none.
        gone = {Path(path).name: self.path / path for path in change.before if path not in change.after}
        for path, text in change.after.items():
            target = self.path / path
            if not target.parent.resolve().is_relative_to(self.path.resolve()):
                raise UserError(f"{target.parent} is a link to a place outside the task folder.")
            target.parent.mkdir(parents=True, exist_ok=True)
            if path not in change.before and target.name in gone:
                gone[target.name].rename(target)
            _write(target, text)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """A lock on the folder itself leaves no file to commit by accident, and ends with its process."""
        if sys.platform == "win32":  # which cannot lock a folder, but removes the lock file
            from filelock import FileLock

            with FileLock(self.path / ".triagist.lock"):
                yield
        else:
            import fcntl

            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                yield
            finally:
                os.close(descriptor)


def folder_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--dir` and `--format`, and passes them on as `folder` and `as_json`."""

    @click.option(
        "--dir",
        "directory",
        type=click.Path(file_okay=False, path_type=Path),
        help=f"The task folder.  [default: tasks.folder of .github/triagist.yml, or {DEFAULT_FOLDER}]",
    )
    @click.option("--format", "output", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
    @functools.wraps(command)
    def with_folder(directory: Path | None, output: str, **arguments: Any) -> None:
        command(folder=LocalFolder(directory or default_folder()), as_json=output == "json", **arguments)

    return with_folder


def checkout_of(path: Path) -> Path | None:
    path = path.resolve()
    return next((place for place in (path, *path.parents) if (place / ".git").exists()), None)


def default_folder() -> Path:
    """The project's task folder, from anywhere inside the project."""
    root = checkout_of(Path.cwd()) or Path.cwd()
    config = config_path_in(root)
    return Path(os.path.relpath(root / (_configured_folder(root / config) if config else DEFAULT_FOLDER)))


def _configured_folder(config: Path) -> str:
    import yaml  # with pydantic below, too slow to import when there is no config

    from bot.config.tasks import TasksConfig

    try:
        settings = yaml.safe_load(config.read_bytes())
        return TasksConfig.model_validate(dict(settings or {}).get("tasks") or {}).folder
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise UserError(
            f"Cannot read the task folder's place from {config}; mend it, or pass --dir.\n{error}"
        ) from error


def _text(path: Path) -> str:
    try:
        if path.is_symlink():
            return A_LINK
        return TOO_LARGE if path.stat().st_size > MAX_FILE_BYTES else file_text(path.read_bytes())
    except OSError as error:
        return f"{NOT_LOADED}the file cannot be opened: {error.strerror}"


def _write(target: Path, text: str) -> None:
    draft = target.with_name(f".triagist-{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(text.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _refuse(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise UserError(f"Cannot read {error.filename}: {error.strerror}")
