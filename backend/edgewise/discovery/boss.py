"""Best order score search (Andrews et al.), from causal-learn, with BIC's own penalty."""

import random
from unittest.mock import patch

from causallearn.search.PermutationBased import BOSS

from edgewise.discovery.causal_learn import LocalScore, marks_of
from edgewise.discovery.inquiry import Inquiry, Outcome
from edgewise.discovery.notices import curves_ignored
from edgewise.discovery.options import Boss


def search(inquiry: Inquiry, options: Boss) -> Outcome:
    inquiry.require_more_rows_than_columns(options.title)
    score = LocalScore(inquiry)
    # The library shuffles with the global generator; it is lent one of its own.
    with patch.multiple(BOSS, LocalScoreClass=lambda **_: score, random=random.Random(options.seed)):
        found = BOSS.boss(score.data, verbose=False)
    return Outcome((inquiry.pattern(marks_of(found)),), curves_ignored(inquiry.variables, options.title))
