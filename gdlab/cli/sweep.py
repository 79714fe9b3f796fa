"""`gdlab sweep`: the same data under several settings, in one table and one figure."""

from pathlib import Path
from typing import Any

import click

from gdlab.cli.output import say, say_json
from gdlab.cli.run import FILE_TO_WRITE, claim_path, data_options, fit_settings, names_in
from gdlab.errors import InputError
from gdlab.outputs import require_replaceable, write_picture

DEFAULTS: dict[str, Any] = {"iterations": 1000, "scale": True}
SCALINGS = {"on": [True], "off": [False], "both": [True, False]}


@click.command(short_help="Compare learning rates, update rules, or scaled against unscaled.")
@data_options
@click.option("--alpha", "--alphas", "alphas", multiple=True, metavar="A,B,C", help="The learning rates to try.")
@click.option("--rule", "rules", multiple=True, metavar="momentum,adam", help="Compare these with plain descent.")
@click.option("--scaling", type=click.Choice(list(SCALINGS)), help="Standardize?  [default: the lab's, or on]")
@click.option("-o", "--output", type=FILE_TO_WRITE, help="A .png, .svg or .pdf.  [default: a new NAME-sweep.png]")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def sweep(
    alphas: tuple[str, ...],
    rules: tuple[str, ...],
    scaling: str | None,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Run a lab or a table once for each setting, and draw the costs together.

    With no --alpha, it tries a tiny rate, a small one, a good one and one too large;
    with --rule or --scaling both, a good rate for each.
    Each run takes the lab's number of steps, or 1,000.
    """
    from gdlab.replay import pictures
    from gdlab.replay.sweep import run_sweep, table

    suffix = ".png"
    if output:
        suffix = output.suffix
        pictures.require_suffix(output, pictures.STILLS)
        require_replaceable(output, "picture")  # better to hear now than after the runs
    rates = rates_in(alphas)
    settings = DEFAULTS | fit_settings(**options)
    scalings = SCALINGS[scaling] if scaling else [settings["scale"]]
    rule_names = dict.fromkeys(["plain", *names_in(",".join(rules).lower())])
    outcomes = run_sweep(settings, list(rule_names), rates, scalings)

    curves = [(outcome.label, outcome.curve) for outcome in outcomes]
    best_cost = min(outcome.best_cost for outcome in outcomes)
    figure = pictures.sweep_figure(settings["name"], curves, best_cost)
    picture = pictures.still(figure, suffix)
    output = output or claim_path(f"{settings['name']}-sweep", suffix)
    write_picture(output, picture)

    if as_json:
        results = [outcome.result for outcome in outcomes]
        say_json({"runs": results, "figure": str(output)})
    else:
        notes = outcomes[0].notes
        lines = [*notes, *table(outcomes), f"Wrote {output}."]
        say("\n".join(lines))


def rates_in(alphas: tuple[str, ...]) -> list[float]:
    """The numbers in all the --alpha options, in order, each once."""
    text = ",".join(alphas)
    words = text.replace(",", " ").split()
    try:
        rates = [float(word) for word in words]
    except ValueError:
        raise InputError(f"--alpha is {text!r}.", "Give numbers, such as 0.01,0.1,0.6.") from None
    return list(dict.fromkeys(rates))
