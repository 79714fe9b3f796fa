"""Signs that a loop does something which gdlab does not know. Such a loop may be right, so it must not be blamed.

Each function returns a sentence on what was seen, or "" if nothing was.
"""

from dataclasses import replace

import numpy as np

from gdlab.capture.search.hints import feeding, penalty_names, possible_betas, speaks_of_a_sigmoid
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import Method, takes_the_steps
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.variables import Choice, carried_variables, is_counter, names_of

OTHER_COSTS = {
    "an L1 penalty or another loss": {"sign", "copysign", "abs", "absolute", "fabs", "where", "maximum", "heaviside"},
    "softmax regression or a network": {"softmax", "relu"},
}
OTHER_RULES = {
    "Adagrad, RMSProp or a variant of Adam": {"sqrt"},
    "a clipped or normalised gradient": {"clip", "norm"},
    "Newton's method": {"inv", "pinv", "solve", "lstsq"},
    "descent with added noise": {"normal", "randn", "standard_normal", "gauss", "laplace"},
}
MOMENTUM_VARIANTS = {
    "look-ahead": "It takes the gradient where theta is heading, as Nesterov's momentum does.",
    "like-momentum": "The steps are like momentum's, but its rate changes, or its velocity does not start at 0.",
}
CURVE = "Its prediction seems to pass through a curve, but the steps are not those of logistic regression."
SIGMOID_SLOPE = "Its gradient has the sigmoid's slope in it, so it descends on the squared error, and not the log loss."
L1_TOLERANCE = 1e-7  # of the largest move


def other_cost(probe: Probe, fit: MatchedFit) -> str:
    """Signs that the steps descend on another cost than the fit's."""
    if fit.method.model == "linear" and speaks_of_a_sigmoid(feeding(probe, names_of(fit.variables))):
        return CURVE
    if has_l1_term(fit):
        return "Each step also pulls the weights towards 0 by a fixed amount, as an L1 penalty does."
    if has_sigmoid_slope(fit):
        return SIGMOID_SLOPE
    return telling_call(probe, fit.variables, OTHER_COSTS)


def other_rule(probe: Probe, choice: Choice) -> str:
    """Signs of an update rule that gdlab does not know."""
    call = telling_call(probe, choice, OTHER_RULES)
    if call:
        return call
    if not possible_betas(probe):
        return ""
    theta_names = names_of(choice)
    inputs = feeding(probe, theta_names) - theta_names
    for variable in carried_variables(probe):
        is_memory = variable.has_moved and not is_counter(variable) and (variable.path % 1).any()
        is_sized_like_theta = variable.size in [part.size for part in choice]
        if is_memory and is_sized_like_theta and variable.name in inputs:
            return (
                f"It carries {variable.place.text} from step to step, but the steps are not those of plain momentum "
                "at one rate. Nesterov's momentum is one such method."
            )
    return ""


def unseen_penalty(probe: Probe, fit: MatchedFit) -> str:
    """Signs of a penalty too faint to show in the first steps."""
    names = penalty_names(probe, names_of(fit.variables))
    if names and fit.is_descent and not fit.method.pull:
        return f"The update uses {names[0]}, which had no effect that could be measured in the first steps."
    return ""


def telling_call(probe: Probe, choice: Choice, calls_by_user: dict[str, set[str]]) -> str:
    called: set[str] = set()
    for scope, facts in probe.facts.items():
        is_a_sigmoid = scope != probe.scope and "exp" in facts.called  # a careful one clips, or chooses a formula
        if not is_a_sigmoid:
            called |= facts.called
    called &= feeding(probe, names_of(choice))
    for user, calls in calls_by_user.items():
        if called & calls:
            return f"Its update uses {min(called & calls)}, as {user} would."
    return ""


def has_l1_term(fit: MatchedFit) -> bool:
    """Whether the moves are those of the gradient, perhaps an L2 penalty, and the signs of the weights."""
    steps = fit.steps
    is_signed = steps.theta != 0  # scripts differ on the sign of 0
    moves = steps.move[is_signed]
    for is_penalised in (steps.is_weight, True):
        theta = steps.theta * is_penalised
        terms = np.column_stack([term[is_signed] for term in (np.sign(theta), theta, steps.sums)])
        if len(moves) <= 4 or not np.isfinite(terms).all():
            return False
        terms /= np.abs(terms).max(axis=0).clip(min=1e-300)
        solution = np.linalg.pinv(terms) @ moves
        negligible = L1_TOLERANCE * np.abs(moves).max()
        fits = np.abs(terms @ solution - moves).max() < negligible / 100
        if fits and max(solution[0], solution[2]) < -negligible and solution[1] < negligible:
            return True
    return False


def has_sigmoid_slope(fit: MatchedFit) -> bool:
    if fit.method.model != "logistic":
        return False
    sums = []
    for X, prediction, y in zip(fit.tables, fit.predictions, fit.targets):
        sums.append(((prediction - y) * prediction * (1 - prediction)) @ X)
    return takes_the_steps(Method(), replace(fit.steps, sums=np.array(sums)))
