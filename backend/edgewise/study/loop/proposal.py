"""The proposal: the graph that the data and the answers support best, and how sure each edge is."""

from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from edgewise.causal.posterior.draws import Posterior
from edgewise.problems import Notice
from edgewise.study.caller import Caller
from edgewise.study.loop.answer_reviews import (
    LookAgain,
    OwnReliability,
    answers_to_look_at,
    own_reliability,
)
from edgewise.study.loop.disagreements import HeldPair, Overruled, held_pairs, overruled
from edgewise.study.loop.guided import guided_question
from edgewise.study.loop.last_answer import LastAnswer, last_answer
from edgewise.study.loop.posteriors import refined, sampling_of
from edgewise.study.loop.proposal_notices import of_conditions, of_density
from edgewise.study.loop.proposed_graph import (
    DIGITS,
    ProposedChange,
    ProposedEdge,
    likeliest_graph,
    only_through_unmeasured,
    proposed_changes,
    proposed_edges,
    proposed_graph,
)
from edgewise.study.loop.responses import Responses
from edgewise.study.scores import ScoreView
from edgewise.study.snapshot import Snapshot


class PairProbabilities(TypedDict):
    x: str
    y: str
    x_to_y: float
    y_to_x: float


class Proposal(BaseModel):
    revision: int
    edges: list[ProposedEdge]
    pairs: list[PairProbabilities]
    changes: list[ProposedChange] = Field(description="From the session's graph to this one, surest first")
    score: ScoreView = Field(description="The fit that the graph would have")
    doubt: float = Field(
        description="How many pairs the proposal is expected to have wrong: its expected SHD"
    )
    unseen_edges: float = Field(
        description="How many of those are edges that it lacks, mostly too weak to see"
    )
    weakest_visible: float = Field(
        description="About the weakest partial correlation that these rows could show"
    )
    questions_help: bool = Field(description="Whether more answers of yours on pairs are worth your time")
    status: Literal["settled", "sampling", "unsettled"] = Field(
        description="`sampling`: the chains disagree and go on, so ask again. `unsettled`: they never came to agree"
    )
    provisional: bool
    n_answers: int
    effective_n: float = Field(description="The rows that the data count for")
    reliability: OwnReliability | None
    last_answer: LastAnswer | None
    overruled: list[Overruled]
    look_again: list[LookAgain]
    held: list[HeldPair]
    notices: list[Notice]


def read_proposal(snapshot: Snapshot, caller: Caller) -> Proposal:
    responses, sampling = Responses.seen_by(snapshot, caller.id), refined(snapshot, caller)
    finished, posterior = sampling.finished, sampling.latest
    settled, graph = finished and posterior.mixed, proposed_graph(snapshot, posterior)
    unheld = sampling_of(snapshot, responses, holding=False).waited_for().latest
    question = guided_question(snapshot, caller.id)
    likeliest = likeliest_graph(snapshot, posterior)
    by_test = sum(map(posterior.cost_of, graph.sorted_edges)) - sum(
        map(posterior.cost_of, likeliest.sorted_edges)
    )
    return Proposal(
        revision=snapshot.revision,
        edges=proposed_edges(graph, posterior),
        pairs=_pairs(snapshot, posterior),
        changes=proposed_changes(snapshot, graph, posterior),
        score=ScoreView.of(snapshot.critic.score(graph)),
        doubt=round(posterior.expected_shd + by_test, DIGITS),
        unseen_edges=round(posterior.unseen_edges, DIGITS),
        weakest_visible=round(posterior.weakest_visible, DIGITS),
        questions_help=question is not None and not question.stop_advised,
        status="settled" if settled else "unsettled" if finished else "sampling",
        provisional=not settled,
        n_answers=len({given.at for given in [*responses.statements.values(), *responses.orders.values()]}),
        effective_n=round(posterior.model.data.n),
        reliability=own_reliability(unheld, caller.id),
        last_answer=last_answer(snapshot, responses, posterior),
        overruled=overruled(graph.changed(add=only_through_unmeasured(snapshot)), responses),
        look_again=answers_to_look_at(snapshot, unheld, responses),
        held=held_pairs(snapshot, unheld),
        notices=[*of_conditions(posterior), *of_density(posterior)],
    )


def _pairs(snapshot: Snapshot, posterior: Posterior) -> list[PairProbabilities]:
    index, edges = posterior.model.data.index, posterior.edges.round(DIGITS).tolist()
    for x, y in only_through_unmeasured(snapshot):
        edges[index[x]][index[y]] = 0.0
    return [
        PairProbabilities(x=x, y=y, x_to_y=edges[index[x]][index[y]], y_to_x=edges[index[y]][index[x]])
        for x, y in combinations(snapshot.graph.measured, 2)
    ]
