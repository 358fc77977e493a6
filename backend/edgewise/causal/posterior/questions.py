"""Which question would teach the most, by its value of information.

A pair's call is between its two likeliest states, and their margin decides the proposal. Let T be a draw's vote
in that call, weighted down the further the margin is from changing sign. An answer A is worth the sum over calls
of Var(E[T | A]): how far it is expected to move them. To settle one even bet for certain is worth 1.
"""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.graph import Edge, Pair
from edgewise.causal.posterior.draws import Floats, Numbers, Posterior, members, states
from edgewise.causal.posterior.statements import chance_of_answer

MOST_CANDIDATES = 400
MOST_CALLS = 600
MOST_TICKS = 8
REACH = 0.45
"""How far answers tend to move a margin."""

UNRELATED = 0.15
"""Nobody is asked about a pair that is less likely than this to be related at all."""

STRAY = 0.01
"""Nor about one whose Gini impurity is under this. Whether a few draws in a thousand dissent is the sampler's luck."""

GOOD_ACCURACY = 0.8
NOTICEABLE = 0.03

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class PairQuestion:
    """A pair to ask about, and the other pairs that its answer bears on, most first.

    `value_of_information` is that of a good expert's answer, so that it does not fall for one who is trusted little.
    """

    x: str
    y: str
    value_of_information: float
    bears_on: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class CausesQuestion:
    """Which of the `candidates` affect the `variable`? One screen of ticks."""

    variable: str
    candidates: tuple[str, ...]
    value_of_information: float


def best_question(posterior: Posterior, expert: str, closed: Set[Pair]) -> PairQuestion | None:
    """The pair, outside `closed`, on which this expert's answer is worth most. None if no open pair is in doubt.

    Her accuracy is drawn with the graph, so a question also counts for what it reveals about her.
    """
    names = posterior.names
    x, y = _candidates(posterior, _open_pairs(posterior, closed))
    u, v, calls = _calls(posterior)
    if not len(x) or not len(u):
        return None
    relations = states(posterior.trace.ancestors, x, y)
    chances = chance_of_answer(posterior.accuracies(expert)[:, None, None], relations)
    best = int(np.argmax(_values(chances, calls).sum(axis=1).round(9)))
    of_good_expert = chance_of_answer(GOOD_ACCURACY, relations[:, :, [best]])
    values = _values(of_good_expert, calls, unbiased=True)[0].round(9)
    others = (at for at in np.argsort(-values, kind="stable") if (u[at], v[at]) != (x[best], y[best]))
    bears_on = tuple((names[u[at]], names[v[at]]) for at in others if values[at] >= NOTICEABLE)
    return PairQuestion(names[x[best]], names[y[best]], max(float(values.sum()), 0.0), bears_on)


def best_causes_question(posterior: Posterior, closed: Set[Pair], asked: Set[Edge]) -> CausesQuestion | None:
    """The screen of ticks that is worth most, without the `closed` pairs and the (cause, effect) already `asked`.

    Ticks that bear on one call overlap: each is taken to settle its share of what the others leave.
    """
    names, index = posterior.names, posterior.model.data.index
    x, y = _candidates(posterior, _open_pairs(posterior, closed))
    causes, effects = np.concatenate([x, y]), np.concatenate([y, x])
    is_open = posterior.model.allowed & (posterior.ancestry > 0)
    for cause, effect in asked:
        if cause in index and effect in index:
            is_open[index[cause], index[effect]] = False
    causes, effects = causes[is_open[causes, effects]], effects[is_open[causes, effects]]
    *_, calls = _calls(posterior)
    if not len(causes) or not calls.size:
        return None

    ticked = chance_of_answer(GOOD_ACCURACY, members(posterior.trace.ancestors, effects, causes))
    chances, variances = np.stack([ticked, 1 - ticked], axis=1), np.maximum(calls.var(axis=0), 1e-12)
    values = _values(chances, calls)
    ranked = np.argsort(-values.sum(axis=1).round(9), kind="stable")

    def together(values: Floats) -> float:
        return round(float(variances @ (1 - (1 - values / variances).prod(axis=0))), 9)

    screens = (ranked[effects[ranked] == effect][:MOST_TICKS] for effect in np.unique(effects))
    best = max(screens, key=lambda screen: together(values[screen]))
    value = together(_values(chances[:, :, best], calls, unbiased=True))
    return CausesQuestion(names[effects[best[0]]], tuple(names[at] for at in causes[best]), max(value, 0.0))


def left_to_gain(posterior: Posterior, closed: Set[Pair]) -> float:
    """The expected errors that would go if each open pair's own ancestral relation were known.

    The rest of the expected SHD is about whether an effect is direct, which takes more rows.
    """
    edges, ancestry = posterior.edges, posterior.ancestry
    now = 1 - np.maximum(np.maximum(edges, edges.T), 1 - edges - edges.T)
    after = np.minimum(edges, ancestry - edges)
    return max(0.0, float(((now - after - after.T) * _open_pairs(posterior, closed)).sum() / 2))


def askable(posterior: Posterior, closed: Set[Pair]) -> Flags:
    """The pairs that may have an edge, less the `closed` ones."""
    allowed, index = posterior.model.allowed, posterior.model.data.index
    is_open = allowed | allowed.T
    for ends in closed:
        if ends <= index.keys():
            first, second = (index[name] for name in ends)
            is_open[first, second] = is_open[second, first] = False
    return is_open


def _open_pairs(posterior: Posterior, closed: Set[Pair]) -> Flags:
    return np.asarray(askable(posterior, closed) & (posterior.ancestry + posterior.ancestry.T >= UNRELATED))


def _candidates(posterior: Posterior, is_open: Flags) -> tuple[Numbers, Numbers]:
    of_relation, of_edge = gini_impurity(posterior.ancestry), gini_impurity(posterior.edges)
    return _most((of_relation * (0.5 + of_edge)).round(9), is_open & (of_relation > STRAY), MOST_CANDIDATES)


def gini_impurity(one_way: Floats) -> Floats:
    """Of each pair's three states."""
    return np.asarray(1 - one_way**2 - one_way.T**2 - (1 - one_way - one_way.T) ** 2).round(9)


def _most(values: Floats, among: Flags, count: int) -> tuple[Numbers, Numbers]:
    x, y = np.nonzero(np.triu(among, 1))
    first = np.argsort(-values[x, y], kind="stable")[:count]
    return x[first], y[first]


def _calls(posterior: Posterior) -> tuple[Numbers, Numbers, Floats]:
    """The pairs most in doubt, and [draw, pair] which of its two likeliest states a draw has, centred and weighted."""
    impurity = gini_impurity(posterior.edges)
    x, y = _most(impurity, impurity > 0, MOST_CALLS)
    drawn, pairs = states(posterior.trace.parents, x, y), np.arange(len(x))
    _, second, first = np.argsort(drawn.sum(axis=0), axis=0, kind="stable")
    votes = drawn[:, first, pairs].astype(np.float64) - drawn[:, second, pairs]
    margins = votes.mean(axis=0)
    return x, y, np.asarray((votes - margins) * np.exp(-((margins / REACH) ** 2) / 4))


def _values(chances: Floats, calls: Floats, unbiased: bool = False) -> Floats:
    """[question, call], from the `chances` [draw, answer, question] of each answer.

    The square of an estimated covariance is too large by its Monte Carlo error, and over hundreds of calls that
    would never let the questions end. The product of two estimates from independent chains is `unbiased`.
    """
    flat = chances.reshape(len(calls), -1)
    means, parts = flat.mean(axis=0), 2 if unbiased else 1
    covariances = [
        (some - some.mean(axis=0)).T @ votes / len(votes)
        for some, votes in zip(np.split(flat, parts), np.split(calls, parts), strict=True)
    ]
    variances = covariances[0] * covariances[-1] / means[:, None]
    return np.asarray(variances.reshape(*chances.shape[1:], -1).sum(axis=0))
