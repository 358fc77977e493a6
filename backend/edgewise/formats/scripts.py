"""Scripts that carry the analysis on in R or Python, from the graph and the session's rows as a CSV file."""

import json
import keyword
from collections.abc import Iterable, Sequence

from edgewise.causal.estimation.intervals import Errors
from edgewise.causal.hidden_causes import with_hidden_nodes
from edgewise.causal.sample import Variable
from edgewise.formats import dagitty
from edgewise.formats.drawing import Drawing, Written
from edgewise.formats.lavaan import identifier
from edgewise.formats.renaming import renaming_notices, stand_ins
from edgewise.formats.spreadsheet import as_text
from edgewise.formats.templating import render


def write_r(drawing: Drawing, variables: Sequence[Variable], errors: Errors) -> Written:
    renamed = stand_ins(drawing.graph.nodes, lambda name: dagitty.spelling(identifier(name)))
    drawing = drawing.renamed(renamed)
    text = render(
        "script.R",
        drawing=drawing,
        model=dagitty.write(drawing),
        errors=errors,
        vector=lambda texts: f"c({', '.join(map(_literal, texts))})",
        **_columns(variables, renamed),
    )
    return Written(text, renamed, renaming_notices(renamed, "An R formula"))


def write_python(drawing: Drawing, variables: Sequence[Variable]) -> Written:
    renamed = stand_ins(drawing.graph.nodes, _python_identifier)
    drawing = drawing.renamed(renamed)
    text = render(
        "script.py", drawing=drawing, dag=with_hidden_nodes(drawing.graph), **_columns(variables, renamed)
    )
    return Written(text, renamed, renaming_notices(renamed, "DoWhy"))


def _python_identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else identifier(name)


def _columns(variables: Iterable[Variable], renamed: dict[str, str]) -> dict[str, object]:
    """Each variable under its name in the script, with its header and levels as the CSV file spells them."""
    columns = {
        renamed.get(each.name, each.name): Variable(
            as_text(each.name), each.type, tuple(map(as_text, each.levels))
        )
        for each in variables
    }
    return {"columns": columns, "literal": _literal}


def _literal(text: str) -> str:
    """JSON's strings are R's and Python's too."""
    return json.dumps(text, ensure_ascii=False)
