"""An order in time that is given as certain, beyond the proposal: starts obey it, and an edit is warned of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgewise.causal.graph import Edge, arrows
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.posterior.statements import back_in_time
from edgewise.problems import Notice
from edgewise.study.draft import Draft
from edgewise.study.loop.bulk_answers import orders_seen_by
from edgewise.study.loop.responses import Responses
from edgewise.study.snapshot import Snapshot
from edgewise.wording import listing


def knowledge_for_starts(snapshot: Snapshot) -> Knowledge:
    """With the edges that go back in time forbidden. All members see a start, so hidden answers do not count."""
    knowledge = snapshot.knowledge
    backward = _back_in_time(snapshot, None, snapshot.graph.measured) - knowledge.required
    return replace(knowledge, forbidden=knowledge.forbidden | backward)


def tell_of_edges_back_in_time(draft: Draft) -> None:
    """After a change by hand. It stands all the same, since it is the later word."""
    if added := draft.snapshot.graph.edges - draft.before.graph.edges:
        ends = list({end for edge in added for end in edge})
        if backward := sorted(added & _back_in_time(draft.snapshot, draft.caller.id, ends)):
            message = (
                f"{listing(map(arrows, backward))} {'goes' if len(backward) == 1 else 'go'} against an order in "
                "time that was given as certain. If the order is right, undo this; if not, change the order."
            )
            draft.notices.append(Notice("against_order", message))


def _back_in_time(snapshot: Snapshot, respondent: str | None, nodes: Sequence[str]) -> set[Edge]:
    if not (answers := orders_seen_by(snapshot, respondent)):
        return set()
    orders = Responses(respondent or "", [*answers]).orders
    backward = np.argwhere(back_in_time(orders, tuple(nodes), snapshot.knowledge.parts))
    return {(nodes[source], nodes[target]) for source, target in backward}
