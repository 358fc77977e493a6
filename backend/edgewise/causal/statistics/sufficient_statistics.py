"""The one pass over the rows: everything that scores and tests of numbers need afterwards."""

import io
import json
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from math import isqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.dependence import Dependence
from edgewise.causal.dependence.strata import Columns, Strata, count_strata, stratify
from edgewise.causal.dependence.wandering import Changes, changes_if_wandering
from edgewise.causal.sample import Sample, Split, Variable
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned
from edgewise.causal.statistics.cautions import cautions
from edgewise.causal.statistics.count_tables import level_codes
from edgewise.causal.statistics.encoded_rows import EncodedRows, chunks
from edgewise.causal.statistics.forms import Forms
from edgewise.causal.statistics.missing_values import MissingValueModel
from edgewise.causal.statistics.sampling_weights import kish_share
from edgewise.checkpoints import checkpoint
from edgewise.problems import Invalid, Notice
from edgewise.wording import counted

MOST_MOMENTS = 40_000_000
KEPT_ROWS = 2_000
_STRATA = ("strata", "clock_strata")

_IN_CHANGES = Notice(
    "wandering",
    "These series wander, as random walks do, and such series agree by chance. So tests and searches compare "
    "their changes from one step to the next. Fit is still that of the values themselves.",
)


@dataclass(frozen=True, eq=False)
class SufficientStatistics:
    """Moments are sums of products of the variables' own columns, the terms' and, last, a column of ones."""

    variables: tuple[Variable, ...]
    split_kind: str
    labels: tuple[str, ...]
    notices: tuple[Notice, ...]
    forms: Forms
    widths: Ints
    entropies: Floats
    blocks: Floats
    """[block, column, column]. Any sampling weights have a mean of 1."""
    block_rows: Ints
    weights_share: float | None
    """The share of the rows that their sampling weights leave effective. None unless `covariance` is weighted."""
    halves: Floats
    """The same for two random halves, which the diagnosis compares with."""
    varies: Flags
    """[block, variable]"""
    strata: Strata | None
    """None for independent rows."""
    clocks: Flags
    """[variable]: whether it tells a panel's periods apart."""
    clock_strata: Strata | None
    """The strata without periods, on which the pairs of `clocks` are judged. None if there is no such variable."""
    in_changes: bool
    """Whether `strata`, `covariance` and `kept` are of the changes from step to step."""
    marks_groups: Flags
    """[variable]: whether it is the grouping of the rows."""
    periods: bool
    """Whether the blocks are stretches of time."""
    unknown: Floats
    """[column, column]: the part of the covariance that lies in missing values. Empty when rows are complete."""
    together: Floats
    """[variable, variable]: the rows that have both."""
    kept: NDArray[np.float32]
    """[column, row]: a few centred rows, times the roots of their weights. Empty unless some variable is uneven."""
    codes: NDArray[np.int16]
    """[variable, row]: a few rows' levels, for tables of counts. Empty under linear relations."""

    @cached_property
    def n_rows(self) -> int:
        return int(self.block_rows.sum())

    @cached_property
    def covariance(self) -> Floats:
        """Over all rows. The column of ones becomes one of zeros, which pads lists of columns."""
        if self.in_changes and self.strata:
            return np.asarray(self.strata.moments.sum(axis=2) / self.strata.sizes.sum())
        return centred(self.blocks.sum(axis=0))

    @cached_property
    def predictors(self) -> tuple[Ints, ...]:
        """Each variable's columns as a parent."""
        return tuple(np.split(np.arange(self.widths.sum()), np.cumsum(self.widths)[:-1]))

    @cached_property
    def responses(self) -> tuple[Ints, ...]:
        """Each variable's columns as a child."""
        return tuple(
            columns if variable.type == "categorical" else columns[:1]
            for variable, columns in zip(self.variables, self.predictors, strict=True)
        )

    @cached_property
    def owners(self) -> Ints:
        """The variable of each column that is not a term's."""
        return np.repeat(np.arange(len(self.widths)), self.widths)

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _STRATA:
            values |= {f"{name}.{part}": getattr(values[name], part, None) for part in Strata._fields}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    def to_bytes(self) -> bytes:
        parts = [self.variables, self.split_kind, self.labels, self.notices, self.forms]
        parts.append({name: getattr(self, name) for name in ("in_changes", "periods", "weights_share")})
        header = json.dumps(parts, default=asdict)
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **self.arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))
        variables, split_kind, labels, notices, forms, plain = json.loads(arrays.pop("header").tobytes())
        for name in _STRATA:
            parts = [arrays.pop(f"{name}.{part}", None) for part in Strata._fields]
            plain[name] = None if parts[0] is None else Strata._make(parts)
        return cls(
            tuple(Variable(**each | {"levels": tuple(each["levels"])}) for each in variables),
            split_kind,
            tuple(labels),
            tuple(Notice(**each) for each in notices),
            Forms.from_json(forms),
            **plain,
            **arrays,
        )


def centred(moments: Floats) -> Floats:
    """The covariance that moments stand for."""
    covariance = moments.copy()
    centre(covariance)
    return covariance


def centre(moments: Floats) -> Floats:
    """Turn moments into covariances where they are, and give the means."""
    moments /= np.maximum(moments[..., -1:, -1:], 1e-300)
    means = moments[..., -1, :].copy()
    add_outer(moments, means, -1)
    return means


def add_outer(matrices: Floats, vectors: Floats, sign: int) -> None:
    """A few rows at a time: for a table of many levels, one whole product takes a hundred megabytes."""
    for rows in (slice(start, start + 32) for start in range(0, vectors.shape[-1], 32)):
        matrices[..., rows, :] += sign * vectors[..., rows, None] * vectors[..., None, :]


def random_halves(n_rows: int, seed: int = 0) -> Split:
    return Split("halves", np.random.default_rng(seed).permutation(n_rows) % 2, ("half 1", "half 2"))


def read_moments(sample: Sample, split: Split, forms: Forms | None = None) -> SufficientStatistics:
    """The forms are chosen on these rows, unless they are given."""
    encoded = EncodedRows(sample, forms, _most_columns(sample, split))
    _check_size(encoded, split)
    rows, width, n_variables = encoded.rows, encoded.width, len(sample.variables)
    together = _together(sample, rows)
    model = encoded.missing_value_model() if together.min() < len(rows) else None

    blocks = np.zeros((len(split.labels), width + 1, width + 1))
    halves = np.zeros((2, width + 1, width + 1))
    unknown = np.zeros((width, width))
    lowest, highest = np.full((2, len(blocks), n_variables), np.nan)
    cell_of_row = (2 * split.block_of_row + random_halves(len(sample.values)).block_of_row)[rows]
    order = np.argsort(cell_of_row, kind="stable")
    cells, starts = np.unique(cell_of_row[order], return_index=True)
    for cell, members in zip(cells, np.split(order, starts[1:]), strict=True):
        block, half = divmod(cell, 2)
        for chunk in chunks(members):
            checkpoint()
            moments, of_missing = _moments(encoded, chunk, model)
            unknown += of_missing
            blocks[block] += moments
            halves[half] += moments
            values = sample.values[rows[chunk]]
            lowest[block] = np.fmin(lowest[block], np.fmin.reduce(values))
            highest[block] = np.fmax(highest[block], np.fmax.reduce(values))

    def filled(some: Ints) -> Floats:
        columns = encoded.columns(rows[some])
        return model.fill(columns)[0] if model else columns

    dependence = Dependence.among(sample, rows)
    strata, without_periods, changes = _strata(encoded, dependence, filled)
    clocks = np.array(
        [dependence.is_clock(each, sample.values[rows, at]) for at, each in enumerate(sample.variables)]
    )
    occupied = blocks[:, -1, -1] > 0
    varies = lowest < highest
    return SufficientStatistics(
        variables=sample.variables,
        split_kind=split.kind,
        labels=split.labels,
        notices=(
            *cautions(sample, split, encoded.used, encoded.encodings, together, varies, occupied),
            *([_IN_CHANGES] if changes else []),
        ),
        forms=encoded.forms,
        widths=np.array(encoded.widths),
        entropies=np.array([encoding.entropy for encoding in encoded.encodings]),
        blocks=blocks,
        block_rows=np.bincount(split.block_of_row[rows], minlength=len(blocks)),
        weights_share=None if encoded.weights is None or changes else kish_share(encoded.weights),
        halves=halves,
        varies=varies,
        strata=_padded(strata),
        clocks=clocks,
        clock_strata=_padded(without_periods) if clocks.any() else None,
        in_changes=bool(changes),
        marks_groups=np.array(
            [
                variable.type == "categorical" and dependence.marks_groups(sample.values[rows, position])
                for position, variable in enumerate(sample.variables)
            ]
        ),
        periods=split.periods,
        # Changes are those of complete rows.
        unknown=np.pad(unknown / len(rows), (0, 1)) if model and not changes else np.empty((0, 0)),
        together=together,
        codes=level_codes(sample, rows) if encoded.forms.flexible else np.empty((0, 0), np.int16),
        kept=_kept(encoded, filled, changes, blocks[:, -1].sum(axis=0) / len(rows)),
    )


def _moments(encoded: EncodedRows, some: Ints, model: MissingValueModel | None) -> tuple[Floats, Floats]:
    """Of some of the rows in use, and the part of that which lies in missing values."""
    columns, moments = encoded.columns(encoded.rows[some]), np.zeros((encoded.width + 1,) * 2)
    weights = None if encoded.weights is None else encoded.weights[some]
    columns, unknown = model.fill(columns, weights) if model else (columns, np.zeros(()))
    weighted = columns if weights is None else columns * weights[:, None]
    moments[:-1, :-1] = weighted.T @ columns + unknown
    moments[-1] = moments[:, -1] = np.append(
        weighted.sum(axis=0), len(some) if weights is None else weights.sum()
    )
    return moments, unknown


def _most_columns(sample: Sample, split: Split) -> int:
    dependence = Dependence.among(sample)
    strata = count_strata(dependence)
    if dependence.period_of_row is not None:
        strata += count_strata(dependence.without_periods)
    return isqrt(MOST_MOMENTS // (len(split.labels) + 8 + strata))


def _strata(
    encoded: EncodedRows, dependence: Dependence, filled: Columns
) -> tuple[Strata | None, Strata | None, Changes | None]:
    """With a panel's periods and without them, of the changes if those are taken."""
    if dependence.kind == "independent":
        return None, None, None
    strata = stratify(dependence.without_periods, filled)
    if changes := _changes(encoded, dependence, filled, strata):
        dependence, filled, strata = changes
    return strata if dependence.period_of_row is None else stratify(dependence, filled), strata, changes


def _padded(strata: Strata | None) -> Strata | None:
    return strata._replace(moments=np.pad(strata.moments, ((0, 1), (0, 1), (0, 0)))) if strata else None


def _changes(encoded: EncodedRows, dependence: Dependence, filled: Columns, strata: Strata) -> Changes | None:
    if not encoded.forms.flexible:
        return None
    starts = np.cumsum(encoded.widths) - encoded.widths
    numbers = [
        start[None]
        for start, each in zip(starts, encoded.sample.variables, strict=True)
        if each.type == "continuous"
    ]
    complete = np.asarray(~np.isnan(encoded.sample.values).any(axis=1))[encoded.rows]
    return changes_if_wandering(dependence, filled, strata, numbers, complete)


def _kept(
    encoded: EncodedRows, filled: Columns, changes: Changes | None, mean: Floats
) -> NDArray[np.float32]:
    if not encoded.forms.uneven:
        return np.empty((0, 0), np.float32)
    if changes:
        centred = changes.columns(thinned(changes.dependence.n_rows, KEPT_ROWS))
        centred -= centred.mean(axis=0)
    else:
        some = thinned(len(encoded.rows), KEPT_ROWS)
        centred = filled(some) - mean[:-1]
        if encoded.weights is not None:
            centred *= np.sqrt(encoded.weights[some, None])
    return centred.T.astype(np.float32, order="C")


def _check_size(encoded: EncodedRows, split: Split) -> None:
    if not encoded.width or not len(encoded.rows):
        raise Invalid("no_rows", "No row has a value for these variables. Choose other variables or rows.")
    if encoded.width > (most := _most_columns(encoded.sample, split)):
        raise Invalid(
            "too_many_levels",
            f"The variables, with their levels and curves, come to {counted(encoded.width, 'column')}, and with "
            f"{counted(len(split.labels), 'block')} the limit is {most:,}. Leave out variables with many levels, "
            "merge levels, or use fewer blocks.",
        )


def _together(sample: Sample, rows: Ints) -> Floats:
    counts = np.zeros((len(sample.variables),) * 2)
    for chunk in chunks(rows):
        seen = ~np.isnan(sample.values[chunk])
        counts += len(chunk) if seen.all() else seen.T.astype(np.float32) @ seen.astype(np.float32)
    return counts
