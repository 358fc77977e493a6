"""The tables of studies that live in this process."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from secrets import token_hex
from tempfile import mkdtemp
from threading import Condition
from typing import IO
from weakref import finalize

from cachetools import cached

from edgewise.causal.critic import Critic, summarise
from edgewise.settings import Settings
from edgewise.study.analysis import Analysis, AnalysisCache, TableFile, analysis_key
from edgewise.tables.description import ReadOptions
from edgewise.tables.limits import Limits
from edgewise.tables.prepare import prepare
from edgewise.tables.spec import DataSpec
from edgewise.tables.table import Table

_CHUNK = 2**20


@dataclass(frozen=True)
class HeldFile:
    """A private copy, so that a study is saved with the bytes that it was made on, whatever became of the original."""

    path: Path
    filename: str
    options: ReadOptions


class MemoryTables:
    """`Tables` that are read from files, within the limits that the environment's settings give."""

    def __init__(self) -> None:
        self.settings = Settings()
        self.max_variables = self.settings.max_variables
        self.files: dict[str, HeldFile] = {}
        self._tables: dict[str, Table] = {}
        self.folder = Path(mkdtemp(prefix="edgewise-study-"))
        finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        cache = AnalysisCache(self.settings.cache_bytes)
        self._analysis = cached(cache, key=analysis_key, condition=Condition())(self._analyse)

    def add(
        self, filename: str, file: IO[bytes], options: ReadOptions | None = None, id: str | None = None
    ) -> str:
        """Read a file, and give the id of its table."""
        from edgewise.tables.reading import read_table, screen

        limits = Limits(self.settings.max_unpacked_bytes, self.settings.max_columns)
        screen(file, limits)
        id, held = (
            id or token_hex(10),
            HeldFile(self.folder / token_hex(10), filename, options or ReadOptions()),
        )
        with held.path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        self._tables[id] = read_table(held.path, held.options, limits)
        self.files[id] = held
        return id

    def table(self, dataset_id: str) -> Table:
        return self._tables[dataset_id]

    def filename(self, dataset_id: str) -> str:
        return self.files[dataset_id].filename

    def file(self, dataset_id: str) -> TableFile:
        held = self.files[dataset_id]

        def chunks() -> Iterator[bytes]:
            with held.path.open("rb") as file:
                yield from iter(partial(file.read, _CHUNK), b"")

        return TableFile(held.filename, held.path.stat().st_size, held.options, chunks())

    def analysis(self, dataset_id: str, spec: DataSpec) -> Analysis:
        return self._analysis(dataset_id, spec)

    def _analyse(self, dataset_id: str, spec: DataSpec) -> Analysis:
        read = partial(prepare, self.table(dataset_id), spec, self.max_variables)
        prepared = read()
        # Tests of levels read rows at once. Numbers may never need theirs again.
        kept = prepared.sample if any(each.levels for each in prepared.sample.variables) else None
        critic = Critic(summarise(prepared.sample, prepared.split), lambda: kept or read().sample)
        return Analysis(analysis_key(dataset_id, spec), prepared.preparation, critic, read)
