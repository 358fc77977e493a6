"""What is known of a table without its rows: how it was read, its columns, and what was decided."""

import codecs
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from edgewise.tables.spec import ColumnSpec, Name, SpecPart, Text

ColumnType = Literal["continuous", "ordinal", "categorical", "time", "text"]
Separator = Literal[",", ";", "\t", "|", " "]
UnderLimit = Literal["half", "root_2", "limit", "zero", "missing"]
DecimalMark = Literal[".", ","]
SetAside = Literal["row_names", "identifier", "constant", "empty", "many_levels", "time"]
Line = Annotated[int, Field(ge=0, lt=2**31)]

MAX_LEVELS = 100
SET_ASIDE_REASONS: dict[SetAside, str] = {
    "row_names": "as labels of the rows",
    "identifier": "as identifiers",
    "constant": "as constant",
    "empty": "as having no values",
    "many_levels": "as text with too many different values",
    "time": "as times",
}


def _codec(name: str) -> str:
    try:
        "".encode(name), "a".encode(name).decode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name} is no encoding of text; give one such as cp1250 or shift_jis") from None
    return codecs.lookup(name).name.replace("-", "_")


Encoding = Annotated[str, Field(max_length=40), AfterValidator(_codec)]


class ReadOptions(SpecPart):
    """Overrules what reading would decide. Lines count from 1; 0 says that there is no such line."""

    member: Text | None = Field(None, description="The file to take from a zip archive")
    sheet: Text | None = None
    encoding: Encoding | None = Field(None, description="Any that Python knows, such as cp1250")
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header_line: Line | None = None
    unit_line: Line | None = None
    first_line: Line | None = Field(None, description="The first line of data")
    keep_last_lines: bool = Field(False, description="Keep what looks like totals or footnotes")
    skip_ragged: bool = Field(False, description="Leave out ragged rows however many they are")
    day_first: bool | None = None
    join_date_and_time: bool = True
    under_limit: UnderLimit = Field("half", description="What stands for a value such as <0.5")
    frequency: Name | None = Field(
        None, description="The column that says how many cases each row stands for"
    )
    plain: bool = Field(
        False, description="Look for no units, limits, codes, quarters, serial dates or matrix of covariances"
    )
    read_as: dict[Name, Literal["number", "time", "text"]] = {}
    not_missing: dict[Name, tuple[Text, ...]] = Field({}, description="Markers that are values, by column")
    missing: dict[Name, tuple[Text, ...]] = Field({}, description="Further markers, by column")


class Choice(BaseModel):
    """A way to answer a notice: read again with `options`, or change `columns` or `data` in a session."""

    label: str
    options: dict[str, object] | None = None
    columns: dict[str, ColumnSpec] | None = None
    data: dict[str, object] | None = Field(
        None, description="Fields to set in the specification; those under `columns` join the column's others"
    )


class TableNotice(BaseModel):
    """A decision needs no answer, a doubt deserves a look, and a question is open until it is answered."""

    code: str
    message: str
    kind: Literal["decision", "doubt", "question"] = "decision"
    columns: list[str] = []
    choices: list[Choice] = []


class Column(BaseModel):
    """`histogram` counts by level where there are `levels`, else in equal steps from `low` to `high`."""

    name: str
    type: ColumnType
    n_missing: int
    numeric: bool = False
    unit: str | None = None
    description: str | None = None
    levels: list[str] = []
    low: float | None = Field(None, description="For times, seconds since 1970")
    high: float | None = None
    histogram: list[int] = []
    set_aside: SetAside | None = Field(None, description="Why it is not a variable by default")
    ambiguous: bool = Field(False, description="Whole numbers that may be codes or amounts")
    suggested_transform: Literal["log", "rank"] | None = None
    stepwise: bool = Field(False, description="Keeps each value for many rows, as a year or a site does")


class Reading(BaseModel):
    """How the file was read, whether by option or by detection."""

    format: str = ""
    members: list[str] = []
    member: str | None = None
    sheets: list[str] = []
    sheet: str | None = None
    encoding: str | None = None
    separator: Separator | None = None
    decimal: DecimalMark | None = None
    header_line: int | None = None
    unit_line: int | None = None
    first_line: int | None = None


class Description(BaseModel):
    n_rows: int
    columns: list[Column]
    notices: list[TableNotice]
    reading: Reading
