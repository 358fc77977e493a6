"""A table under a specification, ready to judge graphs, and how the engine reaches tables."""

import gc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

from cachetools import LRUCache

from edgewise.causal.critic import Critic
from edgewise.tables.description import ReadOptions
from edgewise.tables.preparation import Preparation
from edgewise.tables.prepare import Prepared
from edgewise.tables.spec import DataSpec
from edgewise.tables.table import Table

UNCOLLECTED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Analysis:
    """`key` names the dataset and the specification. `prepared` reads the rows, each time that it is called."""

    key: str
    preparation: Preparation
    critic: Critic
    prepared: Callable[[], Prepared]

    @property
    def nbytes(self) -> int:
        """Counts the rows too, which the critic may read and keep later."""
        return self.critic.nbytes + 8 * self.preparation.n_rows * len(self.preparation.variables)


@dataclass(frozen=True)
class TableFile:
    """The file that a table was read from."""

    filename: str
    size: int
    options: ReadOptions
    chunks: Iterator[bytes]


class Tables(Protocol):
    """The datasets that studies name by id. Each is immutable."""

    @property
    def max_variables(self) -> int: ...

    def analysis(self, dataset_id: str, spec: DataSpec) -> Analysis: ...

    def table(self, dataset_id: str) -> Table: ...

    def filename(self, dataset_id: str) -> str: ...


_last_named: tuple[str, DataSpec | None, str] = "", None, ""


def analysis_key(dataset_id: str, spec: DataSpec) -> str:
    """One edit asks several times, and a specification can be long."""
    global _last_named
    last_id, last_spec, key = _last_named
    if spec is not last_spec or dataset_id != last_id:
        key = sha256(f"{dataset_id} {spec.model_dump_json()}".encode()).hexdigest()
        _last_named = dataset_id, spec, key
    return key


class AnalysisCache(LRUCache[str, Analysis]):
    """A critic's caches refer back to it, so its rows would wait for a collector that counts objects, not bytes."""

    def __init__(self, max_bytes: int) -> None:
        # One larger than the whole cache takes the place of all others, instead of being read for every edit.
        super().__init__(max_bytes, lambda analysis: min(analysis.nbytes, max_bytes))
        self._added = 0

    def __setitem__(self, key: str, analysis: Analysis) -> None:
        super().__setitem__(key, analysis)
        self._added += analysis.nbytes
        if self._added - self.currsize > self.maxsize * UNCOLLECTED_SHARE:
            self._added = int(self.currsize)
            gc.collect()
