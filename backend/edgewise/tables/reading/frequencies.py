"""Tables in frequency form, in which a row is a combination of levels with the number of cases that have it."""

from dataclasses import replace

import numpy as np

from edgewise.problems import Invalid
from edgewise.tables.column_names import words
from edgewise.tables.columns import combinations
from edgewise.tables.reading.profile import profile
from edgewise.tables.reading.raw import RawColumn, Source
from edgewise.tables.reading.typed import TypedColumn

_NAMES = {"freq", "frequency", "count", "counts", "n", "number", "cases"}
MOST_CELLS = 100_000


def ask_about_frequencies(columns: list[TypedColumn], source: Source) -> None:
    """Ask where all other columns have levels, and no two rows have the same. The count could be an outcome."""
    usable = [each for each in columns if not each.column.set_aside]
    counts = [each for each in usable if _NAMES.issuperset(words(each.column.name) or [""])]
    if (
        len(counts) != 1
        or len(usable) < 3
        or len(counts[0].cells.values) > MOST_CELLS
        or not _counts(counts[0])
    ):
        return
    name, values = counts[0].column.name, counts[0].cells.values
    others = [each for each in usable if each is not counts[0]]
    if not all(each.column.levels for each in others):
        return
    if combinations([each.cells.values for each in others]).max() + 1 == len(values) < values.sum():
        source.notice(
            "frequency_table",
            f"Is {name} the number of cases that each row stands for? Then the table has {values.sum():,.0f} "
            f"cases. For now it has {len(values):,}, and {name} is a variable.",
            kind="question",
            columns=[name],
            choices=[{"label": "Give each case a row", "options": {"frequency": name}}],
        )


def one_row_a_case(columns: list[TypedColumn], raws: list[RawColumn], source: Source) -> list[TypedColumn]:
    """Repeat each row as often as its count says, shuffled so that equal neighbours do not pass for a series."""
    name = source.options.frequency
    counted = next(each for each in columns if each.column.name == name)
    if len(columns) < 2 or not _counts(counted) or not (total := int(counted.cells.values.sum())):
        raise Invalid("bad_frequency", f"{name} must hold a whole number of cases, 0 or more, in every row.")
    source.limits.check_shape(total, len(columns))
    times = counted.cells.values.astype(np.int64)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(len(times)), times))
    source.notice("one_row_a_case", f"Each row was repeated as often as {name} says, in a random order.")
    cases = []
    for place, (each, raw) in enumerate(zip(columns, raws, strict=True)):
        if each is not counted and each.column.set_aside not in ("row_names", "identifier"):
            cells = each.cells.take(rows)
            column, suspects = profile(raw, cells, place, unnamed=False)
            cases.append(replace(each, cells=cells, column=column, suspects=suspects))
    if not cases:
        raise Invalid("bad_frequency", f"The table has no variables beside {name}.")
    return cases


def _counts(each: TypedColumn) -> bool:
    values = each.cells.values
    return each.column.numeric and bool(((values >= 0) & (values % 1 == 0)).all())
