"""Whatever is in a lesson, or in a file that a learner loads, it is shown safely or refused."""

import json
from base64 import b64encode
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from gdlab import InputError
from grader.browser.saved_work import read_work
from grader.student.lesson import read_lesson

SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)
CELL = {"cell_type": "code", "source": ["%matplotlib inline\n", "theta = 1"], "metadata": {}, "outputs": []}
WORK = {"a.py": b"def cost(x):\n    return x\n", "a.ipynb": json.dumps({"nbformat": 4, "cells": [CELL]}).encode()}
MARKUP = ["# T\n", "## Question\n", "\n", "text ", "$x$", "$$", "```", "`", "<details>", "</details>", "<!--", "-->"]
MARKUP += ["<script>go()</script>", "<img src=x onerror=go()>", "[a](javascript:go())", "![a](//other.example/a.png)"]
MARKUP += [
    "![a](../a.png)",
    "<!-- not on the site -->\n",
    "<!-- end -->\n",
    "<!-- playground: steps=-1 -->\n",
    "|a|\n|-|\n",
]


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@SEEDED
@given(st.sampled_from(list(WORK)), st.integers(0, 150), st.integers(0, 8), st.binary(max_size=3))
def test_any_loaded_file_gives_text_or_a_message(name, place, lost, typed):
    content = WORK[name][:place] + typed + WORK[name][place + lost :]
    try:
        code = read_work(name, b64encode(content).decode()).code
    except InputError as error:
        assert name in error.cause and error.remedy
    else:
        assert code.strip() and not {"\0", "\r"} & set(code)


@SEEDED
@given(st.lists(st.sampled_from(MARKUP), max_size=8).map("".join))
def test_any_lesson_is_inert_or_refused(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "exercise.yaml").write_text("name: lab\ntasks: {f: {args: [x]}}\ncases: {a: {inputs: {x: 1}}}\n")
    (folder / "README.md").write_text(text)
    try:
        lesson = read_lesson(folder)
    except InputError as error:
        assert "README.md" in error.cause and error.remedy
        return
    for tag, attributes in Elements(lesson.html + lesson.question_html).found:
        assert tag != "script" and "src" not in attributes and not any(name.startswith("on") for name in attributes)
        assert not attributes.get("href", "").startswith("javascript")
