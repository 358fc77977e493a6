"""Everything that leaves a session as a file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from edgewise.causal.estimation.intervals import Dependence
from edgewise.formats import GraphFormat, write_graph
from edgewise.formats.drawing import Written
from edgewise.formats.lavaan import write_lavaan
from edgewise.formats.scripts import write_python, write_r
from edgewise.formats.tetrad_knowledge import write_knowledge
from edgewise.problems import Notice
from edgewise.services.data.dataset_library import stored_upload
from edgewise.services.exchange.bundle_export import pack_session
from edgewise.services.exchange.drawings import FigureOptions, drawing_of
from edgewise.services.lab import Lab
from edgewise.services.session.members import Member
from edgewise.services.session.workspace import Workspace, open_workspace

TextFormat = Literal[GraphFormat, "lavaan", "r", "python", "knowledge"]
ExportFormat = Literal[TextFormat, "svg", "pdf", "png", "tikz", "rows", "report", "bundle"]

_FILES: dict[ExportFormat, tuple[str, str]] = {
    "dagitty": (".dagitty.txt", "text/plain"),
    "tetrad": (".graph.txt", "text/plain"),
    "dot": (".dot", "text/vnd.graphviz"),
    "graphml": (".graphml", "application/xml"),
    "edge_list": (".edges.csv", "text/csv"),
    "adjacency": (".matrix.csv", "text/csv"),
    "bnlearn": (".bnlearn.txt", "text/plain"),
    "lavaan": (".lavaan.txt", "text/plain"),
    "r": (".R", "text/plain"),
    "python": (".py", "text/plain"),
    "knowledge": (".knowledge.txt", "text/plain"),
    "svg": (".svg", "image/svg+xml"),
    "pdf": (".pdf", "application/pdf"),
    "png": (".png", "image/png"),
    "tikz": (".tex", "text/plain"),
    "rows": (".rows.csv", "text/csv"),
    "report": (".html", "text/html"),
    "bundle": (".edgewise.zip", "application/zip"),
}


class ExportQuery(FigureOptions):
    format: ExportFormat = "dagitty"
    data: bool = Field(False, description="Whether a bundle holds the session's table")


class Renaming(BaseModel):
    renamed: Mapping[str, str] = Field(description="Each name that the format cannot hold, and its stand-in")


@dataclass(frozen=True)
class Export:
    chunks: Iterable[bytes]
    filename: str
    media_type: str
    notices: Sequence[Notice]


def export(lab: Lab, member: Member, query: ExportQuery) -> Export:
    workspace, format = open_workspace(lab, member.session_id), query.format
    chunks: Iterable[bytes]
    notices: Sequence[Notice] = ()
    stem = re.sub(r"\W+", "-", workspace.state.name).strip("-")[:60] or "session"
    match format:
        case "svg" | "pdf" | "png" | "tikz":
            from edgewise.formats.figures.files import write_figure
            from edgewise.services.exchange.figures import figure_of

            content, notices = write_figure(figure_of(workspace, member, query), format)
            chunks, stem = [content], f"{stem}-{query.figure}"
        case "report":
            from edgewise.services.exchange.report import write_report

            chunks = [write_report(workspace, member, query.colours).encode()]
        case "rows":
            chunks = _rows(workspace, member)
        case "bundle":
            chunks, notices = pack_session(lab, member, with_data=query.data)
        case _:
            written = _text(workspace, format)
            chunks, notices = [written.text.encode()], written.notices
    ending, media_type = _FILES[format]
    return Export(chunks, stem + ending, media_type, notices)


def renaming(lab: Lab, member: Member, format: TextFormat) -> Renaming:
    return Renaming(renamed=_text(open_workspace(lab, member.session_id), format).renamed)


def _text(workspace: Workspace, format: TextFormat) -> Written:
    drawing = drawing_of(workspace)
    match format:
        case "knowledge":
            return write_knowledge(workspace.knowledge, drawing.graph.nodes)
        case "lavaan":
            return write_lavaan(drawing)
        case "python":
            return write_python(drawing, workspace.critic.variables if workspace.has_data else ())
        case "r" if workspace.has_data:
            return write_r(
                drawing, workspace.critic.variables, Dependence.among(workspace.critic.rows()).errors
            )
        case "r":
            return write_r(drawing, (), "robust")
        case _:
            return write_graph(drawing, format)


def _rows(workspace: Workspace, member: Member) -> Iterable[bytes]:
    from edgewise.formats.rows import write_sample

    critic = workspace.critic
    # Whoever may not have the file may not have its rows.
    stored_upload(workspace.lab, member.account, workspace.state.dataset_id or "")
    return write_sample(critic.rows())
