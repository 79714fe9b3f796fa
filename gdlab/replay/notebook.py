"""How a Trace and a Step show themselves in a notebook."""

from html import escape

from gdlab.errors import InputError
from gdlab.replay.digits import column, number
from gdlab.replay.page import player_html
from gdlab.trace import Step, Trace

MOST_ROWS = 12


def trace_html(trace: Trace) -> str:
    try:
        return player_html(trace)
    except InputError as error:
        return f"<pre>{escape(str(error))}</pre>"


def step_html(step: Step) -> str:
    """A Step holds no data and no names, so this is its own numbers, by row and by parameter."""
    rows = range(len(step.error)) if step.batch is None else step.batch
    by_row = {"row": [str(row + 1) for row in rows[:MOST_ROWS]]}
    by_parameter = {"": [f"θ<sub>{j}</sub>" for j in range(len(step.theta))]}
    for columns, most, quantities in [
        (by_row, MOST_ROWS, ("prediction", "error")),
        (by_parameter, None, ("theta", "gradient", "next_theta")),
    ]:
        for quantity in quantities:
            columns[marked(quantity, step)] = column(getattr(step, quantity)[:most].tolist())
    more = f"<p>The first {MOST_ROWS} of {len(rows):,} rows.</p>" if len(rows) > MOST_ROWS else ""
    return (
        f"<p><b>Step {step.index}</b>, {marked('cost', step)} {number(step.cost)}</p>"
        '<div style="display: flex; flex-wrap: wrap; gap: 0 2em; align-items: start">'
        f"<div>{table(by_row)}{more}</div><div>{table(by_parameter)}</div></div>"
    )


def marked(quantity: str, step: Step) -> str:
    return f"{quantity} (derived)" if quantity in step.derived else quantity


def table(columns: dict[str, list[str]]) -> str:
    head = "".join(f"<th>{title}</th>" for title in columns)
    rows = ("".join(f"<td>{cell}</td>" for cell in row) for row in zip(*columns.values()))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="text-align: right"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
