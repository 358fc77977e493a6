"""Columns that others determine: found in the file, or derived."""

import numpy as np
import pandas as pd
import pytest

from tests.tables.files import noise, notice, prepared, refusal

FRAME = noise(300, "abc").assign(mass=lambda frame: 70 + 9 * frame.a, tall=lambda frame: 1.7 + frame.b / 10)


def parts(frame, **spec):
    return {each.name: each.parts for each in prepared(frame, **spec).preparation.variables if each.parts}


@pytest.mark.parametrize(
    ("name", "values", "words", "found"),
    [
        ("z", FRAME.a + FRAME.b, "z = a + b in every row", ("a", "b")),
        ("gain", FRAME.b - FRAME.c, "gain = b - c in", ("b", "c")),
        ("z", ((FRAME.a + FRAME.b + FRAME.c) / 3).round(2), "z = 0.333 × a + 0.333 × b", ("a", "b", "c")),
        (
            "z",
            FRAME.b - FRAME.c,
            "b = c + z in every row. Which was computed from the others? For now that",
            None,
        ),
    ],
)
def test_a_sum_is_named_and_only_a_likely_result_is_assumed(name, values, words, found):
    frame = FRAME[["a", "b", "c"]].assign(**{name: values})
    frame.iloc[::7, 0] = np.nan
    assert words in notice(prepared(frame).preparation, "identity").message
    assert parts(frame) == ({name: found} if found else {})


def test_the_user_can_name_another_result_or_none():
    frame = FRAME[["a", "b"]].assign(z=FRAME.a + FRAME.b)
    answers = {each.label: each.data for each in prepared(frame).preparation.questions[0].choices}
    assert parts(frame, **answers["b"]) == {"b": ("a", "z")}
    assert parts(frame, **answers["None, or not sure"]) == {}
    assert not any(prepared(frame, **data).preparation.questions for data in answers.values())


def test_a_rounded_ratio_and_a_logarithm_are_named():
    frame = FRAME[["mass", "tall"]].assign(bmi=(FRAME.mass / FRAME.tall**2).round(1))
    assert "bmi = mass / tall^2 in" in notice(prepared(frame).preparation, "identity").message
    logged = FRAME[["mass", "c"]].assign(lm=np.log(FRAME.mass))
    assert "lm follows exactly from mass" in notice(prepared(logged).preparation, "identity").message


def test_a_logarithm_is_computed_from_its_number_until_that_is_denied():
    logged = FRAME[["mass", "c"]].assign(lm=np.log(FRAME.mass))
    assert parts(logged) == {"lm": ("mass",)}
    assert parts(logged, columns={"lm": {"computed": False}}) == {}
    assert parts(logged.iloc[:, ::-1].rename(columns={"lm": "logMass"})) == {"logMass": ("mass",)}


@pytest.mark.parametrize(
    "levels",
    [
        FRAME.mass < 60,
        FRAME.mass.round() >= 70,
        pd.cut(FRAME.mass, [0, 62, 70, 81, 200], labels=["light", "usual", "heavy", "very heavy"]).astype(
            str
        ),
    ],
)
def test_levels_that_are_ranges_of_a_rounded_number_are_computed_from_it_until_denied(levels):
    frame = FRAME[["c"]].assign(kind=levels, mass=FRAME.mass.round().mask(FRAME.b > 1.5))
    assert parts(frame) == {"kind": ("mass",)}
    yes, no = (each.data for each in prepared(frame).preparation.questions[0].choices)
    assert (parts(frame, **yes), parts(frame, **no)) == ({"kind": ("mass",)}, {})
    assert not any(prepared(frame, **data).preparation.questions for data in (yes, no))


def test_a_cause_that_sets_groups_apart_is_no_cut_of_its_effect():
    treated = FRAME.b > 0
    for effect in (FRAME.a + 7 * treated, (np.abs(9 * FRAME.a).round() + 1) * treated):
        assert parts(FRAME[["c"]].assign(treated=treated, effect=effect)) == {}
    law = np.arange(300) > 120
    assert parts(FRAME[["c"]].assign(law=law, output=np.abs(FRAME.a).cumsum())) == {}


def test_close_relations_and_growing_series_are_no_identities():
    rng = np.random.default_rng(0)
    close = FRAME[["a", "b"]].assign(z=FRAME.a + FRAME.b + rng.normal(0, 0.02, 300))
    growing = pd.DataFrame(rng.uniform(size=(300, 4)).cumsum(axis=0).round(2), columns=list("abcd"))
    for frame in (close, growing):
        assert "identity" not in [each.code for each in prepared(frame).preparation.notices]


def test_a_full_set_of_dummies_can_be_joined():
    soil = pd.Series(["clay", "loam", "sand"] * 100)
    frame = FRAME[["a"]].join(pd.get_dummies(soil, prefix="soil", dtype=int))
    (question,) = prepared(frame).preparation.questions
    sample = prepared(frame, **question.choices[1].data).sample
    assert sample.names == ("a", "soil")
    np.testing.assert_array_equal(sample.values[:, 1], soil.factorize()[0])


def test_derived_columns_agree_with_pandas_and_know_their_parts():
    frame = FRAME[["a", "b", "c"]].mask(np.random.default_rng(0).random((300, 3)) < 0.2)
    frame.loc[0, "b"] = 0
    frame = frame.dropna(how="all")
    expected = {
        "sum": frame.sum(axis=1, skipna=False),
        "mean": frame.mean(axis=1).where(frame.count(axis=1) > 1),
        "difference": frame.a - frame.b,
        "ratio": (frame.a / frame.b).replace([np.inf, -np.inf], np.nan),
    }
    for kind, values in expected.items():
        columns = ("a", "b", "c") if kind in ("sum", "mean") else ("a", "b")
        result = prepared(frame, derived=[{"name": "new", "kind": kind, "columns": columns}])
        np.testing.assert_allclose(result.sample.values[:, 3], values)
        assert (result.preparation.variables[3].parts, result.preparation.questions) == (columns, [])


def test_a_column_cannot_be_made_of_itself_or_of_words():
    for columns, words in ((["a", "new"], "come before it"), (["a", "word"], "needs numbers")):
        derived = [{"name": "new", "kind": "sum", "columns": columns}]
        assert words in refusal(prepared, FRAME.assign(word=["x", "y"] * 150), derived=derived).detail
