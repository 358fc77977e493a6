"""What to tell of a proposal where the table seems to lack a cause of many variables."""

from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.model import POOLED
from edgewise.problems import Notice
from edgewise.wording import listing

CROWDED = 4
"""Edges for each variable."""


def of_conditions(posterior: Posterior) -> list[Notice]:
    if not (conditions := posterior.model.data.conditions):
        return []
    message = (
        "The rows fall into clusters that no variable records, as if they came from several sites, batches or "
        f"treatments. These differ most in {listing(conditions.shifted, most=4)}. The proposal is of what holds "
        "within clusters. Tests and effects still pool all rows: the associations that the clusters make are listed "
        "as unexplained, and may bias an effect. If a column says where each row came from, add it as a variable."
    )
    return [Notice("unrecorded_conditions", message)]


def of_density(posterior: Posterior) -> list[Notice]:
    pooled = posterior.model.pooled
    if not pooled and len(posterior.proposal.edges) < CROWDED * len(posterior.names):
        return []
    message = (
        "Most variables are linked to many others. That is what a hidden common cause looks like, such as a trait "
        "behind the items of a scale, or rows from several conditions. If you know of one, say which share it."
    )
    if pooled:
        message += (
            f" Many relations bend too, so each edge gets a {POOLED:.0%} chance of only standing for one."
        )
    return [Notice("dense_proposal", message)]
