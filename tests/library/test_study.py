import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import ThreadpoolController

import edgewise
from edgewise.client import EdgewiseNotice, Invalid, JobFailed
from edgewise.library.blas_threads import one_blas_thread
from tests.formats.programs import run

pytestmark = pytest.mark.filterwarnings("ignore::edgewise.client.EdgewiseNotice")

MODEL = "rain -> soil -> growth; rain -> growth"


def python_in(page):
    return re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[2] / page).read_text(encoding="utf-8"), re.DOTALL
    )


def test_the_readmes_six_lines_give_an_estimate_and_a_figure_with_nothing_of_the_server(tmp_path):
    [example] = python_in("README.md")
    assert len(example.strip().splitlines()) <= 6
    program = f"import os, sys; os.chdir({str(tmp_path)!r})\n{example}\nprint(*sys.modules)"
    printed = run(sys.executable, "-c", program)
    assert "Raising soil by 1 changes yield by" in printed
    assert (tmp_path / "graph.pdf").read_bytes().startswith(b"%PDF")
    assert not {"fastapi", "starlette", "sqlalchemy", "dbos"} & set(printed.split())


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(block for block in python_in("docs/library.md") if ".open(" not in block), {})
    assert edgewise.load("plots.edgewise.zip").view["edges"]


def test_a_file_is_saved_as_it_was_read_whatever_becomes_of_it(tmp_path):
    file = tmp_path / "plots.csv"
    edgewise.simulate(MODEL).to_csv(file, index=False)
    study = edgewise.Study(file)
    study.import_graph(MODEL)
    file.unlink()
    study.save(tmp_path / "saved.zip")
    assert edgewise.load(tmp_path / "saved.zip").score == study.score


def test_a_bundle_without_its_table_takes_her_copy(tmp_path):
    study = edgewise.Study(table := edgewise.simulate(MODEL))
    study.import_graph(MODEL)
    study.save(tmp_path / "saved.zip", data=False)
    assert edgewise.load(tmp_path / "saved.zip", table).score == study.score
    (tmp_path / "saved.zip").write_text("rain,soil")
    with pytest.raises(Invalid, match="not an Edgewise bundle"):
        edgewise.load(tmp_path / "saved.zip")


def test_columns_do_not_change_with_the_model():
    table = edgewise.simulate(MODEL)
    studies = [
        edgewise.Study(each)
        for each in (table, table.assign(growth=np.where(table.growth > 0, "tall", "short")))
    ]
    empty = list(studies[0].coefficients())
    for study in studies:
        study.import_graph(MODEL)
    linear, logistic = (study.effect("soil", "growth") for study in studies)
    assert list(linear) == list(logistic)
    assert linear.odds_ratio_estimate.isna().all() and logistic.odds_ratio_estimate.notna().all()
    assert list(studies[0].coefficients()) == list(studies[1].coefficients()) == empty


def test_a_notice_is_a_warning_about_her_own_line():
    study = edgewise.Study(edgewise.simulate(MODEL))
    with pytest.warns(EdgewiseNotice, match="not the causal effect") as told:
        study.import_graph(MODEL)
        study.effect("soil", "growth", adjust=[])
    assert {warning.filename for warning in told} == {__file__}


def test_threads_share_a_study_and_lose_no_edit():
    names = [f"v{number}" for number in range(8)]
    study, edges = edgewise.Study(edgewise.simulate(" -> ".join(names), 200)), list(combinations(names, 2))

    def edit(edge):
        study.add(*edge)
        study.associations()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(edit, edges))
    assert set(study.graph.edges) == set(edges)
    assert study.history().number.tolist() == list(range(1, len(edges) + 2))


def test_searches_in_threads_find_what_they_find_alone():
    def search(seed):
        table = edgewise.simulate("a -> c <- b; c -> d -> f; e -> f; b -> e", 500, seed)
        return edgewise.Study(table).discover("ges", progress=False).edges.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, range(4))) == list(map(search, range(4)))


def test_a_cancelled_search_raises_and_is_in_the_history():
    study = edgewise.Study(edgewise.simulate(MODEL))
    with study._local.study.journal.lock:
        job = study.start_discovery("tabu")
        job.cancel()
    with pytest.raises(JobFailed, match="cancelled"):
        job.wait()
    assert study.history().kind.tolist() == ["created", "job_started", "job_cancelled"]


def test_the_pages_server_needs_no_signal_to_stop():
    study = edgewise.Study(edgewise.simulate(MODEL))
    # The server inherits the mask, and is closed while it is still starting.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGINT})
    try:
        study.open(browser=False)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    server = study._page._child
    study.close()
    assert server.returncode == 0


def test_a_column_that_is_left_out_is_told_of_once():
    with pytest.warns(EdgewiseNotice) as told:
        edgewise.Study(edgewise.simulate(MODEL).assign(country="Chile"))
    assert sum("country" in str(warning.message) for warning in told) == 1


@pytest.mark.parametrize("cell", [1 + 2j, b"caf\xe9"])
def test_a_column_that_no_table_can_hold_is_refused_by_name(cell):
    with pytest.raises(Invalid, match="odd holds"):
        edgewise.Study(edgewise.simulate(MODEL).assign(odd=cell))


def test_pandas_own_kinds_of_columns_keep_their_meaning():
    table = edgewise.simulate(MODEL, 120).assign(
        age=pd.cut(np.arange(120) * 7 % 15, [-1, 4, 9, 14]),
        farm=pd.Categorical([30, 10, 20] * 40),
        month=pd.period_range("2001-01", periods=120, freq="M"),
    )
    early = {"column": "month", "op": "lt", "value": "2006-01-01"}
    view = edgewise.Study(table, variables=["rain", "age", "farm"], filters=[early]).view
    assert [(each["type"], each["levels"]) for each in view["variables"][1:]] == [
        ("ordinal", ["(-1, 4]", "(4, 9]", "(9, 14]"]),
        ("categorical", ["10", "20", "30"]),
    ]
    assert view["n_rows"] == 60


def test_a_call_of_dagitty_with_no_model_is_refused():
    with pytest.raises(Invalid, match="empty"):
        edgewise.Study().import_graph('dagitty("")')


def test_her_own_number_of_blas_threads_comes_back_when_the_last_call_ends():
    blas = ThreadpoolController().select(user_api="blas")

    def threads():
        return {library["num_threads"] for library in blas.info()}

    with blas.limit(limits=2):
        with one_blas_thread():
            with one_blas_thread():
                assert threads() == {1}
            assert threads() == {1}
        assert threads() == {2}
