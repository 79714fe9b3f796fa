"""`gdlab run`: fit a lab or a data file, and keep the trace."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import click

from gdlab.cli.output import say, say_json
from gdlab.errors import InputError
from gdlab.text import command_line


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say what to fit and how. `fit_settings` reads them."""
    options = [
        click.argument("source", metavar="LAB|FILE"),
        click.option("--target", metavar="COL", help="The column to predict.  [default: the last]"),
        click.option("--features", metavar="A,B", help="The columns to predict from.  [default: the others]"),
        click.option("--iterations", type=int, metavar="N", help="[default: the lab's, or until 6 digits are right]"),
        click.option("--convention", type=click.Choice(["2/n", "1/n"]), help="What multiplies the gradient's sum."),
        click.option("--start", metavar="zeros|random|T0,T1", help="The first theta, bias first."),
        click.option("--seed", type=int, help="For a random start and for batches.  [default: 0]"),
        click.option("--batch-size", type=int, metavar="N", help="Step on N shuffled rows at a time."),
        click.option("--target-cost", type=float, metavar="J", help="Stop once the cost is this low."),
        click.option("--tolerance", type=float, metavar="T", help="Stop once a step changes the cost by less."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def fit_settings(source: str, target: str | None, features: str | None, **options: Any) -> dict[str, Any]:
    """The arguments of `gdlab.fit` for a lab or file, with the options that were given."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.get("start", "zeros") not in ("zeros", "random"):
        try:
            given["start"] = [float(part) for part in given["start"].strip("[]()").split(",")]
        except ValueError:
            raise InputError(f"--start is {given['start']!r}.", "Use zeros, random or numbers such as 0,1.") from None
    if Path(source).is_file():
        from gdlab.data.tables import read_table

        table = read_table(Path(source), target, [name.strip() for name in features.split(",")] if features else None)
        data = {"X": table.X, "y": table.y, "features": table.features, "target": table.target, "notes": table.notes}
        return {"name": Path(source).stem, **data, **given}

    from gdlab.labs import lab_names, lab_settings

    lab = source.replace("_", "-")
    if lab not in lab_names():
        raise InputError(f"There is no file or lab called {source!r}.", f"The labs are: {', '.join(lab_names())}.")
    if target or features:
        raise InputError("--target and --features choose the columns of a file.", "Leave them out to run a lab.")
    return {**lab_settings(lab), **given}


def claim_path(stem: str, suffix: str = ".gdtrace") -> Path:
    """Create an empty file under a name that no earlier run has, even one going on right now."""
    for number in count(1):
        path = Path(f"{stem}{f'-{number}' if number > 1 else ''}{suffix}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
    raise AssertionError


@click.command(short_help="Fit a lab or a data file, and record every step.")
@data_options
@click.option("--alpha", type=float, metavar="A", help="The learning rate.  [default: the lab's, or a stable one]")
@click.option("--scale/--no-scale", default=None, help="Standardize the features.  [default: the lab's, or yes]")
@click.option("--trace", type=click.Path(dir_okay=False, path_type=Path), help="[default: a new NAME.gdtrace]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def run(trace: Path | None, as_json: bool, **options: Any) -> None:
    """Fit a lab (housing, three-houses, real-estate, line) or a CSV, TSV, text or .xlsx table.

    Exits with 1 if the run diverges.
    """
    from gdlab.optimizer.fit import fit
    from gdlab.trace.summary import summary, summary_record

    settings = fit_settings(**options)
    path = trace or claim_path(settings["name"])
    try:
        result = fit(**settings, trace=path)
    finally:
        if not trace and path.exists() and not path.stat().st_size:
            path.unlink()
    if as_json:
        say_json(summary_record(result))
    else:
        say(f"{summary(result)}\n\nReplay it:  {command_line('gdlab', 'replay', path)}")
    raise SystemExit(int(result.verdict.status == "diverged"))
