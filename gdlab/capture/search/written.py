"""The numbers that a script may have written for a penalty, a β or an ε. Only these may explain its steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from gdlab.capture.search.hints import MOMENTUM, PENALTY, named_constants, penalty_names
from gdlab.capture.search.probe import Probe
from gdlab.capture.sink import Array

NEAR = 0.02  # how far an estimate may be from the number that it stands for
USUAL_BETA_PAIRS = [(0.9, 0.999)]
USUAL_EPSILONS = [1e-8, 1e-7, 1e-6]
LARGEST_EPSILON = 1e-4
MOST_BETAS = 5
ROOTS = {"sqrt", "pow", "power"}


@dataclass(frozen=True)
class WrittenNumbers:
    """What a method's settings may be. A pull is a penalty's strength beside Xᵀe: see methods.py."""

    betas: list[float]
    beta_pairs: list[tuple[float, float]]  # for Adam
    epsilons: list[float]
    pulls: Array
    takes_any_pull: bool  # since the script names a penalty, and may scale it in a way of its own

    def betas_near(self, estimate: float) -> list[float]:
        return nearest(np.array(self.betas), estimate)

    def pulls_near(self, estimate: float, shrinkage: float) -> list[float]:
        """The pulls to try, with the estimate's sign. `shrinkage` is the share of theta that a step takes away."""
        if not np.isfinite(estimate):
            return []
        if shrinkage > 0.5 and not self.takes_any_pull:
            return []
        sign = float(np.sign(estimate))
        pulls = [sign * pull for pull in nearest(self.pulls, abs(estimate))]
        has_lost_theta = np.isclose(shrinkage, 1)  # as `w = -rate * dw` has
        if self.takes_any_pull and not has_lost_theta:
            pulls += [float(f"{estimate:.6g}"), float(estimate)]
        return pulls


def nearest(numbers: Array, estimate: float) -> list[float]:
    gaps = np.abs(numbers / estimate - 1)
    return [float(numbers[k]) for k in np.argsort(gaps)[:3] if gaps[k] < NEAR]


def written_numbers(probe: Probe, theta_names: set[str], batch_size: int, row_counts: list[int]) -> WrittenNumbers:
    """Those of a loop. `row_counts` are the lengths that all its data may have."""
    constants = sorted({abs(float(number)) for number in probe.constants if 0 < abs(number) < np.inf})
    # Sums that are averaged and never reset act as a β of 1/n, so a small β counts only by its name.
    betas = {number for number in constants if 0.5 < number < 1}
    for number in named_constants(probe, MOMENTUM).values():
        if 0 < number < 1:
            betas.add(number)
    largest_betas = sorted(betas)[-MOST_BETAS:]
    pairs = [*product(largest_betas, largest_betas), *USUAL_BETA_PAIRS]
    if not probe.code.mentioned & ROOTS and 0.5 not in constants and "sqrt" not in probe.code.called:
        pairs = []  # Adam takes a root

    # A 1 or 2 that is typed into the loop is there for the formula's sake, and a large number is a count.
    named = set(probe.constant_places.values())
    strengths = [number for number in constants if number <= 10 and (number in named or number not in (1, 2))]
    strengths += [number for number in named_constants(probe, PENALTY).values() if number > 10]
    return WrittenNumbers(
        betas=sorted(betas),
        beta_pairs=list(dict.fromkeys(pairs)),
        epsilons=[number for number in constants if number <= LARGEST_EPSILON] + USUAL_EPSILONS,
        pulls=pulls_from(strengths, batch_size, row_counts),
        takes_any_pull=bool(penalty_names(probe, theta_names)),
    )


def usual_numbers(batch_size: int, rows: int) -> WrittenNumbers:
    """Those that courses use, for a loop whose text is not known."""
    betas = [hundredths / 100 for hundredths in range(1, 100) if hundredths * batch_size not in (100, 200)]
    strengths = [float(f"{digit}e{power}") for digit in (1, 3, 5, 7) for power in range(-5, 3)]
    return WrittenNumbers(
        betas=[*betas, 0.995, 0.999],
        beta_pairs=list(product((0.9, 0.8, 0.95, 0.5), (0.999, 0.99, 0.9))),
        epsilons=USUAL_EPSILONS,
        pulls=pulls_from(strengths, batch_size, [rows]),
        takes_any_pull=True,
    )


def pulls_from(strengths: Iterable[float], batch_size: int, row_counts: list[int]) -> Array:
    """What each λ pulls with: as λ or λ/n, halved or doubled, beside a gradient that is a sum or a mean."""
    sizes = {1.0, float(batch_size)}
    for rows in row_counts:
        sizes |= {batch_size / rows, 1 / rows}
    pulls = {strength * size * two for strength, size, two in product(strengths, sizes, (0.25, 0.5, 1, 2, 4))}
    return np.array(sorted(pulls))
