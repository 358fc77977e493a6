"""Every single edit of a graph: what it would do to the scores, or why it is not allowed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.graph import Edit, Graph, Op
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.precompiled import INTEGER, array_of, compiled_for
from edgewise.causal.statistics.arrays import Flags, Floats, Ints
from edgewise.causal.statistics.scores import FAIR, TRAIN, VALIDATION, Families, Scorer

OPS: tuple[Op, ...] = get_args(Op)
ADD, REMOVE, REVERSE = range(3)
_IMPOSSIBLE, _LEGAL, _CYCLIC, _AGAINST_KNOWLEDGE = range(4)


@dataclass(frozen=True, eq=False)
class Edits:
    """Edits as parallel arrays: `op` indexes OPS, and `source` and `target` index `names`."""

    names: tuple[str, ...]
    codes: Ints
    """The three as one number."""
    op: Ints
    source: Ints
    target: Ints

    def __len__(self) -> int:
        return len(self.op)

    def __iter__(self) -> Iterator[Edit]:
        for op, source, target in zip(
            self.op.tolist(), self.source.tolist(), self.target.tolist(), strict=True
        ):
            yield Edit(OPS[op], self.names[source], self.names[target])


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The legal edits between measured variables with their changes in score, and the edits ruled out."""

    edits: Edits
    changes: Floats
    """[edit, TRAIN or VALIDATION or FAIR]"""
    verdicts: NDArray[np.int8]
    """[op, source, target]"""

    @property
    def train_delta(self) -> Floats:
        return self.changes[:, TRAIN]

    @property
    def validation_delta(self) -> Floats:
        return self.changes[:, VALIDATION]

    @property
    def validation_gain(self) -> Floats:
        return self.changes[:, FAIR]

    @property
    def cyclic(self) -> Edits:
        return _listed(self.edits.names, self.verdicts == _CYCLIC)

    @property
    def against_knowledge(self) -> Edits:
        return _listed(self.edits.names, self.verdicts == _AGAINST_KNOWLEDGE)

    def change_by(self, edit: Edit) -> list[float]:
        """One edit's three changes, NaN unless it is listed."""
        edits = self.edits
        source, target = (edits.names.index(end) if end in edits.names else -1 for end in edit[1:])
        found = self.changes[
            (edits.op == OPS.index(edit.op)) & (edits.source == source) & (edits.target == target)
        ]
        return list(found[0]) if len(found) else [np.nan] * 3


def neighbours(
    scorer: Scorer, names: tuple[str, ...], families: Families, graph: Graph, knowledge: Knowledge
) -> Neighbours:
    allowed = np.ascontiguousarray(knowledge.allowed(names))
    required = np.zeros_like(allowed)
    for source, target in knowledge.required:
        if source in names and target in names:
            required[names.index(source), names.index(target)] = True
    # Paths may pass through latent nodes, which come after the measured ones here.
    place = {name: at for at, name in enumerate(dict.fromkeys(names + graph.nodes))}
    links = np.array([place[end] for edge in graph.edges for end in edge], np.int64).reshape(-1, 2)
    order = np.array([place[node] for node in graph.causal_order], np.int64)
    verdicts = _verdicts(adjacency(families), _longest_paths(links, order, len(place)), allowed, required)
    toggles = np.array([scorer.toggles(child, parents) for child, parents in enumerate(families)])
    edits = _listed(names, verdicts == _LEGAL)
    return Neighbours(edits, _changes(toggles, edits.op, edits.source, edits.target), verdicts)


@lru_cache(maxsize=8)
def adjacency(families: Families) -> Flags:
    """[source, target], read only."""
    present = np.zeros((len(families), len(families)), dtype=bool)
    children = [child for child, parents in enumerate(families) for _ in parents]
    present[[parent for parents in families for parent in parents], children] = True
    present.flags.writeable = False
    return present


def _listed(names: tuple[str, ...], chosen: Flags) -> Edits:
    return Edits(names, *_positions(chosen))


@compiled_for(array_of(np.bool_, 3))
def _positions(chosen: Flags) -> Ints:
    """[the flat position and then each index, cell]"""
    found, count = np.empty((4, chosen.sum()), np.int64), 0
    for code, (op, source, target) in enumerate(np.ndindex(chosen.shape)):
        if chosen[op, source, target]:
            found[0, count], found[1, count], found[2, count], found[3, count] = code, op, source, target
            count += 1
    return found


@compiled_for(array_of(np.int64, 2), array_of(np.int64, 1), INTEGER)
def _longest_paths(links: Ints, order: Ints, count: int) -> Ints:
    """[from, to]: the number of edges in the longest directed path, or 0."""
    longest = np.zeros((count, count), np.int64)
    for node in order[::-1]:
        for link in range(len(links)):
            if links[link, 0] == node:
                own, child = longest[node], links[link, 1]
                own[child] = max(own[child], 1)
                for end, length in enumerate(longest[child]):
                    own[end] = max(own[end], length + (length > 0))
    return longest


@compiled_for(array_of(np.bool_, 2), array_of(np.int64, 2), array_of(np.bool_, 2), array_of(np.bool_, 2))
def _verdicts(present: Flags, longest: Ints, allowed: Flags, required: Flags) -> NDArray[np.int8]:
    verdicts = np.full((len(OPS), len(present), len(present)), _IMPOSSIBLE, np.int8)
    for x, y in np.ndindex(present.shape):
        if present[x, y]:
            verdicts[REMOVE, x, y] = _AGAINST_KNOWLEDGE if required[x, y] else _LEGAL
            turned = _CYCLIC if longest[x, y] > 1 else _LEGAL
            verdicts[REVERSE, x, y] = turned if allowed[y, x] else _AGAINST_KNOWLEDGE
        # Adding the opposite of an edge is listed as that edge's reversal.
        elif x != y and not present[y, x]:
            added = _CYCLIC if longest[y, x] else _LEGAL
            verdicts[ADD, x, y] = added if allowed[x, y] else _AGAINST_KNOWLEDGE
    return verdicts


@compiled_for(array_of(np.float64, 3), *[array_of(np.int64, 1)] * 3)
def _changes(toggles: Floats, op: Ints, source: Ints, target: Ints) -> Floats:
    """[edit, score], from `toggles` [child, score, parent]."""
    changes = np.empty((len(op), toggles.shape[1]))
    for edit, score in np.ndindex(changes.shape):
        changes[edit, score] = toggles[target[edit], score, source[edit]]
        if op[edit] == REVERSE:
            changes[edit, score] += toggles[source[edit], score, target[edit]]
    return changes
