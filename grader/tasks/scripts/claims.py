"""What a script gives as its theta, MSE or R²: among the numbers that it prints, or leaves in variables."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.spec import Tolerance
from grader.tasks.scripts.work import Seen

# Where a script says what a number is, by a label or a variable's name, it is taken at its word.
Source = Literal[
    "printed",  # after the loop
    "labelled",  # of those, the ones that follow the measure's label
    "leading",  # of those, the first on each line
    "plain",  # of those, the ones with no other word near the label
    "drawn",  # in the texts of a plot
    "drawn-labelled",
    "variables",
    "named",  # of those, the ones that are called after the measure
    "progress",  # printed on the loop's last passes
]
SOURCES: dict[str, tuple[Source, ...]] = {
    "theta": ("printed", "labelled", "drawn", "variables", "progress"),  # a theta often takes several lines
    "mse": ("labelled", "printed", "drawn", "named", "variables", "progress"),
    "r2": ("labelled", "printed", "drawn", "named", "variables", "progress"),
}
LABELS = {
    "theta": re.compile(r"theta|θ|weights|coef|param", re.IGNORECASE),
    "mse": re.compile(
        r"(?<![a-z√])(?<!root[ _-])(?<!sqrt\()(?:mse(?![a-z])|mean[ _-]?squared?[ _-]?err)", re.IGNORECASE
    ),
    "r2": re.compile(r"(?<![a-z])r(?:[ _^-]?2|\^\{2\}|²|[ _-]?sq)|determination", re.IGNORECASE),
}
# After a label and its number, these words begin something else.
OTHER_LABELS = re.compile(
    "|".join([r"cost|loss|rmse|\bmae\b|\bj\b|\blast\b", *(label.pattern for label in LABELS.values())]), re.IGNORECASE
)
# Before its number, these words show that a line gives something to compare with.
FOR_COMPARISON = re.compile(
    r"expect|should|reference|closed.form|normal.eq|lstsq|least.squares|analytic|initial|baseline", re.IGNORECASE
)
# What may come before a label, if it is to mean the script's own result and nothing else.
PLAIN_START = re.compile(r"(?:^|[^\w\s]|\d|\b(?:final|the|my|of|model|training))\s*$", re.IGNORECASE)
PLAIN_RESULT = re.compile(
    r"[a-z]*[^\w-]*"  # the rest of the label
    r"(?:(?:is|score|value|mse|r\^?2|r²)[^\w-]*)*"
    r"(-?[\d.,]*\d(?:e[-+]?\d+)? ?%?)(?!\w)"
)
# A result has decimals, or else is all that follows the label. In "MSE after 1000 steps" there is none.
RESULT = re.compile(r"\d\.|\.\d|\de[-+]|nan|inf|^[a-z]*\s*(?:[:=]|is)\s*\d+\s*(?:$|[,;|])")
RATE = re.compile(r"(?:alpha|α|\blr|\brate)\W*\d*\.\d+", re.IGNORECASE)
NUMBER = re.compile(
    r"(?<![\w.])(?:[-−]?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.(?P<decimals>\d*))?(?:e(?P<power>[-+]?\d{1,3}))?"
    r"(?P<percent> ?%)?|-?(?:nan|inf)\b)",
    re.IGNORECASE | re.ASCII,
)
WITH_DECIMAL_COMMA = re.compile(r"(?<![\w.,])-?\d+,\d+(?![.,]?\d)", re.ASCII)
# Colour codes, a row of dots, and the dash or the lack of a space that joins a word to its number.
ORNAMENT = re.compile(
    r"\x1b\[[\d;]*m|\.{2,}|(?<=[^\W\d])(?<!\de)(?<!\.e)(?:-(?=\d)|(?=\d+\.\d))|(?<=\bis)(?=\d)", re.IGNORECASE
)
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
        # A coarse number may still be exact, as an R² that Python prints as 1.0 is. A whole one is too often a count.
        usable = fine | (self.rounding < 0.5)
        rounding = np.where(fine, self.rounding * 1.001, 0)
        allowed = rounding + slack + tolerance.absolute + tolerance.relative * np.abs(due).max()
        return all((usable & (np.abs(self.values - entry) <= allowed)).any() for entry in due)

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

    A comma may mean two things, so both count:

    >>> numbers_in("60,686").values.tolist()
    [60686.0, 60.686]
    """
    text = " ; ".join([text, *(number.replace(",", ".") for number in WITH_DECIMAL_COMMA.findall(text))])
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
    count = size_of(seen, measure)
    if source not in ("named", "variables"):
        claim = numbers_in(text_of(seen, measure, source))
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


def size_of(seen: Seen, measure: str) -> int:
    return seen.fit.thetas.shape[1] if measure == "theta" else 1


def text_of(seen: Seen, measure: str, source: Source) -> str:
    if source == "progress":
        text = seen.run.printed_during(seen.fit)
    elif source in ("drawn", "drawn-labelled"):
        text = "\n".join(seen.run.report.captions)
    else:
        text = seen.run.printed_after(seen.fit)
    lines = ORNAMENT.sub(" ", text).splitlines()
    if source == "plain":
        lines = [plain_result(line, measure) for line in lines]
    elif source == "leading":
        lines = [leading(labelled(line, measure), size_of(seen, measure)) for line in lines]
    elif source in ("labelled", "drawn-labelled"):
        lines = [labelled(line, measure) for line in lines]
    return "\n".join(lines)


def labelled(line: str, measure: str) -> str:
    """What a line gives as this measure: the text from its label to the next label.

    >>> labelled("Final MSE: 60.7, last cost: 60.9", "mse"), labelled("Expected MSE: 60.7", "mse")
    (': 60.7, ', '')
    """
    label = LABELS[measure].search(line)
    if not label:
        return ""
    rest = RATE.sub(" ", line[label.end() :])
    result = RESULT.search(rest)
    if not result or FOR_COMPARISON.search(line[: label.end()] + rest[: result.start()]):
        return ""
    other = OTHER_LABELS.search(rest, result.end()) if measure != "theta" else None
    return rest[: other.start()] if other else rest


def leading(text: str, count: int) -> str:
    """The first numbers of a result.

    >>> leading(" after 1000 steps: 60.7 60.9", 1)
    '60.7'
    """
    result = RESULT.search(text)
    numbers = [found[0] for found in NUMBER.finditer(text) if result and found.end() > result.start()]
    return " ".join(numbers[:count])


def plain_result(line: str, measure: str) -> str:
    """The number that stands right after the label, where no other word says whose result it is.

    >>> plain_result("The MSE is 60.7 60.9", "mse"), plain_result("Test MSE: 70.2", "mse")
    ('60.7', '')
    """
    label = LABELS[measure].search(line)
    if measure == "theta" or not label or not PLAIN_START.search(line[: label.start()][-20:]):
        return ""
    result = PLAIN_RESULT.match(labelled(line, measure).casefold())
    return result[1] if result else ""


def stated(seen: Seen, measure: str) -> Claim | None:
    """What the script itself calls by this name."""
    return claim_of(seen, measure, "labelled") or claim_of(seen, measure, "named")
