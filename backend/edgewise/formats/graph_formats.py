"""The graph formats that are read and written. A new one is a module and a line in `FORMATS`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from edgewise.causal.hidden_causes import with_hidden_nodes, with_two_headed_edges
from edgewise.formats import adjacency, bif, bnlearn, dagitty, dot, edge_list, gml, graphml, tetrad
from edgewise.formats.drawing import Drawing, ImportedGraph, Written
from edgewise.formats.recognising import GraphFormat, ReadFormat, format_of, without_code
from edgewise.formats.renaming import Spelling, renaming_notices, stand_ins
from edgewise.formats.sketch import Sketch
from edgewise.formats.source import Source
from edgewise.problems import Notice
from edgewise.wording import listing


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Sketch], None]
    write: Callable[[Drawing], str]
    spelling: Spelling = str
    has_two_headed_edges: bool = True
    marks_latent: bool = True


FORMATS: dict[GraphFormat, Format] = {
    "dagitty": Format("DAGitty", dagitty.read, dagitty.write, dagitty.spelling),
    "tetrad": Format("Tetrad", tetrad.read, tetrad.write, tetrad.spelling),
    "dot": Format("DOT", dot.read, dot.write, dot.spelling),
    "graphml": Format("GraphML", graphml.read, graphml.write, has_two_headed_edges=False),
    "edge_list": Format("An edge list", edge_list.read, edge_list.write),
    "adjacency": Format(
        "An adjacency matrix", adjacency.read, adjacency.write, has_two_headed_edges=False, marks_latent=False
    ),
    "bnlearn": Format(
        "bnlearn",
        bnlearn.read,
        bnlearn.write,
        bnlearn.spelling,
        has_two_headed_edges=False,
        marks_latent=False,
    ),
}
_ONLY_READ: dict[str, Callable[[Sketch], None]] = {"bif": bif.read, "gml": gml.read}


def read_graph(text: str, format: ReadFormat | None = None, known: Collection[str] = ()) -> ImportedGraph:
    """Read a graph, or refuse it with line and column. It may have cycles.

    Parameters
    ----------
    format
        By default the text tells. BIF and GML cannot be mistaken, and are read as such whatever is given.
    known
        The session's variables: a name that an export had to change gets its own spelling back.
    """
    source = Source.of(without_code(Source.of(text).text))
    likeliest = format_of(source.text)
    format = likeliest if format is None or likeliest in _ONLY_READ else format
    language = next((each for name, each in FORMATS.items() if name == format), None)
    renamed = stand_ins(known, language.spelling) if language else {}
    spelled = {*known, *renamed.values()}
    sketch = Sketch(source, spelled)
    (language.read if language else _ONLY_READ[format])(sketch)
    imported = replace(sketch.finish(), format=format)
    if language and not language.has_two_headed_edges:
        undecided = {node for edge in imported.undirected for node in edge}
        keep = {
            *spelled,
            *undecided,
            *imported.positions,
            *filter(None, (imported.exposure, imported.outcome)),
        }
        imported = replace(imported, graph=with_two_headed_edges(imported.graph, keep))
    return imported.renamed({new: name for name, new in renamed.items() if name not in imported.graph.index})


def write_graph(drawing: Drawing, format: GraphFormat) -> Written:
    language = FORMATS[format]
    renamed = stand_ins(drawing.graph.nodes, language.spelling)
    notices = list(renaming_notices(renamed, language.title))
    drawing = drawing.renamed(renamed)
    if drawing.graph.bidirected and not language.has_two_headed_edges:
        graph = with_hidden_nodes(drawing.graph)
        added = listing(graph.nodes[len(drawing.graph.nodes) :])
        message = f"{language.title} has no two-headed edges, so each is written as a common cause: {added}."
        notices.append(Notice("two_headed_as_nodes", message))
        drawing = replace(drawing, graph=graph)
    if drawing.graph.selected and not language.marks_latent:
        selected = listing(sorted(drawing.graph.selected))
        notices.append(
            Notice("selected_unmarked", f"{language.title} cannot mark {selected} as selecting the rows.")
        )
    if drawing.graph.latent and not language.marks_latent:
        latent = listing(sorted(drawing.graph.latent))
        notices.append(Notice("latent_unmarked", f"{language.title} cannot mark {latent} as unmeasured."))
    return Written(language.write(drawing), renamed, tuple(notices))
