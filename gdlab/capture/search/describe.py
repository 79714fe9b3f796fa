"""Put a matched fit into gdlab's terms, as plain data for the sink."""

from bisect import bisect_right

from gdlab.capture.search.columns import ONES
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.places import Place
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.roles import Roles
from gdlab.capture.search.variables import sizes_of, starts_of
from gdlab.capture.sink import FileLine, FoundFit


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
    feature_texts = [feature.place.text for feature in features if feature.place]
    names["X"] = ", ".join(dict.fromkeys(feature_texts))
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

    return FoundFit(
        loop=probe.loop.where,
        X=fit.data.matrix(columns),
        y=fit.data.values(target),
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
        cost_history=roles.cost_history,
    )


def joined_texts(places: list[Place]) -> str:
    return ", ".join(place.text for place in places)


def bias_first(fit: MatchedFit, places: list[Place]) -> list[Place]:
    """Where there is a place for each variable of theta, move the bias's to the front."""
    if len(places) == 1:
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
