"""The text that is run for a try. It need only show whether an edit is worth a proof, which runs the real text."""

import re

from grader.execute.runner.sites import ENTER

FEW_STEPS = 4
UNFILLED_ARRAY = re.compile(r"\bempty(?=(_like)?\()")


def quick_text(text: str, long_count: int) -> str:
    """With a few steps in place of `long_count`, unless that is 0. An unfilled array holds ones, and not chance.

    >>> quick_text("costs = np.empty(300); steps = range(1, 301); rate = 0.300", 300)
    'costs = np.ones(4); steps = range(1, 5); rate = 0.300'
    """
    if "empty" in text and "def empty" not in text:
        text = UNFILLED_ARRAY.sub("ones", text)
    if not long_count:
        return text
    counts = "|".join(str(long_count + offset) for offset in (-1, 0, 1))
    pattern = rf"(?<![\w.])(?<!{ENTER}\()({counts})(?![\w.])"
    return re.sub(pattern, lambda match: str(int(match[0]) - long_count + FEW_STEPS), text)
