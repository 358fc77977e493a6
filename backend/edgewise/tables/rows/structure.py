"""Whether the selected rows are in time, with what the user is told or asked about them."""

from dataclasses import dataclass, field

import numpy as np

from edgewise.problems import Invalid, Notice
from edgewise.tables.columns import Columns
from edgewise.tables.description import TableNotice
from edgewise.tables.questions import question
from edgewise.tables.rows import likeness, times
from edgewise.tables.rows.autocorrelation import Autocorrelation, autocorrelated, autocorrelation
from edgewise.tables.rows.sorting import FEWEST_RUN_ROWS, Sorting, find_sorting
from edgewise.tables.selection import Selection
from edgewise.tables.spec import RowKind
from edgewise.tables.table import Floats, Rows
from edgewise.wording import counted, listing

STRONG, VERY_STRONG = 0.5, 0.8
ROWS_TO_TELL = 10
"""Shorter groups cannot show whether their rows are in time."""
ANSWERS: dict[RowKind, str] = {
    "time_series": "They are in the order of time",
    "autocorrelated": "Neighbours are related",
    "independent": "The file is only sorted",
}
ASSUMED: dict[RowKind, str] = {
    "time_series": "they are taken as a time series, which keeps tests valid either way",
    "autocorrelated": "neighbours are taken as related (autocorrelated), which keeps tests valid either way",
    "independent": "they are taken as independent",
}


@dataclass
class RowStructure:
    """`sorted_on` names columns, other than times, that may explain the order of the rows."""

    kind: RowKind = "independent"
    sorted_on: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    questions: list[TableNotice] = field(default_factory=list)

    @property
    def in_time(self) -> bool:
        """Whether the rows get a series' methods, which need only that the order matters."""
        return self.kind != "independent"


def structure_of(sources: list[str], selection: Selection, columns: Columns) -> RowStructure:
    spec, order, rows = columns.spec, selection.order, selection.passed
    if spec.rows in ("independent", "autocorrelated") and spec.lags:
        raise Invalid(
            "lags_need_time",
            f"{spec.rows.capitalize()} rows have no order to lag by. Remove the lags, or make the rows a time series.",
        )
    if spec.rows == "time_series" or spec.lags:
        structure = RowStructure("time_series")
    elif spec.rows == "autocorrelated":
        structure = RowStructure("autocorrelated")
    elif spec.rows == "auto" and _keeps_time(selection, columns):
        kind = "a time series" if order.group is None else "a time series in each group (a panel)"
        message = f"The rows follow {order.time_name}, so they are taken as {kind}."
        structure = RowStructure("time_series", notices=[Notice("time_series", message)])
    else:
        structure = _by_likeness(sources, rows[: likeness.MOST_ROWS], selection, columns)
    if spec.group_by is None and order.group is not None:
        _tell_of_groups(structure, selection, columns)
    return structure


def _keeps_time(selection: Selection, columns: Columns) -> bool:
    """Dates of events, such as sales or admissions, do not make a series by themselves."""
    order, rows = selection.order, selection.passed
    steps = order.steps(rows) if order.time is not None else np.empty(0)
    if not len(steps):
        return False
    own_times = order.group is not None and np.mean(steps == 0) < 0.1
    return bool(columns.spec.time_column or own_times or times.is_regular(steps))


def _by_likeness(sources: list[str], rows: Rows, selection: Selection, columns: Columns) -> RowStructure:
    order = selection.order
    run = np.unique(order.run[rows], return_inverse=True)[1]
    if len(rows) < ROWS_TO_TELL * (run.max() + 1):
        return RowStructure()
    judged = [name for name in sources if not times.is_calendar(columns, name)][: likeness.MOST_COLUMNS]
    keys = dict.fromkeys([*likeness.usable(columns), *judged])
    sorting = find_sorting({name: columns.cells(name).values[rows] for name in keys}, run)
    dated = order.time is not None or _follows_a_calendar(order.rows, columns)
    sorted_on = [] if dated else [columns.name(name) for name in sorting.keys]
    if columns.spec.rows == "independent":
        return RowStructure(sorted_on=sorted_on)

    if order.time is not None:
        # What drifts with the calendar is the series itself, and not an effect of sorting.
        sorting = Sorting([], run)
    correlations = {
        columns.name(name): autocorrelation(columns.cells(name).values[rows], sorting)
        for name in judged
        if name not in sorting.keys and columns.cells(name).levels is None
    }
    alike = autocorrelated(correlations, len(rows))
    if sorting.last is not None and any(
        each.fades and each.correlation > VERY_STRONG for each in alike.values()
    ):
        # The key may be a clock by another name, such as an age or a depth, and is itself as slow as can be.
        key = columns.name(sorting.keys[-1])
        correlations[key] = alike[key] = Autocorrelation(1, True)
    if len(alike) < 2:
        return RowStructure(sorted_on=sorted_on)
    fading = sum(each.fades for each in alike.values())
    strong = sum(each.correlation > STRONG for each in alike.values())
    said = f"Neighbouring rows are alike in {listing(alike, 4)}"
    if dated and max(fading, strong) >= 2:
        return RowStructure(
            "time_series", notices=[Notice("time_series", f"{said}, so the rows are taken as a time series.")]
        )

    # In a file that is sorted on something, lesser keys that are not in the table leave some likeness too.
    evidence = fading if sorted_on else max(fading, strong)
    kind: RowKind = "independent"
    if evidence >= max(2, len(correlations) * (2 / 3 if sorted_on else 1 / 4)):
        drifting = [each for name, each in alike.items() if _drifts(each, columns.cells(name).values[rows])]
        slow = sum(each.correlation > STRONG for each in drifting)
        like_a_series = len(drifting) == len(correlations) or 3 * slow >= 2 * len(correlations)
        kind = "time_series" if dated or like_a_series else "autocorrelated"
    asked = question(
        "row_order",
        f"{said}. Are the rows in the order of time, are neighbours related in another way, such as by place or "
        f"household, or is the file only sorted? For now {ASSUMED[kind]}.",
        alike,
        {ANSWERS[each]: {"rows": each} for each in (kind, *ANSWERS)},
    )
    surely = kind != "independent" and 2 * fading >= len(correlations)
    return RowStructure(kind, [] if surely else sorted_on or list(alike), questions=[asked])


def _drifts(correlation: Autocorrelation, values: Floats) -> bool:
    """Most columns of a series drift. In a survey listed by area, a few do, or they keep one value for a whole area."""
    return bool(correlation.fades and np.mean(np.diff(values) == 0) < 0.5)


def _follows_a_calendar(rows: Rows, columns: Columns) -> bool:
    """Whether the file is sorted on a year, a month or the like. A filter may keep only one of them."""
    rows = rows[:: 1 + len(rows) // likeness.MOST_ROWS]
    clocks = {name: columns.cells(name).values[rows] for name in times.clocks(columns)}
    keys = find_sorting(clocks, np.zeros_like(rows)).keys
    # A `time` with a value for each row, at uneven steps, may be how long people survived.
    return bool(keys) and len(np.unique(clocks[keys[0]])) * FEWEST_RUN_ROWS <= len(rows)


def _tell_of_groups(structure: RowStructure, selection: Selection, columns: Columns) -> None:
    order = selection.order
    assert order.group is not None
    names = [columns.name(name) for name in order.group_by]
    groups = counted(len(np.unique(order.group[selection.passed])), "group")
    if order.doubtful:
        structure.questions.append(
            question(
                "row_groups",
                f"Rows with the same {listing(names)} are alike. Do they come from one site, subject or the like? "
                f"For now they are taken as {groups}, which keeps tests valid either way.",
                names,
                {
                    "Yes, they belong together": {"group_by": names},
                    "No, each row stands alone": {"group_by": []},
                },
            )
        )
    else:
        message = (
            f"Rows with the same {listing(names)} are taken to belong together, in {groups} (clusters). "
            "Tests and intervals allow for that."
        )
        if any(columns.described[name].n_missing for name in order.group_by):
            message += " Each row without a label counts as a group of its own."
        structure.notices.insert(0, Notice("groups", message))
