"""Which column says that rows belong together: an identifier that repeats, a panel's unit, or a place."""

import re
from typing import Literal, NamedTuple, get_args

import numpy as np

from edgewise.tables.column_names import hint, names_label, names_place, words
from edgewise.tables.columns import Columns, combinations
from edgewise.tables.description import MAX_LEVELS, Column
from edgewise.tables.keys import attributes_of
from edgewise.tables.rows import likeness, times
from edgewise.tables.table import PROFILE_ROWS, Floats, Rows, evenly

FEWEST_GROUPS = 5
MANY_GROUPS = 10
REPEATED_SHARE = 0.1
"""Of the rows. Fewer repeats are slips or rare second visits, and change no test."""
MOST_CANDIDATES = 12
ALIKE = 0.05
MOST_LOOKALIKES = 2
"""Where more columns look like labels of groups, they are coded attributes, such as deciles."""

Role = Literal["identifier", "place", "unnamed", "unit"]
"""A `unit` is a leading column of whole numbers, which counts only if it makes a panel."""


class Grouping(NamedTuple):
    """`doubtful` where only the rows' likeness speaks for it."""

    names: tuple[str, ...] = ()
    doubtful: bool = False


def find_groups(columns: Columns) -> Grouping:
    """Look at the whole table, so that no filter changes what a row is."""
    described = [
        column
        for column in columns.table.description.columns
        if column.set_aside not in ("constant", "empty", "row_names", "time")
        and not times.is_calendar(columns, column.name)
        and columns.change(column.name).type not in ("continuous", "ordinal")
    ]
    roles = {column.name: role for column in described if (role := _role(column, columns))}
    ranked = sorted(
        roles, key=lambda name: (columns.described[name].n_missing > 0, get_args(Role).index(roles[name]))
    )
    groups = {name: numbered(columns, (name,)) for name in ranked[:MOST_CANDIDATES]}
    groups = {name: group for name, group in groups.items() if _repeats(group)}
    clocks = [columns.cells(name).values for name in times.clocks(columns)] if groups else []
    if any(times.is_regular(np.diff(clock)) and len(np.unique(clock)) == len(clock) for clock in clocks):
        return Grouping()  # One series, whoever took each reading.

    has_identifier = any(roles[name] == "identifier" for name in groups)
    for name, group in groups.items():
        if has_identifier and roles[name] in ("unnamed", "unit"):
            break
        if any(_is_panel(clock, group, roles[name]) for clock in clocks):
            return Grouping((name,))
    # Subjects may be numbered from 1 in each site or arm.
    for name in [name for name in groups if roles[name] in ("identifier", "place") and clocks][:2]:
        for outer in [each.name for each in described if each.levels and each.name != name][:MOST_CANDIDATES]:
            if _are_nested(name, outer, columns, clocks):
                return Grouping((outer, name))

    labelled = _clusters({name: (roles[name], group) for name, group in groups.items()}, columns)
    return labelled if labelled.names else _unlabelled_clusters(columns)


def _clusters(candidates: dict[str, tuple[Role, Rows]], columns: Columns) -> Grouping:
    """An identifier comes first, since as no variable nothing else would allow for it."""
    rows = evenly(columns.n_rows, likeness.MOST_ROWS)
    labels = [
        name
        for name, (role, group) in candidates.items()
        if role == "unnamed" and group.max() + 1 >= MANY_GROUPS and _looks_like_labels(name, columns)
    ]
    if len(labels) > MOST_LOOKALIKES:
        labels = [name for name in labels if _in_runs(columns.cells(name).values)]
    for wanted in ("identifier", "place", "unnamed"):
        effects, doubtful = {}, {}
        for name, (role, group) in candidates.items():
            if role != wanted:
                continue
            values = columns.cells(name).values
            count = len(np.unique(values[~np.isnan(values)]))
            if role == "unnamed":
                able, sure = MANY_GROUPS <= count <= len(values) / 2 and name in labels, False
            else:
                # However few the subjects are, no lag may reach from one to the next.
                able = count >= FEWEST_GROUPS or bool(columns.spec.lags and _in_runs(values))
                sure = role == "identifier" or count >= MANY_GROUPS or bool(columns.spec.lags)
            if able and ((effect := _design_effect(name, group, rows, columns)) > 1 or sure):
                effects[name], doubtful[name] = effect, not sure
        if effects:
            best = max(effects, key=effects.__getitem__)
            return Grouping((best,), doubtful[best])
    return Grouping()


def _unlabelled_clusters(columns: Columns) -> Grouping:
    """Measurements of areas may have been joined to people's rows without the areas' names. One of them then serves."""
    spec, described = columns.spec, columns.table.description.columns
    if (
        spec.lags
        or spec.time_column
        or spec.rows == "time_series"
        or any(each.type == "time" for each in described)
    ):
        return Grouping()
    names = [each.name for each in described if _is_measurement(each, columns)][: likeness.MOST_COLUMNS]
    if len(names) < 2:
        return Grouping()
    rows = evenly(columns.n_rows, PROFILE_ROWS)
    ranks = np.column_stack([likeness.scores(columns, name, rows) for name in names])
    # The key's own column is a smooth function of it, and so counts for nothing.
    keys = [name for name, key in zip(names, ranks.T, strict=True) if attributes_of(key, ranks).unrelated]
    groups = {name: numbered(columns, (name,)) for name in keys[:MOST_CANDIDATES]}
    # Smaller groups would change few tests, and would hide a likeness of neighbours that reaches further.
    groups = {
        name: group for name, group in groups.items() if _repeats(group) and 2 * group.max() < len(group)
    }
    if not groups:
        return Grouping()
    return Grouping((max(groups, key=lambda name: _design_effect(name, groups[name], rows, columns)),))


def _is_measurement(column: Column, columns: Columns) -> bool:
    return (
        column.type == "continuous" and not column.set_aside and not times.is_calendar(columns, column.name)
    )


def numbered(columns: Columns, names: tuple[str, ...]) -> Rows:
    """Each row's group. A row whose label is missing is a group of its own."""
    keys = [columns.cells(name).values for name in names]
    unlabelled = np.isnan(np.sum(keys, axis=0))
    return combinations([*keys, np.cumsum(unlabelled) * unlabelled * 1.0] if unlabelled.any() else keys)


def stands_for_a_label(columns: Columns, source: str) -> bool:
    """Whether a grouping column is a measurement that was found to tell unlabelled clusters apart."""
    column = columns.described[source]
    return columns.spec.group_by is None and _is_measurement(column, columns) and not _role(column, columns)


def is_identifier(columns: Columns, source: str) -> bool:
    """Whether a grouping column only labels rows, and so is no variable unless it is chosen."""
    column = columns.described[source]
    has_levels = (columns.change(source).type or column.type) == "categorical"
    if stands_for_a_label(columns, source):
        return False
    return not has_levels or hint(source) in ("identifier", "subject")


def _role(column: Column, columns: Columns) -> Role | None:
    named = hint(column.name)
    labels = column.type in ("categorical", "text") or column.set_aside is not None
    if names_label(column.name):
        if labels or _numbers_groups(columns.cells(column.name).values):
            return "place" if names_place(column.name) and not column.set_aside else "identifier"
        return None
    if column.set_aside == "identifier":
        return "identifier"
    if not labels and not named and column in columns.table.description.columns[:3]:
        return "unit" if _numbers_groups(columns.cells(column.name).values) else None
    # The other names of categories are those of treatments and attributes. Many "groups" are clusters, though.
    if not labels or (named and words(column.name)[-1] not in ("group", "grp", "code")):
        return None
    if named and 0 < len(column.levels) < MANY_GROUPS:
        return None
    return "unnamed" if not re.search(r"(?i)treat|dose|diet|drug", column.name) else None


def _numbers_groups(values: Floats) -> bool:
    """Whether whole numbers are laid out as labels are: each in one run, or all equally often."""
    counts = np.unique(values, return_counts=True)[1]
    return bool(not (values % 1 > 0).any() and (_in_runs(values) or counts.min() == counts.max()))


def _in_runs(values: Floats) -> bool:
    return bool(np.count_nonzero(np.diff(values)) < len(np.unique(values)))


def _looks_like_labels(name: str, columns: Columns) -> bool:
    """Attributes such as an occupation are neither laid out in the file, nor numbered as in K01 and K02."""
    cells = columns.cells(name)
    serial = cells.levels and all(re.search(r"\D.*\d$", level) for level in cells.levels[:MAX_LEVELS])
    return bool(columns.described[name].set_aside or serial or _numbers_groups(cells.values))


def _repeats(group: Rows) -> bool:
    sizes = np.bincount(group)
    # Where one label has most of the rows, it says "none" or "other".
    mostly_one = len(sizes) > 2 and sizes.max() > 0.6 * len(group)
    return len(sizes) > 1 and sizes[sizes > 1].sum() >= REPEATED_SHARE * len(group) and not mostly_one


def _is_panel(clock: Floats, group: Rows, role: Role) -> bool:
    """A column that is not named as a subject must fill most of the grid of groups and times."""
    share = 0.25 if role == "identifier" else 0.6
    on_a_grid = role in ("identifier", "place") or times.is_regular(np.diff(np.unique(clock)))
    return on_a_grid and times.is_shared(clock, group, share) and times.is_own_time(clock, group)


def _are_nested(inner: str, outer: str, columns: Columns, clocks: list[Floats]) -> bool:
    if not _in_runs(columns.cells(outer).values):
        return False
    group = numbered(columns, (outer, inner))
    return _repeats(group) and any(_is_panel(clock, group, "place") for clock in clocks)


def _design_effect(name: str, group: Rows, rows: Rows, columns: Columns) -> float:
    """Kish's, for a typical two of the other columns; 1 unless two are alike within the groups."""
    others = [each for each in likeness.usable(columns) if each != name]
    alike = np.array(
        [
            likeness.intraclass_correlation(likeness.scores(columns, each, rows), group[rows])
            for each in others
        ]
    )
    if np.count_nonzero(alike > ALIKE) < 2:
        return 1
    return float(1 + (np.bincount(group)[group].mean() - 1) * alike.mean() ** 2)
