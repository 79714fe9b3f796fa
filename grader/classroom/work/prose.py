"""A student's Markdown as HTML. Their own HTML stays text, and so do links: a page loads nothing from elsewhere."""

from functools import cache
from typing import TYPE_CHECKING

from gdlab.text import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def prose_html(text: str) -> str:
    r"""
    >>> prose_html("**So** $a*b*c$ <b>[see](http://example.org)")
    '<p><strong>So</strong> <span class="math inline">a*b*c</span> &lt;b&gt;[see](http://example.org)</p>\n'
    """
    return markdown().render(printable(text))


@cache
def markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    return parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
