"""An adjacency matrix with names: the row is the cause, the column the effect, and any number but 0 an edge."""

from edgewise.formats.drawing import Drawing
from edgewise.formats.sketch import Sketch
from edgewise.formats.source import number, shown
from edgewise.formats.spreadsheet import below_title, read_rows, write_rows
from edgewise.wording import counted, did_you_mean

_WORDS = {"": "0", "false": "0", "true": "1"}


def read(sketch: Sketch) -> None:
    error = sketch.source.error
    header, *rows = below_title(read_rows(sketch.source))
    if len(header.cells) > len(rows) and all(number(cell) is not None for cell in header.cells):
        raise error(header.at, "the matrix has no names. Put them in a line above it.")
    has_corner = not header.cells[0] or len(header.cells) == len(rows) + 1
    names = header.cells[1:] if has_corner else header.cells
    for name in names:
        if name in sketch.nodes:
            raise error(header.at, f"two columns are named {shown(name)}.")
        sketch.add_node(name, header.at)
    if len(rows) != len(names):
        size = f"{counted(len(names), 'name')} in the first line and {counted(len(rows), 'row')} below"
        raise error(header.at, f"the matrix must be square, but it has {size}.")

    unread = dict.fromkeys(names)
    for row, in_place in zip(rows, names, strict=True):
        first = len(row.cells) - len(names)
        if first not in (0, 1):
            raise error(row.at, f"expected a name and {counted(len(names), 'number')}.")
        source = row.cells[0] if first else in_place
        if source not in unread:
            raise error(
                row.at, f"{shown(source)} names no column, or names two rows.{did_you_mean(source, unread)}"
            )
        del unread[source]
        for column, target in enumerate(names, first):
            cell = row.cells[column]
            weight = number(_WORDS.get(cell.lower(), cell.replace(",", ".")))
            if weight is None:
                raise error(row.offset_of(column), f"expected a number, found {shown(cell)}.")
            if weight:
                sketch.link(source, target, "directed", row.at)
    sketch.undirect_mutual_edges()


def write(drawing: Drawing) -> str:
    graph = drawing.graph
    rows: list[list[str | int]] = [
        [x, *(int((x, y) in graph.edges) for y in graph.nodes)] for x in graph.nodes
    ]
    return write_rows([["", *graph.nodes], *rows])
