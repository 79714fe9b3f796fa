"""Find what a printed line says that a result is, by the result's label."""

import re

from gdlab.core.measures import RESULTS, FitResult
from grader.tasks.scripts.numerals import NUMBER

LABELS = "|".join(result.label for result in RESULTS.values())
ABBREVIATIONS = "|".join(result.abbreviation for result in RESULTS.values() if result.abbreviation)

# After a label and its number, these words begin something else.
NEXT_LABEL = re.compile(rf"cost|loss|rmse|\bmae\b|\bj\b|\blast\b|{LABELS}", re.IGNORECASE)
# Before its number, these words show that a line gives something to compare with.
FOR_COMPARISON = re.compile(
    r"expect|should|reference|closed.form|normal.eq|lstsq|least.squares|analytic|initial|baseline",
    re.IGNORECASE,
)
# What may come before a label, if it is to mean the script's own result and nothing else.
PLAIN_START = re.compile(r"(?:^|[^\w\s]|\d|\b(?:final|the|my|of|model|training))\s*$", re.IGNORECASE)
PLAIN_START_LENGTH = 20  # the characters before a label that are searched
PLAIN_VALUE = re.compile(
    r"[a-z]*[^\w-]*"  # the rest of the label
    rf"(?:(?:is|score|value|{ABBREVIATIONS})[^\w-]*)*"
    r"(-?[\d.,]*\d(?:e[-+]?\d+)? ?%?)(?!\w)"
)
# A result's value has decimals, or else is all that follows the label. In "cost after 1000 steps" there is none.
VALUE = re.compile(r"\d\.|\.\d|\de[-+]|nan|inf|^[a-z]*\s*(?:[:=]|is)\s*\d+\s*(?:$|[,;|])")
RATE = re.compile(r"(?:alpha|α|\blr|\brate)\W*\d*\.\d+", re.IGNORECASE)


def after_label(line: str, result: FitResult) -> str:
    """What a line gives as this result: the text from its label to the next label.

    >>> mse = RESULTS["mse"]
    >>> after_label("Final MSE: 60.7, last cost: 60.9", mse), after_label("Expected MSE: 60.7", mse)
    (': 60.7, ', '')
    """
    label = result.label_pattern.search(line)
    if not label:
        return ""
    start = line[: label.end()]
    rest = RATE.sub(" ", line[label.end() :])
    value = VALUE.search(rest)
    if not value:
        return ""
    before_value = start + rest[: value.start()]
    if FOR_COMPARISON.search(before_value):
        return ""
    if result.is_per_parameter:  # each entry may have a label of its own
        return rest
    next_label = NEXT_LABEL.search(rest, value.end())
    if next_label:
        return rest[: next_label.start()]
    return rest


def leading_numbers(text: str, count: int) -> str:
    """The first numbers of the value in the text after a label.

    >>> leading_numbers(" after 1000 steps: 60.7 60.9", 1)
    '60.7'
    """
    value = VALUE.search(text)
    if not value:
        return ""
    numbers = []
    for number in NUMBER.finditer(text):
        if number.end() > value.start():
            numbers.append(number[0])
    return " ".join(numbers[:count])


def plain_value(line: str, result: FitResult) -> str:
    """The number that stands right after the label, where no other word says whose result it is.

    >>> mse = RESULTS["mse"]
    >>> plain_value("The MSE is 60.7 60.9", mse), plain_value("Test MSE: 70.2", mse)
    ('60.7', '')
    """
    label = result.label_pattern.search(line)
    if result.is_per_parameter or not label:
        return ""
    before_label = line[: label.start()]
    if not PLAIN_START.search(before_label[-PLAIN_START_LENGTH:]):
        return ""
    text = after_label(line, result).casefold()
    value = PLAIN_VALUE.match(text)
    return value[1] if value else ""
