import datetime
import re
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab import InputError, read_table

FLATS = Path(__file__).parent / "samples" / "flats.csv"
ROWS = [[1000, 2.5, 200], [1500, 3, 300], [1800, -1.25, 350]]
BODY = "1000,2.5,200\n1500,3,300\n1800,-1.25,350\n"
CLEAN = "size,slope,price\n" + BODY


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "data.csv"

    def read(content, *arguments, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, *arguments, **options)

    return read


def rows_of(table):
    return np.column_stack([table.X, table.y]).tolist()


def names_and_numbers(message):
    """What a message is about, whatever its wording: the quoted cells and the numbers in it."""
    return re.findall(r"'[^']*'|\d+(?:[.,]\d+)*", message)


def test_ids_dates_and_free_text_are_dropped_and_categories_encoded():
    table = read_table(FLATS)
    assert table.features == ["size", "rooms", "district=North End", "district=Süd"]
    assert rows_of(table)[:3] == [[1000.5, 2, 0, 1, 200100.25], [1500, 3, 1, 0, 300000], [1800.25, 3, 0, 0, 352500.5]]
    assert [names_and_numbers(note) for note in table.notes] == [
        ["'price'"],
        ["'id'"],
        ["'listed'"],
        ["'address'", "8"],
        ["'district'", "2", "0", "1", "'Centre'"],
    ]


def test_columns_by_name_in_any_case_or_by_number():
    table = read_table(FLATS, " SIZE", ["7", "Id"])
    assert (table.target, table.features, rows_of(table)[1]) == ("size", ["price", "id"], [300000, 102, 1500])


SAME_TABLE = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "true minus": CLEAN.replace("-", "−"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "blanks and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'size,slope,price\n1000,"2,5",200\n1500,3,300\n1800,"-1,25",350',
    "german": "size;slope;price\n1.000;2,5;200 €\n1.500;3;300 €\n1.800;-1,25;350 €".encode("cp1252"),
    "french": "size;slope;price\n1\u202f000;2,5;200\n1 500;3;300\n1\xa0800;-1,25;350",
    "accounting": 'size,slope,price\n"1,000",2.5,$200.00\n"1,500",3,$300\n"1,800",(1.25),350',
    "percent": "size,slope,price\n1000,250%,200\n1500,300%,300\n1800,-125 %,350",
    "padded": CLEAN.replace(",", " , "),
    "trailing delimiters": "size,slope,price\n" + BODY.replace("\n", ",\n"),
    "titles": "sep=,\nHouses, by size,,\nYear,2024,\n\n" + CLEAN,
    "units": "size,slope,price\n(sq ft),,$\n" + BODY,
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "savetxt": "# made by hand\n# size slope price\n" + BODY.replace(",", " "),
    "comment and repeated header": CLEAN.replace("\n1500", "\n# March\nsize,slope,price\n1500"),
    "markdown": "|size|slope|price|\n|---|---|---|\n|1000|2.5|200|\n|1500|3|300|\n|1800|-1.25|350|",
    "index": ",size,slope,price\n7,1000,2.5,200\n0,1500,3,300\n4,1800,-1.25,350",
    "row names from R": 'size slope price\n"1" 1000 2.5 200\n"2" 1500 3 300\n"3" 1800 -1.25 350',
    "total and source": CLEAN + "Total,4.25,850\n\nSource: the 2024 census",
    "statistics": "who,size,slope,price\nA,1000,2.5,200\nB,1500,3,300\nMax,1800,-1.25,350",
    "summary rows": "who,size,slope,price\nA,1000,2.5,200\nB,1500,3,300\nC,1800,-1.25,350\nMean,1,1,1\nMax,2,2,2",
    "gaps": CLEAN.replace("\n1000", "\n?,1,1\n2,,2\n1000") + "3,3,NaN",
    "line break in a cell": 'size,slope,note,price\n1000,2.5,"a\nb",200\n1500,3,c,300\n1800,-1.25,5" pipe,350',
    "numbered dates": "date,size,slope,price\n20240131,1000,2.5,200\n20240201,1500,3,300\n20240202,1800,-1.25,350",
}


@pytest.mark.parametrize("way", SAME_TABLE)
def test_however_it_was_saved(read, way):
    table = read(SAME_TABLE[way])
    assert (table.features, table.target, rows_of(table)) == (["size", "slope"], "price", ROWS)


@pytest.mark.parametrize("content", [BODY, BODY.replace(",", ";").replace(".", ","), BODY.replace("\n", ",\n")])
def test_no_header(read, content):
    assert rows_of(read(content)) == ROWS
    assert read(content, "column1").y.tolist() == read(content, "1").y.tolist() == [1000, 1500, 1800]


@pytest.mark.parametrize(
    "content, names",
    [
        ("floor area  slope  sale price\n" + BODY.replace(",", "   "), ["floor area", "slope", "sale price"]),
        ("2022,2023,2024\n" + BODY, ["2022", "2023", "2024"]),
        ("a,a,y\n" + BODY, ["a (column 1)", "a (column 2)", "y"]),
        ("prose\n  B0 1.5 2.5\nData:  y  x1  x2\n200 1000 2.5\n300 1500 3.\n350 1800 -1.25", ["x1", "x2", "y"]),
    ],
)
def test_awkward_headers(read, content, names):
    table = read(content)
    assert ([*table.features, table.target], rows_of(table)) == (names, ROWS)


def test_only_gaps_in_used_columns_cost_rows(read):
    content = "a,b,y\n1,?,5\n2,oops,6\n?,3,7\n4,4,8\n"
    table = read(content, features=["a"])
    assert rows_of(table) == [[1, 5], [2, 6], [4, 8]]
    assert names_and_numbers(table.notes[-1]) == ["1", "'a'", "4"]  # one row, in that column, on line 4


def test_the_baseline_is_the_first_category_that_is_left(read):
    table = read("kind,y\na,?\nNone,1\nb,2\nB ,3\nNone,4\nb,5\nNone,6\n")
    assert (table.features, table.X.ravel().tolist()) == (["kind=None"], [1, 0, 0, 1, 0, 1])


@pytest.mark.parametrize(
    "content, says",
    [
        ("x;y\n1.234;5\n2.345;6\n", "2 '1.234' 'x' 1.234 1234"),
        ("x\ty\n1,234\t5\n2,345\t6\n", "2 '1,234'"),
        ("x\ty\n850\t5\n1.500\t6\n", "3 '1.500'"),
        ("x;y\n1.5;5\n2,5;6\n", "3 '2,5' 'x' '1.5'"),
        ("x,y\n5%,1\n7,2\n", "3 '7'"),
        ("x,y\n$5,1\n7€,2\n", "3 '7€'"),
        ("x,y\n1,1\n\n2O,2\n3,3\n", "4 '2O'"),
        ("x,y\n1_0,1\n2,2\n3,3\n", "2 '1_0'"),
        ("kind,y\na,unknown\na,1\nb,2\nb,3\n", "2 'unknown'"),
        ("x,y\n1,1\ninf,2\n3,3\n", "3 'inf'"),
        ("x,y\n1,1\n1e999,2\n3,3\n", "3 '1e999'"),
        (CLEAN.replace("1500", "1,500"), "3 4 3"),
        (CLEAN + "2400,4", "5 2 3"),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "1 2 4"),
        ('x,y,note\n1,2,a\n3,4,b\n5,6,"c\n7,8,d\n', "4 quotation"),
        ("who,x,y\na,1,2\nb,2,3\nNorth total,3,5\nc,4,4\n", "4 'North total'"),
        (CLEAN + "4300,4.25,850", "850 'price' sum"),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4.5,0.5\n", "1 '0,1,2' header"),
        ("x,y,name\n1,2,a\n3,4,b\n5,6,c\n", "'name' target"),
        ("id,y\n1,2\n2,5\n3,4\n", "predict 'id'"),
        ("a,b,y\n?,1,1\n2,?,2\n", "'a' 'b'"),
        ("x,y\n", "No table"),
        ("x\n1\n2\n", "No table"),
        ("", "empty"),
        (b"\x89PNG\0\0\xff", "not text"),
        (b"PK\x03\x04 no more", "workbook"),
        ("1," * 20_000, "10,000"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_what_is_in_doubt_is_named(read, content, says):
    """`says` holds what the message must have, in order: mostly the line, and then the cell."""
    parts = [rf"(?<![\d.]){re.escape(part)}(?!\d)" for part in says.split()]
    with pytest.raises(InputError, match=".*".join(["^data.csv: ", *parts])):
        read(content)


@pytest.mark.parametrize(
    "target, features, says",
    [
        ("prize", None, "'price'\\?"),
        ("8", None, "'8'"),
        ("district", None, "'district'.*text"),
        (None, ["listed"], "'listed'.*dates"),
        (None, ["size", "price"], "'price'.*target.*feature"),
    ],
)
def test_a_bad_choice_of_columns(target, features, says):
    with pytest.raises(InputError, match=says):
        read_table(FLATS, target, features)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="gone.csv"):
        read_table(tmp_path / "gone.csv")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these data"])
    page = book.create_sheet("Data")
    for row in [["Sales"], [], [None, "day", "x", "y"]]:
        page.append(row)
    for day, (x, y) in enumerate([(1.234, "1.234,5"), (850, 2), (1.5, 3), (None, 4)], 1):
        page.append([None, datetime.date(2024, 1, day), x, y])
    page["F4"] = "check this"
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert (table.features, rows_of(table)) == (["x"], [[1.234, 1234.5], [850, 2], [1.5, 3]])
    assert "'Data'" in table.notes[0] and "(line 7)" in table.notes[-1]

    page["XFD1000000"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="XFD1000000"):
        read_table(tmp_path / "book.xlsx")


def test_a_large_clean_file_is_not_held_as_text(read):
    values = np.random.default_rng(0).normal(size=(40_000, 3))
    content = "Title\n\n,a,b,y\n" + "".join(f'"{i}",{a},{b},{y}\n' for i, (a, b, y) in enumerate(values.tolist()))
    assert rows_of(read(content + "40000,?,1,1\n")) == values.tolist()
    tracemalloc.start()
    try:
        table = read(content)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert rows_of(table) == values.tolist()
    assert peak_bytes < 5 * len(content)  # as text, it would take twice this


def test_a_large_file_is_as_suspect_as_a_small_one(read):
    with pytest.raises(InputError, match="70002 .*'1.500'"):
        read("x;y\n" + "7;8\n" * 70_000 + "1.500;9\n")


NUMBERS = st.one_of(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7).map(lambda n: n / 1000))
TABLES = st.integers(2, 4).flatmap(
    lambda d: st.lists(st.lists(NUMBERS, min_size=d, max_size=d), min_size=3, max_size=6)
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TABLES, st.sampled_from(",;\t| "), st.booleans(), st.booleans(), st.booleans())
def test_a_table_is_read_rightly_or_refused(read, rows, delimiter, comma, grouped, header):
    # With no other cell to say which mark is decimal, 1.234 alone is one number to some and another to others.
    rows = [*rows, [0.5] * len(rows[0])]

    def written(number):
        text = f"{number:,}" if grouped else str(number)
        text = text.translate(str.maketrans(".,", ",.")) if comma else text
        return f'"{text}"' if delimiter in text else text

    lines = [delimiter.join("abcd"[: len(rows[0])])] * header + [delimiter.join(map(written, row)) for row in rows]
    try:
        assert rows_of(read("\n".join(lines))) == rows
    except InputError as error:
        assert re.search("may be a header|sum of the rows|seems to be the", error.cause)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, len(CLEAN)), st.text('",;\t \n\r#.-e%$(?a1\0', max_size=4))
def test_damage_gives_finite_numbers_or_a_message(read, position, damage):
    try:
        table = read(CLEAN[:position] + damage + CLEAN[position:])
    except InputError as error:
        assert error.remedy
    else:
        assert np.isfinite(rows_of(table)).all() and table.X.shape == (len(table.y), len(table.features))


def test_a_last_row_named_an_average_that_agrees_with_nothing_is_refused(tmp_path):
    houses = "name,size,price\nOak,850,120\nElm,2700,330\nAsh,1005,142\nYew,1230,185\nFir,1990,260\n"
    path = tmp_path / "houses.csv"
    path.write_text(houses + "Weighted avg,1766.7,228.2\n")
    with pytest.raises(InputError, match="Weighted avg"):
        read_table(path)
    path.write_text(houses + "Meanwood,1767,228\n")
    assert len(read_table(path).y) == 6
