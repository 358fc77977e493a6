"""While she reads a question, working out the next one for each of her likely answers.

This only fills the caches that her next request reads, by the functions that it calls. So it changes when a question
arrives, and never which.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from edgewise.causal.loop import Answer
from edgewise.causal.posterior.draws import members
from edgewise.study.journal import now
from edgewise.study.loop.answers import GivenAnswer
from edgewise.study.loop.bulk_answers import CausesAnswer
from edgewise.study.loop.guided import closed_pairs
from edgewise.study.loop.posteriors import chosen_effect, sampling_of
from edgewise.study.loop.question import Question
from edgewise.study.loop.responses import Response, Responses
from edgewise.study.snapshot import Snapshot

MOST_PATTERNS = 4
"""Of the ways to tick a screen."""


def after_pair(snapshot: Snapshot, respondent: str, question: Question) -> Iterator[None]:
    """For `unsure`, which costs nothing, and then for the three relations, likeliest first."""
    responses, x, y = Responses.seen_by(snapshot, respondent), question.x, question.y
    posterior = sampling_of(snapshot, responses).first
    forth, back = posterior.affects((x, y)), posterior.affects((y, x))
    chances: dict[Answer, float] = {
        "unsure": 2,
        "x_causes_y": forth,
        "y_causes_x": back,
        "neither": 1 - forth - back,
    }
    for answer in sorted(chances, key=lambda answer: -chances[answer]):
        if answer not in question.ruled_out:
            yield from _after(
                snapshot, responses, [GivenAnswer(x=x, y=y, answer=answer, **_as_hers(responses))]
            )


def after_ticks(
    snapshot: Snapshot, respondent: str, variable: str, candidates: Sequence[str]
) -> Iterator[None]:
    """For the sets of causes that most drawn graphs have."""
    responses = Responses.seen_by(snapshot, respondent)
    posterior, hers = sampling_of(snapshot, responses).first, _as_hers(responses)
    effect, *causes = (posterior.model.data.index[name] for name in (variable, *candidates))
    drawn = members(posterior.trace.ancestors, np.full(len(causes), effect), np.array(causes))
    for pattern, _ in Counter(map(tuple, drawn.tolist())).most_common(MOST_PATTERNS):
        ticked = list(compress(candidates, pattern))
        others = [name for name in candidates if name not in ticked]
        ticks = (GivenAnswer(x=cause, y=variable, answer="x_causes_y", **hers) for cause in ticked)
        rest = CausesAnswer(variable=variable, not_affected_by=others, unsure=[], **hers)
        yield from _after(snapshot, responses, [*ticks, rest])


def _as_hers(responses: Responses) -> dict[str, Any]:
    """An answer's other fields. She is taken to be as sure as she mostly is."""
    habits = Counter(given.confidence for given in responses.on_pairs if given.voice == responses.respondent)
    usual = max(habits, key=habits.__getitem__, default=None)
    return {"voice": responses.respondent, "author": "", "confidence": usual, "at": now(), "round": 0}


def _after(snapshot: Snapshot, responses: Responses, answers: list[Response]) -> Iterator[None]:
    responses = replace(responses, all=[*responses.all, *answers])
    if ends := chosen_effect(snapshot):
        yield from sampling_of(snapshot, responses, for_effect=ends, guessing=True).spare_steps(
            first_only=True
        )
    sampling = sampling_of(snapshot, responses, guessing=True)
    yield from sampling.spare_steps(first_only=True)
    closed = closed_pairs(responses, sampling.model)
    sampling.best_question(responses.respondent, closed)
    yield
    sampling.best_causes_question(closed, responses.offered)
    yield
