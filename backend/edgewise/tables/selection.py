"""The rows that a specification selects, and the way to leave one block of them out."""

from dataclasses import dataclass

import numpy as np

from edgewise.causal.sample import Split
from edgewise.problems import Invalid
from edgewise.tables.columns import Columns
from edgewise.tables.filters import passing
from edgewise.tables.rows.baseline import Baseline, carry_baseline
from edgewise.tables.rows.order import Order, order_of, stated_order
from edgewise.tables.spec import AnyOf, Auto, Blocks, Condition, DataSpec, Groups, Halves, LeftOut, Value
from edgewise.tables.table import Rows


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows that pass the filters, in order, and which of those are not left out."""

    order: Order
    passed: Rows
    kept: Rows
    baseline: Baseline | None = None


def select(columns: Columns) -> Selection:
    order = order_of(columns)
    baseline = None if order.group is None else carry_baseline(columns, order.group)
    passed = kept = order.rows[passing(columns.spec.filters, columns)[order.rows]]
    if baseline:
        kept = kept[~baseline.rows[kept]]
    for block in columns.spec.left_out:
        if max(block.first_row, block.last_row) > columns.n_rows:
            raise Invalid(
                "bad_left_out",
                f"The block “{block.label}” lies beyond the table's {columns.n_rows:,} rows. Remove it from left_out.",
            )
        own = stated_order(columns) if block.order == "stated" else order
        own = own.within_groups() if block.order == "within_groups" else own
        keys = own.position if block.seed is None else own.shuffled(block.seed)
        low, high = sorted(keys[[block.first_row - 1, block.last_row - 1]])
        kept = kept[(keys[kept] < low) | (keys[kept] > high)]
    return Selection(order, passed, kept, baseline)


def without_block(columns: Columns, order: Order, rows: Rows, split: Split, block: int) -> DataSpec:
    """Leave out one block of `rows`; where two or more others remain, they stay as they were."""
    spec, validation, count = columns.spec, columns.spec.validation, len(split.labels)
    if not 0 <= block < count:
        raise Invalid("unknown_block", f"There is no block {block}; they are numbered 0 to {count - 1}.")
    gone = rows[split.block_of_row == block]
    changes: dict[str, object] = {}
    if isinstance(validation, Groups):
        others = [(each,) for name in validation.columns for each in _differs(name, gone[0], columns)]
        changes["filters"] = (*spec.filters, AnyOf(any=tuple(others)) if others[1:] else others[0][0])
    else:
        seed = None if split.kind == "blocks" else validation.seed if isinstance(validation, Halves) else 0
        keys = (order.position if seed is None else order.shuffled(seed))[gone]
        first, last = (int(gone[end]) + 1 for end in (keys.argmin(), keys.argmax()))
        changes["left_out"] = (
            *spec.left_out,
            LeftOut(
                label=split.labels[block],
                first_row=first,
                last_row=last,
                seed=seed,
                order="found" if order.whole_groups else "within_groups",
            ),
        )
    if count == 2 and split.kind != "halves":
        changes["validation"] = Blocks() if split.kind == "blocks" else Auto()
    elif split.kind == "blocks":
        sizes = tuple(int(size) for size in np.delete(np.bincount(split.block_of_row), block))
        exact = isinstance(validation, Blocks) and validation.sizes
        changes["validation"] = Blocks(sizes=sizes) if exact else Blocks(count=count - 1)
    return spec.model_copy(update=changes)


def _differs(name: str, row: int, columns: Columns) -> list[Condition]:
    """Give conditions of which a row passes one if its cell is not as in this row."""
    cells = columns.cells(name)
    number = float(cells.values[row])
    if np.isnan(number):
        return [Condition(column=name, op="present")]
    value: Value = cells.spell(number) if cells.levels is not None else number
    if cells.is_time:
        value = str(np.datetime64(round(number * 1000), "ms"))
    missing = [Condition(column=name, op="missing")] if np.isnan(cells.values).any() else []
    return [Condition(column=name, op="ne", value=value), *missing]
