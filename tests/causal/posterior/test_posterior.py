from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from edgewise.causal.critic import Critic
from edgewise.causal.equivalence import cpdag
from edgewise.causal.graph import Graph, pair, shd
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.exact import exact_edges
from edgewise.causal.posterior.inference import data_of, sampler_of
from edgewise.causal.posterior.model import Model
from edgewise.causal.posterior.plausible_graphs import diverse_graphs, plausible_graphs
from edgewise.causal.posterior.questions import best_causes_question, best_question, left_to_gain
from edgewise.causal.posterior.review import doubtful_answers, reliability, review
from edgewise.causal.posterior.statements import Statement, TimeOrder
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.simulation import random_dag, signed_uniform, simulate
from edgewise.experiments.experts import Expert
from edgewise.experiments.guided_trials import Setting
from tests.graphs import dag


def model_of(truth, rows=2000, seed=1, knowledge=Knowledge(), **drawn):  # noqa: B008
    sample = simulate(
        dag(truth) if isinstance(truth, str) else truth, rows, np.random.default_rng(seed), **drawn
    )
    return Model(data_of(Critic.of(sample)), knowledge)


def posterior_of(model, rounds=2):
    sampler = sampler_of(model)
    return [sampler.round() for _ in range(rounds)][-1]


def of_sample(sample):
    return posterior_of(Model(data_of(Critic.of(sample))))


def says(expert, text, **weight):
    return [Statement(expert, *edge, "x_causes_y", **weight) for edge in dag(text).sorted_edges]


def every_answer(expert, truth, accuracy, rng):
    answer = Expert(truth, accuracy, rng)
    return [Statement(expert, x, y, answer(x, y)) for x, y in combinations(truth.nodes, 2)]


@pytest.mark.parametrize(
    ("rows", "experts", "knows", "confounded"),
    [
        (60, 0, False, 0),
        (2000, 0, False, 0),
        (200, 1, False, 0),
        (500, 2, True, 0),
        (100, 1, True, 0),
        (300, 1, False, 3),
        (150, 2, True, 2),
    ],
)
def test_the_sampler_agrees_with_enumeration(rows, experts, knows, confounded):
    rng = np.random.default_rng(rows)
    truth = random_dag(5, 0.7, rng)
    first, second, *_ = truth.sorted_edges
    knowledge = (
        Knowledge(forbidden=frozenset([first]), required=frozenset([second])) if knows else Knowledge()
    )
    model = model_of(truth, rows, knowledge=knowledge, weights=signed_uniform(0, 0.8))
    model = replace(model, confounded=frozenset(pair(*edge) for edge in truth.sorted_edges[:confounded]))
    for expert in range(experts):
        model = model.conditioned_on(every_answer(str(expert), truth, 0.7, rng))
    assert posterior_of(model, 4).edges == pytest.approx(exact_edges(model), abs=0.04)


def test_a_collider_is_found_and_a_lone_edge_is_an_even_bet():
    posterior = posterior_of(model_of("a -> c; b -> c; x -> y"))
    assert min(posterior.probability(("a", "c")), posterior.probability(("b", "c"))) > 0.85
    assert posterior.probability(("x", "y")) == pytest.approx(0.5, abs=0.06)
    assert 0.5 < posterior.expected_shd < 1.2


@pytest.mark.parametrize("seed", range(3))
def test_the_sampler_agrees_with_enumeration_on_ticks_directness_and_an_order(seed):
    rng = np.random.default_rng(seed)
    truth = random_dag(5, 0.6, rng)
    a, b, c, d, e = truth.causal_order
    said = [
        Statement("ada", a, b, "x_causes_y", direct=True),
        Statement("ada", e, a, "y_causes_x", direct=False),
        Statement("ada", d, c, "x_does_not_cause_y"),
        Statement("bea", b, e, "x_does_not_cause_y", 0.4),
    ]
    orders = frozenset([TimeOrder("ada", ((b,), (c, a), (d,)), certain=seed == 0)])
    model = replace(model_of(truth, 100, weights=signed_uniform(0, 0.7)), orders=orders).conditioned_on(said)
    assert posterior_of(model, 4).edges == pytest.approx(exact_edges(model), abs=0.04)


def test_a_known_hidden_cause_explains_an_association_until_an_expert_gives_it_a_direction():
    model = replace(model_of("a -> c; b -> c"), confounded=frozenset([pair("a", "c")]))
    unaided = posterior_of(model)
    assert unaided.proposal.edges == {("b", "c")}
    assert any(pair("a", "c") in graph.bidirected for graph, _ in plausible_graphs(unaided))
    assert ("a", "c") in posterior_of(model.conditioned_on(says("ada", "a -> c"))).proposal.edges


def test_a_dense_graph_of_strong_effects_is_found_in_the_first_round():
    truth = random_dag(30, 0.25, np.random.default_rng(3))
    assert shd(posterior_of(model_of(truth, 5000), 1).proposal, truth) <= 3


def test_variables_past_the_first_word_of_bits_obey_answers_and_knowledge():
    truth = dag("; ".join(f"a{number} -> b{number}" for number in range(35)))
    edges = truth.sorted_edges
    model = model_of(truth, knowledge=Knowledge(required=frozenset(edges[::2])))
    sampler = sampler_of(model.conditioned_on(Statement("ada", *edge, "x_causes_y") for edge in edges))
    sampler.work /= 5
    assert sampler.round().proposal.edges >= truth.edges


def test_no_draw_breaks_the_knowledge_or_has_a_cycle():
    knowledge = Knowledge(
        tiers=(("c",), ("a", "b")), required=frozenset([("d", "e")]), forbidden=frozenset([("c", "a")])
    )
    drawn = plausible_graphs(posterior_of(model_of("a -> c -> d; b -> c; e", 80, knowledge=knowledge)), 1000)
    assert len(drawn) > 10
    assert sum(weight for _, weight in drawn) == pytest.approx(1)
    for graph, _ in drawn:
        knowledge.check_obeyed_by(graph.check_acyclic())


@pytest.mark.parametrize("seed", range(6))
def test_rescaling_negating_renaming_and_moving_columns_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    sample = simulate(random_dag(7, 0.4, rng), 300, rng)
    order, scales = rng.permutation(7), rng.choice([-1e4, 3e-3], 7)
    other = Sample(
        tuple(Variable(sample.names[at].lower()) for at in order), sample.values[:, order] * scales + 5
    )
    first, second = of_sample(sample), of_sample(other)
    assert [name.lower() for name in first.names] == list(second.names)
    assert np.array_equal(first.edges, second.edges)


def test_the_experts_names_and_the_way_round_of_an_answer_change_nothing():
    model = model_of("a -> b -> c", 200)
    first = model.conditioned_on(
        [Statement("ada", "a", "b", "x_causes_y"), Statement("bea", "b", "c", "neither")]
    )
    second = model.conditioned_on(
        [Statement("zoe", "b", "a", "y_causes_x"), Statement("al", "c", "b", "neither")]
    )
    assert np.array_equal(posterior_of(first).edges, posterior_of(second).edges)


def test_an_answer_weighs_by_its_conviction_and_a_decision_settles():
    model = model_of("a -> b")
    weights = [{"conviction": 0.4}, {}, {"decided": True}]
    chances = [
        posterior_of(model.conditioned_on(says("ada", "a -> b", **each))).probability(("a", "b"))
        for each in weights
    ]
    # With a mean chance k of knowing, the odds are (k + (1 - k) / 3) to (1 - k) / 3.
    assert chances == pytest.approx([7 / 11, 0.8, 1], abs=0.04)


def test_the_data_and_the_panel_reveal_whom_to_believe():
    rng = np.random.default_rng(4)
    truth = random_dag(8, 0.4, rng)
    answers = every_answer("sage", truth, 1, rng) + every_answer("guesser", truth, 0, rng)
    posterior = posterior_of(model_of(truth, 500).conditioned_on(answers))
    assert reliability(posterior, "sage").low > 0.85
    assert reliability(posterior, "guesser").high < 0.6
    assert posterior.proposal.edges == truth.edges


def test_an_answer_against_a_collider_is_outweighed_and_doubted():
    wrong = Statement("ada", "c", "a", "x_causes_y")
    posterior = posterior_of(model_of("a -> c -> d; b -> c").conditioned_on([wrong, *says("ada", "c -> d")]))
    assert ("a", "c") in posterior.proposal.edges
    assert [each.statement for each in doubtful_answers(posterior, "ada")] == [wrong]


def test_a_review_leaves_the_answer_itself_out():
    [answer] = says("ada", "a -> b")
    assert review(posterior_of(model_of("a -> b").conditioned_on([answer])), answer).support == pytest.approx(
        0.5, abs=0.05
    )


def test_a_hidden_cause_takes_the_place_of_the_edge():
    answers = [Statement(expert, "a", "b", "common_cause") for expert in ("ada", "bea")]
    proposal = posterior_of(model_of("a <-> b; c").conditioned_on(answers)).proposal
    assert (proposal.edges, proposal.bidirected) == (frozenset(), {pair("a", "b")})


def test_the_question_is_one_that_the_data_cannot_answer():
    posterior = posterior_of(model_of("a -> c; b -> c; x -> y; lone"))
    lesson = best_question(posterior, "ada", set())
    assert {lesson.x, lesson.y} == {"x", "y"}
    after = best_question(posterior, "ada", {pair("x", "y")})
    assert after is None or after.value_of_information < lesson.value_of_information / 10


def test_categories_and_ordinal_levels_take_part():
    rng = np.random.default_rng(5)
    group, x = rng.integers(4, size=1500), rng.normal(size=1500)
    y = np.array([0.0, 1.5, -1.5, 0.0])[group] + x + rng.normal(size=1500)
    grade, unrelated = np.digitize(y + rng.normal(size=1500), [-1, 0, 1]), rng.integers(6, size=1500)
    variables = (
        Variable("group", "categorical", tuple("abcd")),
        Variable("x"),
        Variable("y"),
        Variable("grade", "ordinal", tuple("1234")),
        Variable("unrelated", "categorical", tuple("uvwxyz")),
    )
    posterior = of_sample(Sample(variables, np.column_stack([group, x, y, grade, unrelated])))
    assert posterior.proposal.edges == dag("group -> y -> grade; x -> y").edges


def v_shape(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=1000)
    return np.column_stack([x, np.abs(x) + 0.5 * rng.normal(size=1000)])


@pytest.mark.parametrize(("relations", "marked"), [("flexible", False), ("linear", True)])
def test_a_curve_shows_its_edge_and_only_tilts_its_direction(relations, marked):
    sample = Sample((Variable("x", curved=marked), Variable("y")), v_shape(6), relations=relations)
    model = Model(data_of(Critic.of(sample)))
    posterior = posterior_of(model, 3)
    forth, back = posterior.probability(("x", "y")), posterior.probability(("y", "x"))
    assert forth + back > 0.99
    assert 1.3 < forth / back < 2
    assert posterior_of(model.conditioned_on(says("ada", "y -> x"))).proposal.edges == {("y", "x")}


def test_curves_and_a_product_leave_no_false_edge():
    rng = np.random.default_rng(12)
    a, b, *noise = rng.normal(size=(5, 1500))
    values = np.column_stack([a, b, a * b + noise[0], a**2 + noise[1], np.tanh(2 * a) + noise[2] / 2])
    proposal = of_sample(Sample(tuple(map(Variable, "abpqr")), values, relations="flexible")).proposal
    assert cpdag(replace(proposal, nodes=tuple("abpqr"))).directed >= {("a", "p"), ("b", "p")}
    assert {pair(*edge) for edge in proposal.edges} == {pair(*ends) for ends in ("ap", "bp", "aq", "ar")}


def test_categories_that_act_only_together_are_found_by_their_table():
    rng = np.random.default_rng(13)
    a, b, lone = rng.integers(3, size=(3, 1500))
    both = np.where(rng.random(1500) < 0.8, (a == b) + (a == 2) * (b == 0), rng.integers(2, size=1500))
    variables = tuple(Variable(name, "categorical", tuple("uvw")) for name in ("a", "b", "both", "lone"))
    values = np.column_stack([a, b, both, lone]).astype(float)
    assert (
        of_sample(Sample(variables, values, relations="flexible")).proposal.edges
        == dag("a -> both; b -> both").edges
    )


def test_the_weakest_visible_edge_is_about_an_even_bet():
    visible = posterior_of(
        model_of("a -> b -> c -> d; e; f", 1000, weights=signed_uniform(0.1, 0.4))
    ).weakest_visible
    assert 0.07 < visible < 0.13
    assert posterior_of(model_of("a -> b -> c -> d; e; f", 10_000)).weakest_visible < visible / 2


def test_ticks_are_asked_of_the_variable_whose_directions_are_open():
    posterior = posterior_of(model_of("hub -> a; hub -> b; hub -> c; u -> w; v -> w"))
    ticks = best_causes_question(posterior, set(), set())
    assert {ticks.variable, *ticks.candidates} <= {"hub", "a", "b", "c"}
    assert ticks.value_of_information > best_question(posterior, "ada", set()).value_of_information
    assert left_to_gain(posterior_of(model_of("x -> y")), set()) == pytest.approx(0.5, abs=0.05)


def test_slow_series_count_for_few_rows():
    steps = np.random.default_rng(7).normal(size=(1500, 6))
    for row in range(1, len(steps)):
        steps[row] += 0.95 * steps[row - 1]
    sample = Sample(tuple(map(Variable, "abcdef")), steps)
    assert len(posterior_of(Model(Data.of(Critic.of(sample)))).proposal.edges) >= 5
    assert of_sample(replace(sample, time_series=True)).edges.sum() < 2


def with_traits_of_sites(seed):
    """Ten sites each have an a and a b, which are unrelated but correlate at 0.5 by chance. Both affect c."""
    rng = np.random.default_rng(seed)
    a, other = np.linalg.qr(np.column_stack([np.ones(10), rng.normal(size=(10, 2))]))[0].T[1:] * 10**0.5
    site, noise = np.arange(2000) // 200, rng.normal(size=(6, 2000))
    a, b = a[site] + 0.05 * noise[0], (0.5 * a + 0.87 * other)[site] + 0.05 * noise[1]
    values = np.column_stack([a, b, 0.5 * (a + b) + noise[2], *noise[3:]])
    return Model(data_of(Critic.of(Sample(tuple(map(Variable, "abcdef")), values, runs=site))))


@pytest.mark.parametrize("seed", range(2))
def test_a_chance_association_of_sites_gets_no_edge_and_overrules_no_answer(seed):
    model = with_traits_of_sites(seed).conditioned_on(says("ada", "a -> c; b -> c"))
    posterior = posterior_of(model)
    assert posterior.proposal.edges == {("a", "c"), ("b", "c")}
    assert min(map(posterior.probability, posterior.proposal.edges)) > 0.7
    assert posterior.hidden_cause("a", "b") == 0


def test_an_effect_takes_a_direction_as_given_only_while_nobody_disputes_it():
    model = model_of("x -> y").conditioned_on(says("ada", "x -> y"))
    assert posterior_of(model.for_effect("x", "y")).affects(("y", "x")) == 0
    disputed = model.conditioned_on(says("bea", "y -> x")).for_effect("x", "y")
    assert posterior_of(disputed).affects(("y", "x")) == pytest.approx(0.5, abs=0.1)


def test_a_variable_that_few_rows_have_gets_no_chance_edges():
    rng = np.random.default_rng(8)
    values = rng.normal(size=(2000, 8))
    values[60:, 0] = np.nan
    assert not of_sample(Sample(tuple(map(Variable, "abcdefgh")), values)).proposal.edges


@pytest.mark.parametrize("generator", ["skewed", "curved", "pooled"])
def test_misfit_takes_no_rows_away(generator):
    sample = Setting(generator, 0.3, 1000, nodes=5).draw(np.random.default_rng(0))[1]
    assert data_of(Critic.of(sample)).n == 1000


@pytest.mark.parametrize("seed", range(3))
def test_skewed_noise_does_not_pass_for_curves(seed):
    truth, sample = Setting("skewed", 0.4, 1000, nodes=7).draw(np.random.default_rng(seed))
    found = {pair(*edge) for edge in of_sample(sample).proposal.edges}
    assert len(found ^ {pair(*edge) for edge in truth.edges}) <= 1


def test_categories_that_measurements_give_away_are_still_their_causes():
    rng = np.random.default_rng(14)
    kind, side = rng.integers(3, size=600), rng.integers(2, size=600)
    by_kind = np.array([[0, 4, 5], [3, 4, 0], [0, 1, 5], [0, 0, 4]]).T[kind]
    measured = by_kind + side[:, None] * [1.5, 2, 1, 2] + rng.normal(size=(600, 4))
    variables = (Variable("kind", "categorical", tuple("uvw")), Variable("side", "categorical", tuple("lr")))
    sample = Sample((*variables, *map(Variable, "abcd")), np.column_stack([kind, side, measured]))
    assert of_sample(sample).proposal.edges == {
        (cause, each) for cause in ("kind", "side") for each in "abcd"
    }


def test_chance_terms_call_for_no_reference_graph_and_one_curve_does():
    rng = np.random.default_rng(37)
    sample = simulate(random_dag(37, 0.1, rng), 800, rng)
    assert Critic.of(sample).correlations.terms
    assert not Data.of(Critic.of(sample)).flexible
    values = sample.values.copy()
    values[:, 0] += 0.3 * values[:, 0].std() * (values[:, 1] / values[:, 1].std()) ** 2
    assert Data.of(Critic.of(replace(sample, values=values))).flexible


def test_more_variables_than_rows_give_a_sparse_graph():
    values = np.random.default_rng(9).normal(size=(12, 20))
    posterior = posterior_of(
        Model(data_of(Critic.of(Sample(tuple(Variable(f"v{n}") for n in range(20)), values)))), 1
    )
    assert len(posterior.proposal.edges) <= 3


def test_starts_are_good_and_of_different_classes():
    rng = np.random.default_rng(10)
    truth = random_dag(8, 0.4, rng)
    critic = Critic.of(simulate(truth, 200, rng, signed_uniform(0, 0.6)))
    graphs = diverse_graphs(critic, Knowledge(), 4)
    assert len({cpdag(graph) for graph in graphs}) == 4
    assert critic.bic(graphs[0]) <= critic.bic(truth) + 2
    assert critic.bic(graphs[-1]) < min(critic.bic(graphs[0]) + 30, critic.bic(Graph.of(critic.names)))


def test_more_levels_than_rows_give_no_perfect_fits():
    variables = tuple(Variable(name, "categorical", tuple("abcde")) for name in "pqrstuvwxyz")
    values = np.random.default_rng(11).integers(5, size=(30, len(variables))).astype(float)
    assert len(posterior_of(Model(data_of(Critic.of(Sample(variables, values)))), 1).proposal.edges) <= 2


def test_marking_a_variable_as_curved_does_not_orient_its_straight_edges():
    chances = []
    for seed in range(5):
        values = simulate(dag("x -> y"), 2000, np.random.default_rng(seed)).values
        posterior = of_sample(Sample((Variable("x", curved=True), Variable("y")), values))
        chances.append(posterior.probability(("x", "y")))
    assert 0.25 < np.median(chances) < 0.75
