"""The exported scripts run, and reach the estimate that the session gives."""

import numpy as np
import pytest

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
    *_, low, high = rscript("script.R", "rows.csv", needs=["dagitty", "sandwich"], folder=tmp_path).split()
    assert float(high) - float(low) == pytest.approx(ours["high"] - ours["low"], rel=0.02)


def test_the_r_script(folder):
    path, ours = folder
    printed = rscript("script.R", "rows.csv", needs=["dagitty", "sandwich"], folder=path)
    assert list(map(float, printed.split()[-3:])) == pytest.approx(
        [ours[key] for key in ("estimate", "low", "high")]
    )


def test_the_dowhy_script(folder):
    path, ours = folder
    printed = run("", "script.py", "rows.csv", variable="EDGEWISE_DOWHY_PYTHON", folder=path)
    assert float(printed.split()[-1]) == pytest.approx(ours["estimate"])


def test_rows_hold_no_formula(folder):
    text = (folder[0] / "rows.csv").read_text().split(",")
    assert not [cell for cell in text if cell.lstrip('"\n').startswith("=")]
