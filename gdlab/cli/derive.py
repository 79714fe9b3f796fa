"""`gdlab derive`: show where the gradient comes from, or judge a typed one."""

from typing import Literal

import click

from gdlab.cli.output import say


@click.command(short_help="Derive the gradient with SymPy, or check your own formula.")
@click.option("--check", "formula", metavar="FORMULA", help='A gradient, such as "X.T @ (X @ theta - y) / n".')
@click.option("--latex", is_flag=True, help="Print the derivation as LaTeX.")
@click.option(
    "--convention",
    type=click.Choice(["2/n", "1/(2n)"]),
    default="2/n",
    show_default=True,
    help="2/n is the gradient of the mean squared error. With 1/(2n), the cost is half of that.",
)
def derive(formula: str | None, latex: bool, convention: Literal["2/n", "1/(2n)"]) -> None:
    """Differentiate the cost step by step, and check the optimizer's code against the result.

    With --check, say only whether FORMULA is the gradient, and exit with 1 if it is not.
    It may be written in NumPy, in LaTeX, or as in a textbook: (2/n) Σ(ŷ − y)·x.
    """
    from gdlab import symbolic

    if formula is None:
        derivation = symbolic.derive(convention=convention)
        say(derivation.latex() if latex else derivation.text())
        raise SystemExit(0 if derivation.holds else 1)
    if latex:
        raise click.UsageError("--latex formats the derivation, which --check does not show.")
    verdict = symbolic.check_formula(formula, convention=convention)
    say(verdict.message)
    raise SystemExit(0 if verdict.kind == "equal" else 1)
