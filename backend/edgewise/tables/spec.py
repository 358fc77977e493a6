"""A session's data specification: every step from a dataset's table to the rows that are judged.

A column is referred to by its name in the file or by the name that `columns` gives it.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from edgewise.causal.sample import Relations, VariableType

MAX_BLOCKS = 100
MAX_LAG = 1000
MAX_CONDITIONS = 1000


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text may not contain a NUL character")
    return text


Text = Annotated[str, Field(max_length=2000), AfterValidator(_storable)]
Name = Annotated[str, Field(max_length=200, pattern=r"\S"), AfterValidator(_storable)]
Value = bool | Annotated[int, Field(ge=-(2**53), le=2**53)] | float | Text
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=1, lt=2**31)]
RowKind = Literal["independent", "time_series", "autocorrelated"]
"""`autocorrelated` rows are like their neighbours, as by place or household, and are not in the order of time."""
Operator = Literal["eq", "ne", "lt", "le", "gt", "ge", "in", "not_in", "missing", "present"]


class SpecPart(BaseModel):
    """A frozen part of a specification, which refuses fields that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Condition(SpecPart):
    """Keeps the rows whose cell compares so. A missing cell passes only `missing`."""

    column: Name
    op: Operator
    value: Value | Annotated[tuple[Value, ...], Field(max_length=10_000)] | None = None

    @model_validator(mode="after")
    def _list_only_for_membership(self) -> Self:
        if (self.op in ("missing", "present")) != (self.value is None):
            raise ValueError(f"{self.op} takes {'a' if self.value is None else 'no'} value")
        takes_list = self.op in ("in", "not_in")
        if takes_list != isinstance(self.value, tuple):
            raise ValueError(f"{self.op} takes {'a list of values' if takes_list else 'one value'}")
        return self


class AnyOf(SpecPart):
    """Keeps the rows that pass every filter of at least one group."""

    any: tuple[tuple["Filter", ...], ...] = Field(min_length=1, max_length=200)


def _filter_kind(filter: Any) -> str:
    grouped = "any" in filter if isinstance(filter, dict) else isinstance(filter, AnyOf)
    return "group" if grouped else "condition"


Filter = Annotated[
    Annotated[Condition, Tag("condition")] | Annotated[AnyOf, Tag("group")],
    Discriminator(_filter_kind),
]
AnyOf.model_rebuild()


def _size(filters: tuple[Filter, ...]) -> int:
    return sum(
        sum(_size(group) or 1 for group in each.any) if isinstance(each, AnyOf) else 1 for each in filters
    )


class Auto(SpecPart):
    """Blocks for a time series or a few of them, else random halves."""

    kind: Literal["auto"] = "auto"


class Halves(SpecPart):
    kind: Literal["halves"] = "halves"
    seed: Seed = 0


class Blocks(SpecPart):
    """Consecutive rows: `count` blocks of equal size, or blocks of the given `sizes`."""

    kind: Literal["blocks"] = "blocks"
    count: int | None = Field(None, ge=2, le=MAX_BLOCKS)
    sizes: tuple[Count, ...] | None = Field(None, min_length=2, max_length=MAX_BLOCKS)

    @model_validator(mode="after")
    def _not_both(self) -> Self:
        if self.count and self.sizes:
            raise ValueError("give count or sizes, not both")
        return self


class Groups(SpecPart):
    """A block for each combination of values in `columns`."""

    kind: Literal["groups"] = "groups"
    columns: tuple[Name, ...] = Field(min_length=1, max_length=10)


Validation = Annotated[Auto | Halves | Blocks | Groups, Field(discriminator="kind")]


class ColumnSpec(SpecPart):
    """What to change in a column. Filters see its values before `bins` and `transform`."""

    name: Name | None = None
    type: VariableType | None = None
    missing: tuple[Value, ...] = Field((), max_length=1000, description="Further missing values")
    not_missing: tuple[Value, ...] = Field((), max_length=1000, description="Suspect values that are real")
    merge: dict[Text, Name] = Field({}, description="Levels, each with the level that it joins")
    levels: tuple[Text, ...] | None = Field(None, description="The levels, lowest first")
    bins: tuple[float, ...] | None = Field(
        None, min_length=1, max_length=50, description="Cut points; each starts a level"
    )
    transform: Literal["log", "rank"] | None = None
    computed: bool | None = Field(None, description="Whether it is the result of an identity that it is in")
    curved: bool = Field(False, description="Always acts through a curve")
    straight: bool = Field(
        False, description="Gets no curve, product or other scale under flexible relations"
    )
    own_scale: bool = Field(False, description="Is not rescaled under flexible relations")
    unit: Text | None = None
    description: Text | None = None


class Derived(SpecPart):
    """A new column: a part of a time column, or a number as a share of its day's maximum."""

    name: Name
    kind: Literal["year", "month", "day_of_year", "hour", "share_of_daily_maximum"]
    column: Name


class Combined(SpecPart):
    """A new column made of several, and known to depend on them. `one_of` joins a full set of dummies."""

    name: Name
    kind: Literal["sum", "mean", "difference", "ratio", "one_of"]
    columns: tuple[Name, ...] = Field(min_length=2, max_length=200)

    @model_validator(mode="after")
    def _fitting_columns(self) -> Self:
        if self.kind in ("difference", "ratio") and len(self.columns) != 2:
            raise ValueError(f"a {self.kind} takes two columns")
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("list each column once")
        return self


class Lag(SpecPart):
    """A further variable: `column` as it was `steps` time steps earlier."""

    column: Name
    steps: int = Field(1, ge=1, le=MAX_LAG)


class LeftOut(SpecPart):
    """A block that was left out: the rows from `first_row` to `last_row`, numbered from 1 in the
    table, in the order of analysis or, for a random half, in the order that `seed` shuffles them to.
    """

    label: Text
    first_row: Count
    last_row: Count
    seed: Seed | None = None
    order: Literal["stated", "found", "within_groups"] = Field(
        "stated", description="Whether that order has the groups and the clock that were found in the table"
    )


class DataSpec(SpecPart):
    variables: tuple[Name, ...] | None = Field(None, description="Default: every usable column")
    filters: tuple[Filter, ...] = Field((), max_length=200, description="All must hold")
    rows: Literal["auto", RowKind] = "auto"
    relations: Relations = Field(
        "flexible",
        description="Scales, curves and products found from the data, or the papers' straight lines",
    )
    validation: Validation = Auto()
    columns: dict[Name, ColumnSpec] = Field({}, description="By the column's name in the file")
    derived: tuple[Annotated[Derived | Combined, Field(discriminator="kind")], ...] = Field((), max_length=50)
    lags: tuple[Lag, ...] = Field((), max_length=200)
    time_column: Name | None = Field(None, description="Default: the one that the rows follow")
    group_by: tuple[Name, ...] | None = Field(
        None, max_length=10, description="Site, subject or the like. Default: found in the table. [] is none"
    )
    weights: Name | None = Field(None, description="The column of sampling weights")
    left_out: tuple[LeftOut, ...] = Field((), max_length=200)
    locked_share: float = Field(0, ge=0, le=0.5, description="Rows kept for the final check")
    lock_version: Literal[1, 2] = Field(2, description="1 locks the rows that Edgewise 0.1 locked")

    @model_validator(mode="after")
    def _few_conditions(self) -> Self:
        if _size(self.filters) > MAX_CONDITIONS:
            raise ValueError(f"filters can hold {MAX_CONDITIONS:,} conditions; use `in` for a list of values")
        return self
