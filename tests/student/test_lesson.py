"""An instructor's README, however it is written, as the site's HTML."""

import codecs
import html
import re
import shutil

import pytest
from helpers import ROOT

from gdlab.errors import InputError
from gdlab.playground import element_html
from grader.student.lesson import Lesson, read_lesson
from grader.student.pictures import MAX_BYTES

LIVE = "![Dots](dots.png)\n<!-- playground: data=three-houses -->"


@pytest.fixture
def folder(tmp_path):
    """An exercise called `line`, in a folder with another name."""
    (tmp_path / "week 3").mkdir()
    shutil.copy(ROOT / "exercises/line/exercise.yaml", tmp_path / "week 3")
    return tmp_path / "week 3"


@pytest.fixture
def read(folder):
    def read(readme, *files):
        (folder / "README.md").write_bytes(readme if isinstance(readme, bytes) else readme.encode())
        for name in files:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(name)
        return read_lesson(folder)

    return read


def formulas(lesson):
    return [(layout, html.unescape(tex)) for layout, tex in re.findall(r'class="math (\w+)">([^<]*)<', lesson.html)]


def test_a_plain_readme(read):
    lesson = read("# Week *3*\n\nFit it.\n\n## Question 1\n\n| a |\n|--:|\n| 1 |")
    assert (lesson.title, lesson.question_html, lesson.pictures) == ("Week 3", "", {})
    assert lesson.html.startswith("<p>Fit it.</p>\n<h2>Question 1</h2>\n<table>")
    assert '<td style="text-align:right">1</td>' in lesson.html


def test_with_no_readme_or_no_heading_the_title_is_the_exercises(folder, read):
    title = "Columns and histories on a noisy line"
    assert read_lesson(folder) == Lesson(title, "", "", {}, [])
    assert [read(text).title for text in ("", "Fit it.\n# Later")] == [title, title]


def test_the_question_comes_apart_and_keeps_its_links(read):
    lesson = read("[a]\n```\n## Question\n```\n## Question\n\n<details>\n\n[a]\n\n</details>\n\n[a]: https://a.example")
    assert "## Question" in lesson.html and lesson.question_html.startswith("<h2>Question</h2>\n<details>")
    assert 'href="https://a.example"' in lesson.html and 'href="https://a.example"' in lesson.question_html


@pytest.mark.parametrize(
    "text, expected",
    [
        ("$5 and $10, or $5-$10", []),
        ("5$ and 10$", []),
        (r"`$x$`, \$x\$ and \[1\]" + "\n\n```\n$x$\n```", []),
        ("It costs $5, and $x$ is more", [("inline", "x")]),
        (r"$a*b*c < \{x\}_1$", [("inline", r"a*b*c < \{x\}_1")]),
        (r"\(a_1 * b_1\) and $`y`$", [("inline", "a_1 * b_1"), ("inline", "y")]),
        ("$$\na\n- b\n$$", [("block", "a\n- b")]),
        ("So\n$$a$$\nholds", [("block", "a")]),
        ("$$a$$ holds, and\nso does $$b$$", [("block", "a"), ("block", "b")]),
        ("So\n\\[\na\n\\]\n\n```math\nb\n```", [("block", "a"), ("block", "b")]),
    ],
)
def test_formulas_and_prices(read, text, expected):
    assert formulas(read(text)) == expected


@pytest.mark.parametrize("mark, encoding", [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16"), (b"", "cp1252")])
def test_a_readme_saved_on_windows(read, mark, encoding):
    text = f"# Café\n\n{LIVE}\n\n$$\nx\n$$\n\n<!-- not on the site -->\nShell\n<!-- end -->\n## Question\nWhy?\n"
    assert read(mark + text.replace("\n", "\r\n").encode(encoding)) == read(text)


def test_pictures_are_those_that_a_bundle_would_hold(read):
    shown = '![](figs/a%20b.png) ![](<c d.PNG>) <img src="./e.jpg" width=9> ![][f]\n\n[f]: f.webp\n\n'
    others = "![Gone](gone.png) ![](solution/key.png) ![](../out.png) ![](https://a.example/e.jpg) ![](notes.txt)"
    names = ["figs/a b.png", "c d.PNG", "e.jpg", "f.webp"]
    lesson = read(shown + others, *names, "solution/key.png", "../out.png", "notes.txt", "unused.png")
    assert lesson.pictures == {f"pictures/line/{name}": name.encode() for name in names}
    assert re.findall('src="(.*?)"', lesson.html) == [f"pictures/line/{name}".replace(" ", "%20") for name in names]
    assert '<img alt="Gone">' in lesson.html


def test_no_script_of_a_readme_is_kept_and_no_tag_is_left_open(read):
    text = (
        '<script>go()</script>\n\n<b onclick="go()">x</b><a href="javascript:go()">y</a><iframe src="a.svg"></iframe>'
    )
    lesson = read(f"{text}\n\n</div></main><details>\n\n![](a.svg) [z](line.py)", "a.svg")
    assert " ".join(re.findall(r"<(/?\w+)", lesson.html)) == "p b /b a /a /p details p img a /a /p /details"
    assert "go()" not in lesson.html and "href" not in lesson.html
    assert lesson.pictures == {} and 'src="data:image/svg+xml;base64,' in lesson.html


def test_a_live_picture_is_a_playground_and_needs_no_still(read):
    lesson = read(f"A\n{LIVE}\nB", "dots.png")
    assert lesson.html == f"<p>A</p>\n<figure>{element_html('data=three-houses', None)}</figure>\n<p>B</p>\n"
    assert lesson.pictures == {}


def test_a_passage_is_kept_off_the_site(read):
    lesson = read(f"A\n<!-- not on the site -->\n## B\n![](b.png)\n\n{LIVE}\n<!-- end -->\nC", "b.png")
    assert (lesson.html, lesson.pictures) == ("<p>A</p>\n<p>C</p>\n", {})


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("Text\n<!-- playground: data=line -->", 4, "no .png picture"),
        ("![](a.png)\n<!-- playground data=line -->", 4, "cannot read"),
        ("![](a.png)\n<!-- playground: data=line", 4, "cannot read"),
        ("Text\n![](a.png) <!-- playground: data=line -->", 4, "shares its line"),
        ("![](../a.png)\n<!-- playground: data=line -->", 3, "cannot be given ../a.png"),
        ("![](a.png)\n\n<!-- playground: alpha=fast -->", 5, "alpha is 'fast'"),
        ("![](a.png)\n<!-- playground: data=three-houses&degree=5 -->", 4, "cannot settle"),
        ("![](a.png)\n<!-- playground: data=marks.csv -->", 4, "nor a file that students get"),
        ("<!-- not on the site -->\nText", 3, "has no `<!-- end -->`"),
        ("<!-- not on the site -->\nText\n<!-- not on the site -->\n<!-- end -->", 3, "has no `<!-- end -->`"),
    ],
)
def test_a_bad_comment_is_refused_with_its_line(read, text, line, cause):
    with pytest.raises(InputError, match=f"README.md:{line}: .*{re.escape(cause)}"):
        read(f"# Title\n\n{text}", "marks.csv")


def test_a_comment_in_a_block_of_code_is_only_code(read):
    assert "&lt;!-- playground" in read(f"```\n{LIVE}\n```").html


def test_a_huge_readme_is_refused(read):
    with pytest.raises(InputError, match="larger than 10 MB"):
        read(b"x" * (MAX_BYTES + 1))
