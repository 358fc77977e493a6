"""What the two LiNGAMs share: the gate on their rows, and the reading of their result."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import jarque_bera

from edgewise.causal.statistics.arrays import Floats
from edgewise.causal.statistics.sampling_weights import representative
from edgewise.discovery.notices import SearchNotice, curves_ignored
from edgewise.discovery.search_problem import SearchProblem, SearchResult
from edgewise.problems import Invalid
from edgewise.wording import counted, listing

MOST_ROWS = 50_000

DECIMALS = 8
"""Rows are rounded, because FastICA magnifies rounding error where it does not converge."""


def standardised_rows(problem: SearchProblem, title: str) -> Floats:
    """Complete rows of full rank, the same to the last bit whatever the units and signs of the columns."""
    if unfit := sorted(f"{v.name} ({v.type})" for v in problem.variables if v.type != "continuous"):
        raise Invalid(
            "type_not_supported",
            f"{title} takes only continuous variables, so it cannot use {listing(unfit)}. "
            "Leave those out, or use another algorithm.",
        )
    values = (sample := problem.critic.rows()).values
    complete = np.flatnonzero(np.isfinite(values).all(axis=1))
    if len(complete) < len(problem.nodes) + 3:
        raise Invalid(
            "too_few_rows",
            f"{title} needs at least {len(problem.nodes) + 3} complete rows for these variables, and there are "
            f"{len(complete)}. Choose fewer variables, or use tabu search.",
        )
    complete = representative(sample, complete, len(complete))
    if len(complete) > MOST_ROWS:
        complete = complete[np.linspace(0, len(complete) - 1, MOST_ROWS).astype(int)]
    rows = values[complete[:, None], problem.columns]
    rows -= rows.mean(axis=0)
    rows /= np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), np.inf)
    variances, directions = np.linalg.eigh(rows.T @ rows / len(rows))
    if variances[0] < 1e-13:
        names = sorted(problem.nodes[column] for column in np.flatnonzero(np.abs(directions[:, 0]) > 1e-4))
        fault = "is constant" if len(names) == 1 else "determine each other"
        detail = f"{title} cannot run: in the complete rows, {listing(names)} {fault}. Leave one out."
        raise Invalid("collinear", detail)
    first_off_centre = (np.abs(rows) > 1e-3).argmax(axis=0)
    signs = np.sign(rows[first_off_centre, np.arange(rows.shape[1])])
    rounded: Floats = (rows * signs).round(DECIMALS)
    return rounded


def outcome_of(
    problem: SearchProblem, model: Any, rows: Floats, title: str, converged: Callable[[], bool] = lambda: True
) -> SearchResult:
    weights = model.adjacency_matrix_  # [effect, cause]
    notices = list(curves_ignored(problem.variables, title))
    if len(rows) < problem.critic.n_rows:
        which = "evenly spaced" if len(rows) == MOST_ROWS else "complete"
        message = f"{title} used {counted(len(rows), f'{which} row')} of {problem.critic.n_rows:,}."
        notices.append(SearchNotice("rows_left_out", message))
    gaussian = jarque_bera(rows - rows @ weights.T, axis=0).pvalue > 0.01
    if gaussian.sum() > 1:
        sentence = (
            f"{title} finds directions from noise that is not Gaussian. The noise of {{}} looks Gaussian, "
            "so it had nothing to go on there: do not trust the directions among them."
        )
        names = [problem.nodes[position] for position in np.flatnonzero(gaussian)]
        notices.append(SearchNotice("gaussian_noise", sentence, variables=names))
    elif not converged():
        sentence = (
            f"{title} did not converge: its directions may be arbitrary. Compare them with DirectLiNGAM's."
        )
        notices.append(SearchNotice("not_converged", sentence))
    return SearchResult((problem.pdag(weights.T != 0),), tuple(notices))
