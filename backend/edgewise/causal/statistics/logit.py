"""Multinomial logit on counts, by Newton steps. Conjugate gradients solve those whose Hessian is dear.

Every class has slopes, so that the ridge favours none. Passes over the patterns leave the first class
out, since the others determine it.
"""

import numpy as np

from edgewise.causal.statistics.arrays import Floats
from edgewise.checkpoints import checkpoint

_RIDGE = 0.1
"""On whitened columns: too weak to bias a test, yet it keeps perfectly separated classes finite."""
_MOST_STEPS = 60
_MOST_INNER_STEPS = 60
_FEW_INNER_STEPS = 4
"""A Newton step that takes more has the preconditioner made anew."""
_TOLERANCE = 1e-9
_LAST_EXACT_STEP, _LAST_ROUGH_STEP = 1e-5, 1e-3
"""A step that promises less is the last. It leaves the slopes within about a thousandth of a standard error."""
_STEP_SIZES = [0.5**halvings for halvings in range(20)]
_SAFE_EXPONENT = 600
_CHEAP_HESSIAN, _MOST_EXACT_SLOPES = 6_000_000, 150
"""The first in multiplications."""
_ROWS_A_PATTERN = 4


def class_probabilities(design: Floats, counts: Floats) -> Floats:
    """Fit counts [class, pattern] on a whitened design [column, pattern] whose first column is ones."""
    rows, sizes = counts.sum(axis=0), counts.sum(axis=1, keepdims=True) + 0.5
    observed = counts @ design.T
    unrelated = np.zeros_like(observed)
    unrelated[:, :1] = np.log(sizes / sizes.sum())

    def evaluate(slopes: Floats) -> tuple[float, Floats]:
        probabilities, log_totals = _softmax(_log_odds(slopes, design))
        moved = slopes - unrelated
        loss = rows @ log_totals - np.vdot(observed, slopes - slopes[0]) + _RIDGE / 2 * np.vdot(moved, moved)
        return float(loss), probabilities

    is_small = observed.size**2 * len(rows) <= _CHEAP_HESSIAN and observed.size <= _MOST_EXACT_SLOPES
    is_table = is_small and rows.sum() > _ROWS_A_PATTERN * len(rows)
    slopes = unrelated + (
        _from_shares(design, counts, unrelated) if is_table else _discriminant(observed, sizes)
    )
    loss, probabilities = evaluate(slopes)
    if loss > -np.sum(observed * unrelated):
        slopes, (loss, probabilities) = unrelated, evaluate(unrelated)
    # What only guides the steps may have single precision.
    guide: Floats = design.astype(float if is_small else np.dtype(np.float32), copy=False)
    blocks = None
    for _ in range(_MOST_STEPS):
        checkpoint()
        expected = probabilities * rows
        descent = _by_class(counts[1:] - expected[1:], design) - _RIDGE * (slopes - unrelated)
        if is_small:
            step = _exact_step(design, probabilities, expected, descent)
        else:
            if blocks is None:
                blocks = _inverse_blocks(guide, expected * (1 - probabilities))
            step, inner_steps = _newton_step(guide, probabilities, expected, blocks, descent)
            if inner_steps > _FEW_INNER_STEPS:
                blocks = None
        promised = float(np.vdot(step, descent))
        if promised < _TOLERANCE:
            break
        for size in _STEP_SIZES:
            tried, probabilities = evaluate(slopes + size * step)
            if tried <= loss - 1e-4 * size * promised + 1e-12 * abs(loss):
                break
        slopes, loss = slopes + size * step, tried
        if promised < (_LAST_EXACT_STEP if is_small else _LAST_ROUGH_STEP):
            break
    return probabilities


def _log_odds(slopes: Floats, design: Floats) -> Floats:
    """[class after the first, pattern], against the first."""
    odds: Floats = (slopes[1:] - slopes[0]).astype(design.dtype, copy=False) @ design
    return odds


def _by_class(weights: Floats, design: Floats) -> Floats:
    """The transpose of `_log_odds`: from [class after the first, pattern] to [class, column]."""
    sums = weights @ design.T
    return np.concatenate([-sums.sum(axis=0, keepdims=True), sums])


def _softmax(log_odds: Floats) -> tuple[Floats, Floats]:
    """The probabilities of all classes, and minus the logarithm of the first."""
    top = log_odds.max(axis=0, initial=0) if log_odds.max(initial=0) > _SAFE_EXPONENT else 0.0
    odds = np.empty((len(log_odds) + 1, log_odds.shape[1]))
    odds[0] = np.exp(-top)
    np.exp(log_odds - top, out=odds[1:])
    totals = odds.sum(axis=0)
    odds /= totals
    return odds, top + np.log(totals)


def _discriminant(observed: Floats, sizes: Floats) -> Floats:
    """Fisher's slopes, which cost no pass over the patterns and are often close to the answer."""
    shares, means = sizes / sizes.sum(), observed[:, 1:] / sizes
    between = means.T @ (shares * means)
    # A little more than the total, so that something is left within classes that are separated.
    total = 1.01 * np.linalg.eigvalsh(between).max(initial=1) * np.eye(len(between))
    slopes = np.linalg.solve(total - between, means.T).T
    found = np.column_stack([-0.5 * np.sum(slopes * means, axis=1), slopes])
    return np.asarray(found - found.mean(axis=0))


def _from_shares(design: Floats, counts: Floats, unrelated: Floats) -> Floats:
    """The weighted regression of each pattern's own log shares, with which generalised linear models usually start."""
    smoothed = counts + 0.1 / len(counts)
    shares = smoothed / smoothed.sum(axis=0)
    logs = np.log(shares) - unrelated[:, :1]
    return _exact_step(design, shares, smoothed, (smoothed * (logs - (shares * logs).sum(axis=0))) @ design.T)


def _exact_step(design: Floats, probabilities: Floats, expected: Floats, descent: Floats) -> Floats:
    """Solve Hessian @ step = descent."""
    (classes, width), size = descent.shape, descent.size
    weighted = (expected[:, None] * design).reshape(size, -1)
    hessian = weighted @ (-probabilities[:, None] * design).reshape(size, -1).T
    own = np.einsum("kikj->kij", hessian.reshape(classes, width, classes, width))
    own += (weighted @ design.T).reshape(classes, width, width)
    hessian.flat[:: size + 1] += _RIDGE
    return np.asarray(np.linalg.solve(hessian, descent.ravel()), float).reshape(classes, width)


def _inverse_blocks(design: Floats, variances: Floats) -> Floats:
    """Each class's own block of the Hessian, inverted. Two classes have the same one."""
    roots = np.sqrt(variances[:1] if len(variances) == 2 else variances, dtype=design.dtype)
    grams = np.array([each @ each.T for each in (design * root for root in roots)], float)
    return np.asarray(np.linalg.inv(grams + _RIDGE * np.eye(len(design))))


def _newton_step(
    design: Floats, probabilities: Floats, expected: Floats, blocks: Floats, descent: Floats
) -> tuple[Floats, int]:
    """Solve Hessian @ step = descent, roughly, and count the steps. `blocks` may be those of earlier slopes."""

    def precondition(vector: Floats) -> Floats:
        solved: Floats = (blocks @ vector[:, :, None])[:, :, 0]
        # Moving all classes alike changes no probability.
        return np.asarray(solved - solved.mean(axis=0))

    probabilities, expected = probabilities[1:].astype(design.dtype), expected[1:].astype(design.dtype)
    step, left = np.zeros_like(descent), descent.copy()
    direction = precondition(left)
    size = np.sum(left * direction)
    enough, count = max(1e-3 * size, _TOLERANCE / 10), 0
    while size > enough and count < _MOST_INNER_STEPS:
        change = _log_odds(direction, design)
        change -= np.einsum("kp,kp->p", change, probabilities)
        change *= expected
        curved = _by_class(change, design) + _RIDGE * direction
        length = size / np.sum(direction * curved)
        step += length * direction
        left -= length * curved
        solved = precondition(left)
        previous, size = size, np.sum(left * solved)
        direction, count = solved + size / previous * direction, count + 1
    return step, count
