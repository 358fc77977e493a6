"""A table's columns as a specification sees them: renamed, with declared missing values, and derived."""

import numpy as np

from edgewise.checkpoints import checkpoint
from edgewise.problems import Invalid
from edgewise.tables.combining import combine
from edgewise.tables.description import MAX_LEVELS, Column
from edgewise.tables.spec import ColumnSpec, Combined, DataSpec, Derived, Value
from edgewise.tables.table import DAY, Cells, Floats, Rows, Table, spell_number
from edgewise.wording import did_you_mean, listing

_UNCHANGED = ColumnSpec()
_PART_UNITS = {"hour": "h"}


class Columns:
    """A column's `source` is its name in the file, or the name under which it was derived."""

    def __init__(self, table: Table, spec: DataSpec) -> None:
        self.table, self.spec, self.n_rows = table, spec, table.description.n_rows
        self.described = {column.name: column for column in table.description.columns}
        self._derived: dict[str, Derived | Combined] = {}
        self._cells: dict[str, Cells] = {}
        for derived in spec.derived:
            self._refuse_taken(derived.name, set(self.described))
            self._derived[derived.name] = derived
            self.described[derived.name] = Column(
                name=derived.name,
                type="categorical" if derived.kind == "one_of" else "continuous",
                n_missing=0,
                numeric=derived.kind != "one_of",
                unit=_PART_UNITS.get(derived.kind),
            )
        self._sources = {source: source for source in self.described}
        for source, change in spec.columns.items():
            if source not in self.described:
                raise self._unknown(source)
            if change.name and change.name != source:
                self._refuse_taken(change.name, set(self._sources))
                self._sources[change.name] = source

    def source(self, name: str) -> str:
        if name not in self._sources:
            raise self._unknown(name)
        return self._sources[name]

    def name(self, source: str) -> str:
        return self.change(source).name or source

    def change(self, source: str) -> ColumnSpec:
        return self.spec.columns.get(source, _UNCHANGED)

    def parts(self, source: str) -> list[str]:
        """The sources of the columns that one is combined from, if it is."""
        derived = self._derived.get(source)
        return list(map(self.source, derived.columns)) if isinstance(derived, Combined) else []

    def cells(self, name: str) -> Cells:
        source = self.source(name)
        if source not in self._cells:
            checkpoint()
            cells = (
                self._derive(self._derived[source]) if source in self._derived else self.table.cells(source)
            )
            change = self.change(source)
            if change.missing:
                # A marker that the column does not hold is no error: one list may serve many columns.
                markers = [
                    number for value in change.missing if (number := _lookup(cells, value)) is not None
                ]
                cells = Cells(
                    np.where(np.isin(cells.values, markers), np.nan, cells.values),
                    cells.levels,
                    cells.is_time,
                )
            self._cells[source] = self._merged(source, cells) if change.merge else cells
        return self._cells[source]

    def replace(self, source: str, cells: Cells) -> None:
        self._cells[source] = cells

    def number(self, name: str, value: Value) -> float:
        """Give the number by which a column's cells hold this value."""
        cells = self.cells(name)
        if (number := _lookup(cells, value)) is not None:
            return number
        if cells.levels is not None:
            raise unknown_level(name, _as_level(value), cells.levels)
        wanted = "a date such as 2015-04-01 or 2015-04-01 12:30" if cells.is_time else "a number"
        raise Invalid(
            "bad_value", f"{name} cannot be compared with “{value}”. Give {wanted}.", columns=[name]
        )

    def _merged(self, source: str, cells: Cells) -> Cells:
        merge, cells = self.change(source).merge, as_levels(cells)
        old = cells.levels or ()
        for level in merge.keys() - set(old):
            raise unknown_level(source, level, old)
        return relevel(cells, tuple(dict.fromkeys(merge.get(level, level) for level in old)), merge)

    def _derive(self, derived: Derived | Combined) -> Cells:
        if isinstance(derived, Combined):
            later = list(self._derived)[list(self._derived).index(derived.name) :]
            parts = self.parts(derived.name)
            if set(later).intersection(parts) or len(set(parts)) < len(parts):
                raise Invalid(
                    "bad_derived", f"{derived.name} must be made from different columns that come before it."
                )
            return combine(derived, {self.name(part): self.cells(part) for part in parts})
        if self.source(derived.column) in self._derived:
            raise Invalid(
                "bad_derived",
                f"{derived.name} must be made from a column of the file, which {derived.column} is not.",
            )
        cells = self.cells(derived.column)
        if derived.kind != "share_of_daily_maximum":
            if not cells.is_time:
                raise Invalid(
                    "bad_derived", f"{derived.name} needs a column of times, and {derived.column} is not one."
                )
            return Cells(_time_part(cells.values, derived.kind))
        times = [source for source, column in self.described.items() if column.type == "time"]
        time = self.source(self.spec.time_column) if self.spec.time_column else next(iter(times), None)
        if time not in times or cells.levels is not None:
            raise Invalid(
                "bad_derived", f"{derived.name} needs numbers in {derived.column} and a column of times."
            )
        keys = [
            self.cells(source).values
            for source in map(self.source, self.spec.group_by or ())
            if source not in self._derived
        ]
        day = combinations([*keys, np.floor(self.cells(time).values / DAY)])
        highest = np.full(day.max() + 1, np.nan)
        with np.errstate(invalid="ignore"):
            np.fmax.at(highest, day, cells.values)
        return Cells(cells.values / np.where(highest > 0, highest, np.nan)[day])

    def _unknown(self, name: str) -> Invalid:
        hint = did_you_mean(name, self._sources) or f" It has {listing(self._sources)}."
        return Invalid("unknown_column", f"The table has no column {name}.{hint}", columns=[name])

    @staticmethod
    def _refuse_taken(name: str, taken: set[str]) -> None:
        if name in taken:
            raise Invalid(
                "name_taken", f"Another column is already called {name}. Choose another name.", columns=[name]
            )


def unknown_level(name: str, level: str, levels: tuple[str, ...]) -> Invalid:
    # A column with more levels than a variable can have may hold people's names.
    hint = "" if len(levels) > MAX_LEVELS else did_you_mean(level, levels) or f" It has {listing(levels)}."
    return Invalid("unknown_level", f"{name} has no level “{level}”.{hint}", columns=[name])


def as_levels(cells: Cells) -> Cells:
    """Make each distinct value a level."""
    if cells.levels is not None:
        return cells
    distinct = np.unique(cells.values[~np.isnan(cells.values)])
    codes = np.where(np.isnan(cells.values), np.nan, np.searchsorted(distinct, cells.values))
    return Cells(codes, tuple(cells.spell(value) for value in distinct))


def relevel(cells: Cells, levels: tuple[str, ...], renamed: dict[str, str] | None = None) -> Cells:
    """Number the cells by other levels; those whose level is not among them become missing."""
    index = {level: number for number, level in enumerate(levels)}
    numbers = np.array(
        [*(index.get((renamed or {}).get(old, old), np.nan) for old in cells.levels or ()), np.nan]
    )
    return Cells(numbers[np.nan_to_num(cells.values, nan=-1).astype(np.int64)], levels)


def combinations(keys: list[Floats]) -> Rows:
    """Number the rows by their combination of values, in sorted order. Missing is one more value."""
    numbers = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes = np.unique(key, return_inverse=True)[1]
        numbers = np.unique(numbers * (len(key) + 1) + codes, return_inverse=True)[1]
    return numbers


def _as_level(value: Value) -> str:
    return value if isinstance(value, str) else str(value) if isinstance(value, bool) else spell_number(value)


def _lookup(cells: Cells, value: Value) -> float | None:
    if cells.levels is not None:
        spellings = [
            _as_level(value),
            *((str(value).upper(), str(value).lower()) if isinstance(value, bool) else ()),
        ]
        return next((cells.levels.index(text) for text in spellings if text in cells.levels), None)
    if cells.is_time:
        from edgewise.tables.reading.stamps import read_time

        return read_time(_as_level(value))
    try:
        return number if np.isfinite(number := float(value)) else None
    except ValueError:
        return None


def _time_part(seconds: Floats, kind: str) -> Floats:
    days = (np.nan_to_num(seconds) // DAY).astype(np.int64).astype("datetime64[D]")
    years = days.astype("datetime64[Y]")
    part = {
        "year": years.astype(np.int64) + 1970,
        "month": days.astype("datetime64[M]").astype(np.int64) % 12 + 1,
        "day_of_year": (days - years).astype(np.int64) + 1,
        "hour": seconds % DAY // 3600,
    }[kind]
    return np.where(np.isnan(seconds), np.nan, part)
