"""The rows that a graph is judged on, and how they are split for validation."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

VariableType = Literal["continuous", "ordinal", "categorical"]
Relations = Literal["flexible", "linear"]


@dataclass(frozen=True)
class Variable:
    """A measured variable. A curved one acts on others through a spline basis.

    An ordinal one that is made of numbers, such as a count, has each level's in `numbers`.
    Under flexible relations, a `straight` one gets no bend or product, and `own_scale` keeps its scale.
    """

    name: str
    type: VariableType = "continuous"
    levels: tuple[str, ...] = ()
    curved: bool = False
    straight: bool = field(default=False, kw_only=True)
    own_scale: bool = field(default=False, kw_only=True)
    numbers: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """`values` has a row an observation and a column a variable: NaN where missing, else the number
    or the index of the level.

    In a time series the rows are in order, and `runs` numbers each row's unbroken stretch (a site,
    a subject). None means one run. Rows of different runs are independent, but for what happens at the `times`
    that they share. `weights` are sampling weights. A series that is `only_autocorrelated` has related neighbours,
    but its order is not that of time.
    """

    variables: tuple[Variable, ...]
    values: NDArray[np.float64]
    time_series: bool = False
    runs: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None
    relations: Relations = field(default="flexible", kw_only=True)
    times: NDArray[np.float64] | None = field(default=None, kw_only=True)
    only_autocorrelated: bool = field(default=False, kw_only=True)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)


@dataclass(frozen=True, eq=False)
class Split:
    """Each row's validation block, numbered from 0, and what to call each block.

    Every block is held out in turn, random halves included. `periods` says that the blocks are stretches of time.
    """

    kind: Literal["halves", "blocks", "groups"]
    block_of_row: NDArray[np.int64]
    labels: tuple[str, ...]
    periods: bool = True
