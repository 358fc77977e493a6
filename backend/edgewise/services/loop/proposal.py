"""The proposal: the graph that the data and the answers support best, how sure each edge is, and accepting it."""

from dataclasses import replace
from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from edgewise.causal.graph import Edit, Graph, Op, arrows, pair
from edgewise.causal.posterior.draws import Posterior
from edgewise.problems import Conflict, Invalid, Notice
from edgewise.services.lab import Lab
from edgewise.services.loop.answer_reviews import (
    LookAgain,
    OwnReliability,
    answers_to_look_at,
    own_reliability,
)
from edgewise.services.loop.answers import answers_seen_by
from edgewise.services.loop.guided import LITTLE_WORTH, next_lesson
from edgewise.services.loop.posteriors import refined
from edgewise.services.session.changes import changing
from edgewise.services.session.fields import EdgeInput, Revised
from edgewise.services.session.members import Member
from edgewise.services.session.session_view import SessionView, view_after
from edgewise.services.session.state import EdgeKind
from edgewise.services.session.workspace import Workspace, open_workspace
from edgewise.wording import counted, listing

DIGITS = 3
NOTICEABLE_SHARE = 0.05


class ProposedEdge(BaseModel):
    source: str
    target: str
    kind: EdgeKind
    probability: float


class PairProbabilities(TypedDict):
    x: str
    y: str
    x_to_y: float
    y_to_x: float


class ProposedChange(BaseModel):
    op: Op = Field(description="`remove` and `reverse` name the edge as it stands")
    source: str
    target: str
    kind: EdgeKind
    probability: float = Field(description="Of the pair's state after the change")


class Proposal(BaseModel):
    revision: int
    edges: list[ProposedEdge]
    pairs: list[PairProbabilities]
    changes: list[ProposedChange] = Field(description="From the session's graph to this one, surest first")
    doubt: float = Field(description="How many pairs the proposal is expected to have wrong")
    questions_help: bool = Field(description="Whether more answers of yours are likely to change it")
    status: Literal["settled", "sampling", "unsettled"] = Field(
        description="`sampling`: the chains disagree and go on, so ask again. `unsettled`: they never came to agree"
    )
    provisional: bool
    n_answers: int
    effective_n: float = Field(description="The rows that the data count for")
    reliability: OwnReliability | None
    look_again: list[LookAgain]
    notices: list[Notice]


class ChosenChange(EdgeInput):
    op: Op


class AcceptedChanges(Revised):
    changes: list[ChosenChange] | None = Field(
        None, description="Some of the proposal's changes; by default all"
    )


def read_proposal(lab: Lab, member: Member) -> Proposal:
    workspace, voice = open_workspace(lab, member.session_id), member.account.id
    answers = answers_seen_by(workspace, voice)
    sampling = refined(workspace, voice, answers)
    finished, posterior = sampling.finished, sampling.latest
    settled = finished and posterior.mixed
    lesson = next_lesson(sampling, answers, voice)
    index, edges = posterior.model.data.index, posterior.edges.round(DIGITS).tolist()
    measured = [name for name in workspace.graph.nodes if name in index]
    return Proposal(
        revision=workspace.revision,
        edges=_edges(posterior, measured),
        pairs=[
            PairProbabilities(x=x, y=y, x_to_y=edges[index[x]][index[y]], y_to_x=edges[index[y]][index[x]])
            for x, y in combinations(measured, 2)
        ],
        changes=_changes(workspace, posterior),
        doubt=round(posterior.doubt, DIGITS),
        questions_help=lesson is not None and lesson.worth >= LITTLE_WORTH,
        status="settled" if settled else "unsettled" if finished else "sampling",
        provisional=not settled,
        n_answers=sum(given.answer != "unsure" for given in answers),
        effective_n=round(posterior.model.data.n),
        reliability=own_reliability(posterior, voice),
        look_again=answers_to_look_at(workspace, posterior, answers, voice),
        notices=_notices(workspace, posterior),
    )


def accept_proposal(lab: Lab, member: Member, request: AcceptedChanges) -> SessionView:
    with changing(lab, member, request.base_revision) as draft:
        workspace, voice = draft.workspace, member.account.id
        if workspace.state.blind:
            detail = "Your proposal would give your answers away while the panel is blind. Reveal it first."
            raise Invalid("panel_is_blind", detail)
        offered = _changes(workspace, refined(workspace, voice, answers_seen_by(workspace, voice)).latest)
        chosen = offered if request.changes is None else _among(offered, request.changes)
        graph, refusals = _applied(workspace.graph, chosen)
        if refusals and graph == workspace.graph:
            raise refusals[0]
        draft.notices += [Notice("change_left_out", refusal.detail) for refusal in refusals]
        if graph != workspace.graph:
            whole = len(chosen) == len(offered) and not refusals
            what = listing(map(_in_words, chosen), most=3) if not refusals else "a part"
            summary = (
                f"Accepted the proposal: {counted(len(chosen), 'change')}" if whole else f"Accepted: {what}"
            )
            state = workspace.state_with(graph, "algorithm", draft.author)
            draft.record("proposal", summary, state, note=request.note)
    return view_after(draft, member)


def _edges(posterior: Posterior, nodes: list[str]) -> list[ProposedEdge]:
    graph = replace(posterior.proposal, nodes=tuple(nodes))
    found: list[tuple[str, str, EdgeKind, float]] = [
        (*edge, "directed", posterior.probability(edge)) for edge in graph.sorted_edges
    ]
    for x, y in sorted(map(sorted, graph.confounded)):
        found.append((x, y, "two_headed", posterior.hidden_cause(x, y)))
    return [
        ProposedEdge(source=x, target=y, kind=kind, probability=round(p, DIGITS)) for x, y, kind, p in found
    ]


def _changes(workspace: Workspace, posterior: Posterior) -> list[ProposedChange]:
    """Pinned edges, two-headed ones and those of unmeasured variables stay as they are."""
    graph, proposal = workspace.graph, posterior.proposal
    pinned = {pair(x, y) for (x, y, _), edge in workspace.edges.items() if edge.pinned}
    changes = []
    for edge in _edges(posterior, list(graph.nodes)):
        x, y, change = edge.source, edge.target, edge.model_dump()
        if edge.kind == "two_headed":
            if pair(x, y) not in graph.confounded:
                changes.append(ProposedChange(op="add", **change))
        elif (y, x) in graph.edges:
            changes.append(ProposedChange(op="reverse", **change | {"source": y, "target": x}))
        elif (x, y) not in graph.edges:
            changes.append(ProposedChange(op="add", **change))
    for x, y in graph.sorted_edges:
        if {x, y} <= proposal.index.keys() and not {(x, y), (y, x)} & proposal.edges:
            absent = round(1 - posterior.probability((x, y)) - posterior.probability((y, x)), DIGITS)
            changes.append(
                ProposedChange(op="remove", source=x, target=y, kind="directed", probability=absent)
            )
    free = (change for change in changes if pair(change.source, change.target) not in pinned)
    return sorted(free, key=lambda change: -change.probability)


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
            changed = replace(changed, confounded=changed.confounded | {pair(*ends)})
        elif change.op != "remove":
            edit = Edit("add", *(ends[::-1] if change.op == "reverse" else ends))
            try:
                changed = changed.after(edit)
            except Invalid as refusal:
                rest, refusals = _applied(graph, [other for other in changes if other is not change])
                return rest, [refusal, *refusals]
    return changed, []


def _in_words(change: ProposedChange | ChosenChange) -> str:
    ends = (change.source, change.target)
    return f"{change.op} {' <-> '.join(ends) if change.kind == 'two_headed' else arrows(ends)}"


def _notices(workspace: Workspace, posterior: Posterior) -> list[Notice]:
    data, notices = posterior.model.data, []
    if data.bent and data.n <= 0.75 * workspace.critic.pooled.effective_n.min():
        message = (
            f"Straight lines fit the effects of {listing(data.bent, most=4)} poorly, so the data count here as "
            f"{counted(round(data.n), 'row')}. Marking them as curved, or taking logarithms, may help."
        )
        notices.append(Notice("curved_relations", message))
    if data.hidden_share >= NOTICEABLE_SHARE:
        message = (
            "The rows look like a mixture of conditions, such as seasons or treatments, which can link variables "
            f"that do not affect each other. So the data alone give no edge over {1 - data.hidden_share:.0%}. "
            "Your answers can raise that. Adding the condition as a variable, or keeping to one, may help."
        )
        notices.append(Notice("mixed_conditions", message))
    return notices
