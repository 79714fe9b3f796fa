"""How a Trace and a Step show themselves in a notebook."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from gdlab.errors import InputError
from gdlab.replay.explanation.digits import column, number
from gdlab.replay.explanation.expected import penalty_pulls
from gdlab.replay.explanation.own_ways import in_own_signs, theta_names
from gdlab.replay.page import player_html
from gdlab.trace import Step, Trace

MOST_ROWS = 12

Columns = dict[str, list[str]]  # cells, by title


@dataclass(frozen=True)
class BriefPlayer:
    """In a notebook, a trace's player with a short verdict: no reasons, and no advice."""

    trace: Trace

    def _repr_html_(self) -> str:
        return trace_html(self.trace, is_brief=True)


def trace_html(trace: Trace, is_brief: bool = False) -> str:
    """The player, or the reason why this trace has none."""
    try:
        return player_html(trace, is_brief=is_brief)
    except InputError as error:
        return f"<pre>{escape(str(error))}</pre>"


def step_html(step: Step) -> str:
    """A step's own numbers, by row and by parameter. They have the signs of the run's author."""
    if step.run:
        step = in_own_signs(step, step.run)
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
    run = step.run
    values = {"theta": step.theta, title_of("gradient", step): step.gradient}
    if run and run.l2:
        values["of which penalty"] = run.gradient_sign * penalty_pulls(run, step)
    for name, before, after in zip(run.remembers if run else (), step.memory, step.next_memory):
        values[name] = before
        values[f"next {name}"] = after
    values["next_theta"] = step.next_theta

    labels = [f"θ<sub>{j}</sub>" for j in range(len(step.theta))]
    if run:
        labels = [f"{label} {escape(name)}" for label, name in zip(labels, theta_names(run))]
    return {"": labels} | {title: column(numbers.tolist()) for title, numbers in values.items()}


def title_of(quantity: str, step: Step) -> str:
    notes = []
    if step.run and step.run.sign_of(quantity) == -1:
        notes.append("y − ŷ" if quantity == "error" else "downhill")
    if quantity in step.derived:
        notes.append("derived")
    return f"{quantity} ({', '.join(notes)})" if notes else quantity


def table_html(columns: Columns) -> str:
    head = row_html("th", columns)
    rows = zip(*columns.values())
    body = "".join(row_html("td", row) for row in rows)
    return f'<table style="text-align: right"><thead>{head}</thead><tbody>{body}</tbody></table>'


def row_html(tag: str, texts: Iterable[str]) -> str:
    cells = "".join(f"<{tag}>{text}</{tag}>" for text in texts)
    return f"<tr>{cells}</tr>"
