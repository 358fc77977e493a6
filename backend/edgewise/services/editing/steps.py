"""The session as it was at an earlier step."""

from itertools import pairwise

from sqlalchemy import select

from edgewise.problems import Invalid
from edgewise.services.lab import Lab
from edgewise.services.session.diffs import Diff, applied, inverse, merged
from edgewise.services.session.state import State
from edgewise.services.session.workspace import Workspace
from edgewise.store.models.sessions import EventRow, SessionRow


def changes_since(lab: Lab, session_id: str, step: int) -> tuple[State, Diff]:
    """The present state, and all that has changed since the action that `step` is part of."""
    of_session = EventRow.session_id == session_id
    with lab.db.reading() as tx:
        state = tx.scalar(select(SessionRow.state).where(SessionRow.id == session_id))
        action = tx.scalar(select(EventRow.action).where(of_session, EventRow.number == step))
        if state is None or action is None:
            raise no_such_step(step)
        later = select(EventRow.diff).where(of_session, EventRow.number > step, EventRow.action > action)
        return State.model_validate_json(state), merged(tx.scalars(later.order_by(EventRow.number)))


def state_at(lab: Lab, session_id: str, step: int) -> State:
    state, since = changes_since(lab, session_id, step)
    return applied(state, inverse(since))


def with_graph_of(workspace: Workspace, earlier: State) -> Workspace:
    """Today's data and names, with the edges and the drawn variables of an earlier state."""
    variables = dict(workspace.state.variables)
    taken = {node.name for node in variables.values() if node.present}
    for id, node in earlier.variables.items():
        drawable = node.present and (node.latent or not workspace.has_data)
        if drawable and id not in workspace.names.present and node.name not in taken:
            variables[id] = node
    then = workspace.at(workspace.state.but(edges=earlier.edges, variables=variables))
    # Edges that were waiting for a variable at the time may close a cycle now that it is back.
    while cycle := then.graph.cycle():
        waiting = (
            (x, y)
            for x, y in pairwise(cycle)
            if not all(earlier.variables[then.names.id(name)].present for name in (x, y))
        )
        then = then.at(then.state_with(then.graph.changed(remove=[next(waiting)]), "drawn", ""))
    return then


def no_such_step(step: int) -> Invalid:
    return Invalid("no_such_step", f"The history has no step {step}. Steps are the numbers of its events.")
