"""How a Trace and a Step show themselves in a notebook."""

from collections.abc import Iterable
from html import escape

from gdlab.errors import InputError
from gdlab.replay.explanation.digits import column, number
from gdlab.replay.page import player_html
from gdlab.trace import Step, Trace

MOST_ROWS = 12

Columns = dict[str, list[str]]  # cells, by title


def trace_html(trace: Trace) -> str:
    """The player, or the reason why this trace has none."""
    try:
        return player_html(trace)
    except InputError as error:
        return f"<pre>{escape(str(error))}</pre>"


def step_html(step: Step) -> str:
    """A step's own numbers, by row and by parameter. A Step holds no data and no names."""
    by_row = table_html(row_columns(step))
    row_count = len(step.error)
    if row_count > MOST_ROWS:
        by_row += f"<p>The first {MOST_ROWS} of {row_count:,} rows.</p>"
    by_parameter = table_html(parameter_columns(step))
    return (
        f"<p><b>Step {step.index}</b>, {title_of('cost', step)} {number(step.cost)}</p>"
        '<div style="display: flex; flex-wrap: wrap; gap: 0 2em; align-items: start">'
        f"<div>{by_row}</div><div>{by_parameter}</div></div>"
    )


def row_columns(step: Step) -> Columns:
    rows = range(len(step.error)) if step.batch is None else step.batch
    numbers = [str(row + 1) for row in rows[:MOST_ROWS]]
    columns = {"row": numbers}
    for quantity in ("prediction", "error"):
        values = getattr(step, quantity)[:MOST_ROWS]
        columns[title_of(quantity, step)] = column(values.tolist())
    return columns


def parameter_columns(step: Step) -> Columns:
    parameters = range(len(step.theta))
    columns = {"": [f"θ<sub>{j}</sub>" for j in parameters]}
    for quantity in ("theta", "gradient", "next_theta"):
        values = getattr(step, quantity)
        columns[title_of(quantity, step)] = column(values.tolist())
    return columns


def title_of(quantity: str, step: Step) -> str:
    if quantity in step.derived:
        return f"{quantity} (derived)"
    return quantity


def table_html(columns: Columns) -> str:
    head = row_html("th", columns)
    rows = zip(*columns.values())
    body = "".join(row_html("td", row) for row in rows)
    return f'<table style="text-align: right"><thead>{head}</thead><tbody>{body}</tbody></table>'


def row_html(tag: str, texts: Iterable[str]) -> str:
    cells = "".join(f"<{tag}>{text}</{tag}>" for text in texts)
    return f"<tr>{cells}</tr>"
