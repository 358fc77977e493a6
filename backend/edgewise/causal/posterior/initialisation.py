"""Laying a model out for the compiled sampler, with chains at their first graph."""

from functools import cache
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from edgewise.causal.posterior.arrays import (
    ACCURACIES,
    CACHE_ENTRY,
    EFFECT_PRIORS,
    FORBIDDEN,
    FREE,
    GAIN_ENTRY,
    JOURNAL_ENTRY,
    REQUIRED,
    SHAPES,
    STATE,
    TERM,
    AnswerArrays,
    Chain,
    FamilyArrays,
    FlexibleArrays,
    MoveArrays,
    NoiseArrays,
    Ordering,
    Regression,
    Trace,
)
from edgewise.causal.posterior.data import Reference
from edgewise.causal.posterior.kernel.flexible_gain import flexible_gain
from edgewise.causal.posterior.kernel.ordering import reorder
from edgewise.causal.posterior.kernel.primitives import pointer_to
from edgewise.causal.posterior.model import Model
from edgewise.causal.posterior.noise import NoiseRows
from edgewise.causal.posterior.tables import no_tables
from edgewise.checkpoints import checkpoint

PROPOSAL_SLOTS = 12
"""For each variable, in every child's table of parents to try."""

NOISE_BINS = 81
FIRST_TEMPERATURE, LAST_TEMPERATURE = 6.0, 0.6


def _words(model: Model) -> int:
    return -(-len(model.data.names) // 64)


def _random_words(seed: int, count: int) -> NDArray[np.uint64]:
    # numpy promises that a bit generator's stream never changes, and makes no such promise for Generator.
    return np.asarray(np.random.PCG64(seed).random_raw(count))


def families_of(model: Model) -> FamilyArrays:
    data, count = model.data, len(model.data.names)
    parent_keys, prior_keys = np.split(_random_words(0, count + len(EFFECT_PRIORS)), [count])
    tables, widths = data.tables, np.append(data.terms["end"] - data.terms["start"], 0)
    columns = data.spans[-1, 1] + np.add.reduceat(widths, data.first_term[:-1]).max()
    flexible = FlexibleArrays(
        data.terms,
        data.first_term,
        np.ascontiguousarray(tables.codes),
        tables.sizes * data.tabular,
        tables.ordered,
        float(tables.weight),
        data.most_gain,
        _random_words(1, count),
        data.gains,
        _noise_arrays(data.noise.few() if data.noise else NoiseRows.none(count), columns),
    )
    return FamilyArrays(
        data.matrix,
        data.spans,
        float(data.n),
        model.edge_penalty,
        data.most_parents,
        data.effect_priors,
        parent_keys,
        prior_keys,
        np.zeros(2 ** min(count + 6, 18), CACHE_ENTRY),
        np.zeros((4, columns), np.int64),
        np.zeros((2, columns, columns)),
        np.zeros(1, np.int64),
        np.ones(1),
        data.tabular,
        data.flexible,
        flexible,
        _compiled_gain(),
    )


def _noise_arrays(noise: NoiseRows, columns: int) -> NoiseArrays:
    return NoiseArrays(*noise, np.zeros(columns), np.zeros(noise.rows.shape[1]), np.zeros(NOISE_BINS))


@cache
def _compiled_gain() -> object:
    square, spans, numbers, keys = (
        np.eye(2),
        np.eye(2, dtype=np.int64),
        np.zeros(1, np.int64),
        np.zeros(1, np.uint64),
    )
    terms, gains, tables = np.zeros(1, TERM), np.zeros(1, GAIN_ENTRY), no_tables(2)
    noise = _noise_arrays(NoiseRows.none(2), 2)
    return pointer_to(
        flexible_gain,
        Regression(square, spans, 1.0, keys, spans, square, numbers),
        FlexibleArrays(
            terms, numbers, tables.codes, tables.sizes, tables.ordered, 1.0, np.ones(1), keys, gains, noise
        ),
        0,
        0,
    )


def rules_of(model: Model) -> MoveArrays:
    edges, count = model.edges, len(model.data.names)
    weights = model.data.proposal_weights.copy()
    answers = model.answers
    weights[answers["x"], answers["y"]] += 0.3
    weights[answers["y"], answers["x"]] += 0.3
    weights *= (edges == FREE).T
    # A child that may have no parent is offered itself, which every move refuses.
    weights += np.diag(~weights.any(axis=1))

    slots = PROPOSAL_SLOTS * count
    spare = slots - (weights > 0).sum(axis=1, keepdims=True)
    shared_out = np.rint((weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True) * spare).round(6))
    copies = (np.diff(shared_out, prepend=0) + (weights > 0)).astype(np.int64)
    proposal_table = np.repeat(np.tile(np.arange(count, dtype=np.int16), count), copies.ravel()).reshape(
        count, slots
    )
    return MoveArrays(
        edges,
        int(((edges == FREE) | (edges == FREE).T).sum()) // 2,
        int((edges == REQUIRED).sum()),
        bool(((edges == FREE) & (edges.T == FORBIDDEN)).any()),
        proposal_table,
        copies / slots,
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count, JOURNAL_ENTRY),
        np.zeros((count, _words(model)), np.uint64),
    )


def answers_of(model: Model) -> AnswerArrays:
    return AnswerArrays(
        model.answers,
        model.log_chances,
        model.confoundable,
        np.zeros((len(model.data.names), _words(model)), np.uint64),
        np.zeros(len(model.answers), np.int64),
        np.zeros(len(ACCURACIES)),
    )


def _regressed(model: Model, order: NDArray[np.int64]) -> Ordering:
    """A variable of several columns is stood in for by its first."""
    data, count = model.data, len(order)
    columns = data.spans[order, 0]
    ridge = 1e-9 + max(0.0, 2 * count / data.n - 1) / 4
    rows = np.zeros((count, count))
    rows[:, order] = np.linalg.inv(
        np.linalg.cholesky(data.matrix[np.ix_(columns, columns)] + ridge * np.eye(count))
    )
    spread = np.concatenate([np.zeros((1, count)), np.cumsum(rows[:-1] ** 2, axis=0)])
    ceiling = 2 * np.log(max(data.n, count)) / data.n * np.where(model.edges.T == FORBIDDEN, 4.0, 1.0)
    return Ordering(order, rows, spread, np.ascontiguousarray(ceiling), model.edges, float(data.n))


def _by_annealing(model: Model, rng: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """A good order for straight lines, and [child, parent] the edges whose coefficients stand out in it."""
    count = len(model.data.names)
    order = _obeying(model, np.arange(count))
    ordering, passes = _regressed(model, order), min(count**2 // 6, 6000 // count)
    for temperature in np.geomspace(FIRST_TEMPERATURE, LAST_TEMPERATURE, passes, endpoint=False):
        checkpoint()
        reorder(ordering, temperature, rng)
    found, position = _regressed(model, order), np.argsort(order)
    earlier = (position < position[:, None]) & (model.edges.T == FREE)
    sizes = np.divide(
        found.rows[position] ** 2, found.spread[position], np.zeros((count, count)), where=earlier
    )
    among_largest = np.argsort(np.argsort(-sizes)) < model.data.most_parents
    return order, (sizes > found.ceiling) & among_largest


def _from_reference(model: Model, reference: Reference) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The same from the reference graph, with its edges turned or dropped as the knowledge demands."""
    order = _obeying(model, reference.order)
    position, joined = np.argsort(order), reference.edges | reference.edges.T
    return order, joined & (position < position[:, None]) & (model.edges.T == FREE)


def _obeying(model: Model, wanted: NDArray[np.int64]) -> NDArray[np.int64]:
    """An order near the wanted one that the required edges follow, and as far as may be the one-way pairs."""
    required, one_way = model.edges == REQUIRED, (model.edges == FREE) & (model.edges.T == FORBIDDEN)
    waiting, order = wanted.tolist(), []
    needed, preferred = required.sum(axis=0), one_way.sum(axis=0)
    while waiting:
        order.append(waiting.pop(int(np.argmin((len(wanted) * (needed > 0) + preferred)[waiting]))))
        needed, preferred = needed - required[order[-1]], preferred - one_way[order[-1]]
    return np.array(order, np.int64)


@cached(LRUCache(32), key=lambda model, seed: (model.data, model.edges.tobytes(), seed), lock=Lock())
def _first_graph(model: Model, seed: int) -> tuple[NDArray[np.int64], NDArray[np.bool_], NDArray[np.uint64]]:
    """With the state of the random numbers after it. No answer on a pair changes it, so it is remembered."""
    rng, reference = _random_words(seed, 1), model.data.reference
    order, graph = _from_reference(model, reference) if reference else _by_annealing(model, rng)
    return order, graph | (model.edges.T == REQUIRED), rng


def chain_of(model: Model, families: FamilyArrays, seed: int) -> Chain:
    order, graph, rng = _first_graph(model, seed)
    order, position, rng, count = order.copy(), np.argsort(order), rng.copy(), len(order)

    padded = np.zeros((count, 64 * _words(model)), bool)
    padded[:, :count] = graph
    parents = np.packbits(padded, axis=1, bitorder="little").view(np.uint64)
    keys = _random_words(1, count) ^ np.bitwise_xor.reduce(graph * families.parent_keys, axis=1)
    prior = len(families.priors) // SHAPES // 2 * SHAPES
    state = np.array([(-np.log(count), prior, 0.0)], STATE)
    accuracy = np.zeros(len(model.by_expert), np.int64)
    return Chain(
        order, position, parents, np.zeros_like(parents), keys, np.zeros(count), accuracy, state, rng
    )


def empty_trace(model: Model, draws: int) -> Trace:
    parents, confounders, ancestors = np.zeros((3, draws, len(model.data.names), _words(model)), np.uint64)
    return Trace(
        parents, confounders, ancestors, np.zeros((draws, len(model.by_expert)), np.int64), np.zeros(draws)
    )
