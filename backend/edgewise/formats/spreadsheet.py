"""CSV in which text stays text: a cell that a spreadsheet would run as a formula gets an apostrophe."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from edgewise.formats.source import Source

_FORMULA = re.compile(r"'*(?![+-][0-9.]+\Z)[=+\-@\t\r]")
# Text in quotes, R's row numbers and networkx's attributes.
_HOLDS_NO_DELIMITER = re.compile(r'"[^"]*"|\[\d+,\]|\{[^{}]*\}')
_SAMPLED_LINES = 50


class Row(NamedTuple):
    at: int
    line: str
    cells: list[str]

    def offset_of(self, column: int) -> int:
        """Where the cell starts in the source."""
        at = 0
        for cell in self.cells[:column]:
            at = max(at, self.line.find(cell, at)) + len(cell)
        return self.at + max(at, self.line.find(self.cells[column], at))


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write_rows(rows: Iterable[Iterable[str | int]]) -> str:
    out = io.StringIO()
    # Quotes keep a semicolon in a name from starting a new cell in a European spreadsheet.
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def read_rows(source: Source) -> list[Row]:
    """The rows that are not blank, without the empty columns that a spreadsheet leaves on the right."""
    lines, rows = source.lines(), []
    delimiter = _delimiter([line for _, line in lines[:_SAMPLED_LINES]])
    for at, line in lines:
        text = line.strip() if delimiter == " " else line.rstrip(" ")
        try:
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise source.error(at, f"this row cannot be read ({error}). Check its quotes.") from error
        if any(cells := [_from_text(cell.strip()) for cell in cells]):
            rows.append(Row(at, line, cells))
    if not rows:
        raise source.error(0, "every cell is empty. Choose another file.")
    width = max(column for row in rows for column, cell in enumerate(row.cells, 1) if cell)
    return [row._replace(cells=row.cells[:width]) for row in rows]


def below_title(rows: list[Row]) -> list[Row]:
    """A title, a comment or Excel's `sep=;` fills only the first cell of its row."""
    return list(dropwhile(lambda row: not any(row.cells[1:]), rows)) or rows


def _delimiter(lines: Sequence[str]) -> str:
    """The sign in the most lines. A comma comes late, since names and numbers hold commas too."""
    bare = [_HOLDS_NO_DELIMITER.sub("", line) for line in lines]
    counts = {sign: sum(sign in line for line in bare) for sign in "\t;,|"}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else " "


def _from_text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
