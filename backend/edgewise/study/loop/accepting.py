"""Accepting the proposal's changes, all or some, as one step."""

from dataclasses import replace

from pydantic import Field

from edgewise.causal.graph import Edit, Graph, Op, pair
from edgewise.problems import Conflict, Invalid, Notice
from edgewise.study.draft import Draft
from edgewise.study.fields import EdgeInput, Revised
from edgewise.study.links import link_in_words
from edgewise.study.loop.model_edges import crediting_models
from edgewise.study.loop.posteriors import refined
from edgewise.study.loop.proposal_notices import of_conditions
from edgewise.study.loop.proposed_graph import ProposedChange, proposed_changes, proposed_graph
from edgewise.wording import counted, listing


class ChosenChange(EdgeInput):
    op: Op


class AcceptedChanges(Revised):
    changes: list[ChosenChange] | None = Field(
        None, description="Some of the proposal's changes; by default all"
    )


def accept_proposal(draft: Draft, request: AcceptedChanges) -> None:
    snapshot = draft.snapshot
    if snapshot.state.blind:
        detail = "Your proposal would give your answers away while the panel is blind. Reveal it first."
        raise Invalid("panel_is_blind", detail)
    posterior = refined(snapshot, draft.caller).latest
    offered = proposed_changes(snapshot, proposed_graph(snapshot, posterior), posterior)
    chosen = offered if request.changes is None else _among(offered, request.changes)
    graph, refusals = _applied(snapshot.graph, chosen)
    if refusals and graph == snapshot.graph:
        raise refusals[0]
    draft.notices += [Notice("change_left_out", refusal.detail) for refusal in refusals]
    if graph != snapshot.graph:
        draft.notices += of_conditions(posterior)
        whole = len(chosen) == len(offered) and not refusals
        what = listing(map(_in_words, chosen), most=3) if not refusals else "a part"
        summary = f"Accepted the proposal: {counted(len(chosen), 'change')}" if whole else f"Accepted: {what}"
        state = crediting_models(
            snapshot, snapshot.state_with(graph, "algorithm", draft.author), draft.caller.id
        )
        draft.record("proposal", summary, state, note=request.note)


def _among(offered: list[ProposedChange], wanted: list[ChosenChange]) -> list[ProposedChange]:
    by_key = {(change.op, change.source, change.target, change.kind): change for change in offered}
    chosen = {}
    for change in wanted:
        if (key := (change.op, change.source, change.target, change.kind)) not in by_key:
            detail = f"The proposal does not {_in_words(change)}. It may have changed: read it again."
            raise Conflict("not_proposed", detail)
        chosen[key] = by_key[key]
    return list(chosen.values())


def _applied(graph: Graph, changes: list[ProposedChange]) -> tuple[Graph, list[Invalid]]:
    """The graph after the changes, less those that would close a cycle with edges that stay."""
    bare = graph.changed(remove=((each.source, each.target) for each in changes if each.op != "add"))
    changed = bare
    for change in changes:
        ends = (change.source, change.target)
        if change.kind == "two_headed":
            changed = replace(changed, bidirected=changed.bidirected | {pair(*ends)})
        elif change.op != "remove":
            edit = Edit("add", *(ends[::-1] if change.op == "reverse" else ends))
            try:
                changed = changed.after(edit)
            except Invalid as refusal:
                rest, refusals = _applied(graph, [other for other in changes if other is not change])
                return rest, [refusal, *refusals]
    return changed, []


def _in_words(change: ProposedChange | ChosenChange) -> str:
    return f"{change.op} {link_in_words(change.source, change.target, change.kind)}"
