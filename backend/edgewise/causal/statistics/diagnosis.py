"""Why held-out fit falls short of fit, in words. `benchmarks.diagnosis` tries the rules on simulated cases."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from edgewise.causal.statistics.arrays import Floats, largest_first
from edgewise.causal.statistics.family_model import FamilyModel
from edgewise.causal.statistics.scores import TRAIN, VALIDATION, Families, Score, Scorer
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics
from edgewise.wording import counted, listing

Verdict = Literal["no_edges", "undefined", "holds", "overfitting", "drift", "too_short", "unlike_groups"]

_KEPT_BY_HALVES = 0.7
_KEPT_BY_BLOCKS = 1 / 3
"""The shares of the fit that must carry over. Blocks of real data always differ somewhat."""
_NOTICEABLE = 0.05
_FAILING_LOSS = 0.4
_CHANCE_LOSS = 7
"""A variable fails in a block when it loses _FAILING_LOSS + _CHANCE_LOSS / sqrt(effective rows) of R²."""
_STANDS_OUT = 4


@dataclass(frozen=True)
class Diagnosis:
    """`block` numbers a drifting block as the split does, and `variables` are those that fail."""

    verdict: Verdict
    message: str
    block: int | None = None
    label: str | None = None
    variables: tuple[str, ...] = ()


def diagnose(
    statistics: SufficientStatistics,
    model: FamilyModel,
    families: Families,
    score: Score,
    effective_share: float,
) -> Diagnosis:
    if not any(families):
        return Diagnosis(
            "no_edges", "The graph has no edges between measured variables, so nothing is fitted."
        )
    if np.isnan(score.validation):
        return Diagnosis(
            "undefined",
            "Held-out fit cannot be worked out: the blocks have too few rows for these parents, or the "
            "variables do not vary within them. Use fewer blocks or fewer edges.",
        )
    halves = score
    # Halves of whole groups can differ as the groups do, which no removal of edges would mend.
    if statistics.split_kind != "halves" or statistics.strata:
        varies = np.tile(statistics.varies.any(axis=0), (2, 1))
        sizes = np.rint(statistics.halves[:, -1, -1]).astype(int)
        halves = Scorer(statistics, model, statistics.halves, sizes, varies, ("", "")).score(families)
    if _falls_short(halves, _KEPT_BY_HALVES):
        return _overfitting(halves, families, statistics.n_rows)

    losses = _losses(score)
    rows = np.array([block.n_rows for block in score.blocks]) * effective_share
    failing = losses > _FAILING_LOSS + _CHANCE_LOSS / np.sqrt(rows)
    if not statistics.periods:
        if halves is not score and (
            _falls_short(score, _KEPT_BY_BLOCKS) or (failing.any() and len(rows) > 2)
        ):
            return _unlike_groups(score, halves)
    elif len(score.blocks) > 2 and failing.any():
        worst = int(np.argmax((losses * failing).max(axis=0)))
        block = int(np.flatnonzero(statistics.block_rows)[worst])
        # A drifting block also spoils the others' training, so they are judged without it.
        sizes = statistics.block_rows.copy()
        sizes[block] = 0
        rest = Scorer(
            statistics, model, statistics.blocks, sizes, statistics.varies, statistics.labels
        ).score(families)
        stands_out = losses[:, worst].max() > _STANDS_OUT * np.median(_losses(rest).max(axis=0))
        if stands_out and not _most_blocks_fall_short(rest):
            return _drift(
                score, rest, worst, block, _worst_first(score, losses[:, worst] * failing[:, worst])
            )
    if statistics.periods and statistics.split_kind != "halves" and _falls_short(score, _KEPT_BY_BLOCKS):
        return _too_short(score, halves)

    message = f"The graph predicts rows that it has not seen: {_both(score)}."
    if weak := _worst_first(score, (losses * failing).max(axis=1)):
        message += f" It does so poorly for {listing(weak)} in some blocks."
    return Diagnosis("holds", message, variables=weak)


def _falls_short(score: Score, kept: float) -> bool:
    return score.train - score.validation > max(_NOTICEABLE, (1 - kept) * score.train)


def _most_blocks_fall_short(score: Score) -> bool:
    gaps = [block.train - block.validation for block in score.blocks]
    return bool(np.median(gaps) > max(_NOTICEABLE, (1 - _KEPT_BY_BLOCKS) * score.train))


def _losses(score: Score) -> Floats:
    """[variable, block]"""
    return np.nan_to_num(score.terms[:, TRAIN] - score.terms[:, VALIDATION])


def _worst_first(score: Score, losses: Floats) -> tuple[str, ...]:
    return tuple(score.names[each] for each in largest_first(losses) if losses[each] > 0)


def _main_losers(score: Score) -> tuple[str, ...]:
    losses = _losses(score).mean(axis=1)
    return _worst_first(score, losses * (losses > losses.max() / 3))


def _fit(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def _both(score: Score) -> str:
    return f"{_fit(score.validation)} held out against {_fit(score.train)} in training"


def _overfitting(halves: Score, families: Families, n_rows: int) -> Diagnosis:
    variables = _main_losers(halves)
    return Diagnosis(
        "overfitting",
        f"The fit does not carry over even between random halves ({_both(halves)}). "
        f"{counted(n_rows, 'row')} cannot support {counted(sum(map(len, families)), 'edge')}. "
        f"Remove weak edges into {listing(variables, 4)}, or add rows.",
        variables=variables,
    )


def _drift(score: Score, rest: Score, position: int, block: int, variables: tuple[str, ...]) -> Diagnosis:
    drifting = score.blocks[position]
    return Diagnosis(
        "drift",
        f"One block behaves unlike the rest: {drifting.label}. Its held-out fit is {_fit(drifting.validation)}, and "
        f"the graph fails there for {listing(variables)}. Without it, the other blocks give {_both(rest)}.",
        block,
        drifting.label,
        variables,
    )


def _unlike_groups(score: Score, halves: Score) -> Diagnosis:
    """No block is offered for leaving out: it may be a trial's arm, or the largest firms."""
    variables, worst = _main_losers(score), score.blocks[int(np.argmax(_losses(score).max(axis=0)))]
    return Diagnosis(
        "unlike_groups",
        f"The relations differ between the groups of rows ({_both(score)}), above all for {listing(variables, 4)} "
        f"in {worst.label}. The fit does carry over between random rows ({_fit(halves.validation)}). "
        "Consider what sets the groups apart, and add it as a variable.",
        variables=variables,
    )


def _too_short(score: Score, halves: Score) -> Diagnosis:
    variables = _main_losers(score)
    return Diagnosis(
        "too_short",
        f"The period is too short: the fit does not carry over from block to block ({_both(score)}), above all for "
        f"{listing(variables, 4)}. It does between random halves ({_fit(halves.validation)}), so too many "
        "edges are not the cause. Add data that cover more conditions.",
        variables=variables,
    )
