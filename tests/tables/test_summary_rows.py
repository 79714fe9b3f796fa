"""Summary rows are known by their values, so most labels here mean nothing to gdlab."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gdlab import InputError, read_table

HOUSES = np.array(
    [
        [1000, 2, 200], [1500, 3, 310], [1800, 3, 345], [2400, 4, 455],
        [3000, 4, 505], [1250, 2, 228], [2100, 3, 392], [2750, 5, 520],
    ]
)  # fmt: skip
NAMES = ["Oak", "Elm", "Ash", "Fir", "Yew", "Box", "Bay", "Fig"]
SUM, MEAN, DEVIATION = HOUSES.sum(axis=0), HOUSES.mean(axis=0), HOUSES.std(axis=0, ddof=1)

SUMMARIES = {
    "sum": [SUM],
    "mean": [MEAN],
    "rounded mean": [MEAN.round(1)],
    "deviation": [DEVIATION.round(2)],
    "mean and rough deviation": [MEAN, [720.1, 1.03, 120.5]],
    "sums and a mean": [[15800, 26, 369.375]],
    "only some columns": [[15800, "", 2955]],
    "extremes": [HOUSES.min(axis=0), HOUSES.max(axis=0), np.median(HOUSES, axis=0)],
    "count and sum": [[8, 8, 8], SUM],
    "describe": pd.DataFrame(HOUSES).describe().round(3).to_numpy().tolist(),
}


def written(tmp_path, rows, header="size,beds,price"):
    path = tmp_path / "data.csv"
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def rows_of(table):
    return np.column_stack([table.X, table.y]).tolist()


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize("kind", SUMMARIES)
def test_summaries_are_skipped_with_a_note(tmp_path, kind, on_top, labelled):
    body = [[name] * labelled + list(row) for name, row in zip(NAMES, HOUSES)]
    extra = [[f"Kennzahl {k}"] * labelled + list(row) for k, row in enumerate(SUMMARIES[kind])]
    rows = extra + body if on_top else body + extra
    table = read_table(written(tmp_path, rows, "house," * labelled + "size,beds,price"))
    assert rows_of(table) == HOUSES.tolist()
    assert any(f"line {2 if on_top else 10}" in note for note in table.notes)


def test_a_mean_that_counts_the_total_above_it(tmp_path):
    rows = [*HOUSES, SUM]
    assert rows_of(read_table(written(tmp_path, [*rows, np.mean(rows, axis=0).round(2)]))) == HOUSES.tolist()


@pytest.mark.parametrize("unknown", [[36.2, 31.8, 32.9], [1700, 3, 333]], ids=["a percentage", "a later example"])
def test_a_total_beside_a_row_that_is_no_known_statistic(tmp_path, unknown):
    with pytest.raises(InputError, match="Line 10,"):
        read_table(written(tmp_path, [*HOUSES, SUM, MEAN, unknown]))


def test_a_total_that_was_sorted_in(tmp_path):
    assert rows_of(read_table(written(tmp_path, [*HOUSES[:3], SUM, *HOUSES[3:]]))) == HOUSES.tolist()


def test_a_label_among_ids_and_a_ratio_that_does_not_add_up(tmp_path):
    rows = [[k + 1, *row, round(row[2] / row[0], 3)] for k, row in enumerate(HOUSES)]
    path = written(tmp_path, [*rows, ["Alle", *SUM, 0.187]], "id,size,beds,price,rate")
    assert rows_of(read_table(path, "price", ["size", "beds"])) == HOUSES.tolist()


def test_a_summary_is_no_category(tmp_path):
    rows = [[["north", "south"][k % 2], *row] for k, row in enumerate(HOUSES)]
    table = read_table(written(tmp_path, [*rows, ["Ensemble", *MEAN.round()]], "region,size,beds,price"))
    assert (table.features, len(table.y)) == (["region=south", "size", "beds"], 8)


@pytest.mark.parametrize("extra", [[["N", 6, 6, 6]], [["Highest", 10, 8, 93], ["Lowest", 2, 5, 52]]])
def test_summaries_that_lie_among_the_values(tmp_path, extra):
    marks = [[2, 7, 52], [4, 6, 61], [5, 8, 70], [7, 7, 78], [8, 5, 75], [10, 8, 93]]
    rows = [[name, *row] for name, row in zip(NAMES, marks)]
    assert rows_of(read_table(written(tmp_path, rows + extra, "name,hours,sleep,score"))) == marks


def test_a_german_sheet(tmp_path):
    lines = [
        f"{name};{size:,};{beds};{price},50".replace(",", ".", 1) for name, (size, beds, price) in zip(NAMES, HOUSES)
    ]
    (tmp_path / "d.csv").write_text(
        "\n".join(["Haus;Größe;Zimmer;Preis", *lines, "Ergebnis;15.800;26;2.959,00"]), "utf-8"
    )
    assert rows_of(read_table(tmp_path / "d.csv")) == (HOUSES + [0, 0, 0.5]).tolist()


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["size", "beds", "price"], *HOUSES.tolist(), [], MEAN.tolist(), DEVIATION.tolist()]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert rows_of(read_table(tmp_path / "book.xlsx")) == HOUSES.tolist()


def test_a_large_file_of_plain_numbers(tmp_path):
    values = np.random.default_rng(0).normal(50, 30, size=(20_000, 3)).round(2)
    path = written(tmp_path, [*values, values.sum(axis=0).round(2), values.std(axis=0).round(4)])
    assert rows_of(read_table(path)) == values.tolist()


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("grand_total", [False, True])
def test_subtotals_are_refused_by_line(tmp_path, statistic, above, grand_total):
    rows = []
    for group in (HOUSES[:3], HOUSES[3:]):
        subtotal = statistic(group, axis=0).round(2)
        rows += [subtotal, *group] if above else [*group, subtotal]
    rows += [statistic(HOUSES, axis=0)] * grand_total
    with pytest.raises(InputError, match="Line [26]," if above else "Line (5|11),"):
        read_table(written(tmp_path, rows))


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 3], [3, 7], [2, 5]],
        [[1, 2], [2, 4], [3, 6]],
        [[x, 2.37 * x + 1.1] for x in (1, 2, 4, 5, 3)],
        [[x, 100 * x] for x in range(200)],
        [[x, np.e * x] for x in np.linspace(0, np.pi, 7)[[3, 0, 1, 2, 4, 5, 6]]],
        [[2**k, 3 * 2**k] for k in range(20)],
        [[1000, 2, 200], [2000, 4, 400], [1200, 2, 250], [1800, 4, 350], [1500, 3, 300]],
        [[150, 10, 61], [200, 10, 70], [150, 20, 66], [200, 20, 79], [175, 15, 69]],
        [*HOUSES.tolist(), HOUSES[-1].tolist()],
        [*HOUSES.tolist(), [9000, 9, 2100]],
    ],
    ids=["tiny", "1+2=3", "middle last", "counting", "π", "doubling", "houses", "centre point", "repeat", "mansion"],
)
def test_an_example_that_happens_to_agree_is_kept(tmp_path, rows):
    header = ",".join("abc"[: len(rows[0])])
    assert rows_of(read_table(written(tmp_path, rows, header))) == rows


def test_ordinary_tables_lose_no_row(tmp_path):
    rng = np.random.default_rng(0)
    for _ in range(150):
        x = np.sort(rng.integers(1, 40, size=(rng.integers(4, 30), rng.integers(1, 3))), axis=0)
        rows = np.c_[x, 3 * x.sum(axis=1) + rng.integers(0, 9, len(x))].tolist()
        assert rows_of(read_table(written(tmp_path, rows, ",".join("abc"[: len(rows[0])])))) == rows
