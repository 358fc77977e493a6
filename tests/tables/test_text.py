"""Text files: dialects, layouts and damage."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgewise.problems import Problem
from edgewise.tables.reading import Limits
from tests.tables.files import column, noise, notice, read, refusal, spelled

ROWS = "1.5,2.25,oak\n-3,4.5,pine\n0.5,6,oak\n7,8.75,pine\n"
EXPECTED = {"a": ["1.5", "-3", "0.5", "7"], "b": ["2.25", "4.5", "6", "8.75"], "tree": ["oak", "pine"] * 2}
LAYOUTS = {
    "plain": "a,b,tree\n" + ROWS,
    "title": "Soil survey, spring 2024\n\na,b,tree\n" + ROWS,
    "export details": "Site,Kuusi,\nYear,2024,\n,,\na,b,tree\n" + ROWS,
    "padded comments": "# Site: X,,\n# Version: 2,,\na,b,tree\n" + ROWS,
    "header in the comments": "# a long preamble\n" * 150 + "#a,b,tree\n" + ROWS,
    "Excel's hint": "sep=,\na,b,tree\n" + ROWS,
    "groups, names, units": "soil,,canopy\na,b,tree\n[m],[kg],\n" + ROWS,
    "logger": '"LOGGER","site","2"\n"a","b","tree"\n"degC","W m-2",""\n"Avg","Avg","Smp"\n' + ROWS,
    "empty rows": "a,b,tree\n\n" + ROWS.replace("\n", "\n,,\n  \n"),
    "totals and source": "a,b,tree\n" + ROWS + "6,21.5,Total\n\nSource: the spring survey,,\n",
    "two files joined": "a,b,tree\n" + ROWS.replace("0.5,", "a,b,tree\n0.5,"),
    "comment among rows": "a,b,tree\n" + ROWS.replace("0.5,", "# sensor changed\n0.5,"),
    "separator after the header": "a,b,tree,\n" + ROWS,
    "separator after each row": "a,b,tree\n" + ROWS.replace("\n", ",\n"),
    "spaces after commas": "a, b, tree\n" + ROWS.replace(",", ", "),
    "aligned": "a    b  tree\n" + "".join(f"  {line.replace(',', '   ')} \n" for line in ROWS.splitlines()),
    "old Mac in Finland": "a;b;tree\r" + ROWS.replace(",", ";").replace(".", ",").replace("\n", "\r"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_table_in_many_layouts(layout):
    assert spelled(read(LAYOUTS[layout])) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        '"","a","b"\n"1",0.5,"x y"\n"2",NA,"say ""z"""\n"7",2.5,NA\n',
        '"";"a";"b"\n"1";0,5;"x y"\n"2";NA;"say ""z"""\n"7";2,5;NA\n',
        '"a" "b"\n"1" 0.5 "x y"\n"2" NA "say \\"z\\""\n"7" 2.5 NA\n',
        'a\tb\n1\t0.5\tx y\n2\tNA\tsay "z"\n7\t2.5\tNA\n',
    ],
    ids=["write.csv", "write.csv2", "write.table", "write.table with tabs"],
)
def test_r_row_names_shift_no_column(text):
    table = read(text)
    assert spelled(table) == {
        "row names": ["1", "2", "7"],
        "a": ["0.5", "", "2.5"],
        "b": ["x y", 'say "z"', ""],
    }
    assert column(table, "row names").set_aside == "row_names"


def test_units_follow_their_columns_and_can_be_overruled():
    text = "a,b,tree\n[m],(kg m-2),\n" + ROWS
    assert [each.unit for each in read(text).description.columns] == ["m", "kg m-2", None]
    as_data = notice(read(text), "units").choices[0].options
    assert read(text, **as_data).description.n_rows == 5


def test_a_table_without_a_header_loses_no_row():
    table = read(ROWS)
    assert list(spelled(table).values()) == list(EXPECTED.values())
    assert read(ROWS, **notice(table, "no_header").choices[0].options).description.n_rows == 3


@pytest.mark.parametrize("header", ["0,1,2", "1990,2000,2020", "x,10,20"])
def test_numbers_can_be_names(header):
    assert list(spelled(read(f"{header}\n1.5,2.5,3.5\n4.5,5.5,6.5\n7.5,8.5,9.5\n"))) == header.split(",")


def test_names_that_look_like_units_are_still_names():
    assert list(spelled(read("Survey\nyear,kg,Pa\n2001,2.5,3\n2002,5.5,6\n2003,8.5,9\n"))) == [
        "year",
        "kg",
        "Pa",
    ]


def test_sums_without_a_label_are_no_row_of_data():
    frame = noise(30).abs()
    frame.loc[30] = frame.sum().round(4)
    assert read(frame).description.n_rows == 30
    assert read(frame, **notice(read(frame), "footer").choices[0].options).description.n_rows == 31


def test_repeated_names_are_numbered_and_said():
    table = read("a,a,a (2),\n1,2,3,4\n5,6,7,8\n")
    assert list(spelled(table)) == ["a", "a (3)", "a (2)", "column 4"]
    assert notice(table, "repeated_names").columns == ["a (3)"]


def test_a_ragged_row_and_a_stray_word_are_named_by_line_and_column():
    lines = noise(40, note="x").to_csv(index=False).splitlines()
    lines[3] = '1,2,"two\nlines"'
    lines[10] = "1,2"
    lines[20] = "1,oops,x"
    table = read("Title\n\n" + "\n".join(lines))
    assert notice(table, "ragged_rows").message.startswith(
        "Line 14 has 2 fields where the header has 3: it ends before column note."
    )
    assert "b holds numbers, but also “oops” on line 24" in notice(table, "stray_cells").message
    assert (table.description.n_rows, column(table, "b").type, column(table, "b").n_missing) == (
        39,
        "continuous",
        1,
    )


def test_many_ragged_rows_are_refused_until_the_user_agrees():
    text = "a,b\n" + "1,2\n3,4\n5,6,7\n" * 9
    assert "Line 4 has 3 fields" in refusal(read, text).detail
    assert read(text, skip_ragged=True).description.n_rows == 18


@pytest.mark.parametrize("line", ['1,2,"5 inch', '1,"2,x'])
@pytest.mark.parametrize("number", [5, 500])
def test_an_open_quote_does_not_swallow_rows_in_silence(line, number):
    lines = noise(600, note="x").to_csv(index=False).splitlines()
    lines[number - 1] = line
    assert f"line {number} " in refusal(read, "\n".join(lines)).detail


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("", "empty_file"),
        ("\n \n", "no_rows"),
        ("a,b\n", "no_rows"),
        (bytes(range(256)) * 9, "not_a_table"),
        (b"%PDF-1.7\n1 0 obj\n<<>>\n", "not_a_table"),
    ],
    ids=["empty", "blank", "header only", "binary", "PDF"],
)
def test_what_is_no_table_is_refused(content, code):
    assert refusal(read, content).code == code


def test_too_many_columns_are_refused():
    assert refusal(read, "a,b,c\n1,2,3\n", Limits(max_columns=2)).status == 413


WORDS = st.sampled_from(
    ["oak", "Scots pine", "bouleau pubescent, âgé", 'the "old" one', "a;b", "Öl", "x\ny", "None"]
)
NUMBERS = st.integers(-899_000, 999_000).map(lambda thousandths: thousandths / 1000)


@settings(max_examples=150)
@given(
    data=st.data(),
    kinds=st.lists(st.sampled_from([WORDS, NUMBERS, NUMBERS]), min_size=1, max_size=5),
    n_rows=st.integers(6, 25),
    separator=st.sampled_from(",;\t| "),
    comma=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    missing=st.sampled_from(["", "NA", "NaN", "-9999", "#N/A"]),
    title=st.sampled_from(["", "Survey of 2024", "# exported, with care"]),
)
def test_random_tables_in_random_dialects_come_back(
    data, kinds, n_rows, separator, comma, quoting, line_end, encoding, missing, title
):
    columns = {"depth": [row + 0.25 for row in range(n_rows)]}
    for place, kind in enumerate(kinds):
        columns[f"col {place}"] = data.draw(st.lists(kind | st.none(), min_size=n_rows, max_size=n_rows))

    def written(cell):
        if cell is None:
            return missing or ("NA" if separator == " " else "")
        return cell if isinstance(cell, str) else f"{cell:g}".replace(".", "," if comma else ".")

    def line(cells):
        out = io.StringIO()
        csv.writer(out, delimiter=separator, quoting=quoting).writerow(cells)
        return out.getvalue().removesuffix("\r\n")

    rows = [line(map(written, row)) for row in zip(*columns.values(), strict=True)]
    text = line_end.join([*filter(None, [title]), line(columns), *rows, ""])
    assert spelled(read(text.encode(encoding))) == {
        name: ["" if cell is None else cell if isinstance(cell, str) else f"{cell:g}" for cell in cells]
        for name, cells in columns.items()
    }


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from([*',;\t "\n\r\\#.-\0', "\n", "1", "2.5", "a", "NA", "é", "2020-01-02", "1e999"]),
        max_size=40,
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        table = read("".join(pieces))
    except Problem as problem:
        assert problem.status == 422
    else:
        assert {len(cells) for cells in spelled(table).values()} == {table.description.n_rows}


@pytest.mark.parametrize("row", [2, 300_000])
def test_a_line_past_the_limit_is_named_as_such(row):
    lines = ["a,b", *["1,x"] * 300_000]
    lines[row] = "2," + "y" * 13 * 2**20
    assert refusal(read, "\n".join(lines)).code == "line_too_long"


def test_a_long_field_within_the_limit_is_read():
    assert len(spelled(read(f"a,b\n1,{'y' * 500_000}\n2,z\n"))["b"][0]) == 500_000


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
def test_one_accent_in_the_middle_of_a_large_file_decides_its_encoding(encoding):
    plain = "1,oak\n" * 50_000
    table = read(f"a,tree\n{plain}2,chêne\n{plain}".encode(encoding))
    assert column(table, "tree").levels == ["chêne", "oak"]


@pytest.mark.parametrize("late", ["", "NA", "oops", "-9999", " 2.5 ", "1e400", "nan"])
def test_numbers_read_as_such_agree_with_numbers_read_as_text(late):
    frame = noise(600, "abc", flag=[0, 1, 2] * 200, day="2024-05-17").astype(str)
    frame.loc[550, "b"] = late
    with_commas, with_tabs = (read(frame.to_csv(index=False, sep=sep) + sep * 4 + "\n") for sep in ",\t")
    assert spelled(with_commas) == spelled(with_tabs)
    assert with_commas.description.columns == with_tabs.description.columns
    told = [[n for n in each.description.notices if n.code != "dialect"] for each in (with_commas, with_tabs)]
    assert told[0] == told[1]
