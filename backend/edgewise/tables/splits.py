"""Validation blocks, each with a label that a person can read."""

from collections.abc import Sequence

import numpy as np

from edgewise.causal.sample import Split
from edgewise.problems import Invalid
from edgewise.tables.columns import Columns, combinations
from edgewise.tables.rows.order import Order
from edgewise.tables.rows.structure import RowStructure
from edgewise.tables.rows.times import is_calendar
from edgewise.tables.spec import MAX_BLOCKS, Auto, Blocks, Groups, Halves, Validation
from edgewise.tables.table import DAY, Floats, Mask, Rows, spell_time
from edgewise.wording import counted, listing

USUAL_BLOCKS = 5
USUAL_BLOCK_ROWS = 100
FEWEST_BLOCK_ROWS = 2
FEW_GROUPS = 12


def split_rows(
    validation: Validation, rows: Rows, structure: RowStructure, order: Order, columns: Columns
) -> Split:
    """Split `rows`, which are rows of the table in the order of analysis."""
    if isinstance(validation, Auto):
        few = order.group is None or len(np.unique(order.group[rows])) <= FEW_GROUPS
        validation = Blocks() if structure.in_time and few else Halves()
    if isinstance(validation, Groups):
        return _by_values(validation.columns, rows, columns)
    if isinstance(validation, Halves):
        halves = upper_share(order.shuffled(validation.seed)[rows], 0.5)
        if not halves.any():
            raise Invalid(
                "one_group",
                "Random halves keep each group whole, and the rows are all of one group. "
                "Stop grouping them, or use blocks of consecutive rows.",
            )
        return Split("halves", halves.astype(np.int64), ("first random half", "second random half"), False)
    sizes = _sizes(validation, rows, order)
    block_of_row = np.repeat(np.arange(len(sizes)), sizes)
    whole_groups = order.group is not None and len(sizes) <= len(np.unique(order.group[rows]))
    may_be_in_time = structure.kind == "time_series" or (
        structure.kind == "independent" and order.group is None
    )
    periods = may_be_in_time and not structure.sorted_on and not whole_groups
    return Split("blocks", block_of_row, _labels(sizes, rows, order, columns), periods)


def upper_share(keys: Floats, share: float) -> Mask:
    """Mark about this share of the rows, those with the highest keys. Rows with one key stay together."""
    ranked = np.sort(keys)
    cut = ranked[len(keys) - int(share * len(keys)) - 1]
    return np.asarray(keys > cut if cut < ranked[-1] or cut == ranked[0] else keys >= cut)


def _equal_sizes(total: int, count: int) -> list[int]:
    return [total // count + (k < total % count) for k in range(count)]


def _sizes(blocks: Blocks, rows: Rows, order: Order) -> list[int]:
    n_rows = len(rows)
    count = blocks.count or min(USUAL_BLOCKS, max(2, n_rows // USUAL_BLOCK_ROWS))
    if blocks.sizes:
        sizes = list(blocks.sizes)
        if sum(sizes) != n_rows:
            raise Invalid(
                "wrong_block_sizes",
                f"The block sizes add up to {sum(sizes):,}, but {counted(n_rows, 'row')} are selected. "
                "Change the sizes, or give a count of blocks instead.",
            )
    elif order.group is None:
        sizes = _equal_sizes(n_rows, count)
    else:
        groups = np.unique(order.group[rows], return_counts=True)[1]
        if not blocks.count and len(groups) <= FEW_GROUPS and groups.min() >= FEWEST_BLOCK_ROWS:
            # A group that is a variable cannot be predicted without any of its own rows.
            parts = 1 if order.whole_groups or groups.min() < 2 * FEWEST_BLOCK_ROWS else 2
            if parts * len(groups) >= count:
                return [size for total in groups for size in _equal_sizes(int(total), parts)]
        sizes = _sizes_in_groups(groups, count)
    if min(sizes) < FEWEST_BLOCK_ROWS:
        raise Invalid(
            "blocks_too_small",
            f"With {len(sizes)} blocks of the {counted(n_rows, 'row')}, one has {counted(min(sizes), 'row')}. "
            "Use fewer blocks or more rows.",
        )
    return sizes


def _sizes_in_groups(groups: Rows, count: int) -> list[int]:
    """Make each block either a stretch of one group or several whole groups."""
    if count < len(groups):
        return [int(part.sum()) for part in np.array_split(groups, count)]
    cuts = np.ones_like(groups)
    for _ in range(count - len(groups)):
        cuts[np.argmax(groups / cuts)] += 1
    return [
        size for total, cut in zip(groups, cuts, strict=True) for size in _equal_sizes(int(total), int(cut))
    ]


def _by_values(names: tuple[str, ...], rows: Rows, columns: Columns) -> Split:
    block_of_row = combinations([columns.cells(name).values[rows] for name in names])
    firsts = rows[np.unique(block_of_row, return_index=True)[1]]
    if not 2 <= len(firsts) <= MAX_BLOCKS:
        raise Invalid(
            "bad_groups",
            f"Splitting by {listing(names)} gives {counted(len(firsts), 'block')}, and validation needs 2 to "
            f"{MAX_BLOCKS}. Choose other columns, or blocks of consecutive rows.",
            columns=list(names),
        )
    labels = tuple(_values_label(names, row, columns) for row in firsts)
    return Split("groups", block_of_row, labels, any(is_calendar(columns, name) for name in names))


def _values_label(names: Sequence[str], row: int, columns: Columns) -> str:
    cells = {columns.name(columns.source(name)): columns.cells(name) for name in names}
    return ", ".join(f"{name} {each.spell(each.values[row]) or 'missing'}" for name, each in cells.items())


def _labels(sizes: list[int], rows: Rows, order: Order, columns: Columns) -> tuple[str, ...]:
    stepwise = [column.name for column in columns.described.values() if column.stepwise][:6]
    marks = {name: columns.cells(name).values[rows] for name in (*order.group_by, *stepwise)}
    marks = {name: values for name, values in marks.items() if (values != values[0]).any()}
    labels = []
    for end, size in zip(np.cumsum(sizes), sizes, strict=True):
        block = slice(end - size, end)
        group_by = order.group_by
        if order.group is not None and order.group[rows[block][0]] != order.group[rows[block][-1]]:
            labels.append(" to ".join(_values_label(group_by, row, columns) for row in rows[block][[0, -1]]))
        elif order.time is None and (names := _coinciding(marks, block)):
            labels.append(_values_label(names, rows[block][0], columns))
        else:
            span = _period(order, rows[block]) or f"rows {block.start + 1:,} to {end:,}"
            labels.append(f"{_values_label(group_by, rows[block][0], columns)}, {span}" if group_by else span)
    return tuple(labels)


def _coinciding(marks: dict[str, Floats], block: slice) -> list[str]:
    """Find columns whose values pick out exactly this block, as a year and a month may."""
    names = [name for name, values in marks.items() if (values[block] == values[block][0]).all()][:3]
    alike = np.logical_and.reduce([marks[name] == marks[name][block][0] for name in names])
    return names if names and np.count_nonzero(alike) == block.stop - block.start else []


def _period(order: Order, rows: Rows) -> str | None:
    if order.time is None or np.isnan(times := order.time.values[rows]).all():
        return None
    first, last = np.nanmin(times), np.nanmax(times)
    if not order.time.is_time:
        return f"{order.time_name} {order.time.spell(first)} to {order.time.spell(last)}"
    if last - first > 3 * DAY:
        first, last = first // DAY * DAY, last // DAY * DAY
    return f"{spell_time(first)} to {spell_time(last)}"
