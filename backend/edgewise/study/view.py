"""A session as the API gives it."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock
from typing import Literal
from weakref import ReferenceType, ref

from cachetools import LRUCache, cached
from pydantic import BaseModel, Field

from edgewise.causal.dependence import Kind
from edgewise.causal.sample import VariableType
from edgewise.problems import Notice
from edgewise.study.caller import Caller, Role
from edgewise.study.draft import Draft
from edgewise.study.estimation.estimands import chosen_estimand
from edgewise.study.scores import ScoreView
from edgewise.study.snapshot import Snapshot
from edgewise.study.state import ChosenEstimand, EdgeKind, LoopSettings, Origin, StoredEdge
from edgewise.tables.preparation import BlockInfo, VariableFacts
from edgewise.tables.spec import DataSpec, RowKind


class VariableView(VariableFacts):
    """In a drawing with no data, a variable that is not latent is `drawn`."""

    id: str
    type: VariableType | Literal["latent", "drawn"]
    source: str | None = None
    awaits_column: bool = Field(False, description="It is latent only because no column has its name")
    selected: bool = Field(False, description="It decided which rows are in the data")


class EdgeView(BaseModel):
    source: str
    target: str
    kind: EdgeKind
    origin: Origin
    pinned: bool
    author: str
    by_model: bool
    via: str | None = Field(None, description="The file or the algorithm that it came from")


class SessionView(BaseModel):
    """`remarks` repeats those `notices` that are about the change just made; the rest are about the data."""

    id: str
    name: str
    revision: int
    role: Role
    context: str
    dataset_id: str | None
    data: DataSpec
    n_rows: int
    n_locked: int = 0
    rows: RowKind | None = None
    dependence: Kind | None = None
    group_by: list[str] = Field([], description="The columns that group the rows, whether stated or found")
    n_groups: int | None = None
    time_column: str | None = None
    split_kind: Literal["halves", "blocks", "groups"] | None = None
    blocks: list[BlockInfo] = []
    variables: list[VariableView]
    edges: list[EdgeView]
    score: ScoreView
    loop: LoopSettings
    blind: bool
    exposure: str | None
    outcome: str | None
    estimand: ChosenEstimand
    notices: list[Notice]
    remarks: list[Notice]


def view_after(draft: Draft) -> SessionView:
    return view_of(draft.snapshot, draft.caller, draft.notices)


def view_of(snapshot: Snapshot, caller: Caller, remarks: Sequence[Notice] = ()) -> SessionView:
    view = _view(ref(snapshot), caller.role)
    return view.model_copy(update={"notices": [*remarks, *view.notices], "remarks": list(remarks)})


@lru_cache(maxsize=32)
def _view(reference: ReferenceType[Snapshot], role: Role) -> SessionView:
    """Kept, since every colleague's page reads the session after each change. That keeps no study alive."""
    snapshot = reference()
    assert snapshot
    state, names = snapshot.state, snapshot.names.present
    about_data: dict[str, object] = {"n_rows": 0}
    notices: list[Notice] = []
    if snapshot.has_data:
        analysis = snapshot.analysis
        preparation = analysis.preparation
        about_data = {key: getattr(preparation, key) for key in _ABOUT_DATA}
        about_data["n_rows"] = analysis.critic.n_rows
        notices = [*preparation.notices, *analysis.critic.notices]

    required = snapshot.knowledge.required
    edges = [
        _edge_view(x, y, kind == "directed" and (x, y) in required, *vars(edge).values())
        for (x, y, kind), edge in snapshot.edges.items()
    ]
    return SessionView.model_validate(
        about_data
        | {
            "id": snapshot.id,
            "name": state.name,
            "revision": snapshot.revision,
            "role": role,
            "context": state.context,
            "dataset_id": state.dataset_id,
            "data": state.data,
            "variables": _variables(snapshot),
            "edges": edges,
            "score": snapshot.score,
            "loop": state.loop,
            "blind": state.blind,
            "exposure": names.get(state.exposure or ""),
            "outcome": names.get(state.outcome or ""),
            "estimand": chosen_estimand(snapshot),
            "notices": notices,
            "remarks": [],
        }
    )


@lru_cache(maxsize=4096)
def _edge_view(source: str, target: str, is_required: bool, *stored: object) -> EdgeView:
    """From the values of a `StoredEdge`. An edit leaves all but one of these as they were."""
    fields = dict(zip(StoredEdge.model_fields, stored, strict=True)) | {"source": source, "target": target}
    return EdgeView.model_validate(fields | ({"origin": "knowledge"} if is_required else {}))


@cached(
    LRUCache(32),
    key=lambda snapshot: (ref(snapshot.names), snapshot.has_data and snapshot.analysis.key),
    lock=Lock(),
)
def _variables(snapshot: Snapshot) -> list[VariableView]:
    """Snapshots share their `names` for as long as their variables are the same."""
    measured = {variable.name: vars(variable) for variable in snapshot.variables}

    def variable(id: str) -> VariableView:
        node = snapshot.state.variables[id]
        known = measured.get(node.name, {"name": node.name, "type": "latent" if node.latent else "drawn"})
        own = {"id": id, "awaits_column": node.awaits_column, "selected": node.selected}
        return VariableView.model_validate(
            known | own | {"description": known.get("description") or node.description}
        )

    return [variable(id) for id in snapshot.names.present]


_ABOUT_DATA = (
    "n_locked",
    "rows",
    "dependence",
    "group_by",
    "n_groups",
    "time_column",
    "split_kind",
    "blocks",
)
