"""From a table and a specification to the sample that a graph is judged on."""

from dataclasses import dataclass

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.sample import Sample, Split, Variable
from edgewise.problems import Invalid, Notice
from edgewise.tables.choosing import chosen_sources, detection_limit_notices, without_flaws
from edgewise.tables.columns import Columns
from edgewise.tables.computed import with_parts
from edgewise.tables.description import TableNotice
from edgewise.tables.filters import refuse_empty
from edgewise.tables.lone_values import lone_value_notices
from edgewise.tables.preparation import BlockInfo, Preparation, VariableInfo
from edgewise.tables.questions import column_questions
from edgewise.tables.rows.groups import stands_for_a_label
from edgewise.tables.rows.locking import locked_rows
from edgewise.tables.rows.order import Order
from edgewise.tables.rows.structure import RowStructure, structure_of
from edgewise.tables.selection import Selection, select, without_block
from edgewise.tables.spec import DataSpec
from edgewise.tables.splits import split_rows
from edgewise.tables.table import Rows, Table
from edgewise.tables.variables import Measured, measure
from edgewise.tables.weights import sampling_weights, weights_notices
from edgewise.wording import counted, listing

__all__ = ["Preparation", "Prepared", "VariableInfo", "leave_out_block", "prepare"]

MAX_VARIABLES = 300
FEWEST_ROWS = 4


@dataclass(frozen=True, eq=False)
class Prepared:
    """`table_rows` says which row of the table each row of the sample is."""

    sample: Sample
    split: Split
    preparation: Preparation
    locked: Sample | None
    table_rows: Rows
    order: Order


def prepare(table: Table, spec: DataSpec, max_variables: int = MAX_VARIABLES) -> Prepared:
    columns = Columns(table, spec)
    return prepare_selection(columns, select(columns), max_variables)


def prepare_selection(columns: Columns, selection: Selection, max_variables: int) -> Prepared:
    spec, order = columns.spec, selection.order
    notices: list[Notice] = []
    questions: list[TableNotice] = []
    sources = chosen_sources(columns, order.group_by, max_variables, notices)
    if not len(selection.passed):
        raise refuse_empty(spec.filters, columns)
    structure = structure_of(sources, selection, columns)
    notices += structure.notices
    questions += structure.questions
    locked = locked_rows(selection.passed, structure.in_time, order, sources, columns)
    rows = selection.kept[~np.isin(selection.kept, locked)]
    locked = locked[np.isin(locked, selection.kept)]
    _refuse_few_rows(len(rows), 0 if spec.variables is None else len(sources) + len(spec.lags))

    # The locked rows come last, so that they are coded like the others and judged with none of them.
    both = np.concatenate([rows, locked])
    uncopied = np.array_equal(both, np.arange(columns.n_rows))
    variables = [measure(source, slice(None) if uncopied else both, columns) for source in sources]
    variables += _lagged(rows, locked, order, columns)
    variables = without_flaws(
        [variable.with_levels_in(len(rows)) for variable in variables], len(rows), spec, notices
    )
    _refuse_few_rows(len(rows), len(variables))
    questions += column_questions([each.info.source for each in variables if not each.info.lag], columns)
    notices += detection_limit_notices(sources, columns)
    variables = with_parts(variables, len(rows), columns, notices, questions)
    labels = {source for source in order.group_by if not stands_for_a_label(columns, source)}
    if labels and labels <= {each.info.source for each in variables}:
        order = order.within_groups()
    order = order.for_splitting(rows, bool(spec.group_by))
    split = split_rows(spec.validation, rows, structure, order, columns)
    dependence = _dependence(rows, structure, order)

    notices += [variable.notice for variable in variables if variable.notice]
    if selection.baseline:
        fields = listing(map(columns.name, selection.baseline.fields))
        message = (
            f"Each subject has {fields} on a row of its own. That was carried to the subject's other rows."
        )
        notices.append(Notice("baseline_rows", message))
    weights = sampling_weights(columns, both)
    notices += weights_notices(columns, weights)
    if spec.left_out:
        notices.append(Notice("left_out", f"Left out: {listing(block.label for block in spec.left_out)}."))
    preparation = Preparation(
        n_rows=len(rows),
        n_locked=len(locked),
        rows=structure.kind,
        dependence=dependence.kind,
        group_by=[columns.name(source) for source in order.group_by],
        n_groups=None if dependence.group_of_row is None else dependence.n_groups,
        time_column=order.time_name if structure.kind == "time_series" else None,
        split_kind=split.kind,
        blocks=[
            BlockInfo(label=label, n_rows=n)
            for label, n in zip(split.labels, np.bincount(split.block_of_row), strict=True)
        ],
        notices=[*(Notice(each.code, each.message) for each in questions), *notices],
        questions=questions,
        variables=[
            each.info.model_copy(update={"n_missing": int(np.isnan(each.values[: len(rows)]).sum())})
            for each in variables
        ],
    )

    def sample(part: slice) -> Sample:
        among = _dependence(both[part], structure, order)
        return Sample(
            tuple(
                Variable(
                    info.name,
                    info.type,
                    info.levels,
                    info.curved,
                    info.numbers,
                    straight=info.straight,
                    own_scale=info.own_scale,
                )
                for info in preparation.variables
            ),
            np.stack([variable.values[part] for variable in variables]).T,  # a variable lies in one stretch
            among.in_time,
            among.group_of_row,
            None if weights is None else weights[part],
            relations=spec.relations,
            times=order.time.values[both[part]] if among.in_time and order.time else None,
            only_autocorrelated=structure.kind == "autocorrelated",
        )

    held = sample(slice(len(rows), None)) if len(locked) else None
    working = sample(slice(len(rows)))
    preparation.notices += lone_value_notices(working, rows, columns.table.description.reading)
    return Prepared(working, split, preparation, held, rows, order)


def leave_out_block(table: Table, spec: DataSpec, block: int, max_variables: int = MAX_VARIABLES) -> DataSpec:
    columns = Columns(table, spec)
    selection = select(columns)
    prepared = prepare_selection(columns, selection, max_variables)
    # Fewer rows must not change what kind of rows they are.
    changes: dict[str, object] = {"rows": prepared.preparation.rows}
    if spec.variables is not None:
        others = prepared.sample.values[prepared.split.block_of_row != block]
        varies = np.fmin.reduce(others) < np.fmax.reduce(others)
        changes["variables"] = tuple(name for name, keep in zip(spec.variables, varies, strict=False) if keep)
    return without_block(columns, prepared.order, prepared.table_rows, prepared.split, block).model_copy(
        update=changes
    )


def _dependence(rows: Rows, structure: RowStructure, order: Order) -> Dependence:
    group = order.run if structure.in_time else order.group
    times = order.time.values if structure.in_time and order.time else None
    dependence = Dependence(len(order.rows), structure.in_time, group, times).take(rows)
    return dependence if dependence.n_groups < len(rows) else Dependence(len(rows))


def _lagged(rows: Rows, locked: Rows, order: Order, columns: Columns) -> list[Measured]:
    if not columns.spec.lags:
        return []
    stretches = order.unbroken(rows)
    if len(locked):
        stretches = np.concatenate([stretches, order.unbroken(locked) + len(rows)])
    both = np.concatenate([rows, locked])
    return [
        measure(columns.source(lag.column), both, columns).lagged(lag.steps, stretches)
        for lag in columns.spec.lags
    ]


def _refuse_few_rows(n_rows: int, n_variables: int) -> None:
    if n_rows < (needed := max(FEWEST_ROWS, n_variables + 2)):
        which = f"{counted(n_variables, 'variable')} need" if n_variables else "A graph needs"
        raise Invalid(
            "too_few_rows",
            f"{which} at least {needed} rows, and the selection has {n_rows:,}. Choose fewer variables or more rows.",
        )
