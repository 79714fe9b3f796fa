"""What a script gives as its theta, MSE or R²: among the numbers that it prints, or leaves in variables."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdlab.model import Array
from grader.scripts.work import Seen
from grader.spec import Tolerance

# Where a script says what a number is, by a label or a variable's name, it is taken at its word.
Source = Literal["labelled", "printed", "named", "variables", "progress"]
SOURCES: dict[str, tuple[Source, ...]] = {
    "theta": ("printed", "labelled", "variables", "progress"),  # a theta often takes several lines
    "mse": ("labelled", "printed", "named", "variables", "progress"),
    "r2": ("labelled", "printed", "named", "variables", "progress"),
}
LABELS = {
    "theta": re.compile(r"theta|θ|weights|coef|param", re.IGNORECASE),
    "mse": re.compile(
        r"(?<![a-z√])(?<!root[ _-])(?<!sqrt\()(?:mse(?![a-z])|mean[ _-]?squared?[ _-]?err)", re.IGNORECASE
    ),
    "r2": re.compile(r"(?<![a-z])r(?:[ _^-]?2|²|[ _-]?sq)|determination", re.IGNORECASE),
}
NUMBER = re.compile(
    r"(?<![\w.])(?:[-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.(?P<decimals>\d*))?(?:e(?P<power>[-+]?\d{1,3}))?"
    r"(?P<percent> ?%)?|-?(?:nan|inf)\b)",
    re.IGNORECASE | re.ASCII,
)
# Colour codes, a row of dots, and a dash that joins a word to its number.
ORNAMENT = re.compile(r"\x1b\[[\d;]*m|\.{2,}|(?<=[^\W\d])(?<!\de)(?<!\.e)-(?=\d)", re.IGNORECASE)
COARSEST = 0.02  # a number rounded by more than this share of itself shows nothing
WILD = 1e13  # past here, the digits depend on the order of a sum


@dataclass(frozen=True)
class Claim:
    values: Array
    rounding: Array  # how far each may be from what was printed as it
    where: str = ""  # the variable, if there is just one

    def holds(self, due: Array, tolerance: Tolerance, size: Array | float = 0.0, slack: float = 0.0) -> bool:
        """Whether every entry of `due` is here. `size` is what it usually comes to, should it be near 0 now."""
        sizes = np.maximum(np.abs(due), np.nan_to_num(np.abs(size), posinf=0)).max()
        fine = (self.rounding <= COARSEST * sizes) | (self.rounding <= 0.005)
        allowed = self.rounding * 1.001 + slack + tolerance.absolute + tolerance.relative * np.abs(due).max()
        return all((fine & (np.abs(self.values - entry) <= allowed)).any() for entry in due)

    def or_in_percent(self) -> "Claim":
        """R² is never over 1, so 99.47 needs no % sign."""
        large = np.abs(self.values) > 1
        values, rounding = (np.append(each, each[large] / 100) for each in (self.values, self.rounding))
        return Claim(values, rounding)

    @property
    def is_wild(self) -> bool:
        return not (np.abs(self.values) < WILD).all()


def numbers_in(text: str) -> Claim:
    """
    >>> claim = numbers_in("x1 = [360.  6.53e+01], R²: 99.5%, cost 1,250.5")
    >>> claim.values.tolist(), claim.rounding.round(4).tolist()
    ([360.0, 65.3, 0.995, 1250.5], [0.5, 0.05, 0.0005, 0.05])
    """
    values, rounding = [], []
    for found in NUMBER.finditer(text):
        unit = 100 if found["percent"] else 1
        values.append(float(found[0].rstrip(" %").replace(",", "").replace("−", "-")) / unit)
        decimals = found["decimals"] or ""
        if decimals == "0" and not found["power"] and abs(values[-1]) * unit * COARSEST >= 0.5:
            decimals = ""  # round(60.7, 0) prints as 61.0
        rounding.append(float(f"0.5e{int(found['power'] or 0) - len(decimals)}") / unit)
    return Claim(np.array(values), np.array(rounding))


def claim_of(seen: Seen, measure: str, source: Source) -> Claim | None:
    count = seen.fit.thetas.shape[1] if measure == "theta" else 1
    if source in ("labelled", "printed", "progress"):
        text = seen.run.printed_during(seen.fit) if source == "progress" else seen.run.printed_after(seen.fit)
        text = ORNAMENT.sub(" ", text)
        claim = numbers_in(labelled(text, measure) if source == "labelled" else text)
        claim = claim.or_in_percent() if measure == "r2" else claim
    else:
        arrays = {
            name: value.data.ravel()
            for name, value in seen.run.report.variables.items()
            if 0 < value.data.size <= count and (source == "variables" or LABELS[measure].search(name))
        }
        values = np.concatenate([[], *arrays.values()])
        claim = Claim(values, np.zeros(len(values)), next(iter(arrays)) if len(arrays) == 1 else "")
    return claim if len(claim.values) >= count else None


def labelled(text: str, measure: str) -> str:
    """The lines that name this measure and give a result, each from its label on."""
    lines = (LABELS[measure].split(line, maxsplit=1)[1:] for line in text.splitlines())
    return "\n".join(rest for found in lines for rest in found if re.search(r"\d\.|\.\d|\de[-+]|nan|inf", rest))


def stated(seen: Seen, measure: str) -> Claim | None:
    """What the script itself calls by this name."""
    return claim_of(seen, measure, "labelled") or claim_of(seen, measure, "named")
