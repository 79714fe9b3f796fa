"""Check the options of `fit`, and say what to give in place of a bad one."""

import math
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np

from gdlab.core.objective import Array
from gdlab.core.rule import RULES, Adam, Momentum, Rule
from gdlab.data.arrays import numbers
from gdlab.data.labels import as_table, column_names, entry_names, positions_by_name
from gdlab.errors import InputError
from gdlab.trace.records import CostHistory


def check_alpha(alpha: Any) -> None:
    if alpha is None:
        return
    if not isinstance(alpha, Real) or not 0 < float(alpha) < math.inf:
        raise InputError(f"alpha is {alpha!r}.", "Give a number above 0, such as 0.1, or leave it out.")


def check_whole_number(name: str, value: Any, least: int) -> None:
    if value is None:
        return
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}.", f"Give a whole number, {least} or more.")


def check_cost(name: str, value: Any) -> None:
    if value is None:
        return
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}.", "Give a number, 0 or more.")


def rule_for(name: Any, alpha: float, beta: Any) -> Rule:
    if name not in list(RULES):
        raise InputError(f"rule is {name!r}.", "Use 'plain', 'momentum' or 'adam'.")
    if beta is None:
        return RULES[name](alpha)
    if name == "plain":
        raise InputError(
            "beta is for momentum and Adam.", "Give rule='momentum' (--rule momentum) too, or leave it out."
        )
    if not isinstance(beta, Real) or not 0 <= float(beta) < 1:
        raise InputError(f"beta is {beta!r}.", "Give a number from 0 to below 1, such as 0.9.")
    return Momentum(alpha, float(beta)) if name == "momentum" else Adam(alpha, float(beta))


def check_cost_history(cost_history: Any) -> None:
    if cost_history not in get_args(CostHistory):
        raise InputError(f"cost_history is {cost_history!r}.", "Use 'before', 'after' or 'none'.")


def given_start(start: Any, parameters: list[str]) -> Array:
    """The first theta, from "zeros" or from numbers. Numbers that have names are matched by name."""
    d = len(parameters)
    remedy = f"Use 'zeros', 'random' or {d} finite numbers, the bias first."
    if isinstance(start, str):
        if start != "zeros":
            raise InputError(f"start is {start!r}.", remedy)
        return np.zeros(d)

    start = as_table(start)
    theta = numbers(start, "start").ravel()
    names = entry_names(start) or column_names(start)
    if names and len(names) == len(theta) == d:
        order = positions_by_name(names, parameters, "start", may_rename=True)
        theta = theta[order]
    if len(theta) != d or not np.isfinite(theta).all():
        raise InputError(f"start is {theta.tolist()}.", remedy)
    return theta
