"""One suite for `Study` and for a served `Session`: the same calls give the same results, warnings and errors."""

import warnings

import numpy as np
import pandas as pd
import pytest

import edgewise
from edgewise.client import EdgewiseError, Session
from edgewise.client.methods import StudyMethods
from edgewise.operations import all_operations

MODEL = "lottery -> soil; rain -> soil -> growth; rain -> growth; growth -> fruit"
ORDER = ["lottery", "rain", "soil", "growth", "fruit"]
# These differ between any two sessions too.
OWN = {"id", "at", "author", "voice", "found_at", "job_id", "dataset_id", "other_session"}


def plots():
    table = edgewise.simulate(MODEL, 400)[ORDER]
    table["fruit"] = np.where(table.fruit > 0, "yes", "no")
    table.loc[::50, "rain"] = np.nan
    return table


def expert(x, y):
    return "x_causes_y" if ORDER.index(x) < ORDER.index(y) else "y_causes_x"


def by_hand(study):
    yield study.add("rain", "soil", note="It wets the ground")
    yield study.add("growth", "soil")
    yield study.reverse("growth", "soil")
    yield study.add("rain", "growth", kind="two_headed")
    yield study.remove("rain", "soil")
    yield study.undo()
    yield study.undo()
    yield study.redo()
    yield study.set_knowledge(tiers=[["soil"], ["rain"]], required=[("growth", "fruit")])
    yield study.set_data(variables=ORDER[1:], locked_share=0.2)
    yield study.change("POST", "/restore", step=1)
    yield study.set_data(plots()[:300])
    yield study.refresh()
    yield from (study.view, study.score, study.edges, list(study.graph.edges), study.history())
    yield from (study.neighbours(), study.associations(), study.diagnosis(), study.export("tetrad"))
    yield study.relations()
    yield study.edit_with_lists("add", "lottery", "fruit", note="A guess")


def ranked(study):
    yield study.question()
    yield study.run_loop(expert)
    yield study.answer("soil", "growth", "neither", confidence="guess")
    yield from (study.edges, study.history(), study.get("/panel"))


def guided(study):
    yield study.run_loop(expert, limit=4)
    yield study.answer("lottery", "rain", "neither")
    yield study.proposal()
    yield study.accept_proposal()
    yield from (study.edges, study.effect_spread("soil", "growth"))
    yield from (study.subgroups("rain", "soil", "growth"), study.dose_response("soil", "growth"))
    yield study.mediation("rain", "fruit")
    yield study.answer_order("lottery", ["soil", "growth"], confidence="likely")
    yield study.answer_causes("fruit", {"growth": True, "lottery": False})
    yield study.add_hidden_cause("weather", ["rain", "fruit"])
    yield study.remove("growth", "fruit")
    yield from (study.screen(), study.proposal())
    yield study.let_go("growth", "fruit")
    yield study.answer_order("fruit", "lottery", "soil", confidence="certain")
    yield from (study.set_graph([("soil", "lottery")]), study.discover("tabu", progress=False).edges.tolist())


def effects(study):
    yield study.import_graph(MODEL)
    yield study.choose_effect("soil", "growth")
    yield from (study.adjustment_sets(), study.instruments(), study.doubts(), study.coefficients())
    yield from (study.effect(), study.effect(adjust=[]), study.effect("soil", "fruit", level="no"))
    yield study.set_graph([("soil", "growth")])
    yield study.export("r")


def starts(study):
    yield study.discover("tabu", progress=False).drop(columns="id")
    yield study.stability(runs=10, progress=False)
    yield study.start_discovery({"name": "pc", "alpha": 0.2}).wait(progress=False)
    yield study.adopt(study.candidates().id[0])
    yield from (study.edges, study.history().summary.tolist())


def every_plain_read(study):
    study.import_graph(MODEL)
    study.choose_effect("soil", "growth")
    for operation in all_operations():
        needs_nothing = all(
            each.name == "query" or each.default is not each.empty for each in operation.parameters
        )
        if operation.method == "GET" and needs_nothing and operation.returns.__name__ != "Export":
            yield attempt(study.get, operation.path)


def refusals(study):
    study.add("rain", "soil")
    for call, *arguments in [
        (study.add, "soil", "rain"),
        (study.edit_with_lists, "add", "soil", "rain"),
        (study.edit_with_lists, "turn", "rain", "soil"),
        (study.add, "rian", "growth"),
        (study.add, " ", "growth"),
        (study.answer, "rain", "soil", "yes"),
        (study.effect,),
        (study.effect, "soil", "growth", "indirectly"),
        (study.neighbours, -1),
        (study.export, "docx"),
        (study.discover, "magic"),
        (study.adopt, "nothing"),
        (study.import_graph, "a -> -> b"),
        (study.redo,),
        (study.set_data, pd.DataFrame()),
        (study.set_data, [1, 2]),
        (study.get, "/pair"),
        (study.get, "/steps/0"),
        (study.get, "/steps/99"),
        (lambda: study.set_data(varibles=["rain"]),),
        (lambda: study.set_data(variables=["snow"]),),
    ]:
        refused = attempt(call, *arguments)
        assert isinstance(refused, tuple), (call, arguments)
        yield refused


SCRIPTS = [by_hand, ranked, guided, effects, starts, every_plain_read, refusals]


def attempt(call, *arguments):
    try:
        return call(*arguments)
    except EdgewiseError as error:
        return type(error).__name__, error.code, str(error)


def comparable(value):
    match value:
        case pd.DataFrame():
            return [list(value), comparable(value.to_dict("records")), comparable(value.attrs)]
        case dict():
            return {key: comparable(each) for key, each in value.items() if key not in OWN}
        case list() | tuple():
            return list(map(comparable, value))
        case float():
            return f"{round(value, 9) + 0:.6g}"
    return value


def results_of(script, start):
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        # The collector may close an earlier test's sockets at any moment.
        warnings.simplefilter("ignore", ResourceWarning)
        study = start(plots(), name="Plots", strategy="guided" if script is guided else "ranked")
        results = list(map(comparable, script(study)))
    return results, [str(warning.message) for warning in told]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_study_does_what_a_session_does(script, client, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    local, local_warnings = results_of(script, edgewise.Study)
    served, served_warnings = results_of(script, client.create_session)
    for here, there in zip(local, served, strict=True):
        assert here == there
    assert local_warnings == served_warnings


def test_the_scripts_use_every_shared_method_and_a_session_adds_only_the_servers():
    def public(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert public(StudyMethods) <= {name for script in SCRIPTS for name in script.__code__.co_names}
    assert public(Session) - public(edgewise.Study) == {"url", "share"}


@pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")
def test_a_study_goes_to_a_lab_and_comes_back_with_its_answers_still_hers(client, tmp_path):
    study = edgewise.Study(plots(), strategy="ranked")
    study.run_loop(expert)
    study.save(tmp_path / "there.zip")
    session = client.import_bundle(tmp_path / "there.zip")
    assert (session.score, set(session.graph.edges)) == (study.score, set(study.graph.edges))
    session.add("lottery", "fruit", kind="two_headed")
    session.export("bundle", tmp_path / "back.zip", data=True)
    back = edgewise.load(tmp_path / "back.zip")
    assert back.edges.equals(session.edges)
    assert {answer["mine"] for answer in back.get("/answers")["answers"]} == {True}


@pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")
@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize("columns", [ORDER, ORDER[:-1]], ids=["with levels", "numbers"])
def test_an_edit_with_its_lists_is_the_three_calls_in_one(served, columns, client):
    start = client.create_session if served else edgewise.Study
    at_once, in_turn = start(plots()[columns]), start(plots()[columns])
    for op, source, target in [
        ("add", "rain", "soil"),
        ("add", "growth", "soil"),
        ("reverse", "growth", "soil"),
        ("remove", "rain", "soil"),
    ]:
        lists = at_once.edit_with_lists(op, source, target, note="Why not")
        getattr(in_turn, op)(source, target, note="Why not")
        assert comparable(lists) == comparable([in_turn.neighbours(), in_turn.associations()])
        assert comparable(at_once.view) == comparable(in_turn.view)
    assert comparable(at_once.history()) == comparable(in_turn.history())


def test_a_drawing_has_no_lists_and_stays_as_it_was():
    study = edgewise.Study()
    study.set_graph([("rain", "soil")])
    assert attempt(study.edit_with_lists, "remove", "rain", "soil")[:2] == ("Invalid", "no_data")
    assert len(study.get("")["edges"]) == 1


def test_one_frames_header_is_not_anothers():
    study = edgewise.Study(plots())
    study.neighbours().columns.name = "mine"
    assert study.neighbours().columns.name is None
