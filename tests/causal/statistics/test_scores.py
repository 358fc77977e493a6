from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.causal.critic import Critic, SufficientStatistics, summarise
from edgewise.causal.graph import Edit, Graph
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.simulation import random_dag, simulate
from edgewise.problems import Invalid
from tests.causal.statistics.tables import blocks, mixed, sample_of
from tests.graphs import dag

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def regressed(sample, split, graph):
    """Fit, held-out fit, and held-out fit with roots predicting their mean: by least squares on the rows."""

    def columns(name):
        values = sample.values[:, sample.names.index(name)]
        is_category = sample.variables[sample.names.index(name)].type == "categorical"
        return (values[:, None] == np.unique(values)).astype(float) if is_category else values[:, None]

    total = np.zeros(3)
    for block in range(len(split.labels)):
        held = split.block_of_row == block
        for child, parents in graph.parents.items():
            y, x = columns(child), np.hstack([np.ones((len(held), 1)), *map(columns, parents)])
            errors = y - x @ np.linalg.lstsq(x[~held], y[~held])[0]
            rank = np.linalg.matrix_rank(x)
            train, validation = (
                1 - np.sum(errors[rows] ** 2) / (rows.sum() - rank) / y[rows].var(axis=0, ddof=1).sum()
                for rows in (~held, held)
            )
            total += [train, validation, validation] if parents else [0, 0, validation]
    return total / len(split.labels) / (len(graph.nodes) - 1)


@settings(max_examples=15)
@given(seeds, st.booleans())
def test_each_neighbours_changes_equal_fresh_regressions(rng, with_category):
    sample, split = simulate(random_dag(4, 0.6, rng), 240, rng), blocks(240, 3)
    if with_category:
        a, b, c, d = sample.values.T
        sample = sample_of(X1=a, X2=b, X3=c, X4=np.digitize(d, np.quantile(d, [0.3, 0.6])))
    graph, critic = random_dag(4, 0.5, rng), Critic.of(replace(sample, relations="linear"), split)
    before, score = regressed(sample, split, graph), critic.score(graph)
    assert [score.train, score.validation] == pytest.approx(before[:2], abs=1e-8)
    found = critic.neighbours(graph, Knowledge())
    for edit, change in zip(found.edits, found.changes, strict=True):
        assert change == pytest.approx(regressed(sample, split, graph.after(edit)) - before, abs=1e-8)


@settings(max_examples=10)
@given(seeds, st.sampled_from([0, 0.15]))
def test_with_curves_and_gaps_a_change_is_the_difference_of_two_scores(rng, gaps):
    graph, sample = mixed(rng, gaps=gaps)
    critic = Critic.of(sample)
    found, before = critic.neighbours(graph, Knowledge()), critic.score(graph)
    for edit, change in zip(found.edits, found.validation_delta, strict=True):
        assert change == pytest.approx(
            critic.score(graph.after(edit)).validation - before.validation, abs=1e-8
        )


@settings(max_examples=10)
@given(seeds, st.sampled_from([0, 0.15]))
def test_updating_a_family_gives_what_fitting_each_neighbour_gives(rng, gaps):
    graph, sample = mixed(rng, gaps=gaps)

    def changes(few_columns):
        with patch("edgewise.causal.statistics.scores._FEW_COLUMNS", few_columns):
            return Critic.of(sample).neighbours(graph, Knowledge()).changes

    assert changes(0) == pytest.approx(changes(1000), abs=1e-8)


@settings(max_examples=25)
@given(seeds)
def test_the_neighbours_are_exactly_the_edits_that_would_be_accepted(rng):
    drawn = random_dag(6, 0.4, rng)
    graph = Graph(drawn.nodes, drawn.edges, latent=frozenset({"X6"}))
    absent = [(x, y) for x in graph.nodes for y in graph.nodes if x != y and (x, y) not in graph.edges]
    knowledge = Knowledge(forbidden=frozenset(absent[::4]), required=frozenset(graph.sorted_edges[::3]))

    def accepted(edit):
        try:
            knowledge.check_obeyed_by(graph.after(edit))
        except Invalid:
            return False
        return True

    names = graph.measured
    edits = [Edit(op, x, y) for op in ("add", "remove", "reverse") for x in names for y in names]
    found = Critic.of(simulate(graph, 50, rng)).neighbours(graph, knowledge)
    assert set(found.edits) == set(filter(accepted, edits))
    assert all(map(graph.cycle_closed_by, found.cyclic))
    assert not any(map(accepted, found.against_knowledge))


def test_a_parent_that_repeats_another_adds_nothing():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    critic = Critic.of(sample_of(x=x, w=2 * x, y=x + noise))
    found = critic.neighbours(dag("x -> y; w -> y"), Knowledge())
    assert found.change_by(Edit("remove", "w", "y")) == pytest.approx([0, 0, 0], abs=1e-3)
    assert np.isnan(critic.test("w", "y", ["x"]).effect)


def test_a_variable_that_is_constant_in_a_block_is_named_and_has_no_score_there():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    y = np.where(np.arange(300) < 100, 7.0, x + noise)
    critic = Critic.of(sample_of(x=x, y=y), blocks(300, 3))
    score = critic.score(dag("x -> y"))
    assert "y in block 1" in critic.notices[0].message
    assert np.isnan(score.variables[1].blocks).tolist() == [True, False, False]
    assert np.isnan([block.validation for block in score.blocks]).tolist() == [True, False, False]


def test_more_parents_than_rows_give_no_score():
    sample = simulate(Graph.of("abcdef"), 8, np.random.default_rng(0))
    critic, graph = Critic.of(sample), Graph.of("abcdef", [(parent, "f") for parent in "abcde"])
    assert np.isnan(critic.score(graph).validation)
    assert critic.diagnosis(graph).verdict == "undefined"


def test_graphs_that_the_data_cannot_tell_apart_share_a_bic_even_with_gaps():
    rng = np.random.default_rng(0)
    sample = simulate(dag("a -> b -> c"), 500, rng)
    sample.values[rng.random(500) < 0.4, 0] = np.nan
    bic = Critic.of(sample).bic
    assert bic(dag("a -> b -> c")) == pytest.approx(bic(dag("c -> b -> a")))
    assert bic(dag("a -> b -> c")) < min(bic(dag("a -> b; c -> b")), bic(dag("a -> b -> c; a -> c")))


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_stored_moments_of_a_time_series_judge_a_graph_without_its_rows(gaps):
    rng = np.random.default_rng(0)
    graph = random_dag(5, 0.4, rng)
    values = simulate(graph, 400, rng).values
    values[rng.random(values.shape) < gaps] = np.nan
    sample = sample_of(True, **dict(zip(graph.nodes, values.T, strict=True)))
    summary = summarise(sample, blocks(400, 4))
    fresh, restored = (
        Critic(summary, lambda: sample),
        Critic(SufficientStatistics.from_bytes(summary.to_bytes()), pytest.fail),
    )
    assert restored.notices == fresh.notices
    assert restored.diagnosis(graph) == fresh.diagnosis(graph)
    assert (restored.associations(graph).results == fresh.associations(graph).results).all()
    assert (
        restored.neighbours(graph, Knowledge()).changes == fresh.neighbours(graph, Knowledge()).changes
    ).all()
