"""The compiled code, against least squares on the rows."""

import os
import subprocess
import sys

import numpy as np
import pytest

from edgewise.causal.statistics.forms import Term
from edgewise.causal.statistics.partial_regression import regressions
from edgewise.causal.statistics.term_selection import TermSelection

ROWS = 600


def standardised(columns):
    return (columns - columns.mean(axis=0)) / columns.std(axis=0)


def residuals(of, given):
    return of - given @ np.linalg.lstsq(given, of, rcond=None)[0]


@pytest.mark.parametrize(("n_held", "n_tested"), [(0, 1), (1, 1), (3, 2), (6, 5)])
def test_a_padded_regression_gives_the_generalised_covariance_measure(n_held, n_tested):
    rng, size = np.random.default_rng(n_held), n_held + n_tested + 1
    shared_spread = np.exp(0.5 * rng.normal(size=(ROWS, 1)))
    rows = standardised(rng.normal(size=(ROWS, size)) @ rng.normal(size=(size, size)) * shared_spread)
    covariance = np.pad(rows.T @ rows / ROWS, (0, 1))
    columns = np.array([[*range(n_held), size, *range(n_held, size - 1), size, size - 1]])

    left = residuals(rows[:, n_held:], rows[:, :n_held])
    x, y = left[:, :-1], left[:, -1]
    unexplained = np.mean(residuals(y, x) ** 2)
    kept = rows.T.astype(np.float32, order="C")
    found = list(regressions(covariance, kept, columns, n_held + 1, np.array([True]))[:, 0])
    robustly = found.pop(3)
    assert found == pytest.approx(
        [n_held, n_tested, np.mean(y**2) - unexplained, unexplained, np.sign(x[:, 0] @ y)]
    )

    products = x * y[:, None]
    measure = products.sum(axis=0) @ np.linalg.solve(products.T @ products, products.sum(axis=0))
    assert ROWS * robustly / np.mean(y**2) == pytest.approx(measure, rel=1e-3)


def test_a_repeated_column_adds_no_degree_of_freedom():
    rows = standardised(np.random.default_rng(0).normal(size=(ROWS, 3)))
    covariance = np.pad(rows.T @ rows / ROWS, (0, 1))
    kept, robust = rows.T.astype(np.float32, order="C"), np.array([True])
    once = regressions(covariance, kept, np.array([[0, 1, 2]]), 1, robust)
    assert regressions(covariance, kept, np.array([[0, 0, 1, 0, 1, 2]]), 2, robust) == pytest.approx(
        once, rel=1e-4
    )


def forward_by_bic(rows, response, lines, terms):
    def log_det(columns):
        left = residuals(rows[:, response], rows[:, columns])
        return np.linalg.slogdet(left.T @ left)[1]

    def gain(term):
        longer = [*columns, *term.columns]
        price = np.log(ROWS) * len(term.columns) * len(response)
        return (log_det(columns) - log_det(longer)) * (ROWS - len(longer)) - price

    columns, chosen = lines, []
    while (rest := [each for each in terms if each not in chosen]) and gain(best := max(rest, key=gain)) > 0:
        columns, chosen = [*columns, *best.columns], [*chosen, best]
    return chosen


@pytest.mark.parametrize("seed", range(6))
def test_terms_are_those_of_forward_selection_by_bic(seed):
    rng, response = np.random.default_rng(seed), [12, 13][: 1 + seed % 2]
    terms = [Term("bend", (parent,), (), (3 + 2 * parent, 4 + 2 * parent)) for parent in range(3)]
    terms += [Term("product", ends, (), (9 + at,)) for at, ends in enumerate([(0, 1), (0, 2), (1, 2)])]
    causes = rng.normal(size=(ROWS, 12)) + rng.normal(size=(ROWS, 1))
    effects = causes @ rng.normal(scale=0.12, size=(12, 2)) + rng.normal(size=(ROWS, 2))
    rows = standardised(np.hstack([causes, effects]))
    parents = np.array(list(np.ndindex(2, 2, 2)), bool)

    selection = TermSelection(rows.T @ rows / ROWS, ROWS, response, terms)
    chosen = selection.chosen(parents, np.pad(parents, ((0, 0), (0, 11))))

    assert 0 < chosen[-1].sum() < len(terms)
    for family, taken in zip(parents, chosen, strict=True):
        usable = [term for term in terms if family[list(term.variables)].all()]
        expected = forward_by_bic(rows, response, np.flatnonzero(family).tolist(), usable)
        assert taken.tolist() == [term in expected for term in terms]


def test_compiled_code_runs_where_no_folder_can_be_written(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "doubling.py").write_text(
        "from edgewise.causal.precompiled import compiled\n\n@compiled\ndef doubled(x):\n    return 2 * x\n"
    )
    nowhere = str(tmp_path / "doubling.py")
    environment = {
        "HOME": nowhere,
        "XDG_CACHE_HOME": nowhere,
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
    }
    program = [sys.executable, "-c", "import doubling; print(doubling.doubled(21))"]
    assert subprocess.check_output(program, env=environment, text=True) == "42\n"
