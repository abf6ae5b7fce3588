"""Reading a repository's tarball as a stream. Nothing is unpacked, so no name or link in it can reach the disk."""

import tarfile
from collections.abc import Iterator
from typing import IO

from bot.codebase.building import Entry, TooLarge
from bot.codebase.files import is_worth_reading

MAX_UNPACKED_BYTES = 1024 * 1024 * 1024


def archive_entries(stream: IO[bytes]) -> Iterator[Entry]:
    with tarfile.open(fileobj=stream, mode="r|gz") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # tarfile would keep every header
            if member.offset_data + member.size > MAX_UNPACKED_BYTES:
                raise TooLarge
            root, _, path = member.name.partition("/")
            if member.isfile() and {"", ".", ".."}.isdisjoint([root, *path.split("/")]):
                file = archive.extractfile(member) if is_worth_reading(path, member.size) else None
                yield path, file.read() if file else None
