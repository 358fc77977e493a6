"""What one respondent's answers bring to an estimate."""

from collections.abc import Callable
from dataclasses import dataclass

from edgewise.causal.graph import Edge
from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.posterior.draws import Posterior


@dataclass(frozen=True)
class Beliefs:
    """`affects` is what people said, drew or required, and `indirect` what they said runs only through others.

    `posterior` draws graphs for an exposure and an outcome, so it is called only where they are needed.
    """

    respondent: str
    has_answers: bool
    affects: frozenset[Edge]
    indirect: frozenset[Edge]
    posterior: Callable[[str, str], Posterior]

    def common_causes(self, estimand: Estimand) -> Variables:
        """The variables said to affect both ends, and not the outcome only indirectly."""
        x, y = estimand.exposure, estimand.outcome
        both = (name for name in estimand.graph.measured if {(name, x), (name, y)} <= self.affects)
        return tuple(
            name for name in both if (name, y) not in self.indirect and name not in estimand.selected
        )
