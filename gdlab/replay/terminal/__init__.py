"""The replay in a terminal: one step as text, or the whole run under the keyboard (see `interactive`)."""

from gdlab.replay.explanation.worked_step import Explainer, step_at
from gdlab.replay.terminal.layout import StepLayout
from gdlab.replay.terminal.text_area import TextArea
from gdlab.trace import Trace


def step_text(trace: Trace, k: int, against: Trace | None = None, *, ascii_only: bool = False) -> str:
    """Step k, worked by hand, in 80 columns."""
    step = step_at(trace, k)
    worked = Explainer(trace).explain(step)
    layout = StepLayout(trace, worked, TextArea(ascii_only=ascii_only))
    if against is None:
        return layout.text()
    return layout.text(layout.comparison(step, against))
