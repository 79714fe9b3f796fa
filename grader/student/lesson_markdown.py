"""A lesson's Markdown as HTML. It is read as GitHub reads it, and a formula's TeX is left for the page to typeset."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

# \( … \), and \[ … \] on lines of its own. Within a line, \[1\] is Markdown's way to write [1].
BRACKETED_FORMULA = re.compile(
    r"\\\((?P<inline>(?s:.{1,2000}?))\\\)|^\\\[(?P<block>(?s:.{1,2000}?))\\\]$", re.MULTILINE
)


@cache
def markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # With no space inside its dollars and no digit outside them, "$5 and $10" is not a formula.
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.inline.ruler.before("escape", "bracketed_formula", read_bracketed_formula)
    parser.core.ruler.push("math_fences", read_math_fences)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, formula_html)
    return parser


def read_bracketed_formula(state: StateInline, only_look: bool) -> bool:
    formula = BRACKETED_FORMULA.match(state.src, state.pos, state.posMax)
    if not formula:
        return False
    if not only_look:
        token = state.push("math_inline" if formula["inline"] else "math_inline_double", "math", 0)
        token.content = formula["inline"] or formula["block"]
    state.pos = formula.end()
    return True


def read_math_fences(state: StateCore) -> None:
    """GitHub takes a block of code whose language is `math` for a formula."""
    for token in state.tokens:
        if token.type == "fence" and token.info.strip() == "math":
            token.type = "math_block"


def formula_html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    tex = escape(token.content.strip().strip("`"))  # GitHub allows $`x`$ for $x$
    if token.type == "math_block":
        return f'<div class="math block">{tex}</div>\n'
    layout = "inline" if token.type == "math_inline" else "block"
    return f'<span class="math {layout}">{tex}</span>'
