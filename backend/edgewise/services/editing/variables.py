"""Variables that are drawn and not read: unmeasured causes, and the nodes of a drawing with no data."""

from collections.abc import Collection, Sequence

from edgewise.problems import Invalid, NotFound
from edgewise.services.data.analysis import analysis_for
from edgewise.services.lab import Lab
from edgewise.services.session.changes import changing
from edgewise.services.session.fields import LONGEST_TITLE, Name, Prose, Revised, Title
from edgewise.services.session.members import Member
from edgewise.services.session.session_data import new_variable_id
from edgewise.services.session.session_view import SessionView, view_after
from edgewise.services.session.state import Node, State
from edgewise.services.session.workspace import Workspace
from edgewise.wording import listing


class NewVariable(Revised):
    """In a session with data, only a latent variable can be added: the others are its columns."""

    name: Title
    latent: bool = True
    description: Prose | None = None


class VariableChanges(Revised):
    name: Title | None = None
    latent: bool | None = None
    description: Prose | None = None


class Query(Revised):
    """The effect that the graph is built to estimate."""

    exposure: Name | None
    outcome: Name | None


def add_variable(lab: Lab, member: Member, request: NewVariable) -> SessionView:
    with changing(lab, member, request.base_revision) as draft:
        workspace = draft.workspace
        _require_free(workspace, request.name)
        if workspace.has_data and not request.latent:
            raise _needs_column(request.name)
        state = state_with_nodes(workspace, [request.name], [request.name] if request.latent else [])
        state = _changed(state, workspace.at(state).names.id(request.name), description=request.description)
        what = "the unmeasured variable" if request.latent else "the variable"
        draft.record("variable", f"Added {what} {request.name}", state, note=request.note)
    return view_after(draft, member)


def change_variable(lab: Lab, member: Member, variable_id: str, request: VariableChanges) -> SessionView:
    with changing(lab, member, request.base_revision) as draft:
        workspace, node = draft.workspace, _node(draft.workspace, variable_id)
        changes = request.model_dump(include={"name", "latent", "description"}, exclude_none=True)
        if request.name not in (None, node.name):
            if node.source is not None:
                raise Invalid("column_name", f"{node.name} is a column. Rename it in the session's data.")
            _require_free(workspace, changes["name"])
        if request.latent is False and workspace.has_data and not has_column(workspace, node):
            raise _needs_column(node.name)
        state = _changed(workspace.state, variable_id, **changes)
        draft.record("variable", f"Changed the variable {node.name}", state, note=request.note)
    return view_after(draft, member)


def remove_variable(lab: Lab, member: Member, variable_id: str, base_revision: int) -> SessionView:
    with changing(lab, member, base_revision) as draft:
        state, node = draft.workspace.state, _node(draft.workspace, variable_id)
        if has_column(draft.workspace, node):
            raise Invalid("column_name", f"{node.name} is a column. Leave it out in the session's data.")
        edges = {
            key: edge for key, edge in state.edges.items() if variable_id not in (edge.source, edge.target)
        }
        state = _changed(state, variable_id, present=False).but(edges=edges)
        draft.record("variable", f"Removed the variable {node.name}", state)
    return view_after(draft, member)


def set_query(lab: Lab, member: Member, query: Query) -> SessionView:
    with changing(lab, member, query.base_revision) as draft:
        names = draft.workspace.names
        if query.exposure and query.outcome:
            names.pair(query.exposure, query.outcome)
        state = draft.workspace.state.but(
            exposure=query.exposure and names.id(query.exposure),
            outcome=query.outcome and names.id(query.outcome),
        )
        roles = {"exposure": query.exposure, "outcome": query.outcome}
        chosen = listing(f"{name} as the {role}" for role, name in roles.items() if name)
        summary = f"Chose {chosen or 'no exposure and no outcome'}"
        draft.record("query", summary, state, note=query.note, undoable=False)
    return view_after(draft, member)


def state_with_nodes(workspace: Workspace, names: Sequence[str], latent: Collection[str]) -> State:
    """The state with these variables drawn where it lacks them, and those in `latent` unmeasured."""
    variables, limit = dict(workspace.state.variables), workspace.lab.settings.max_variables
    new = [name for name in names if name not in workspace.names]
    if len(workspace.names.present) + len(new) > limit:
        raise Invalid("too_many_variables", f"A session can have at most {limit} variables.")
    for name in new:
        if len(name) > LONGEST_TITLE:
            detail = f"The name {name[:40]}… has over {LONGEST_TITLE} characters. Shorten it."
            raise Invalid("name_too_long", detail)
        variables[new_variable_id()] = Node(name=name, position=len(variables))
    marked = {
        id: node.model_copy(update={"latent": True})
        for id, node in variables.items()
        if node.present and node.name in latent
    }
    return workspace.state.but(variables=variables | marked)


def has_column(workspace: Workspace, node: Node) -> bool:
    state = workspace.state
    if state.dataset_id is None:
        return False
    return node.name in analysis_for(workspace.lab, state.dataset_id, state.data).critic.names


def _node(workspace: Workspace, variable_id: str) -> Node:
    if variable_id not in workspace.names.present:
        raise NotFound(
            "no_such_variable", "The session has no variable with that id. Read the session again."
        )
    return workspace.state.variables[variable_id]


def _changed(state: State, variable_id: str, **changes: object) -> State:
    node = state.variables[variable_id].model_copy(update=changes)
    return state.but(variables=state.variables | {variable_id: node})


def _require_free(workspace: Workspace, name: str) -> None:
    if name in workspace.names:
        raise Invalid("name_taken", f"The session already has a variable {name}. Choose another name.")


def _needs_column(name: str) -> Invalid:
    detail = (
        f"{name} has no column in the session's data. Choose one there, or make it an unmeasured variable."
    )
    return Invalid("needs_column", detail)
