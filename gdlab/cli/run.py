"""`gdlab run`: fit a lab or a data file, and keep the trace."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gdlab.cli.output import say, say_json
from gdlab.errors import InputError
from gdlab.text import command_line

FILE_TO_WRITE = click.Path(dir_okay=False, path_type=Path)
MODEL = click.Choice(["linear", "logistic"])
RULE = click.Choice(["plain", "momentum", "adam"])
L2_HELP = "Add L times the sum of the squared weights to the cost: ridge."
CONVENTION = click.Choice(["2/n", "1/n", "1/(2n)"])
CONVENTION_HELP = "What multiplies the gradient's sum; or 1/(2n) for the cost's, which gives the gradient 1/n."


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say what to fit and how. `fit_settings` reads them."""
    options = [
        click.argument("source", metavar="LAB|FILE"),
        click.option("--target", metavar="COL", help="The column to predict.  [default: the last]"),
        click.option("--features", metavar="A,B", help="The columns to predict from.  [default: the others]"),
        click.option("--drop", metavar="A,B", help="Columns to leave out."),
        click.option("--model", type=MODEL, help="Logistic is for a target with two labels.  [default: linear]"),
        click.option("--l2", type=float, metavar="L", help=L2_HELP),
        click.option(
            "--beta", type=float, metavar="B", help="What momentum or Adam keeps of the past.  [default: 0.9]"
        ),
        click.option("--degree", type=int, metavar="D", help="Add the powers and products of the numbers, up to this."),
        click.option("--test", metavar="FRACTION|FILE", help="Score the model on rows that it does not learn from."),
        click.option("--iterations", type=int, metavar="N", help="[default: the lab's, or until 6 digits are right]"),
        click.option("--convention", type=CONVENTION, help=CONVENTION_HELP),
        click.option("--start", metavar="zeros|random|T0,T1", help="The first theta, bias first."),
        click.option("--seed", type=int, help="For a random start, batches and a test share.  [default: 0]"),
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
    if "start" in given:
        given["start"] = parse_start(given["start"])
    if "test" in given:
        given["test"] = parse_test(given["test"])
    dropped = names_in(given.pop("drop", ""))
    if Path(source).is_file():
        from gdlab.data.tables import read_table

        path = Path(source)
        table = read_table(
            path, target, names_in(features) or None, drop=dropped, labels=options["model"] == "logistic"
        )
        return {"name": path.stem, "X": table} | given

    settings = settings_for_lab(source)
    if target or features:
        raise InputError("--target and --features choose the columns of a file.", "Leave them out to run a lab.")
    return settings | given | {"drop": dropped}


def names_in(text: str | None) -> list[str]:
    return [name.strip() for name in text.split(",")] if text else []


def parse_test(text: str) -> float | Path:
    if Path(text).is_file():
        return Path(text)
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(
            f"--test is {text!r}, and there is no such file.", "Give a file, or a share such as 0.2."
        ) from None


def parse_start(text: str) -> str | list[float]:
    if text in ("zeros", "random"):
        return text
    parts = text.strip("[]()").split(",")
    try:
        return [float(part) for part in parts]
    except ValueError:
        raise InputError(f"--start is {text!r}.", "Use zeros, random or numbers such as 0,1.") from None


def settings_for_lab(source: str) -> dict[str, Any]:
    from gdlab.labs import lab_names, lab_settings

    name = source.replace("_", "-")
    if name not in lab_names():
        labs = ", ".join(lab_names())
        raise InputError(f"There is no file or lab called {source!r}.", f"The labs are: {labs}.")
    return lab_settings(name)


def claim_path(stem: str, suffix: str = ".gdtrace") -> Path:
    """Create an empty file under a name that no earlier run has, even one going on right now."""
    path = Path(f"{stem}{suffix}")
    number = 1
    while True:
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            number += 1
            path = Path(f"{stem}-{number}{suffix}")


def remove_if_empty(path: Path) -> None:
    if path.exists() and path.stat().st_size == 0:
        path.unlink()


@click.command(short_help="Fit a lab or a data file, and record every step.")
@data_options
@click.option("--alpha", type=float, metavar="A", help="The learning rate.  [default: the lab's, or a stable one]")
@click.option("--rule", type=RULE, help="How theta moves.  [default: plain]")
@click.option("--scale/--no-scale", default=None, help="Standardize the features.  [default: the lab's, or yes]")
@click.option("--trace", "given_path", type=FILE_TO_WRITE, help="[default: a new NAME.gdtrace]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def run(given_path: Path | None, as_json: bool, **options: Any) -> None:
    """Fit a lab (housing, three-houses, real-estate, line) or a CSV, TSV, text or .xlsx table.

    Exits with 1 if the run diverges.
    """
    from gdlab.optimizer.fit import fit
    from gdlab.trace.summary import summary, summary_record

    settings = fit_settings(**options)
    path = given_path or claim_path(settings["name"])
    try:
        trace = fit(**settings, trace=path)
    finally:
        if given_path is None:
            remove_if_empty(path)  # the input was refused, so the claimed name is not needed

    if as_json:
        say_json(summary_record(trace))
    else:
        replay_command = command_line("gdlab", "replay", path)
        say(f"{summary(trace)}\n\nReplay it:  {replay_command}")
    if trace.verdict.status == "diverged":
        raise SystemExit(1)
