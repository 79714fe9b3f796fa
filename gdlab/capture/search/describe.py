"""Put a matched fit into gdlab's terms, as plain data for the sink."""

from bisect import bisect_right

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.costs import cost_note
from gdlab.capture.search.hints import clipping_of
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.models import targets_of
from gdlab.capture.search.own_rates import are_rates_chosen
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.roles import Roles
from gdlab.capture.search.settings import cost_scale_of, divides_penalty, method_settings, written_penalty
from gdlab.capture.search.unaccounted import reset_of_theta, unaccounted_input
from gdlab.capture.search.unfamiliar import (
    MOMENTUM_VARIANTS,
    OTHER_COSTS,
    other_cost,
    other_rule,
    telling_call,
    unseen_penalty,
)
from gdlab.capture.search.variables import sizes_of, starts_of
from gdlab.capture.sink import FileLine, FoundFit, RunSettings


def describe_fit(probe: Probe, fit: MatchedFit, roles: Roles) -> FoundFit:
    columns = [fit.data_layout[entry] for entry in fit.order]
    has_bias = columns[0] == ONES
    feature_columns = columns[1:] if has_bias else columns
    features = [fit.data.columns[number] for number in feature_columns]
    target = fit.data_layout[-1]

    places = dict(roles.places)
    places["theta"] = [variable.place for variable in fit.variables]
    names = {}
    for role in places:
        names[role] = joined_texts(bias_first(fit, places[role]))
    names["X"] = joined_texts([feature.place for feature in features if feature.place])
    names["y"] = fit.data.columns[target].label

    first_lines = {}
    further_lines = {}
    for role, lines in lines_of_roles(probe, places).items():
        if lines:
            first_lines[role] = lines[0]
        if len(lines) > 1:
            further_lines[role] = lines[1:]

    recorded = list(roles.recorded)
    batch_size = None
    if not fit.pool.is_fixed:
        recorded.append("batch")
        batch_size = max(fit.pool.rows)

    settings = settings_of(probe, fit, roles)
    history = roles.cost.totals.history if roles.cost and roles.cost.scale else "none"
    return FoundFit(
        loop=probe.loop.where,
        X=fit.data.matrix(columns),
        y=targets_of(fit.method.model, fit.data.values(target)),
        start=fit.path[0, fit.order],
        bias=has_bias,
        features=[feature.label for feature in features],
        batch_size=batch_size,
        evidence=fit.evidence,
        alpha=roles.alpha,
        convention=roles.convention,
        precision=fit.precision,
        names=names,
        lines=first_lines,
        further_lines=further_lines,
        recorded=recorded,
        flipped=roles.flipped,
        cost_history=history,
        settings=settings,
        held=[fit.order.index(entry) for entry in fit.method.held],
        clipping=clipping_of(probe) if fit.method.model == "logistic" else 0.0,
        divides_penalty=divides_penalty(probe, fit, roles.convention),
        entry_lines=entry_lines(probe, fit),
        unfamiliar=unfamiliar_signs(probe, fit, roles),
        notes=notes_on(roles, settings),
    )


def settings_of(probe: Probe, fit: MatchedFit, roles: Roles) -> RunSettings:
    cost_scale = cost_scale_of(fit, roles.cost)
    labels = fit.data.values(fit.data_layout[-1])
    settings = method_settings(fit.method, cost_scale, max(fit.pool.rows), labels)
    settings["l2_as_written"] = written_penalty(probe, settings["l2"], len(labels))
    settings["averages"] = roles.averages
    settings["error_sign"] = -1 if "error" in roles.opposite else 1
    settings["gradient_sign"] = -1 if "gradient" in roles.opposite else 1
    settings["parameter_names"] = parameter_names(fit)
    settings["alpha_is_written"] = roles.alpha_is_written
    return settings


def parameter_names(fit: MatchedFit) -> list[str]:
    """The script's name for each entry of theta, the bias first."""
    names = []
    for variable in fit.variables:
        text = variable.place.text
        names += [text] if variable.size == 1 else [f"{text}[{entry}]" for entry in range(variable.size)]
    return [names[entry] for entry in fit.order]


def entry_lines(probe: Probe, fit: MatchedFit) -> list[FileLine]:
    """Where each entry's new value is worked out, the bias first. Empty unless each has a number of its own."""
    if fit.is_descent:
        return []
    lines = []
    for new_values in fit.path[1:, fit.order].T:
        holders = [place for place, values in probe.scalars.items() if (values == new_values).all()]
        own_lines = [line for place in holders if not place.is_slice and (line := probe.line_of(place))]
        if not own_lines:
            return []
        lines.append(min(own_lines))
    return lines


def unfamiliar_signs(probe: Probe, fit: MatchedFit, roles: Roles) -> str:
    if probe.only_least_squares:
        return ""
    if roles.own_rates:
        return f"The parameters have rates of their own: {joined_texts(roles.own_rates)}."
    if fit.evidence in MOMENTUM_VARIANTS:
        return MOMENTUM_VARIANTS[fit.evidence]
    if fit.evidence == "own-rates":
        if are_rates_chosen(fit):
            return "Each parameter follows its gradient downhill, at a rate of its own."
        return unaccounted_input(probe, fit)
    if fit.method.rule != "plain":
        return ""
    seen = other_cost(probe, fit) if fit.evidence in ("told", "changing-rate") else ""
    if fit.is_descent:  # so far. What has had no effect yet may have one later
        seen = seen or reset_of_theta(probe, fit) or telling_call(probe, fit.variables, OTHER_COSTS)
    return seen or other_rule(probe, fit.variables) or unseen_penalty(probe, fit) or unaccounted_input(probe, fit)


def notes_on(roles: Roles, settings: RunSettings) -> list[str]:
    """Where the script's variables are not just what the trace holds."""
    notes = []
    if "error" in roles.opposite:
        notes.append(f"The script's {joined_texts(roles.places['error'])} is y − prediction.")
    elif "gradient" in roles.opposite:
        notes.append(f"The script's {joined_texts(roles.places['gradient'])} points downhill, against the gradient.")
    if roles.velocity and roles.velocity[1]:
        places, multiple = roles.velocity
        notes.append(f"The script's {joined_texts(places)} is {multiple} times the trace's velocity.")
    if roles.cost:
        notes.append(cost_note(roles.cost, settings["l2"], settings["l2_on_bias"]))
    return [note for note in notes if note]


def joined_texts(places: list[Place]) -> str:
    return ", ".join(dict.fromkeys(place.text for place in places))


def bias_first(fit: MatchedFit, places: list[Place]) -> list[Place]:
    """Where there is a place for each variable of theta, move the bias's to the front."""
    if len(places) != len(fit.variables):
        return places
    starts = starts_of(sizes_of(fit.variables))
    position = bisect_right(starts, fit.order[0]) - 1
    others = list(places)
    bias = others.pop(position)
    return [bias, *others]


def lines_of_roles(probe: Probe, places: dict[str, list[Place]]) -> dict[str, list[FileLine]]:
    """The lines that work out each quantity of a step."""
    lines = {}
    for role in places:
        distinct = {probe.line_of(place) for place in places[role]}
        lines[role] = sorted(line for line in distinct if line)
    lines.pop("alpha", None)
    update_lines = lines.pop("theta")
    lines["next_theta"] = update_lines or [probe.loop.where]
    return lines
