"""The graphs that a session can start from, judged on its present data."""

from dataclasses import replace
from datetime import datetime
from threading import Lock
from typing import Any, Literal

from cachetools import LRUCache, cached
from pydantic import BaseModel

from edgewise.causal.graph import Edge, Graph, pair
from edgewise.discovery import Found
from edgewise.discovery.notices import SearchNotice
from edgewise.problems import NotFound, Notice
from edgewise.services.lab import Lab
from edgewise.services.session.members import Member
from edgewise.services.session.scores import Number, ScoreView
from edgewise.services.session.workspace import Workspace, open_workspace
from edgewise.services.starts.findings import Basis, Outdated, findings_of, fingerprint
from edgewise.store.models.findings import FindingRow

SAME_BIC = 1e-3


class CandidateEdge(BaseModel):
    source: str
    target: str
    origin: Literal["algorithm", "knowledge"]
    undecided: bool


class Candidate(BaseModel):
    id: str
    start_id: str
    algorithm: str
    label: str
    edges: list[CandidateEdge]
    bic: Number
    score: ScoreView


class Start(BaseModel):
    """One run of an algorithm. If the data or the knowledge have changed since, it has no candidates."""

    id: str
    algorithm: str
    label: str
    options: dict[str, Any]
    found_at: datetime
    outdated: Outdated | None
    notices: list[Notice]


class Candidates(BaseModel):
    """Lowest BIC first, and the members of a class by training score."""

    candidates: list[Candidate]
    starts: list[Start]


def stored_graphs(workspace: Workspace, found: Found) -> dict[str, Any]:
    id = workspace.names.id
    return {
        "graphs": [[(id(x), id(y)) for x, y in graph.sorted_edges] for graph in found.graphs],
        "undecided": [[sorted(map(id, ends)) for ends in pairs] for pairs in found.undecided_in.values()],
    }


def list_candidates(lab: Lab, member: Member) -> Candidates:
    workspace = open_workspace(lab, member.session_id)
    rows = [row for row in findings_of(lab, workspace.id) if "graphs" in row.content]
    if not rows or not workspace.has_data:
        return Candidates(candidates=[], starts=[])
    basis = Basis.of(workspace)
    current = sorted((row for row in rows if not basis.outdates(row)), key=lambda row: (row.label, row.key))
    starts = [
        Start(
            id=row.key,
            outdated=basis.outdates(row),
            **{name: getattr(row, name) for name in ("algorithm", "label", "options", "found_at")},
            notices=[SearchNotice(**stored).renamed(workspace.names.name).worded for stored in row.notices],
        )
        for row in rows
    ]
    return Candidates(candidates=_ranked([c for row in current for c in _of(workspace, row)]), starts=starts)


def candidate_graph(lab: Lab, workspace: Workspace, id: str) -> Graph:
    """The candidate's edges, and the hidden causes that the experts have drawn, of which it knows nothing."""
    for row in findings_of(lab, workspace.id, FindingRow.key == id.partition("-")[0]):
        for edges in row.content.get("graphs", []):
            if _candidate_id(row, edges) == id:
                drawn = workspace.graph
                hidden = {(x, y) for x, y in drawn.edges if x in drawn.latent and not drawn.parents[x]}
                required = {edge for edge in workspace.knowledge.required if drawn.latent.intersection(edge)}
                return replace(drawn, edges=_named(workspace, edges) | hidden | required)
    raise NotFound(
        "no_such_candidate", "There is no such candidate, or a newer run replaced it. List them again."
    )


def _candidate_id(row: FindingRow, edges: list[list[str]]) -> str:
    return f"{row.key}-{fingerprint(edges)}"


def _named(workspace: Workspace, edges: list[list[str]]) -> frozenset[Edge]:
    names = workspace.names.present
    return frozenset((names[x], names[y]) for x, y in edges if x in names and y in names)


def _of(workspace: Workspace, row: FindingRow) -> list[Candidate]:
    required, candidates = workspace.knowledge.required, []
    for stored, pairs in zip(row.content["graphs"], row.content["undecided"], strict=True):
        undecided = {pair(*ends) for ends in _named(workspace, pairs)}
        graph = Graph(workspace.critic.names, _named(workspace, stored))
        edges = [
            {
                "source": x,
                "target": y,
                "origin": "knowledge" if (x, y) in required else "algorithm",
                "undecided": pair(x, y) in undecided,
            }
            for x, y in graph.sorted_edges
        ]
        bic, score = _judged(workspace, graph)
        about = {"id": _candidate_id(row, stored), "start_id": row.key, "algorithm": row.algorithm}
        candidates.append(Candidate(**about, label=row.label, edges=edges, bic=bic, score=score))
    return candidates


@cached(
    LRUCache(2000),
    key=lambda workspace, graph: (workspace.analysis.key, fingerprint(graph.sorted_edges)),
    lock=Lock(),
)
def _judged(workspace: Workspace, graph: Graph) -> tuple[float, ScoreView]:
    critic = workspace.critic
    return critic.bic(graph), ScoreView.of(critic.score(graph))


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    """Equivalent graphs are given the very same BIC, so that rounding error does not order them."""
    last = None
    for candidate in sorted(candidates, key=lambda candidate: candidate.bic or 0):
        if last is not None and candidate.bic is not None and candidate.bic - last < SAME_BIC:
            candidate.bic = last
        last = candidate.bic
    return sorted(candidates, key=lambda each: (each.bic or 0, -round(each.score.train or 0, 12)))
