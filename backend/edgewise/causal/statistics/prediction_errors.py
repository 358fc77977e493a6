"""Many small regressions on blocks of moments, compiled: an edit needs one for each variable and block."""

import numpy as np

from edgewise.causal.precompiled import NUMBER, array_of, compiled_for
from edgewise.causal.statistics.arrays import Flags, Floats, Ints


@compiled_for(array_of(np.float64, 4), array_of(np.bool_, 2), array_of(np.int64, 1), NUMBER)
def prediction_errors(moments: Floats, given: Flags, response: Ints, ridge: float) -> Floats:
    """Mean squared errors [part, block, model] of regressions that are fitted on the first part.

    `moments` are [part, block, column, column], and `given` is [model, column].
    """
    parts, blocks, width = len(moments), moments.shape[1], given.shape[1]
    errors = np.zeros((parts, blocks, len(given)))
    columns = np.empty(width + len(response), np.int64)
    for model in range(len(given)):
        count = 0
        for column in range(width):
            columns[count] = column
            count += given[model, column]
        size = count + len(response)
        for at in range(len(response)):
            columns[count + at] = response[at]
        system, weights = np.empty((count, size)), np.empty(size)
        for block in range(blocks):
            for row in range(count):
                for at in range(size):
                    system[row, at] = moments[0, block, columns[row], columns[at]]
                system[row, row] += ridge
            # Gaussian elimination. With the ridge the matrix is positive definite, so no rows are exchanged.
            for pivot in range(count):
                for row in range(pivot + 1, count):
                    factor = system[pivot, row] / system[pivot, pivot]
                    for at in range(row, size):
                        system[row, at] -= factor * system[pivot, at]
            for target in range(count, size):
                # The residual is the target less its prediction, and its mean square a quadratic form.
                for row in range(count - 1, -1, -1):
                    rest = system[row, target]
                    for at in range(row + 1, count):
                        rest += system[row, at] * weights[at]
                    weights[row] = -rest / system[row, row]
                for part in range(parts):
                    own = moments[part, block]
                    error = own[columns[target], columns[target]]
                    for row in range(count):
                        line = own[columns[row]]
                        shared = line[columns[target]]
                        for at in range(row):
                            shared += line[columns[at]] * weights[at]
                        error += weights[row] * (2 * shared + line[columns[row]] * weights[row])
                    errors[part, block, model] += error
    return errors
