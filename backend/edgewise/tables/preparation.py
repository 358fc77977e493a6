"""What a specification came to, in a form that a session can store."""

from typing import Literal

from pydantic import BaseModel, Field

from edgewise.causal.dependence import Kind
from edgewise.causal.sample import VariableType
from edgewise.problems import Notice
from edgewise.tables.description import TableNotice
from edgewise.tables.spec import RowKind


class VariableFacts(BaseModel):
    """A lagged copy names the source of its original in `lag_of`."""

    name: str
    levels: tuple[str, ...] = ()
    unit: str | None = None
    description: str | None = None
    curved: bool = False
    straight: bool = False
    own_scale: bool = False
    lag: int = 0
    lag_of: str | None = None
    n_missing: int = 0


class VariableInfo(VariableFacts):
    """`source` survives renaming. `parts` has the sources of the variables that this one is computed from,
    which is `declared` if the user said so, and else only likely.
    """

    source: str
    type: VariableType
    numbers: tuple[float, ...] = ()
    parts: tuple[str, ...] = ()
    declared: bool = False


class BlockInfo(BaseModel):
    label: str
    n_rows: int


class Preparation(BaseModel):
    """What a specification came to. `n_rows` does not count the locked rows.

    Each of the open `questions` is among the `notices` too. Its first choice is what is assumed meanwhile.
    """

    n_rows: int
    n_locked: int = 0
    rows: RowKind
    dependence: Kind = "independent"
    group_by: list[str] = Field([], description="The columns that group the rows, whether stated or found")
    n_groups: int | None = None
    time_column: str | None = Field(None, description="The column that rows in time follow")
    split_kind: Literal["halves", "blocks", "groups"]
    blocks: list[BlockInfo]
    notices: list[Notice]
    questions: list[TableNotice] = []
    variables: list[VariableInfo]
