"""`gdlab derive`: show where the gradient comes from, or judge a typed one."""

import click

from gdlab.cli.output import say


@click.command(short_help="Derive the gradient with SymPy, or check your own formula.")
@click.option("--check", "formula", metavar="FORMULA", help='A gradient, such as "X.T @ (X @ theta - y) / n".')
@click.option("--latex", is_flag=True, help="Print the derivation as LaTeX.")
def derive(formula: str | None, latex: bool) -> None:
    """Differentiate the cost step by step, and check the optimizer's code against the result.

    With --check, say only whether FORMULA is the gradient, and exit with 1 if it is not.
    It may be written in NumPy, in LaTeX, or as in a textbook: (2/n) Σ(ŷ − y)·x.
    """
    from gdlab import symbolic

    if formula is not None:
        if latex:
            raise click.UsageError("--latex formats the derivation, which --check does not show.")
        verdict = symbolic.check_formula(formula)
        say(verdict.message)
        raise SystemExit(int(verdict.kind != "equal"))
    derivation = symbolic.derive()
    say(derivation.latex() if latex else derivation.text())
    raise SystemExit(int(not derivation.holds))
