"""The order of a table's rows: by group, and in time within each group."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from edgewise.problems import Invalid
from edgewise.tables.columns import Columns, combinations
from edgewise.tables.rows.groups import FEWEST_GROUPS, Grouping, find_groups, numbered
from edgewise.tables.rows.times import followed_date, found_time, is_own_time, steps_within
from edgewise.tables.table import Cells, Floats, Rows


@dataclass(frozen=True, eq=False)
class Order:
    """`rows` lists the table's rows in order. The other arrays have an entry for each row of the table.

    A `run` is a group, or part of one where time starts again, as when two sites follow each other in a file.
    `group_by` are the sources of the grouping columns, and `doubtful` says that they are only a guess.
    """

    rows: Rows
    group: Rows | None
    run: Rows
    time_name: str | None
    time: Cells | None
    group_by: tuple[str, ...] = ()
    doubtful: bool = False
    whole_groups: bool = True

    @property
    def position(self) -> Rows:
        return np.argsort(self.rows)

    def within_groups(self) -> Self:
        """The same order, but `shuffled` spreads each group's rows."""
        return replace(self, whole_groups=False)

    def for_splitting(self, rows: Rows, stated: bool) -> Self:
        """Groups that were only found stay whole if these rows have enough of them to make two like halves."""
        few = self.group is not None and len(np.unique(self.group[rows])) < FEWEST_GROUPS
        return self.within_groups() if few and not stated else self

    def shuffled(self, seed: int) -> Floats:
        """Give each row a random key that no filter changes.

        A group's rows share one. Within groups they are spread evenly instead, in their order of time if there
        is one, so that any range of keys takes its share of each group, and takes it in stretches.
        """
        keys = np.random.default_rng(seed).random(len(self.rows))
        if self.group is None or self.whole_groups:
            return keys if self.group is None else keys[self.group]
        sizes = np.bincount(self.group)
        place = np.argsort(np.lexsort((keys if self.time is None else self.position, self.group)))
        place = place - (np.cumsum(sizes) - sizes)[self.group]
        return np.asarray((place / sizes[self.group] + keys[::-1][self.group]) % 1)

    def steps(self, rows: Rows) -> Floats:
        """The time from each of these rows to the next of its run."""
        return steps_within(self._clock, rows, self.run)

    @property
    def _clock(self) -> Floats:
        return self.position.astype(np.float64) if self.time is None else self.time.values

    def unbroken(self, rows: Rows) -> Rows:
        """Number the stretches of these rows in which each row is one time step after the one before."""
        steps = self.steps(self.rows)
        if np.count_nonzero(steps == 0) > len(steps) / 10 or not (steps > 0).any():
            raise Invalid(
                "repeated_times",
                f"No row has one clear row before it in {self.time_name or 'its group'}, so nothing can be lagged. "
                "If the table holds several sites or subjects, group the rows by the column that names them.",
            )
        step = np.quantile(steps[steps > 0], 0.5, method="lower")
        # Months and years differ in length by up to a tenth.
        follows = (np.abs(np.diff(self._clock[rows]) / step - 1) < 0.15) & (np.diff(self.run[rows]) == 0)
        return np.concatenate([[0], np.cumsum(~follows)])


def order_of(columns: Columns) -> Order:
    """The order with the groups and the clock that the specification states, or else that the table shows."""
    spec = columns.spec
    # The papers' method has no groups, but even there a lag must not take another subject's row.
    finds = spec.group_by is None and (spec.relations != "linear" or bool(spec.lags))
    grouping = find_groups(columns) if finds else Grouping(tuple(map(columns.source, spec.group_by or ())))
    group = numbered(columns, grouping.names) if grouping.names else None
    return replace(
        _order(columns, group, find_time=True), group_by=grouping.names, doubtful=grouping.doubtful
    )


def stated_order(columns: Columns) -> Order:
    """The order by the stated groups and by dates alone, to which the row numbers of Edgewise 0.1 refer."""
    keys = [columns.cells(name).values for name in columns.spec.group_by or ()]
    return _order(columns, combinations(keys) if keys else None, find_time=False)


def _order(columns: Columns, group: Rows | None, find_time: bool) -> Order:
    spec = columns.spec
    by_group = np.zeros(columns.n_rows, dtype=np.int64) if group is None else group
    rows = np.argsort(by_group, kind="stable")
    name = spec.time_column or followed_date(columns, rows, by_group)
    found = found_time(columns, rows, by_group) if find_time and not name else None
    if (name := name or found) is None:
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
    shuffled = found is not None and is_own_time(time.values, by_group)
    if spec.time_column or group is not None or ((backwards or shuffled) and spec.rows != "independent"):
        rows = np.lexsort((time.values, by_group))
    run = np.zeros_like(rows)
    run[rows[1:]] = np.cumsum((np.diff(by_group[rows]) != 0) | (np.diff(time.values[rows]) < 0))
    return Order(rows, group, run, columns.name(columns.source(name)), time)
