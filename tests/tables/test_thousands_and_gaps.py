"""1.350 is read rightly or refused, and only a column that is kept can cost a row."""

import numpy as np
import pytest

from gdlab import InputError, read_table


def read(tmp_path, columns, delimiter=","):
    lines = [delimiter.join("abcd"[: len(columns)])]
    for row in zip(*(column.split("|") for column in columns)):
        lines.append(delimiter.join(f'"{cell}"' if delimiter in cell else cell for cell in row))
    (tmp_path / "data.csv").write_text("\n".join(lines), "utf-8")
    return read_table(tmp_path / "data.csv")


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "columns",
    [
        ["850|1.350|1.650", "200|310|345"],
        ["1.647|1.352|912", "200|310|345"],
        ["850|1.350|1.650", "1.5|2.5|3"],
        ["1.000|1.500|1.850", "2|3|7"],
        ["1.000|1.500|1.850", "200.000|310.000|345.000"],
        ["85|120|97", "215.750 €|310.499 €|345.125 €"],
        ["85|120|97", "Rs. 950|Rs. 1.250|Rs. 2.300"],
    ],
)
def test_dots_that_may_group_thousands_are_refused(tmp_path, columns, delimiter):
    with pytest.raises(InputError, match=r"Line [23] .* may mean \d+\.?\d* or \d{4,}"):
        read(tmp_path, columns, delimiter)


@pytest.mark.parametrize(
    "columns, delimiter, expected",
    [
        (["1.000|1.500|850", "200.000 €|310.000 €|95.500 €"], "\t", [[1000, 1500, 850], [200_000, 310_000, 95_500]]),
        (["1,000|1,500|850", "$200,000|$310,000|$95,500"], "\t", [[1000, 1500, 850], [200_000, 310_000, 95_500]]),
        (["850|1.350|1.650", "1.200.000|310.000|95.500"], ",", [[850, 1350, 1650], [1_200_000, 310_000, 95_500]]),
        (["850|1,350|1,650", "2|3|7"], ",", [[850, 1350, 1650], [2, 3, 7]]),
        (["1.000|2.000|4.000", "2.134|4.020|7.977"], " ", [[1, 2, 4], [2.134, 4.02, 7.977]]),
        (["1.125|2|3.375", "2|3|7"], ",", [[1.125, 2, 3.375], [2, 3, 7]]),
        (["1.250|1.500|3.750", "0.5|3|7"], ",", [[1.25, 1.5, 3.75], [0.5, 3, 7]]),
        (["2|3|7", "$3.459|$3.129|$2.999"], ",", [[2, 3, 7], [3.459, 3.129, 2.999]]),
    ],
)
def test_what_the_file_settles_is_read(tmp_path, columns, delimiter, expected):
    table = read(tmp_path, columns, delimiter)
    assert [table.X[:, 0].tolist(), table.y.tolist()] == expected


@pytest.mark.parametrize("descending", [False, True])
def test_a_large_file_is_as_suspect(tmp_path, descending):
    sizes = np.sort(np.random.default_rng(0).integers(800, 4000, 40_000))[:: -1 if descending else 1]
    (tmp_path / "data.csv").write_text(
        "a,b\n" + "".join(f"{size // 1000 or ''}{'.' * int(size > 999)}{size % 1000:03},{size}\n" for size in sizes)
    )
    with pytest.raises(InputError, match="may mean"):
        read_table(tmp_path / "data.csv")


@pytest.mark.parametrize("flags", ["x|x||x|x|", "1|1||1|1|", "Yes|yes|NA|YES|Yes|?"])
def test_a_column_that_is_dropped_costs_no_row(tmp_path, flags):
    table = read(tmp_path, ["10|15|18|24|30|12", flags, "20|31|34|45|50|22"])
    assert (table.features, len(table.y)) == (["a"], 6)


def test_the_rows_given_back_can_save_another_column(tmp_path):
    table = read(tmp_path, ["flat|flat|house|flat|flat|house", "x|x||x|x|", "20|31|34|45|50|22"])
    assert (table.features, table.X.ravel().tolist()) == (["a=house"], [0, 0, 1, 0, 0, 1])
