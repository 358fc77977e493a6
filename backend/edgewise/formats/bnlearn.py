"""bnlearn's model string: `[a][b|a][c|a:b]`."""

import re

from edgewise.formats.drawing import Drawing
from edgewise.formats.sketch import Sketch
from edgewise.formats.source import shown

_FAMILY = re.compile(r"\[(?P<child>[^][|:]*)(?:\|(?P<parents>[^][|]*))?\]\s*")
_AS_R_PRINTS_IT = re.compile(r'(?:\[1\] )?"(.+)"', re.DOTALL)


def read(sketch: Sketch) -> None:
    text = sketch.source.text
    at, end = len(text) - len(text.lstrip()), len(text)
    if printed := _AS_R_PRINTS_IT.fullmatch(text.rstrip(), at):
        at, end = printed.span(1)
    families = []
    while at < end:
        family = _FAMILY.match(text, at, end)
        if not family:
            raise sketch.source.error(
                at, f"expected [node] or [node|parent:parent], found {shown(text[at:])}."
            )
        sketch.add_node(family["child"].strip(), at)
        if family["parents"] is not None:
            families.append(family)
        at = family.end()
    for family in families:
        for parent in family["parents"].split(":"):
            sketch.link(parent.strip(), family["child"].strip(), "directed", family.start("parents"))


def spelling(name: str) -> str:
    return re.sub(r"[][|:]", "_", name)


def write(drawing: Drawing) -> str:
    parents = drawing.graph.parents
    families = (
        f"[{node}|{':'.join(parents[node])}]" if parents[node] else f"[{node}]"
        for node in drawing.graph.causal_order
    )
    return "".join(families) + "\n"
