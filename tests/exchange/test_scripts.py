"""The exported scripts run, and reach the estimate that the session gives."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.effects.panels import TWO_WAY, staggered
from tests.formats.programs import rscript, run
from tests.sessions import ok, start, table

X, Y, Z = "=SUM(A1)", 'it\'s \\ "y"', "age\ngroup'); stop('"


@pytest.fixture
def folder(api, tmp_path):
    rows = table("z -> x -> y; z -> y", rows=300)
    rows["z"] = np.where(rows.z > 0, '=old"', "NA2")
    rows.loc[:4, "x"] = np.nan
    session = start(api, rows, columns={"x": {"name": X}, "y": {"name": Y}, "z": {"name": Z}})
    edges = [{"source": source, "target": target} for source, target in ((Z, X), (Z, Y), (X, Y))]
    ok(session.change("PUT", "/graph", edges=edges))
    ok(session.change("PUT", "/query", exposure=X, outcome=Y))
    return tmp_path, exported(session, tmp_path)


def exported(session, path):
    """Save the scripts and the rows, and give the session's own estimate."""
    for format, name in {"r": "script.R", "python": "script.py", "rows": "rows.csv"}.items():
        response = session.client.get(f"{session.url}/export", params={"format": format})
        (path / name).write_bytes(response.content)
    return session.get("/effect")["contrasts"][0]["adjusted"]


def test_the_r_script_clusters_its_errors_as_the_session_does(api, tmp_path):
    site = np.repeat(np.arange(30), 20)
    rows = table("x -> y", rows=30).iloc[site].reset_index(drop=True) + 0.2 * table("x; y", rows=600, seed=2)
    rows = rows.assign(site=[f"s{each}" for each in site], x=rows.x.mask(rows.index < 3))
    session = start(api, rows, variables=["x", "y"], rows="independent", group_by=["site"])
    ok(session.change("PUT", "/graph", text="x [e] y [o] x -> y", format="dagitty"))
    ours = exported(session, tmp_path)
    *_, low, high = rscript("script.R", "rows.csv", needs=["dagitty"], folder=tmp_path).split()
    assert float(high) - float(low) == pytest.approx(ours["high"] - ours["low"], rel=0.02)


def test_the_r_script(folder):
    path, ours = folder
    printed = rscript("script.R", "rows.csv", needs=["dagitty"], folder=path)
    assert list(map(float, printed.split()[-3:])) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")]
    )


def test_the_python_script(folder):
    path, ours = folder
    printed = run("", "script.py", "rows.csv", variable="EDGEWISE_DOWHY_PYTHON", folder=path)
    assert float(printed.split()[-1]) == pytest.approx(ours["estimate"])


def test_rows_hold_no_formula(folder):
    text = (folder[0] / "rows.csv").read_text().split(",")
    assert not [cell for cell in text if cell.lstrip('"\n').startswith("=")]


def survey():
    """Curved confounding, and a column for every kind of end."""
    rng = np.random.default_rng(4)
    z, w, a, b, c = rng.standard_normal((5, 1500))
    arm = np.where(rng.random(1500) < expit(z**2 - 1), "drug", "care")
    grade = np.digitize(0.4 * z**2 + c, [0, 1])
    dose = 0.5 * z**2 + w + a
    relay = dose + b
    score = (arm == "drug") * (1 + z**2 / 2) + z**2 + 0.5 * relay + 0.3 * grade + rng.standard_normal(1500)
    rows = pd.DataFrame({"z": z, "w": w, "arm": arm, "dose": dose, "relay": relay, "score": score})
    cured = np.where(score + rng.logistic(size=1500) > 2, "yes", "no")
    lost = rng.random(1500) < expit(z - 2)
    return rows.assign(
        packs=np.take([0, 5, 20], grade),
        cured=cured,
        late=(score + w).round(3) + np.where(lost, np.nan, 0),
        weight=rng.uniform(1, 3, 1500),
    )


def printed_effect(language, folder, monkeypatch):
    """The first contrast's estimate, low and high."""
    if language == "r":
        printed = rscript("script.R", "rows.csv", needs=["dagitty"], folder=folder)
        return [float(each) for each in printed.split("high\n")[-1].splitlines()[0].split()[-3:]]
    monkeypatch.setattr(sys, "argv", ["script.py", str(folder / "rows.csv")])
    return list(runpy.run_path(str(folder / "script.py"))["effects"].iloc[0])


ESTIMANDS = {
    "treated": ("z -> arm -> score; z -> score", {"exposure": "arm", "target": "treated"}),
    "overlap, a level": (
        "z -> arm -> cured; z -> cured",
        {"exposure": "arm", "outcome": "cured", "level": "no", "target": "overlap"},
    ),
    "a trend, with gaps": ("z -> packs -> late; z -> late", {"exposure": "packs", "outcome": "late"}),
    "direct slope": ("z -> dose -> relay -> score; z -> score; dose -> score", {"effect": "direct"}),
    "partialled out": ("z -> dose -> score; z -> score", {"target": "overlap"}),
    "logistic": ("z -> dose -> cured; z -> cured", {"outcome": "cured", "estimator": "regression"}),
    "instrument": ("w -> dose -> score; dose <-> score", {"instrument": "w"}),
    "front door": ("dose -> relay -> score; dose <-> score", {"estimator": "front_door"}),
}


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("case", ESTIMANDS)
def test_a_script_estimates_the_stored_estimand(api, tmp_path, monkeypatch, case, language):
    graph, estimand = ESTIMANDS[case]
    session = start(api, survey(), weights="weight", columns={"packs": {"type": "ordinal"}})
    ok(session.change("PUT", "/graph", text=graph, format="dagitty"))
    ok(session.change("PUT", "/query", **{"exposure": "dose", "outcome": "score"} | estimand))
    ours = exported(session, tmp_path)
    estimate, low, high = printed_effect(language, tmp_path, monkeypatch)
    same_formula = "estimator" in estimand or "instrument" in estimand
    assert estimate == pytest.approx(
        ours["estimate"], abs=ours["standard_error"] * (0.05 if same_formula else 1.5)
    )
    assert high - low == pytest.approx(ours["high"] - ours["low"], rel=0.05 if same_formula else 0.4)


def bent_or_incomplete():
    rng = np.random.default_rng(6)
    z, v, lab, hidden, a, b, c = rng.standard_normal((7, 2000))
    w = 0.5 * (z**2 + z * v) + a
    x, u = w + hidden + b, hidden + a
    m, dose = u + 0.3 * u**2 + b, lab + a
    ill = 0.5 * dose + lab + c
    return pd.DataFrame(
        {"z": z, "v": v, "w": w, "x": x, "y": 0.5 * x + hidden + z**2 + z * v + c}
        | {"u": u, "m": m, "far": 0.5 * m + hidden**2 + c, "dose": dose}
        | {"ill": np.where(rng.random(2000) < expit(dose / 2 - 2), np.nan, ill)}
        | {"lab": np.where(rng.random(2000) < expit(ill * np.sign(dose) - 2), np.nan, lab)}
    )


MENDED = {
    "instrument": (
        "w -> x -> y; x <-> y; z -> w; z -> y; v -> w; v -> y",
        {"exposure": "x", "outcome": "y", "instrument": "w"},
        "bends and products chosen",
    ),
    "front door": (
        "u -> m -> far; u <-> far",
        {"exposure": "u", "outcome": "far", "estimator": "front_door"},
        "the curve of u",
    ),
    "gaps": ("lab -> dose -> ill; lab -> ill", {"exposure": "dose", "outcome": "ill"}, "The gaps in lab"),
}


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("case", MENDED)
def test_scripts_and_report_allow_for_curves_and_gaps_as_the_session_does(
    api, tmp_path, monkeypatch, case, language
):
    graph, estimand, told = MENDED[case]
    session = start(api, bent_or_incomplete())
    ok(session.change("PUT", "/graph", text=graph, format="dagitty"))
    ok(session.change("PUT", "/query", **estimand))
    ours = exported(session, tmp_path)
    assert ours["estimate"] == pytest.approx(0.5, abs=3 * ours["standard_error"])
    assert printed_effect(language, tmp_path, monkeypatch)[0] == pytest.approx(
        ours["estimate"], abs=ours["standard_error"]
    )
    assert told in api.get(f"{session.url}/report").text


def results_of(language, folder, monkeypatch):
    """The script's `effects` and `subgroups`, each as rows of estimate, low and high, and its `p_values`."""
    if language == "python":
        monkeypatch.setattr(sys, "argv", ["script.py", str(folder / "rows.csv")])
        found = runpy.run_path(str(folder / "script.py"))
        return np.array(found["effects"]), np.array(found["subgroups"]), list(found["p_values"].values())
    with (folder / "script.R").open("a") as script:
        script.write('cat("@", t(effects), "@", t(subgroups), "@", p_values)')
    printed = rscript("script.R", "rows.csv", needs=["dagitty"], folder=folder)
    effects, subgroups, p_values = (np.array(part.split(), float) for part in printed.split("@")[-3:])
    return effects.reshape(-1, 3), subgroups.reshape(-1, 3), list(p_values)


def ends(contrasts):
    """An end that is missing is unbounded."""
    found = [each["adjusted"] for each in contrasts]
    return np.array([(each["estimate"], each["low"] or -np.inf, each["high"] or np.inf) for each in found])


BY_SUBGROUP = {
    "quarters": (
        "z -> packs -> score; z -> score",
        {"exposure": "packs", "by": "w", "estimator": "regression"},
    ),
    "levels": ("arm -> dose -> score; arm -> score", {"by": "arm", "estimator": "regression"}),
    "doubly robust": ("z -> arm -> score; z -> score; w -> score", {"exposure": "arm", "by": "w"}),
}


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("case", BY_SUBGROUP)
def test_a_script_estimates_the_subgroups_and_tests_their_difference(
    api, tmp_path, monkeypatch, case, language
):
    graph, estimand = BY_SUBGROUP[case]
    session = start(api, survey(), weights="weight", columns={"packs": {"type": "ordinal"}})
    ok(session.change("PUT", "/graph", text=graph, format="dagitty"))
    ok(session.change("PUT", "/query", **{"exposure": "dose", "outcome": "score"} | estimand))
    exported(session, tmp_path)
    _, theirs, p_values = results_of(language, tmp_path, monkeypatch)
    effect = session.get("/effect")
    ours = ends(each for group in effect["subgroups"] for each in group["contrasts"])
    assert theirs.shape == ours.shape
    widths = ours[:, 2:] - ours[:, 1:2]
    assert (np.abs(theirs - ours) < widths * (0.01 if "estimator" in estimand else 0.5)).all()
    if "estimator" in estimand:
        assert p_values == pytest.approx(
            [each["subgroups_p_value"] for each in effect["contrasts"]], rel=0.05
        )


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("kind", ["number", "levels", "clustered"])
def test_a_script_gives_anderson_and_rubins_interval(api, tmp_path, monkeypatch, kind, language):
    """The instrument is weak in the north and moves nothing in the south, so Wald's intervals are far off."""
    rng = np.random.default_rng(3)
    w, hidden, a, b = rng.standard_normal((4, 1200))
    north = np.arange(1200) % 2 == 0
    x = 0.3 * w * north + hidden + a
    rows = pd.DataFrame({"w": w, "x": x, "y": x + 2 * hidden + b, "side": np.where(north, "north", "south")})
    if kind == "levels":
        rows["w"] = np.take(["oak", "elm", "ash"], np.digitize(w, [-0.5, 0.5]))
    grouping = {"group_by": ["site"] if kind == "clustered" else [], "rows": "independent"}
    session = start(api, rows.assign(site=np.arange(1200) // 10), variables=list(rows), **grouping)
    ok(session.change("PUT", "/graph", text="w -> x -> y; x <-> y", format="dagitty"))
    ok(session.change("PUT", "/query", exposure="x", outcome="y", instrument="w", by="side"))
    exported(session, tmp_path)
    whole, subgroups, _ = results_of(language, tmp_path, monkeypatch)
    effect = session.get("/effect")
    ours = ends([*effect["contrasts"], *(group["contrasts"][0] for group in effect["subgroups"])])
    assert np.vstack([whole, subgroups]) == pytest.approx(ours, abs=0.03)
    estimate, low, high = whole[0]
    assert estimate - low > 1.3 * (high - estimate)
    assert list(subgroups[1, 1:]) == [-np.inf, np.inf]


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_script_takes_the_subgroups_of_a_series_as_series(api, tmp_path, monkeypatch, language):
    rows = table("x -> y; z", rows=1200).rolling(4, min_periods=1).sum()
    session = start(api, rows.assign(z=np.where(rows.index % 400 < 200, "wet", "dry")), rows="time_series")
    ok(session.change("PUT", "/graph", text="x -> y", format="dagitty"))
    ok(session.change("PUT", "/query", exposure="x", outcome="y", by="z", estimator="regression"))
    exported(session, tmp_path)
    _, theirs, _ = results_of(language, tmp_path, monkeypatch)
    ours = ends(group["contrasts"][0] for group in session.get("/effect")["subgroups"])
    assert theirs[:, 0] == pytest.approx(ours[:, 0])
    assert theirs[:, 2] - theirs[:, 1] == pytest.approx(ours[:, 2] - ours[:, 1], rel=0.3)


WANDERING = {
    "adjusted": ("z -> x -> y; z -> y", {}),
    "instrument": ("z -> x -> m; x <-> m", {"outcome": "m", "instrument": "z"}),
    "front door": ("x -> m -> y; x <-> y", {"estimator": "front_door"}),
}


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("case", WANDERING)
def test_a_script_adjusts_for_the_step_before_where_series_wander(api, tmp_path, monkeypatch, case, language):
    rows = table("z -> x -> m -> y; z -> y", rows=600).cumsum().assign(site=np.repeat(["a", "b"], 300))
    rows.loc[[7, 90], "x"] = np.nan
    graph, estimand = WANDERING[case]
    session = start(api, rows, variables=list("zxmy"), rows="time_series", group_by=["site"])
    ok(session.change("PUT", "/graph", text=graph, format="dagitty"))
    ok(session.change("PUT", "/query", **{"exposure": "x", "outcome": "y"} | estimand))
    ours = exported(session, tmp_path)
    assert "previous value" in api.get(f"{session.url}/report").text
    assert printed_effect(language, tmp_path, monkeypatch) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")], abs=ours["standard_error"] / 10
    )


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize("absent", [False, True])
def test_a_script_adjusts_for_a_trend(api, tmp_path, monkeypatch, absent, language):
    rows = table("x; y", rows=90).add(np.linspace(0, 8, 90), axis=0)
    rows.loc[30:39, "x"] = np.nan
    if absent:
        rows = rows.assign(date=np.datetime64("2020-01-01") + np.arange(90)).drop(range(25, 65))
    session = start(api, rows, rows="time_series")
    ok(session.change("PUT", "/graph", text="x [e] y [o] x -> y", format="dagitty"))
    ours = exported(session, tmp_path)
    assert ours["low"] < 0 < ours["high"]
    assert printed_effect(language, tmp_path, monkeypatch) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")], abs=1e-6
    )


@pytest.mark.parametrize("language", ["r", "python"])
@pytest.mark.parametrize(
    ("adopters", "first", "estimator"), [(12, 0, None), (25, 1, None), (1, 0, None), (12, 0, "regression")]
)
def test_a_script_holds_a_panels_groups_and_periods_fixed(
    api, tmp_path, monkeypatch, adopters, first, estimator, language
):
    rows, _ = staggered(np.random.default_rng(1), adopters)
    session = start(api, rows.assign(x=rows.x ^ first))
    ok(session.change("PUT", "/graph", text=TWO_WAY, format="dagitty"))
    ok(session.change("PUT", "/query", exposure="x", outcome="y", estimator=estimator))
    ours = exported(session, tmp_path)
    assert ("difference in differences" in api.get(f"{session.url}/report").text) == (not estimator)
    assert printed_effect(language, tmp_path, monkeypatch) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")], abs=ours["standard_error"] / 20
    )


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_script_allows_for_the_shocks_that_a_panel_shares(api, tmp_path, monkeypatch, language):
    country, year = np.divmod(np.arange(750), 25)
    rows = table("x -> y", rows=750) + table("x; y", rows=25, seed=3).iloc[year].to_numpy()
    session = start(
        api, rows.assign(country=[f"c{each}" for each in country], year=1990 + year), variables=["x", "y"]
    )
    ok(session.change("PUT", "/graph", text="x -> y", format="dagitty"))
    ok(session.change("PUT", "/query", exposure="x", outcome="y", estimator="regression"))
    ours = exported(session, tmp_path)
    assert ours["standard_error"] > 2 * 750**-0.5
    assert printed_effect(language, tmp_path, monkeypatch) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")]
    )
