"""`gdlab derive`: show where the gradient comes from, or judge a typed one."""

from typing import Any

import click

from gdlab.cli.output import say
from gdlab.cli.run import L2_HELP, MODEL, RULE


@click.command(short_help="Derive the gradient with SymPy, or check your own formula.")
@click.option("--check", "formula", metavar="FORMULA", help='A gradient, such as "X.T @ (X @ theta - y) / n".')
@click.option("--latex", is_flag=True, help="Print the derivation as LaTeX.")
@click.option("--model", type=MODEL, default="linear", show_default=True, help="Logistic has the log loss.")
@click.option("--l2", type=float, default=0.0, metavar="L", help=L2_HELP)
@click.option("--rule", type=RULE, default="plain", show_default=True, help="Show and check this rule's steps too.")
@click.option("--beta", type=float, metavar="B", help="What momentum or Adam keeps of the past.  [default: 0.9]")
@click.option(
    "--convention",
    type=click.Choice(["2/n", "1/(2n)"]),
    default="2/n",
    show_default=True,
    help="2/n is the gradient of the mean squared error. With 1/(2n), the cost is half of that.",
)
def derive(formula: str | None, latex: bool, rule: Any, beta: float | None, **cost: Any) -> None:
    """Differentiate the cost step by step, and check the optimizer's code against the result.

    With --check, say only whether FORMULA is the gradient, and exit with 1 if it is not.
    It may be written in NumPy, in LaTeX, or as in a textbook: (2/n) Σ(ŷ − y)·x.
    """
    from gdlab import symbolic

    if formula is None:
        derivation = symbolic.derive(rule=rule, beta=beta, **cost)
        say(derivation.latex() if latex else derivation.text())
        raise SystemExit(0 if derivation.holds else 1)
    if latex:
        raise click.UsageError("--latex formats the derivation, which --check does not show.")
    verdict = symbolic.check_formula(formula, **cost)  # the gradient is the same under every rule
    say(verdict.message)
    raise SystemExit(0 if verdict.kind == "equal" else 1)
