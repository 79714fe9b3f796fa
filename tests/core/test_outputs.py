"""An output replaces gdlab's own earlier output of its kind, and nothing else."""

import io
from xml.etree import ElementTree

import pytest
from helpers import gdlab
from matplotlib.figure import Figure
from PIL import Image

import gdlab as library
from gdlab.outputs import written_whole

SCRIPT = b"w = 0\nfor _ in range(3):\n    w -= 0.1\n"
OWN_PAGE = b"<!doctype html>\n<title>Notes on gdlab replay</title>\n<p>Mine.</p>\n"


def own_figure(format):
    picture = io.BytesIO()
    Figure().savefig(picture, format=format)
    return picture.getvalue()


@pytest.fixture
def folder(tmp_path):
    library.run_lab("three-houses", iterations=2, trace=tmp_path / "run.gdtrace")
    return tmp_path


@pytest.mark.parametrize(
    "command, name, content",
    [
        ("replay run.gdtrace --html", "script.py", SCRIPT),
        ("replay run.gdtrace --html", "index.html", OWN_PAGE),
        ("plot run.gdtrace -o", "mine.png", own_figure("png")),
        ("plot run.gdtrace -o", "thesis.pdf", own_figure("pdf")),
        ("plot run.gdtrace -o", "cat.gif", b"GIF89a\x01\0\x01\0\0\0\0;"),
        ("sweep housing -o", "logo.svg", own_figure("svg")),
        ("run housing --trace", "data.csv", b"x,y\n1,2\n"),
        ("run housing --trace", "grade.gdtrace", b"G"),
        ("trace script.py -o", "script.py", SCRIPT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_command_spares_a_persons_file(folder, command, name, content):
    (folder / name).write_bytes(content)
    done = gdlab(*command.split(), name, cwd=folder)
    assert done.returncode == 2 and name in done.stderr
    assert (folder / name).read_bytes() == content


def test_a_link_is_judged_by_the_file_behind_it(folder):
    (folder / "script.py").write_bytes(SCRIPT)
    (folder / "page.html").symlink_to("script.py")
    assert gdlab("replay", "run.gdtrace", "--html", "page.html", cwd=folder).returncode == 2
    assert (folder / "script.py").read_bytes() == SCRIPT


@pytest.mark.parametrize(
    "write",
    [lambda path: library.fit([1, 2], [3, 5], trace=path), lambda path: library.fit([1, 2], [3, 5]).save(path)],
)
def test_python_spares_a_persons_file(tmp_path, write):
    (tmp_path / "script.py").write_bytes(SCRIPT)
    with pytest.raises(library.InputError):
        write(tmp_path / "script.py")
    assert (tmp_path / "script.py").read_bytes() == SCRIPT


@pytest.mark.parametrize("name", ["page.html", "plot.png", "plot.svg", "plot.pdf", "plot.gif"])
def test_gdlab_replaces_its_own_output(folder, name):
    library.run_lab("line", iterations=1, trace=folder / "other.gdtrace")
    command, option = ("replay", "--html") if name == "page.html" else ("plot", "-o")
    contents = set()
    for trace in ("run.gdtrace", "other.gdtrace"):
        assert gdlab(command, trace, option, name, cwd=folder).returncode == 0
        contents.add((folder / name).read_bytes())
    assert len(contents) == 2

    if name.endswith((".png", ".gif")):
        with Image.open(folder / name) as picture:
            picture.verify()
    if name.endswith(".svg"):
        assert ElementTree.parse(folder / name).getroot().tag.endswith("svg")


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "marks.csv"
    with written_whole(path) as draft:
        draft.write_text("first")
    with pytest.raises(OSError), written_whole(path) as draft:
        draft.write_text("half of the sec")
        raise OSError("the disk is full")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "first"
