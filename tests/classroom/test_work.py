"""Whatever a notebook holds, it becomes a page on which it does nothing."""

import json
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.reports.listing import work_html
from grader.classroom.work.pieces import Code, Picture, Printed, Prose, Work
from grader.classroom.work.reading import TOO_MUCH, work_files

BITS = ["<script>", '"><img src=x onerror=y>', "[a](javascript:b)", "![a](http://c)", "<http://d>", "$", "$$", "```"]
BITS += ["\n", "\n\n", "| a |\n|---|\n", "(e) ", "![](data:image/png;base64,AA)", "\ud800", "\x1b[31m"]
TEXTS = st.lists(st.sampled_from(BITS), max_size=8).map("".join)
KEYS = st.sampled_from(["data", "text", "ename", "text/html", "text/plain", "image/png", "image/svg+xml"])
VALUES = st.recursive(TEXTS | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))
CELLS = st.fixed_dictionaries(
    {"cell_type": st.sampled_from(["code", "markdown"]), "source": TEXTS, "outputs": VALUES, "attachments": VALUES}
)


def pieces(*cells):
    [file] = work_files({"a.ipynb": json.dumps({"cells": cells}).encode()})
    return file.pieces


class InertPage(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "a")
        assert dict(attributes).keys() <= {"class", "alt", "src"}
        assert dict(attributes).get("src", "data:image/").startswith("data:image/")


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(CELLS, max_size=3))
def test_a_notebook_is_inert(cells):
    html = work_html(Work(work_files({"a.ipynb": json.dumps({"cells": cells}).encode()})), {})
    InertPage().feed(html.encode().decode())


def test_past_the_limits_prose_is_plain_and_pictures_go_but_code_stays():
    prose = {"cell_type": "markdown", "source": "a" * 150_000}
    figure = {"cell_type": "code", "source": "x", "outputs": [{"data": {"image/png": "A" * 5_000_000}}]}
    shown = pieces(prose, prose, figure, figure)
    assert [type(piece) for piece in shown[:5]] == [Prose, Printed, Code, Picture, Code] and shown[5:] == [TOO_MUCH]
