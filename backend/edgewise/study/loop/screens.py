"""Choosing the kind of question that teaches most for the effort: an order in time, ticks, or one pair."""

from typing import Literal

from pydantic import BaseModel, Field

from edgewise.causal.posterior.questions import left_to_gain
from edgewise.study.caller import Caller
from edgewise.study.loop.asking import question_for
from edgewise.study.loop.bulk_answers import OrderAnswer
from edgewise.study.loop.guided import closed_pairs
from edgewise.study.loop.posteriors import chosen_effect, sampling_of
from edgewise.study.loop.responses import Responses
from edgewise.study.loop.stopping import worth_asking
from edgewise.study.loop.working_ahead import after_ticks
from edgewise.study.snapshot import Snapshot

LEAST_FOR_AN_ORDER = 0.6
"""An order in time is asked for only if answers could remove this many errors: more than one open edge holds."""

EFFORT_OF_TICKS, FEWEST_TICKS = 1.5, 3
"""A screen of ticks must be worth so many times the best pair, and hold so many."""


class Screen(BaseModel):
    """What to put to you next. For `pair`, read `GET /question`."""

    kind: Literal["order", "causes", "pair"]
    variable: str | None = Field(None, description="Of `causes`: which of the `candidates` affect this one?")
    candidates: list[str] = Field([], description="The variables to put in order, or to tick")
    stop_advised: bool = Field(description="Whether further answers of yours are hardly worth your time")
    left_to_gain: float | None = Field(
        None, description="In a guided session: about how many errors perfect answers could still remove"
    )
    n_screens: int = Field(description="That you have answered")


def next_screen(snapshot: Snapshot, caller: Caller) -> Screen:
    responses, question = Responses.seen_by(snapshot, caller.id), question_for(snapshot, caller.id)
    done = len(responses.screens)
    screen = Screen(kind="pair", stop_advised=question is None or question.stop_advised, n_screens=done)
    if not snapshot.has_data or snapshot.state.loop.strategy != "guided":
        return screen
    ends, measured = chosen_effect(snapshot), list(snapshot.graph.measured)
    sampling = sampling_of(snapshot, responses, for_effect=ends)
    closed = closed_pairs(responses, sampling.first.model)
    screen.left_to_gain = round(left_to_gain(sampling.first, closed), 2)

    has_order = any(snapshot.knowledge.tiers) or any(
        isinstance(given, OrderAnswer) for given in responses.own
    )
    if not (done or has_order or screen.stop_advised) and screen.left_to_gain >= LEAST_FOR_AN_ORDER:
        return screen.model_copy(update={"kind": "order", "candidates": measured})
    # Questions that are aimed at an effect come one pair at a time.
    if ends:
        return screen
    ticks, one = (
        sampling.best_causes_question(closed, responses.offered),
        sampling.best_question(caller.id, closed),
    )
    if ticks is None or one is None or len(ticks.candidates) < FEWEST_TICKS:
        return screen
    value = ticks.value_of_information / EFFORT_OF_TICKS
    if value <= one.value_of_information:
        return screen
    # In the table's order, since the order of doubt would lead the answer.
    candidates = [name for name in measured if name in ticks.candidates]
    stop = not worth_asking(value, done, len(measured))
    caller.work_ahead("ticks", after_ticks(snapshot, caller.id, ticks.variable, candidates))
    return screen.model_copy(
        update={"kind": "causes", "variable": ticks.variable, "candidates": candidates, "stop_advised": stop}
    )
