"""Files in the database, in chunks of a transaction each, so that a large one never holds up an edit."""

import io
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import IO, Any

from sqlalchemy import Executable, bindparam, delete, exists, insert, or_, select, update
from sqlalchemy.orm import Session

from edgewise.problems import NotFound
from edgewise.store.database import Database
from edgewise.store.models.datasets import Chunk, Dataset, StoredFile
from edgewise.store.schema import new_id, now

CHUNK_BYTES = 2**20
CHUNKS_SETTLED = 8
LONGEST_REST_SECONDS = 0.01
ABANDONED_AFTER = timedelta(days=1)

_USED = exists().where(or_(Dataset.upload_id == StoredFile.id, Dataset.parquet_id == StoredFile.id))
_CHUNK = (Chunk.file_id == bindparam("file_id")) & (Chunk.number == bindparam("number"))
_INSERT = insert(Chunk)
_DATA = select(Chunk.data).where(_CHUNK)
_DELETE = delete(Chunk).where(_CHUNK)


def store_file(db: Database, file: IO[bytes], file_id: str | None = None) -> str:
    """Store a file. Until a dataset refers to it, it counts as unused."""
    file_id, size = file_id or new_id(), 0
    with db.writing(flushed=False) as tx:
        tx.add(StoredFile(id=file_id))
    while data := file.read(CHUNK_BYTES):
        _write_chunk(db, _INSERT, file_id=file_id, number=size // CHUNK_BYTES, data=data)
        size += len(data)
    with db.writing() as tx:
        tx.execute(update(StoredFile).where(StoredFile.id == file_id).values(size=size))
    return file_id


def drop_unused(db: Database, *file_ids: str) -> None:
    """Delete those of these files that no dataset uses, and any that a crash left behind."""
    due = or_(StoredFile.id.in_(file_ids), StoredFile.created_at < now() - ABANDONED_AFTER)
    with db.reading() as tx:
        files = tx.execute(select(StoredFile.id, StoredFile.size).where(due, ~_USED)).all()
    for file_id, size in files:
        if not _give_up(db, file_id):
            continue
        for number in range(size // CHUNK_BYTES):
            _write_chunk(db, _DELETE, file_id=file_id, number=number)
        with db.writing(flushed=False) as tx:
            tx.execute(delete(StoredFile).where(StoredFile.id == file_id))


def hold(tx: Session, file_id: str) -> None:
    """Keep a file from being dropped, in the transaction that makes a dataset use it."""
    _found(_locked_size(tx, file_id) or None)


def _give_up(db: Database, file_id: str) -> bool:
    """Unless a dataset has just come to use the file, set its size to 0, so that none can."""
    with db.writing(flushed=False) as tx:
        _locked_size(tx, file_id)
        unused = update(StoredFile).where(StoredFile.id == file_id, ~_USED)
        return tx.connection().execute(unused.values(size=0)).rowcount == 1


def _locked_size(tx: Session, file_id: str) -> int | None:
    return tx.scalar(select(StoredFile.size).where(StoredFile.id == file_id).with_for_update())


def _write_chunk(db: Database, statement: Executable, **chunk: Any) -> None:
    started = time.monotonic()
    with db.writing(flushed=False) as tx:
        tx.connection().execute(statement, chunk)
    if db.in_demand:
        # Leave most of the disk's time, and of the turns to write, to those who are editing.
        db.settle()
        time.sleep(min(time.monotonic() - started, LONGEST_REST_SECONDS) * 2)
    elif (chunk["number"] + 1) % CHUNKS_SETTLED == 0:
        db.settle()


class FileReader(io.RawIOBase):
    """A stored file to seek in, which fetches only the chunks that are read."""

    def __init__(self, db: Database, file_id: str) -> None:
        self._db, self._id, self._position = db, file_id, 0
        self._held = (-1, b"")
        with db.reading() as tx:
            self.size: int = _found(tx.scalar(select(StoredFile.size).where(StoredFile.id == file_id)))

    def chunks(self) -> Iterator[bytes]:
        return map(self._chunk, range(-(-self.size // CHUNK_BYTES)))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        view, start = memoryview(buffer).cast("B"), self._position
        end = min(start + len(view), self.size)
        while self._position < end:
            number, offset = divmod(self._position, CHUNK_BYTES)
            piece = memoryview(self._chunk(number))[offset : offset + end - self._position]
            view[self._position - start : self._position - start + len(piece)] = piece
            self._position += len(piece)
        return self._position - start

    def _chunk(self, number: int) -> bytes:
        if self._held[0] != number:
            self._held = (number, _found(self._db.lookup(_DATA, file_id=self._id, number=number))[0])
        return self._held[1]


def _found(value: Any) -> Any:
    if value is None:
        raise NotFound("dataset_deleted", "The dataset has just been deleted. Upload its file again.")
    return value
