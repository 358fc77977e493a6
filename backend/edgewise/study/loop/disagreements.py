"""Where the proposal and the experts differ: answers that it goes against, and held pairs that the data doubt."""

from pydantic import BaseModel, Field

from edgewise.causal.graph import Graph, arrows
from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.review import DOUBTFUL
from edgewise.study.loop.proposed_graph import DIGITS
from edgewise.study.loop.responses import Responses, words_of
from edgewise.study.snapshot import Snapshot


class Overruled(BaseModel):
    """An answer that the proposal goes against."""

    x: str
    y: str
    said: str
    author: str
    mine: bool


class HeldPair(BaseModel):
    """A pair whose direct edge, or lack of one, was set by hand or imported. The proposal keeps it so."""

    source: str
    target: str
    joined: bool = Field(description="Whether the edge is held, or its absence")
    support: float = Field(description="The probability of that, were nothing held")
    disagreement: str | None = Field(
        description="What the data and the answers favour instead, if they clearly do"
    )


def overruled(proposal: Graph, responses: Responses) -> list[Overruled]:
    found = [
        (statement.x, statement.y, words_of(statement, given), given)
        for statement, given in responses.statements.items()
        if {statement.x, statement.y} <= proposal.index.keys() and not statement.holds_in(proposal)
    ]
    for order, given in responses.orders.items():
        forward, index = order.forward(proposal.nodes, parts={}), proposal.index
        back_in_time = ((x, y) for x, y in proposal.sorted_edges if forward[index[x], index[y]] < 0)
        found += [(y, x, f"{y} comes before {x}", given) for x, y in back_in_time]
    return [
        Overruled(x=x, y=y, said=said, author=given.author, mine=given.voice == responses.respondent)
        for x, y, said, given in found
    ]


def held_pairs(snapshot: Snapshot, unheld: Posterior) -> list[HeldPair]:
    """Least supported first."""
    holds, found = snapshot.holds, []
    for x, y in sorted([*holds.edges, *((x, y) for x, y in map(sorted, holds.absent))]):
        forth, back, joined = unheld.probability((x, y)), unheld.probability((y, x)), (x, y) in holds.edges
        support, disagreement = forth if joined else max(0.0, 1 - forth - back), None
        # The data cannot tell a direct edge from a hidden cause that is drawn beside it.
        if support < DOUBTFUL and not (joined and unheld.hidden_cause(x, y) > 0.5):
            _, favoured = max(
                (forth, arrows((x, y))), (back, arrows((y, x))), (1 - forth - back, "no direct edge")
            )
            chance = "under 1%" if support < 0.01 else f"{support:.0%}"
            disagreement = f"The data and the answers give that {chance}, and favour {favoured}."
        found.append(
            HeldPair(
                source=x, target=y, joined=joined, support=round(support, DIGITS), disagreement=disagreement
            )
        )
    return sorted(found, key=lambda held: held.support)
