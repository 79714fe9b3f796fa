"""How a notebook shows gdlab's objects.

The views are built on traces, so a trace cannot import them. It looks its view up here, and `import gdlab` fills this.
"""

from collections.abc import Callable
from typing import Any

HTML_VIEWS: dict[str, Callable[[Any], str]] = {}  # "trace" or "step" -> the function that draws one
