"""The size of every edge."""

from pydantic import BaseModel, Field

from edgewise.services.estimation.effects import IntervalView, estimator_of
from edgewise.services.lab import Lab
from edgewise.services.session.members import Member
from edgewise.services.session.workspace import Workspace, open_workspace


class CoefficientView(BaseModel):
    source: str
    target: str
    contrast: str | None = None
    raw: IntervalView | None = None
    standardised: IntervalView | None = None
    missing: str | None = Field(None, description="Why the edge has no single number")


class Coefficients(BaseModel):
    revision: int
    edges: list[CoefficientView]


def read_coefficients(lab: Lab, member: Member) -> Coefficients:
    workspace = open_workspace(lab, member.session_id)
    return Coefficients(revision=workspace.revision, edges=coefficients_in(workspace))


def coefficients_in(workspace: Workspace) -> list[CoefficientView]:
    views = []
    for found in estimator_of(workspace).coefficients(workspace.graph):
        view = CoefficientView(source=found.edge[0], target=found.edge[1], missing=found.missing)
        if effect := found.effect:
            view.contrast = effect.contrast
            view.raw, view.standardised = IntervalView.of(effect.raw), IntervalView.of(effect.standardised)
        views.append(view)
    return views
