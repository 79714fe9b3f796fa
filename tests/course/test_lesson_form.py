"""What every lesson has: a picture first, formulas that can be typeset, and a question with its answer folded."""

import html
import re
from functools import cache

import pytest
from helpers import ROOT
from markdown_it import MarkdownIt

from gdlab.playground.settings import read_settings
from grader.exercise.load import built_in_names
from grader.student.lesson import read_lesson
from grader.student.lesson_source import read_lesson_source

pytestmark = pytest.mark.parametrize("name", built_in_names())


@cache
def lesson(name):
    return read_lesson(ROOT / "exercises" / name)


def source(name):
    return read_lesson_source(ROOT / "exercises" / name)


def test_a_picture_comes_before_any_formula_or_section(name):
    opening, picture, _ = lesson(name).html.partition("<gdlab-playground")
    assert picture and 'class="math' not in opening and "<h2" not in opening


def test_the_question_has_a_picture_to_try_and_a_folded_answer(name):
    question, details, answer = lesson(name).question_html.partition("<details>\n<summary>Answer</summary>")
    assert details and "<gdlab-playground" in question and "?" in question
    assert answer.lstrip().startswith("<p>") and "</details>" in answer


def test_each_picture_is_described_and_can_be_played_with(name):
    for picture in source(name).live_pictures:
        assert len(picture.markdown.split()) > 5 and "none" not in read_settings(picture.settings).controls
    assert set(source(name).pictures) == {path.name for path in (ROOT / "exercises" / name).glob("*.png")}


def test_a_control_is_called_what_the_playground_calls_it(name):
    labels = " ".join(re.findall(r'"label":"(.*?)"', lesson(name).html + lesson(name).question_html))
    told = re.findall(r"(?i:drag|raise|set|slide|switch)\s+(?:the\s+)?\*\*(.*?)\*\*", source(name).text)
    assert [control for control in told if control not in labels] == []


def test_the_site_names_no_command_and_no_file(name):
    words = re.sub("<gdlab-playground.*?</gdlab-playground>", "", lesson(name).html + lesson(name).question_html)
    assert re.findall(r"\$|<code>gdlab|terminal|\.(?:py|ipynb|csv|md|gdtrace)\b", words) == []
    assert "README" not in (ROOT / "exercises" / name / f"{name}.py").read_text("utf-8")


def test_each_formula_survives_markdown(name):
    """GitHub reads a formula as Markdown first. That drops a backslash before punctuation, and may see emphasis."""
    as_github_reads = MarkdownIt("commonmark").enable("table").render(source(name).text)
    formulas = re.findall(r'class="math \w+">([^<]*)<', lesson(name).html + lesson(name).question_html)
    assert formulas
    for tex in formulas:
        assert re.search(rf"[\s(>]\$\$?{re.escape(tex)}\$", as_github_reads), tex
        assert not set(html.unescape(tex)) & set("<>&*"), tex
