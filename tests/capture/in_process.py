"""Capture code without starting a process, through the two entries that the grader uses too."""

import ast

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.notebook import code_at
from gdlab.capture.pointers import pointers_from
from gdlab.capture.verify.build import TraceBuilder


def capture(*cells, namespace, file="script.py", theta=None, x=None, y=None, folder=None):
    """Run the cells one after another. The result has their `captures` and `misses`."""
    builder = TraceBuilder("script", code_at)
    for cell in cells:
        run_tree(ast.parse(cell), str(file), namespace, builder, pointers_from(theta, x, y), folder)
    assert builder.error is None
    assert "fault" not in [miss["why"] for miss in builder.misses]
    return builder
