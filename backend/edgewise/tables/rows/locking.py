"""The rows that are kept for the final check."""

import numpy as np

from edgewise.problems import Invalid
from edgewise.tables.columns import Columns
from edgewise.tables.rows.autocorrelation import lag_correlation, noticeable
from edgewise.tables.rows.groups import is_identifier, stands_for_a_label
from edgewise.tables.rows.order import Order, stated_order
from edgewise.tables.rows.structure import structure_of
from edgewise.tables.selection import select
from edgewise.tables.splits import FEW_GROUPS, upper_share
from edgewise.tables.table import Rows
from edgewise.wording import counted

FEWEST_LOCKED = 4
# Past the seeds that random halves can have, so that the two draws are unrelated.
LOCK_SEED = 2**32


def locked_rows(rows: Rows, in_time: bool, order: Order, sources: list[str], columns: Columns) -> Rows:
    """Lock the end of a series, or of each of a few; else whole groups, or rows, at random."""
    spec = columns.spec
    if not spec.locked_share:
        return rows[:0]
    if spec.lock_version == 1:
        return rows[np.isin(rows, _locked_by_version_1(rows, sources, columns))]
    if spec.relations == "linear" and spec.group_by is None:
        # Linear relations find no groups, but choosing them must unlock no row.
        flexible = Columns(columns.table, spec.model_copy(update={"relations": "flexible"}))
        selection = select(flexible)
        in_time = structure_of(sources, selection, flexible).in_time
        return rows[np.isin(rows, locked_rows(selection.passed, in_time, selection.order, sources, flexible))]
    # A found group that may be a variable has to be on both sides, or its levels could not be checked.
    whole = bool(spec.group_by) or all(
        is_identifier(columns, name) or stands_for_a_label(columns, name) for name in order.group_by
    )
    n_runs = len(np.unique(order.run[rows]))
    many = whole and n_runs > FEW_GROUPS and order.group is not None
    at_the_end = in_time and not many and spec.locked_share * len(rows) >= n_runs
    keys = order.for_splitting(rows, bool(spec.group_by)) if whole else order.within_groups()
    return _locked(spec.locked_share, rows, at_the_end, keys)


def _locked(share: float, rows: Rows, at_the_end: bool, order: Order) -> Rows:
    if at_the_end:
        runs = np.split(rows, np.flatnonzero(np.diff(order.run[rows])) + 1)
        locked = np.concatenate([run[len(run) - round(share * len(run)) :] for run in runs])
    else:
        locked = rows[upper_share(order.shuffled(LOCK_SEED)[rows], share)]
    if len(locked) < FEWEST_LOCKED:
        raise Invalid(
            "too_few_locked",
            f"That share locks {counted(len(locked), 'row')}, too few for a check. Lock more, or none.",
        )
    return locked


def _locked_by_version_1(rows: Rows, sources: list[str], columns: Columns) -> Rows:
    """The rows that Edgewise 0.1 locked. Any others have been seen, so a session begun then keeps these.

    It found no groups, and took any two columns with alike neighbours for a time series.
    """
    spec, order = columns.spec, stated_order(columns)
    rows = order.rows[np.isin(order.rows, rows)]
    in_time = spec.rows != "independent"
    if spec.rows == "auto" and not spec.lags and not order.time_name:
        numbers = [cells.values[rows] for cells in map(columns.cells, sources) if cells.levels is None]
        in_time = sum(lag_correlation(each, order.run[rows]) > noticeable(len(rows)) for each in numbers) >= 2
    return _locked(spec.locked_share, rows, in_time, order)
