"""`replay`, `diff`, `plot` and `sweep`, as typed."""

import json
import subprocess
import sys

import pytest
from helpers import gdlab
from PIL import Image


def test_a_step_as_text(files):
    text = " ".join(gdlab("replay", "lab.gdtrace", "--step", 1, cwd=files).stdout.split())
    assert "step 1 (0 to 999) cost 87253.15 (best 60.69)" in text
    assert "1 -1.348 -1.604 10.12 200 -189.88 255.92 304.48" in text
    assert "bias 0.4 × -1440.00 = -576.00 72.00 + 57.60 = 129.60" in text
    assert "20.85 + 12.70 ≈ 33.54" in text


def test_a_step_as_json(files):
    step = json.loads(gdlab("replay", "lab.gdtrace", "--step", -1000, "--json", cwd=files).stdout)
    assert (step["step"], step["theta"], step["cost"]) == (0, [0, 0, 0], 141000)
    assert step["error"] == [-200, -300, -350, -450, -500]
    assert (step["gradient"][0], step["next_theta"][0], step["prediction"][0]) == (-720, 72, 0)


def test_piped_it_prints_where_two_runs_part_even_in_ascii(files):
    done = gdlab("replay", "half.gdtrace", "--against", "lab.gdtrace", cwd=files, env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.isascii() and "?" not in done.stdout
    assert done.stdout.startswith("Step 0, gradient") and "half" in done.stdout.splitlines()[0]
    assert "next bias 36.00 72.00 -36.00" in " ".join(done.stdout.split())


def test_a_cut_off_log_replays_to_its_last_whole_step(files, tmp_path):
    (tmp_path / "cut.gdtrace").write_bytes((files / "lab.gdtrace").read_bytes()[:3001])
    assert gdlab("replay", "cut.gdtrace", "--step", -1, "--html", "cut.html", cwd=tmp_path).returncode == 0
    assert "GRADIENT" in (tmp_path / "cut.html").read_text("utf-8")


@pytest.mark.parametrize(
    "command, message",
    [
        ("replay lab.gdtrace --step 1000", "0 to 999"),
        ("replay lab.gdtrace --html half.gdtrace", "half.gdtrace"),
        ("replay lab.gdtrace --html x.html --json", "--json"),
        ("diff lab.gdtrace missing.gdtrace", "missing.gdtrace"),
        ("plot lab.gdtrace -o x.bmp", ".png, .svg, .pdf, .gif"),
        ("sweep housing --alpha fast", "fast"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(files, command, message):
    before = {path: path.read_bytes() for path in files.iterdir()}
    done = gdlab(*command.split(), cwd=files)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert {path: path.read_bytes() for path in files.iterdir()} == before


def test_diff(files):
    differs = gdlab("diff", "half.gdtrace", "lab.gdtrace", "--json", cwd=files)
    found = json.loads(differs.stdout)
    assert (differs.returncode, found["same"], found["step"], found["quantity"]) == (1, False, 0, "gradient")
    same = gdlab("diff", "lab.gdtrace", "lab.gdtrace", cwd=files)
    assert same.returncode == 0 and "1,000" in same.stdout


def test_plot_spares_an_earlier_picture(files, tmp_path):
    (tmp_path / "lab.png").write_text("mine")
    assert "lab-2.png" in gdlab("plot", files / "lab.gdtrace", "--kind", "all", cwd=tmp_path).stdout
    assert (tmp_path / "lab.png").read_text() == "mine"
    with Image.open(tmp_path / "lab-2.png") as picture:
        assert picture.width > picture.height > 600


def test_sweep(tmp_path):
    done = gdlab("sweep", "housing", "--alpha", "0.001,0.1", "--scaling", "both", "-o", "s.svg", "--json", cwd=tmp_path)
    assert [(run["alpha"], run["scaled"], run["verdict"]) for run in json.loads(done.stdout)["runs"]] == [
        (0.001, True, "not-converged"),
        (0.1, True, "converged"),
        (0.001, False, "diverged"),
        (0.1, False, "diverged"),
    ]
    assert "α 0.001, unscaled" in (tmp_path / "s.svg").read_text("utf-8")
    assert [path.name for path in tmp_path.iterdir()] == ["s.svg"]


def test_a_sweep_of_a_file_picks_rates_on_both_sides_of_the_limit(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,3\n2,5.5\n3,7\n4,9.5\n")
    done = gdlab("sweep", "d.csv", "--iterations", 100, cwd=tmp_path)
    assert all(word in done.stdout for word in ("not converged", "converged at step", "diverged", "d-sweep.png"))


def test_the_page_and_the_text_load_no_heavy_library():
    script = (
        "import sys, gdlab, gdlab.replay.page as page; t = gdlab.fit([1, 2], [3, 5]); page.player_html(t, t);"
        "print({'matplotlib', 'sympy', 'prompt_toolkit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
