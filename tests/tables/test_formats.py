"""Workbooks, Parquet, statistics packages and archives."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from edgewise.tables.reading import Limits, screen
from edgewise.tables.reading.raw import damaged
from tests.tables.files import column, notice, read, refusal, spelled

FRAME = pd.DataFrame(
    {
        "day": pd.to_datetime(
            ["2024-01-02 00:00", "2024-01-03 12:30", "2024-01-04 00:00", "2024-01-05 00:00"]
        ),
        "mass": [1.234, np.nan, -9999, 4.5],
        "tree": ["oak", "pine", "None", "oak"],
    }
)


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return file.getvalue()


WRITERS = {
    "xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda path: FRAME.to_excel(path, index=False),
    "parquet": FRAME.to_parquet,
    "dta": lambda path: FRAME.to_stata(path, write_index=False),
    "new.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv(index=False).encode())),
    "zip": lambda path: path.write_bytes(zipped(data_csv=FRAME.to_csv(index=False), README_txt="Hello")),
}


@pytest.fixture(params=WRITERS)
def content(request, tmp_path):
    path = tmp_path / f"table.{request.param}"
    WRITERS[request.param](path)
    return path.read_bytes()


def test_every_format_gives_the_same_table(content):
    assert spelled(read(content)) == {
        "day": ["2024-01-02", "2024-01-03 12:30", "2024-01-04", "2024-01-05"],
        "mass": ["1.234", "", "", "4.5"],
        "tree": ["oak", "pine", "None", "oak"],
    }


def test_a_file_cut_short_is_refused(content):
    assert refusal(read, content[: len(content) // 3]).code == "unreadable_file"


def test_the_unpacked_size_is_limited(content):
    assert refusal(read, content, Limits(max_unpacked_bytes=50)).code == "unpacked_too_large"


def test_want_of_memory_is_not_taken_for_damage():
    with pytest.raises(MemoryError), damaged("Parquet", pa.ArrowException):
        raise pa.ArrowMemoryError


def test_a_zip_is_refused_before_it_is_stored_unless_another_member_might_be_read():
    limits = Limits(max_unpacked_bytes=1000)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("large.csv", "1,2\n" * 300)
    assert refusal(screen, io.BytesIO(file.getvalue()), limits).code == "unpacked_too_large"
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("small.csv", "1,2\n")
    screen(io.BytesIO(file.getvalue()), limits)


def test_a_gzip_file_with_a_garbled_middle_is_refused():
    packed = gzip.compress(b"a,b\n" + b"1,2\n" * 1000)
    screen(io.BytesIO(garbled := packed[:10] + b"\xff" * 20 + packed[30:]), Limits())
    assert refusal(read, garbled).code == "unreadable_file"


def test_the_largest_sheet_is_read_and_another_can_be_chosen():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"note": ["x", "y"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False)
    table = read(file.getvalue())
    assert table.description.reading.sheet == "Data"
    assert spelled(read(file.getvalue(), **notice(table, "sheet").choices[0].options)) == {"note": ["x", "y"]}
    assert "Did you mean Data?" in refusal(read, file.getvalue(), sheet="data").detail


def test_a_cell_in_a_sheets_far_corner_is_refused_before_it_costs_memory():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(file)
    assert refusal(read, file.getvalue()).status == 413


def test_another_file_of_an_archive_can_be_chosen():
    archive = zipped(daily_csv="a,b\n1,2\n", hourly_csv="a,b\n3,4\n5,6\n")
    assert spelled(read(archive))["a"] == ["3", "5"]
    assert spelled(read(archive, member="daily.csv"))["a"] == ["1"]


def test_spss_labels_order_and_declared_missing_values(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame(
            {"health": [3, 1, 9, 2.0], "age": [30, 998, 41, 52.0], "region": ["NA", "North", "x", "North"]}
        ),
        tmp_path / "survey.sav",
        column_labels={"health": "Self-rated health"},
        variable_value_labels={
            "health": {1: "bad", 2: "alright", 3: "well", 9: "refused"},
            "age": {998: "unknown"},
        },
        variable_measure={"health": "ordinal"},
        missing_ranges={"health": [9], "age": [{"lo": 990, "hi": 999}], "region": ["x"]},
    )
    table = read((tmp_path / "survey.sav").read_bytes())
    assert spelled(table) == {
        "health": ["well", "bad", "", "alright"],
        "age": ["30", "", "41", "52"],
        "region": ["NA", "North", "", "North"],
    }
    health = column(table, "health")
    assert (health.type, health.levels, health.description) == (
        "ordinal",
        ["bad", "alright", "well"],
        "Self-rated health",
    )


def test_stata_labels_have_no_order_and_a_lone_label_is_pointed_out(tmp_path):
    frame = pd.DataFrame({"party": [1, 2, 1, 2], "hours": [35, 40, 98, 12]})
    labels = {"party": {1: "red", 2: "blue"}, "hours": {98: "don't know"}}
    frame.to_stata(tmp_path / "poll.dta", write_index=False, value_labels=labels)
    table = read((tmp_path / "poll.dta").read_bytes())
    assert (column(table, "party").type, column(table, "party").levels) == ("categorical", ["red", "blue"])
    assert "hours is 98" in notice(table, "suspect_values").message


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["S", "L", None, "M"], ["S", "M", "L"], ordered=True),
            "single": np.array([1.5, -999.9, 2.5, 3.5], dtype=np.float32),
            "yes": [True, False, True, False],
            "when": pd.date_range("2024-06-01 12:00", periods=4, tz="Europe/Helsinki"),
            "wait": pd.to_timedelta([1, 2, 3, 4], unit="s"),
            "list": [[1]] * 4,
        }
    )
    table = read(frame.to_parquet())
    assert (column(table, "size").type, column(table, "size").levels) == ("ordinal", ["S", "M", "L"])
    assert [cells[1] for cells in spelled(table).values()][:4] == ["L", "", "false", "2024-06-02 12:00"]
    assert "list" in notice(table, "nested_columns").message


def test_parquets_categories_are_their_names_and_never_their_numbers():
    content = pd.DataFrame(
        {"x": pd.Categorical(["40", "", "10", "9"] * 3, ["40", "10", "9", ""])}
    ).to_parquet()
    assert column(read(content), "x").levels == ["40", "10", "9"]
    assert spelled(read(content, missing={"x": ["9"]}))["x"][:4] == ["40", "", "10", ""]
    assert list(read(content, read_as={"x": "number"}).cells("x").values[[0, 2, 3]]) == [40, 10, 9]


def test_a_plain_reading_leaves_a_duration_in_its_files_ticks():
    file = pd.DataFrame({"x": pd.to_timedelta([1, 2, 3], "D").as_unit("s")}).to_parquet()
    assert read(file, plain=True).description.columns[0].unit is None


@pytest.mark.parametrize("resolution", ["s", "us", "ns"])
def test_a_duration_has_a_unit(resolution):
    table = read(pd.DataFrame({"x": pd.to_timedelta([12, 72, None], "h").as_unit(resolution)}).to_parquet())
    assert (spelled(table)["x"], column(table, "x").unit) == (["0.5", "3", ""], "days")


def test_spss_text_that_holds_digits_keeps_its_labels_and_missing_values(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"smokes": ["1", "2", "9"], "score": ["1", "2", "9"]}),
        tmp_path / "survey.sav",
        variable_value_labels={"smokes": {"1": "yes", "2": "no"}},
        missing_ranges={"smokes": ["9"], "score": ["9"]},
    )
    table = read((tmp_path / "survey.sav").read_bytes())
    assert spelled(table) == {"smokes": ["yes", "no", ""], "score": ["1", "2", ""]}
