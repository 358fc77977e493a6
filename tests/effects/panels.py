"""A panel of states that take up a law in different years."""

import numpy as np
import pandas as pd

STATES, YEARS = 30, 8
TWO_WAY = "x -> y; state -> x; state -> y; year -> x; year -> y"


def staggered(rng, adopters):
    """The rows, and the effect on the treated, which grows with every year."""
    state, year = np.divmod(np.arange(STATES * YEARS), YEARS)
    since = np.where(state < adopters, year - rng.integers(1, YEARS, STATES)[state] + 1, 0).clip(0)
    noise = rng.standard_normal((STATES, YEARS)).cumsum(axis=1).ravel() / 3
    y = 0.5 * since + rng.standard_normal(STATES)[state] + rng.standard_normal(YEARS)[year] + noise
    rows = {"state": [f"s{each}" for each in state], "year": 2000 + year, "x": 1 * (since > 0), "y": y}
    return pd.DataFrame(rows), 0.5 * since[since > 0].mean()
