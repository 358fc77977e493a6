"""The rows of the variables with levels, for scoring a family of them by its table of counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Ints
from edgewise.causal.statistics.encoding import classes
from edgewise.causal.statistics.level_imputation import MISSING, imputed
from edgewise.causal.statistics.sampling_weights import representative
from edgewise.causal.statistics.table_evidence import full_table_evidence, table_evidence

MOST_ROWS = 20_000


def level_codes(sample: Sample, rows: Ints) -> NDArray[np.int16]:
    """[variable, row], 0 for a number. Empty unless two variables have levels. Missing levels are imputed."""
    values = sample.values[representative(sample, rows, MOST_ROWS)].T
    with_levels = [position for position, each in enumerate(sample.variables) if each.type != "continuous"]
    if len(with_levels) < 2:
        return np.empty((0, 0), np.int16)
    codes = np.zeros(values.shape, np.int16)
    for position in with_levels:
        seen = ~np.isnan(values[position])
        levels = values[position, seen].astype(np.int64)
        if sample.variables[position].type == "categorical" and seen.any():
            levels = classes(levels)[levels]
        codes[position] = MISSING
        codes[position, seen] = np.unique(levels, return_inverse=True)[1]
    if (codes == MISSING).any():
        codes[with_levels] = imputed(codes[with_levels])
    return codes


@dataclass(frozen=True, eq=False)
class CountTables:
    """`sizes` counts each variable's levels, 0 for a number. A row of `codes` counts as `weight` rows."""

    codes: NDArray[np.int16]
    sizes: Ints
    ordered: Flags
    weight: float

    def of_variables(self, order: Sequence[int]) -> Self:
        taken = list(order)
        return replace(self, codes=self.codes[taken], sizes=self.sizes[taken], ordered=self.ordered[taken])

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """The log Bayes factor against no parents. All the variables have levels."""
        taken = np.array(parents, np.int64)
        return float(table_evidence(self.codes, self.sizes, self.ordered, self.weight, child, taken))

    def is_full(self, child: int, parents: Sequence[int]) -> bool:
        """Whether there are several parents, and their full table is the better model."""
        if len(parents) < 2:
            return False
        full = full_table_evidence(self.codes, self.sizes, self.weight, child, np.array(parents, np.int64))
        return bool(full == self.evidence(child, parents))
