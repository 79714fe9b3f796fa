"""What a loop's text suggests of its model and its rule. A hint only orders the search, or withholds blame."""

import math
import re

from gdlab.capture.search.probe import Probe

SIGMOID = re.compile(r"^(exp|expit|tanh)$|sigm|logistic", re.IGNORECASE)
PENALTY = re.compile(r"lam|lmb|lmd|λ|^reg|_reg|regul|l2|penal|ridge|weight_?decay|^(wd|C)$", re.IGNORECASE)
MOMENTUM = re.compile(r"beta|gamma|moment|^(mu|rho)$", re.IGNORECASE)
RATE = re.compile(r"^_*(lr|eta)|_lr$|rate|step_?size", re.IGNORECASE)
CLIPS = {"clip", "minimum", "maximum", "min", "max"}


def feeding(probe: Probe, names: set[str]) -> set[str]:
    """The names from which these variables are worked out, however indirectly."""
    inputs = probe.code.inputs
    waiting = names & inputs.keys()
    if not waiting:  # a helper changes them in place, under other names
        waiting = set(probe.code.updated)
    found = set(waiting)
    while waiting:
        new = inputs.get(waiting.pop(), set()) - found
        found |= new
        waiting |= new
    return found


def is_named_like_a_rate(name: str) -> bool:
    """In ridge regression "alpha" may be the penalty's strength, so RATE leaves it out."""
    return bool(RATE.search(name)) or "alpha" in name.lower() or name == "α"


def speaks_of_a_rate(names: set[str]) -> bool:
    return any(map(is_named_like_a_rate, names))


def possible_betas(probe: Probe) -> list[float]:
    """The numbers that may be momentum's β. Sums that are averaged and never reset act as a β of 1/n, which is not."""
    fractions = {float(number) for number in probe.constants if 0 < number < 1}
    rates = [value for place, value in probe.constant_places.items() if is_named_like_a_rate(place.name)]
    betas = {number for number in fractions if number >= 0.5}
    betas |= {number for number in fractions if number >= 0.1 and number not in rates and len(fractions) > 1}
    betas |= fractions & set(named_constants(probe, MOMENTUM).values())
    return sorted(betas, reverse=True)


def speaks_of_a_sigmoid(names: set[str]) -> bool:
    return any(map(SIGMOID.search, names))


def named_constants(probe: Probe, pattern: re.Pattern[str]) -> dict[str, float]:
    """The loop's constants that have such a name, and are not 0."""
    named = {}
    for place, value in probe.constant_places.items():
        if value and pattern.search(place.name):
            named[place.name] = value
    return named


def penalty_names(probe: Probe, theta_names: set[str]) -> list[str]:
    """The constants that go into the update, and are named as a penalty's strength is."""
    return sorted(named_constants(probe, PENALTY).keys() & feeding(probe, theta_names))


def clipping_of(probe: Probe) -> float:
    """How near to 0 and 1 the script may stop its probabilities, by clipping them or their scores."""
    limits = [0.0]
    for facts in probe.facts.values():
        if not facts.called & CLIPS:
            continue
        limits += [number for number in probe.constants if 0 < number <= 1e-7]
        if speaks_of_a_sigmoid(facts.called):
            limits += [math.exp(-number) for number in facts.literals if 10 <= number <= 40]
    return max(limits)
