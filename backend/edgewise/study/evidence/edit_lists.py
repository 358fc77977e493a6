"""An edit's whole answer at once: the session, every neighbour and every association."""

from typing import Any

import orjson
from pydantic import BaseModel
from pydantic_core import to_json

from edgewise.study.draft import Draft
from edgewise.study.evidence.associations import AssociationColumns, association_columns
from edgewise.study.evidence.neighbours import NeighbourColumns, neighbour_columns
from edgewise.study.view import SessionView, view_after


class EditWithLists(BaseModel):
    """The lists are null in a drawing with no data."""

    session: SessionView
    neighbours: NeighbourColumns | None
    associations: AssociationColumns | None


def lists_after(draft: Draft) -> dict[str, Any]:
    """An EditWithLists, with numpy's arrays for its lists."""
    snapshot = draft.snapshot
    return {
        "session": orjson.Fragment(to_json(view_after(draft))),
        "neighbours": neighbour_columns(snapshot, None) if snapshot.has_data else None,
        "associations": association_columns(snapshot, None) if snapshot.has_data else None,
    }
