"""`gdlab trace`: run a learner's own script, and keep the trace."""

import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gdlab.cli.output import say, say_json
from gdlab.cli.run import claim_path, remove_if_empty
from gdlab.errors import InputError
from gdlab.outputs import require_replaceable
from gdlab.text import command_line

if TYPE_CHECKING:
    from gdlab.capture.verify.build import Capture


@click.command(
    short_help="Trace your own script or notebook, unedited.",
    context_settings={"ignore_unknown_options": True},
)
@click.argument("script", type=click.Path(path_type=Path))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: a new NAME.gdtrace]")
@click.option("--theta", metavar="NAMES", help="The parameters, such as b,w or self.w.  [default: found]")
@click.option("--x", metavar="NAMES", help="The features, such as X or data[:,0].  [default: found]")
@click.option("--y", metavar="NAME", help="The target.  [default: found]")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON, and the script's output as errors.")
def trace(
    script: Path,
    arguments: tuple[str, ...],
    output: Path | None,
    theta: str | None,
    x: str | None,
    y: str | None,
    as_json: bool,
) -> None:
    """Run SCRIPT (.py or .ipynb) as Python would, find its gradient descent, and record every step.

    ARGUMENTS go to the script; put -- before any that look like the options below. The findings
    go to standard error. Exits with the script's status if it fails, with 1 if a fit diverges,
    and with 2 if none is found.
    """
    from gdlab.capture import report
    from gdlab.capture.pointers import pointers_from
    from gdlab.capture.script import trace_script
    from gdlab.capture.sink import MOST_FITS

    pointers = pointers_from(theta, x, y)
    here = Path.cwd()  # the script may change it
    path = path_for_trace(script, output)
    try:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            builder, status = trace_script(script, arguments, path, pointers)
    finally:
        if not output:
            remove_if_empty(path)
    sys.stdout.flush()

    troubles = report.other_troubles(builder)
    if status and not builder.captures and not builder.error:
        say(f"\n{report.why_ended_with_no_trace(builder)}", err=True)
        raise SystemExit(status)
    remedy = report.remedy_for(pointers, report.ON_THE_COMMAND_LINE)
    captures = report.captures_of(builder, remedy)
    if len(captures) == MOST_FITS:
        troubles.append(f"Fits after the first {MOST_FITS} are not traced.")

    if as_json:
        records = [report.findings_record(capture) for capture in captures]
        say_json({**records[0], "fits": records, "untraced": troubles, "status": status})
    else:
        say_findings(captures, troubles, path, here)
    verdicts = (capture.trace.verdict for capture in captures)
    if not status and any(verdict.status == "diverged" for verdict in verdicts):
        status = 1
    raise SystemExit(status)


def path_for_trace(script: Path, output: Path | None) -> Path:
    """Where the trace will go. It is better to hear of a bad path now than after the script has run."""
    if output is None:
        return claim_path(script.stem).absolute()
    path = output.absolute()
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.", "Create it, or put the trace elsewhere.")
    require_replaceable(output, "trace")
    return path


def say_findings(captures: list["Capture"], troubles: list[str], path: Path, here: Path) -> None:
    from gdlab.capture.report import findings

    for number, capture in enumerate(captures, 1):
        heading = ""
        if len(captures) > 1:
            heading = f"Fit {number} of {len(captures)}. "
        file = capture.trace.path or path
        if file.is_relative_to(here):
            file = file.relative_to(here)
        replay = command_line("gdlab", "replay", file)
        say(f"\n{heading}{findings(capture)}\n\nReplay it:  {replay}", err=True)
    for trouble in troubles:
        say(f"\nNot traced: {trouble}", err=True)
