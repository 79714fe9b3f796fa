"""A large file goes to NumPy or pandas, and must read just as it would cell by cell."""

import random

import numpy as np
import pytest

from gdlab import InputError, read_table
from gdlab.data.encoding import Encoding, Input
from gdlab.data.tables import bulk, sheet
from gdlab.data.tables.bulk import lines, readers
from gdlab.data.tables.for_model import read_new_rows

ROWS = 520  # the first and the last 200 are always read one by one
CELLS = {
    "decimal": lambda rng: repr(rng.gauss(0, 50)),
    "rounded": lambda rng: f"{rng.gauss(0, 50):.2f}",
    "three places": lambda rng: f"{rng.uniform(0, 20):.3f}",
    "whole": lambda rng: str(rng.randint(-900, 900)),
    "exponent": lambda rng: f"{rng.gauss(0, 1e6):.4e}",
    "price": lambda rng: f"${rng.randint(1, 9999):,}",
    "town": lambda rng: rng.choice(["Ely", "St Ives", "Köln", "Average", "None"]),
    "remark": lambda rng: f"no. {rng.random()}, or so",
    "flag": lambda rng: rng.choice(["True", "False"]),
}
ODD_CELLS = ["", "", "?", "NA", "nan", "Nan", "-nan", " 7 ", "inf", "1e999", "12a", "1.350", "1,5", "#3", "9" * 30]
ODD_CELLS += ["Total", "two\nlines", 'a "b"', "---", "1_0", "0x10", "1d3", "+5", "5.", "−2", "\xa03"]
ODD_LINES = [
    "",
    " ",
    "# a remark",
    "{header}",
    "{gaps}",
    "{short}",
    "{row}{delimiter}5",
    "# {row}",
    '"open',
    "{dashes}",
]
LAST_LINES = ["{gaps}", "Source: a survey", "Total{delimiter}{short}", "Average{delimiter}{short}", "{row}"]


def random_file(rng):
    delimiter = rng.choice(",,,;\t| ")
    kinds = rng.choices(list(CELLS), [4, 4, 2, 4, 1, 1, 3, 1, 1], k=rng.randint(1, 3)) + ["rounded"]
    table = [[CELLS[kind](rng) for kind in kinds] for _ in range(ROWS)]
    if rng.random() < 0.2:
        table = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in table]
    for _ in range(rng.choice([0, 1, 1, 2])):
        rng.choice(table)[rng.randrange(len(kinds))] = rng.choice(ODD_CELLS)

    def written(cells):
        quoted = ['"' + cell.replace('"', '""') + '"' for cell in cells]
        return delimiter.join(q if set(c) & {delimiter, '"', "\n"} else c for c, q in zip(cells, quoted))

    header = written(list("abcd"[: len(kinds)]))
    parts = {"header": header, "delimiter": delimiter, "row": written(table[5]), "short": written(table[5][1:])}
    parts |= {"gaps": written([""] * len(kinds)), "dashes": written(["---"] * len(kinds))}
    rows = list(map(written, table))
    if rng.random() < 0.4:
        rows.insert(rng.randrange(ROWS), rng.choice(ODD_LINES).format(**parts))
    if rng.random() < 0.3:
        rows.append(rng.choice(LAST_LINES).format(**parts))
    above = rng.choice([[header], [header], [header], [], ["Houses", "", header]])
    return rng.choice(["\n", "\n", "\n", "\r\n", "\r\n", "\r"]).join([*above, *rows, *[""] * rng.randint(0, 2)])


def for_fitting(path):
    table = read_table(path)
    return table.X.tolist(), table.y.tolist(), table.features, table.notes


def for_predicting(path):
    new = read_new_rows(path, Encoding([Input("a"), Input("b")]))
    return new.plain.tobytes(), new.lines, [list(column.cells) for column in new.columns], new.notes


def outcome(read, path):
    try:
        return read(path)
    except InputError as error:
        return str(error)


@pytest.fixture
def bulk_reads(monkeypatch):
    """For each file that was offered to the bulk route, whether it took it."""
    taken = []

    def watched(*arguments):
        columns = bulk.columns_in_bulk(*arguments)
        taken.append(columns is not None)
        return columns

    monkeypatch.setattr(sheet, "columns_in_bulk", watched)
    return taken


@pytest.mark.parametrize("library, fewest_taken", [("pandas", 0.3), ("numpy", 0.03)])
def test_bulk_and_careful_reading_agree(tmp_path, monkeypatch, bulk_reads, library, fewest_taken, files=60):
    monkeypatch.setattr(lines, "PIECE_BYTES", 6_000)
    if library == "pandas":
        monkeypatch.setattr(readers, "FEWEST_BYTES_FOR_PANDAS", 0)
    path = tmp_path / "data.csv"
    for seed in range(files):
        path.write_bytes(random_file(random.Random(seed)).encode())
        outcomes = []
        for fewest_bytes in (10**9, 0):
            monkeypatch.setattr(bulk, "FEWEST_BYTES", fewest_bytes)
            outcomes.append([outcome(read, path) for read in (for_fitting, for_predicting)])
        assert outcomes[0] == outcomes[1], f"seed {seed}"
    assert sum(bulk_reads) > fewest_taken * files


def test_a_gap_and_a_text_column_need_no_careful_route(tmp_path, bulk_reads):
    rng = np.random.default_rng(0)
    sizes, prices = rng.normal(size=(2, 60_000)).tolist()
    towns = rng.choice(["Ely", "Hull"], 60_000).tolist()
    rows = [f"{size},{town},{price}" for size, town, price in zip(sizes, towns, prices)]
    rows.insert(30_000, "?,Ely,1")
    (tmp_path / "data.csv").write_text("\n".join(["size,town,price", *rows]))
    table = read_table(tmp_path / "data.csv")
    assert bulk_reads == [True]
    assert table.X.tolist() == [[size, town == "Hull"] for size, town in zip(sizes, towns)]
    assert table.y.tolist() == prices
    assert "Dropped 1 row with no value in 'size' (line 30002)." in table.notes
