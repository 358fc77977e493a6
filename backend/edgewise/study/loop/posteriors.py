"""The posterior that one respondent may see: given the data, the knowledge, what is drawn, and the answers."""

from dataclasses import replace
from threading import Condition, Lock

from cachetools import LRUCache, cached

from edgewise.causal.graph import Edge, pair
from edgewise.causal.latent_projection import confounded_pairs, through_unmeasured
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.inference import data_of
from edgewise.causal.posterior.model import Model
from edgewise.study.caller import Caller
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.estimands import chosen_ends
from edgewise.study.loop.responses import Responses
from edgewise.study.sampling import Sampling
from edgewise.study.snapshot import Snapshot

REMEMBERED_BYTES = 200e6


@cached(LRUCache(16), key=lambda snapshot: snapshot.analysis.key, condition=Condition())
def _data(snapshot: Snapshot) -> Data:
    return data_of(snapshot.critic)


def _room() -> LRUCache[Model, Sampling]:
    return LRUCache(REMEMBERED_BYTES, lambda sampling: min(sampling.nbytes, REMEMBERED_BYTES))


# Apart, so that guesses never push out what somebody has asked for.
_wanted, _guessed, _lock = _room(), _room(), Lock()


def _sampling(model: Model, guessing: bool) -> Sampling:
    with _lock:
        room = _guessed if guessing and model not in _wanted else _wanted
        # It is put back each time, so that its size is that of the rounds so far.
        sampling = room[model] = _wanted.get(model) or _guessed.pop(model, None) or Sampling(model)
        return sampling


def sampling_of(
    snapshot: Snapshot,
    responses: Responses,
    *,
    holding: bool = True,
    for_effect: Edge | None = None,
    guessing: bool = False,
) -> Sampling:
    """Without `holding`, edits count for nothing. That is the posterior by which they, and experts, are judged.

    `for_effect` is the exposure and the outcome of an estimate that is to rest on it.
    With `guessing`, some of the responses have not been given yet.
    """
    graph, knowledge = snapshot.graph, snapshot.knowledge
    # A two-headed edge that an answer led to is counted by that answer.
    drawn = (
        pair(x, y)
        for (x, y, kind), edge in snapshot.edges.items()
        if kind == "two_headed" and edge.origin == "drawn"
    )
    knowledge = replace(knowledge, required=knowledge.required | through_unmeasured(graph))
    if holding:
        absent = (edge for x, y in map(tuple, snapshot.holds.absent) for edge in ((x, y), (y, x)))
        knowledge = replace(
            knowledge,
            required=knowledge.required | snapshot.holds.edges,
            forbidden=knowledge.forbidden.union(absent),
        )
    confounded = confounded_pairs(replace(graph, bidirected=frozenset(drawn)))
    data = _data(snapshot)
    pooled = bool(data.reference and data.reference.looks_pooled)
    model = Model(data, knowledge, orders=frozenset(responses.orders), confounded=confounded, pooled=pooled)
    model = model.conditioned_on(responses.statements)
    return _sampling(model.for_effect(*for_effect) if for_effect else model, guessing)


def sampling_for(snapshot: Snapshot, respondent: str) -> Sampling:
    return sampling_of(snapshot, Responses.seen_by(snapshot, respondent))


def chosen_effect(snapshot: Snapshot) -> Edge | None:
    exposure, outcome = chosen_ends(snapshot)
    return (exposure, outcome) if exposure and outcome else None


def posterior_without_edges(snapshot: Snapshot, respondent: str, ends: Edge) -> Posterior:
    """For an effect, from the data, the knowledge and the answers alone: no edge counts for being drawn."""
    undrawn = snapshot.at(snapshot.state.but(edges={}))
    return sampling_of(undrawn, Responses.seen_by(snapshot, respondent), holding=False, for_effect=ends).first


def refined(snapshot: Snapshot, caller: Caller) -> Sampling:
    """The sampling after the rounds that are worth a wait. Any others that it needs are left to the caller."""
    sampling = sampling_for(snapshot, caller.id).waited_for()
    if not sampling.finished:
        caller.keep_sampling(sampling)
    return sampling


def beliefs_of(snapshot: Snapshot, respondent: str) -> Beliefs:
    responses = Responses.seen_by(snapshot, respondent)
    said = frozenset(edge for given in responses.on_pairs for edge in given.edges)
    return Beliefs(
        respondent,
        has_answers=bool(responses.all),
        affects=said | snapshot.holds.edges | snapshot.knowledge.required,
        indirect=frozenset(
            edge for given in responses.on_pairs if given.direct is False for edge in given.edges
        ),
        posterior=lambda *ends: sampling_of(snapshot, responses, for_effect=ends).first,
    )
