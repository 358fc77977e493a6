"""What the data and the other answers say about an expert, and about each of her answers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.posterior.arrays import NEITHER, X_FIRST, Y_FIRST
from edgewise.causal.posterior.draws import Posterior, states
from edgewise.causal.posterior.statements import Claim, Statement, chance_of_answer

DOUBTFUL = 0.2
"""An answer is worth another look when all else gives it less than this chance."""


@dataclass(frozen=True)
class Reliability:
    """How often her answers are right, with an 80% interval. Guessing would make it one in three."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Review:
    """Had the statement not been made: the probability of each relation between its x and y, and of all it claims."""

    statement: Statement
    x_causes_y: float
    y_causes_x: float
    neither: float
    support: float


def reliability(posterior: Posterior, expert: str) -> Reliability:
    right = chance_of_answer(posterior.accuracies(expert), 1.0)
    low, high = np.quantile(right, [0.1, 0.9])
    return Reliability(float(right.mean()), float(low), float(high))


def review(posterior: Posterior, statement: Statement) -> Review:
    """Weighting each draw by one over the statement's chance in it takes the statement out again."""
    knows, weights = (
        statement.knows(posterior.accuracies(statement.expert)),
        np.ones(len(posterior.trace.score)),
    )
    for claim in statement.claims:
        weights /= chance_of_answer(knows, _borne_out(posterior, statement, [claim]), claim.guessed)
    relations = ([Claim(False, (state,))] for state in (X_FIRST, Y_FIRST, NEITHER))
    held = (_borne_out(posterior, statement, claims) for claims in (*relations, statement.claims))
    return Review(statement, *(float(np.average(each, weights=weights)) for each in held))


def doubtful_answers(posterior: Posterior, expert: str) -> list[Review]:
    """Least supported first. An answer that has won the posterior over is not among them."""
    reviews = (
        review(posterior, statement)
        for statement in posterior.model.by_expert.get(expert, [])
        if belief(posterior, statement) < 0.5
    )
    return sorted((each for each in reviews if each.support < DOUBTFUL), key=lambda each: each.support)


def belief(posterior: Posterior, statement: Statement) -> float:
    """The probability that all it claims is true."""
    return float(_borne_out(posterior, statement, statement.claims).mean())


def _borne_out(posterior: Posterior, statement: Statement, claims: list[Claim]) -> NDArray[np.bool_]:
    """[draw]"""
    x, y = (np.array([posterior.model.data.index[name]]) for name in (statement.x, statement.y))
    trace = posterior.trace
    held = np.ones(len(trace.score), bool)
    for claim in claims:
        sets = trace.parents if claim.of_edge else trace.ancestors
        held &= states(sets, x, y)[:, claim.states, 0].any(axis=1)
    return held
