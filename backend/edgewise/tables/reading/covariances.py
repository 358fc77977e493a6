"""A matrix of covariances or correlations is no table of observations, though it reads like one."""

import re

import numpy as np

from edgewise.problems import Invalid
from edgewise.tables.reading.typed import TypedColumn

FEWEST_VARIABLES = 3
_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\**")


def refuse_triangle(lines: list[str]) -> None:
    """Refuse lines that hold one number, then two, and so on to the end, as Tetrad and LISREL write a matrix."""
    rows = [row for line in lines if (row := re.findall(r"[^\s,;|\"]+", line))]
    counts = [sum(bool(_NUMBER.fullmatch(cell)) for cell in row) for row in rows]
    size = counts[-1] if counts else 0
    # Before them may stand a title, the number of rows and the names.
    if size < max(FEWEST_VARIABLES, len(counts) - 3) or counts[-size:] != list(range(1, size + 1)):
        return
    if size > FEWEST_VARIABLES or all("." in "".join(row) for row in rows[1 - size :]):
        raise _refusal()


def refuse_covariances(columns: list[TypedColumn]) -> None:
    """Refuse a square of numbers that is symmetric, or half empty, and whose diagonal bounds the rest."""
    numbers = [each.cells.values for each in columns if each.column.numeric and not each.column.set_aside]
    if len(numbers) < FEWEST_VARIABLES or len(numbers) != len(numbers[0]):
        return
    matrix = np.column_stack(numbers)
    variances, full = matrix.diagonal(), np.where(np.isnan(matrix), matrix.T, matrix)
    if not (np.allclose(full, full.T, rtol=1e-3) and (variances > 0).all()):
        return
    if (np.abs(full) <= 1.001 * np.outer(np.sqrt(variances), np.sqrt(variances))).all():
        raise _refusal()


def _refusal() -> Invalid:
    return Invalid(
        "covariance_matrix",
        "The file is a covariance or correlation matrix. Edgewise needs the rows that it was computed from, "
        "one for each observation. Upload those.",
    )
