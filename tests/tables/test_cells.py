"""Numbers, times, levels and missing values."""

import numpy as np
import pytest

from tests.tables.files import column, noise, notice, read, spelled


def one_column(*cells, name="x", **options):
    return read(f"{name}\tother\n" + "".join(f"{cell}\tk\n" for cell in cells), **options)


@pytest.mark.parametrize(
    "cells",
    [
        ("1,234.5", "-12", "0.25"),
        ("1.234,5", "−12", "0,25"),
        ("1\u00a0234,5", "(12)", ",25"),
        ("1'234.5", "12-", "2.5E-01"),
        ("$1,234.50", "-$12", "０.２５"),
    ],
)
def test_spellings_of_numbers(cells):
    assert spelled(one_column(*cells))["x"] == ["1234.5", "-12", "0.25"]


def test_a_file_full_of_typographic_minus_signs_is_still_utf_8():
    assert spelled(one_column(*["−1", "−2", "−3"] * 50))["x"] == ["-1", "-2", "-3"] * 50


def test_a_number_that_reads_both_ways_is_asked_about():
    text = "a;b\n1.234;5\n12.500;6\n"
    point, comma = notice(read(text), "ambiguous_numbers").choices
    assert spelled(read(text)) == spelled(read(text.replace(".", ",")))
    assert spelled(read(text, **point.options))["a"] == ["1.234", "12.5"]
    assert spelled(read(text, **comma.options))["a"] == ["1234", "12500"]


def test_whole_numbers_beside_them_suggest_thousands():
    assert spelled(read("a;b\n2.174;5\n0;6\n"))["a"] == ["2174", "0"]


def test_missing_markers_leave_a_column_numeric():
    markers = ["*", "NA", "", "NaN", "NAN", "?", ".", "#N/A", "-9999", "-9999.0", "-999", "-999.9"]
    table = one_column(*markers, 1.5, 2.5)
    assert spelled(table)["x"] == [""] * len(markers) + ["1.5", "2.5"]
    assert column(table, "x").type == "continuous"


def test_a_marker_can_be_a_value():
    overruled = notice(one_column(1.5, -9999, 3.5), "missing_marker").choices[0].options
    assert spelled(one_column(1.5, -9999, 3.5, **overruled))["x"][1] == "-9999"
    assert spelled(one_column(-1010, -999, -985, 20))["x"][1] == "-999"


def test_none_and_na_survive_where_they_are_categories():
    assert spelled(one_column("None", "Mild", "NA", "Severe"))["x"] == ["None", "Mild", "", "Severe"]
    assert spelled(one_column("ZA", "NA", "BW", ""))["x"] == ["ZA", "NA", "BW", ""]
    assert spelled(read('"x","y"\n"NA",1\nNA,2\n"Gravel",3\n'))["x"] == ["NA", "", "Gravel"]
    assert spelled(one_column("ZA", "NA", "BW", missing={"x": ["NA"]}))["x"] == ["ZA", "", "BW"]


def test_numbers_too_large_to_square_are_missing_and_said():
    table = one_column(1, "inf", "1e300", 2.5)
    assert spelled(table)["x"] == ["1", "", "", "2.5"]
    assert "line 3" in notice(table, "stray_cells").message


def test_types():
    rng = np.random.default_rng(1)
    columns = {
        "yes": (rng.integers(2, size=200), "categorical"),
        "grade": (rng.integers(1, 6, 200), "ordinal"),
        "age": (rng.integers(18, 90, 200), "continuous"),
        "letter": (rng.choice(list("abcde"), 200), "categorical"),
        "children": (rng.choice(["0", "1", "2", "3+"], 200), "categorical"),
        "remark": ([f"note {k}" for k in range(200)], "text"),
    }
    table = read(noise(**{name: cells for name, (cells, _) in columns.items()}))
    assert [column(table, name).type for name in columns] == [kind for _, kind in columns.values()]


@pytest.mark.parametrize(
    "levels", [["low", "medium", "high"], ["<20", "20-30", "31-100", ">100"], ["9th", "10th"]]
)
def test_levels_come_in_their_natural_order(levels):
    assert column(one_column(*sorted(levels) * 3), "x").levels == levels


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31 13:30", "2024-01-31T13:30:00Z", "2024-01-31T13:30:00+02:00", "2024/01/31 13:30:00.000"),
        *(
            "31.01.2024 13:30",
            "31/01/2024 13:30",
            "1/31/24 1:30 PM",
            "31 Jan 2024 13:30",
            "31JAN2024:13:30:00",
        ),
        *("January 31, 2024 13:30", "202401311330", "20240131133000", "45322.5625"),
    ],
)
def test_spellings_of_times(cell):
    assert spelled(one_column(cell, cell, cell, name="date"))["date"] == ["2024-01-31 13:30"] * 3


def test_day_and_month_are_never_guessed():
    table = one_column("01/02/2024", "03/02/2024", "04/02/2024")
    day_first, month_first = (choice.options for choice in notice(table, "ambiguous_dates").choices)
    assert column(table, "x").type == "text"
    assert spelled(one_column("01/02/2024", **day_first))["x"] == ["2024-02-01"]
    assert spelled(one_column("01/02/2024", **month_first))["x"] == ["2024-01-02"]
    assert spelled(one_column("01/02/2024", "13/02/2024"))["x"] == ["2024-02-01", "2024-02-13"]


def test_a_date_takes_the_time_beside_it():
    table = read("date,time,x\n2024-02-28,23:30,1\n2024-02-28,24:00,2\n2024-02-30,00:30,3\n")
    assert spelled(table)["date"] == ["2024-02-28 23:30", "2024-02-29", ""]


def test_the_end_of_daylight_saving_keeps_rows_in_order():
    table = one_column("2023-10-29T02:30+02:00", "2023-10-29T02:00+01:00", "2023-10-29T02:30+01:00")
    assert list(np.diff(table.cells("x").values)) == [1800, 1800]


def test_measurements_that_look_like_dates_stay_numbers():
    assert column(one_column(20240131, 20240201, 20240202, name="income"), "income").numeric


def test_suspect_zeros_are_pointed_out_and_counts_are_not():
    rng = np.random.default_rng(1)
    pressure = np.where(np.arange(200) < 9, 0, rng.integers(60, 110, 200))
    table = read(
        noise(pressure=pressure, births=rng.poisson(4, 200), rain=rng.normal(0.5, size=200).clip(0).round(2))
    )
    assert "pressure is 0 in 9 rows" in notice(table, "suspect_values").message
    assert column(table, "pressure").n_missing == 0


def test_levels_that_differ_in_spelling_are_pointed_out():
    merge = notice(one_column("Oak", "Oak", "oak.", "Pine"), "similar_levels").choices[0].columns["x"].merge
    assert merge == {"oak.": "Oak"}


def test_a_transform_is_suggested_for_skewed_columns_only():
    table = read(noise(1000, c=lambda frame: np.exp(1.5 * frame.a), d=lambda frame: frame.c - 1))
    assert [each.suggested_transform for each in table.description.columns] == [None, None, "log", "rank"]


@pytest.mark.parametrize("name", ["date", "sampleDate", "visitdate", "DOB", "timestamp"])
def test_a_spreadsheets_day_numbers_are_dates(name):
    table = one_column(43831, 15726, 0, 45322.5, name=name)
    assert spelled(table)[name] == ["2020-01-01", "1943-01-20", "", "2024-01-31 12:00"]
    assert "43831 as 2020-01-01" in notice(table, "time_stamps").message


@pytest.mark.parametrize(
    ("name", "cells", "is_time"),
    [
        ("Day", (43831, 43832), True),
        ("time", (400, 43832), False),
        ("date", (1986, 1987), False),
        ("date", (20100, 21915), False),
        ("votes_for_candidate", (43831, 43832), False),
        ("cost_per_day", (43831, 43832), False),
    ],
)
def test_day_numbers_need_a_name_and_a_range_that_fit(name, cells, is_time):
    assert one_column(*cells, name=name).cells(name).is_time == is_time


def test_months_and_quarters_are_times_and_days_without_a_year_are_not():
    assert spelled(one_column("Oct-75", "Aug-77"))["x"] == ["1975-10-01", "1977-08-01"]
    assert spelled(one_column("Oct-15", "Nov-15", "Dec-15", "Jan-16"))["x"][-1] == "2016-01-01"
    assert spelled(one_column("1990Q1", "1990 Q4"))["x"] == ["1990-01-01", "1990-10-01"]
    assert not one_column("Oct-30", "Oct-31", "Nov-01").cells("x").is_time


def test_a_plain_reading_keeps_the_variables_of_a_first_release_bundle():
    for name, cells in {"sampleDate": (43831, 43832), "x": ("1990Q1", "1990Q2")}.items():
        assert not one_column(*cells, name=name, plain=True).cells(name).is_time


def test_a_top_coded_age_is_the_limit_and_grades_stay_levels():
    assert spelled(one_column(*range(60, 90), "90+"))["x"][-1] == "90"
    assert column(one_column(*["0", "1+", "2+"] * 4), "x").levels == ["0", "1+", "2+"]


def test_long_identifiers_keep_their_last_digits():
    frame = noise(40, subject=123456789012345670 + np.arange(40) // 2)
    for content in (frame, frame.to_parquet()):
        assert spelled(read(content))["subject"] == list(map(str, frame.subject))


@pytest.mark.parametrize(("n_points", "step"), [(15, 1), (30, 1), (100, 1), (15, 5), (15, 0.5), (48, 0.1)])
def test_evenly_spread_values_on_a_grid_have_a_flat_histogram(n_points, step):
    table = one_column(*np.tile((3 + step * np.arange(n_points)).round(1), 3), name="age")
    assert len(set(bars := column(table, "age").histogram)) == 1 < len(bars)
