"""`gdlab replay`, `gdlab plot` and `gdlab diff`: look at a trace."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdlab.cli.output import say, say_json
from gdlab.errors import InputError
from gdlab.outputs import require_replaceable, write_page, write_picture
from gdlab.text import command_line, counted

if TYPE_CHECKING:
    from gdlab.trace import Trace

FILE = click.Path(dir_okay=False, path_type=Path)
KINDS = ["cost", "fit", "residuals", "path", "theta"]


@click.command(short_help="Step through a trace, in the terminal or as a page.")
@click.argument("path", metavar="TRACE", type=FILE)
@click.option("--step", type=int, metavar="K", help="Print step K and exit. The first is 0, the last -1.")
@click.option("--json", "as_json", is_flag=True, help="Print the step's numbers in full, as JSON.")
@click.option("--html", type=FILE, metavar="PATH", help="Write the replay as one page that works offline.")
@click.option("--against", type=FILE, metavar="OTHER", help="Compare with another trace, from where they part.")
def replay(path: Path, step: int | None, as_json: bool, html: Path | None, against: Path | None) -> None:
    """Show the arithmetic of any step. In a terminal, with no options, use the arrow keys; ? helps."""
    if as_json and html:
        raise InputError("--json prints one step, and --html writes a page.", "Give one of them.")
    trace, other = load_both(path, against)
    if step is not None and -len(trace) <= step < 0:
        step += len(trace)

    if html:
        from gdlab.replay.page import page_html

        write_page(html, page_html(trace, other, step))
        say(f"Wrote {html}. Open it in a browser; it needs no network.")
    elif step is None and not as_json and has_terminal():
        from gdlab.replay.terminal.interactive import play

        play(trace, other, ascii_only=not can_print_mathematics())
    else:
        print_step(trace, other, step, as_json)


def load_both(path: Path, against: Path | None) -> "tuple[Trace, Trace | None]":
    """A trace, and the one to compare it with, if any."""
    from gdlab.trace import load

    trace = load(path)
    other = None if against is None else load(against)
    return trace, other


def print_step(trace: "Trace", other: "Trace | None", k: int | None, as_json: bool) -> None:
    """Print step k. With no k, print the step where the two runs part, or else the first."""
    import textwrap

    from gdlab.replay.explanation.timeline import opening_step
    from gdlab.replay.step_record import step_record
    from gdlab.replay.terminal import step_text
    from gdlab.replay.terminal.text_area import WIDTH
    from gdlab.trace import compare

    departure = None if other is None else compare.diff(trace, other)
    shown = opening_step(trace, departure) if k is None else k
    if as_json:
        say_json(step_record(trace, shown))
        return
    ascii_only = not can_print_mathematics()
    text = step_text(trace, shown, other, ascii_only=ascii_only)
    if other is not None:
        finding = str(departure or "The two runs are the same.")
        say(textwrap.fill(finding, WIDTH) + "\n")
    say(text)
    if k is None and len(trace) > 1:
        last_step = len(trace) - 1
        command = command_line("gdlab", "replay", trace.path, "--step", last_step)
        say(f"\nAnother step:  {command}")


def has_terminal() -> bool:
    if os.environ.get("TERM") == "dumb":
        return False
    return sys.stdin.isatty() and sys.stdout.isatty()


def can_print_mathematics() -> bool:
    encoding = sys.stdout.encoding or ""
    return encoding.lower().startswith("utf")


@click.command(short_help="Draw a trace: cost, fit, residuals, path, theta, or a GIF.")
@click.argument("path", metavar="TRACE", type=FILE)
@click.option("-o", "--output", type=FILE, help="A .png, .svg, .pdf or .gif.  [default: a new TRACE.png]")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice([*KINDS, "all"]),
    multiple=True,
    help="Repeat for several.  [default: cost]",
)
@click.option("--against", type=FILE, metavar="OTHER", help="Add another trace's cost curve.")
def plot(path: Path, output: Path | None, kinds: tuple[str, ...], against: Path | None) -> None:
    """Draw a figure of a run. A .gif animates its fit, path and cost together."""
    from gdlab.cli.run import claim_path
    from gdlab.replay import pictures

    trace, other = load_both(path, against)
    if output:
        pictures.require_suffix(output, [*pictures.STILLS, ".gif"])
        require_replaceable(output, "picture")  # better to hear now than after the drawing
    suffix = output.suffix.lower() if output else ".png"
    if suffix != ".gif":
        figure = pictures.sheet(trace, kinds_to_draw(kinds), other)
        picture = pictures.still(figure, suffix)
    elif kinds or against:
        raise InputError("A GIF always shows one run's fit, path and cost.", "Leave out --kind and --against.")
    else:
        picture = pictures.animation(trace)
    output = output or claim_path(path.stem, suffix)
    write_picture(output, picture)
    say(f"Wrote {output}.")


def kinds_to_draw(kinds: tuple[str, ...]) -> list[str]:
    if "all" in kinds:
        return KINDS
    return list(kinds) or ["cost"]


@click.command(short_help="Find the first step and quantity where two traces part.")
@click.argument("path", metavar="TRACE", type=FILE)
@click.argument("other", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
def diff(path: Path, other: Path, as_json: bool) -> None:
    """Say where TRACE first departs from OTHER, and how. Exits with 1 if it does."""
    from gdlab.trace import compare, load

    trace = load(path)
    other_trace = load(other)
    departure = compare.diff(trace, other_trace)
    settings = compare.settings_differences(trace.run, other_trace.run)
    if as_json:
        record: dict[str, Any] = {"same": departure is None}
        for key in ("step", "quantity", "kind", "message"):
            record[key] = getattr(departure, key, None)
        record["settings"] = settings
        say_json(record)
    elif departure:
        command = command_line("gdlab", "replay", path, "--against", other)
        say(f"{departure}\n\nSee it:  {command}")
    else:
        same = "have the same numbers" if settings else "are the same"
        say(" ".join([f"The two runs {same}, through {counted(len(trace), 'step')}.", *settings]))
    raise SystemExit(0 if departure is None else 1)
