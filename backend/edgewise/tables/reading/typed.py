"""A column between its typing and the finished table."""

from dataclasses import dataclass

from edgewise.tables.description import Column
from edgewise.tables.reading.cells import Findings
from edgewise.tables.table import Cells


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """`suspects` are the values that may stand for missing ones."""

    cells: Cells
    findings: Findings
    column: Column
    suspects: list[float]
