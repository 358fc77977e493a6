"""The order of a table's rows: by group, and in time within each group."""

from dataclasses import dataclass

import numpy as np

from edgewise.problems import Invalid
from edgewise.tables.columns import Columns, combinations
from edgewise.tables.table import Cells, Floats, Rows

IN_ORDER = 0.9


@dataclass(frozen=True, eq=False)
class Order:
    """`rows` lists the table's rows in order. The other arrays have an entry for each row of the table.

    A `run` is a group, or part of one where time starts again, as when two sites follow each other in a file.
    """

    rows: Rows
    group: Rows | None
    run: Rows
    time_name: str | None
    time: Cells | None

    @property
    def position(self) -> Rows:
        return np.argsort(self.rows)

    def shuffled(self, seed: int) -> Floats:
        """Give each row a random key that no filter changes. A group's rows share one."""
        keys = np.random.default_rng(seed).random(len(self.rows))
        return keys if self.group is None else keys[self.group]

    def unbroken(self, rows: Rows) -> Rows:
        """Number the stretches of these rows in which each row is one time step after the one before."""
        clock = self.position.astype(np.float64) if self.time is None else self.time.values
        steps = np.diff(clock[self.rows])[np.diff(self.run[self.rows]) == 0]
        if np.count_nonzero(steps == 0) > len(steps) / 10 or not (steps > 0).any():
            raise Invalid(
                "repeated_times",
                f"No row has one clear row before it in {self.time_name or 'its group'}, so nothing can be lagged. "
                "If the table holds several sites or subjects, group the rows by the column that names them.",
            )
        step = np.quantile(steps[steps > 0], 0.5, method="lower")
        # Months and years differ in length by up to a tenth.
        follows = (np.abs(np.diff(clock[rows]) / step - 1) < 0.15) & (np.diff(self.run[rows]) == 0)
        return np.concatenate([[0], np.cumsum(~follows)])


def order_of(columns: Columns) -> Order:
    spec = columns.spec
    group = combinations([columns.cells(name).values for name in spec.group_by]) if spec.group_by else None
    by_group = np.zeros(columns.n_rows, dtype=np.int64) if group is None else group
    rows = np.argsort(by_group, kind="stable")
    name = spec.time_column or _followed_time(columns, rows, by_group)
    if name is None:
        return Order(rows, group, by_group, None, None)
    time = columns.cells(name)
    if time.levels is not None:
        raise Invalid(
            "not_a_time",
            f"{name} holds neither times nor numbers, so it cannot order the rows.",
            columns=[name],
        )
    steps = np.diff(time.values[rows])
    backwards = np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0)
    if spec.time_column or group is not None or (backwards and spec.rows != "independent"):
        rows = np.lexsort((time.values, by_group))
    run = np.zeros_like(rows)
    run[rows[1:]] = np.cumsum((np.diff(by_group[rows]) != 0) | (np.diff(time.values[rows]) < 0))
    return Order(rows, group, run, columns.name(columns.source(name)), time)


def _followed_time(columns: Columns, rows: Rows, group: Rows) -> str | None:
    times = [column.name for column in columns.described.values() if column.type == "time"]
    for name in times[:5]:
        steps = np.diff(columns.cells(name).values[rows])[np.diff(group[rows]) == 0]
        forwards, backwards = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if max(forwards, backwards) >= max(2, IN_ORDER * (forwards + backwards)):
            return name
    return None


def lag_correlation(values: Floats, run: Rows) -> float:
    """Correlate each row with the one before it, where both are present and of one run."""
    before, after = values[:-1], values[1:]
    pairs = np.isfinite(before + after) & (run[:-1] == run[1:])
    if np.count_nonzero(pairs) < 3:
        return 0
    if not pairs.all():
        before, after = before[pairs], after[pairs]
    before, after = before - before.mean(), after - after.mean()
    spread = np.linalg.norm(before) * np.linalg.norm(after)
    return float(before @ after / spread) if spread else 0
