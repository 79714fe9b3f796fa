"""`gdlab trace`: run a learner's own script, and keep the trace."""

import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path

import click

from gdlab.cli.output import say, say_json
from gdlab.cli.run import claim_path
from gdlab.errors import InputError
from gdlab.outputs import require_replaceable
from gdlab.text import command_line


@click.command(
    short_help="Trace your own script or notebook, unedited.", context_settings={"ignore_unknown_options": True}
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

    pointers, here = pointers_from(theta, x, y), Path.cwd()
    if output:  # better to hear now than after the script has run
        if not output.absolute().parent.is_dir():
            raise InputError(f"There is no folder {output.parent}.", "Create it, or put the trace elsewhere.")
        require_replaceable(output, "trace")
    path = (output or claim_path(script.stem)).absolute()
    try:
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            builder, status = trace_script(script, arguments, path, pointers)
    finally:
        if not output and path.exists() and not path.stat().st_size:
            path.unlink()
    sys.stdout.flush()
    if status and not (builder.captures or builder.error):
        ended = f"No trace of {script.stem}: it ended before any descent was found."
        say("\n".join(["", ended, *report.other_troubles(builder)]), err=True)
        raise SystemExit(status)
    captures = report.captures_of(builder, report.remedy_for(pointers, report.ON_THE_COMMAND_LINE))

    troubles = report.other_troubles(builder)
    if len(captures) == MOST_FITS:
        troubles.append(f"Fits after the first {MOST_FITS} are not traced.")
    if as_json:
        records = [report.findings_record(capture) for capture in captures]
        say_json({**records[0], "fits": records, "untraced": troubles, "status": status})
    else:
        for number, capture in enumerate(captures, 1):
            file = capture.trace.path or path
            replay = command_line("gdlab", "replay", file.relative_to(here) if file.is_relative_to(here) else file)
            heading = f"Fit {number} of {len(captures)}. " * (len(captures) > 1)
            say(f"\n{heading}{report.findings(capture)}\n\nReplay it:  {replay}", err=True)
        for trouble in troubles:
            say(f"\nNot traced: {trouble}", err=True)
    raise SystemExit(status or int(any(capture.trace.verdict.status == "diverged" for capture in captures)))
