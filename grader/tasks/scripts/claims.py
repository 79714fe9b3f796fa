"""Gather the numbers that a script may mean as a result, from what it prints, draws or leaves in variables."""

from typing import Literal

from gdlab.core.measures import FitResult
from grader.tasks.scripts.all_runs import ChosenRun
from grader.tasks.scripts.labels import after_label, leading_numbers, plain_value
from grader.tasks.scripts.numerals import Claim, exact_numbers, numbers_in, without_ornaments

# Which of a script's numbers to look at.
ClaimSource = Literal[
    "printed",  # after the loop
    "labelled",  # of those, the ones that follow the result's label
    "leading",  # of those, the first on each line
    "plain",  # of those, the ones with no other word near the label
    "drawn",  # in the texts of a plot
    "drawn-labelled",  # of those, the ones that follow the result's label
    "variables",
    "named",  # of those, the ones that are called after the result
    "progress",  # printed on the loop's last passes
]


def search_order(result: FitResult) -> list[ClaimSource]:
    """Where to look for a result. A script that says what a number is, by a label or a name, is taken at its word."""
    if result.is_per_parameter:  # it often takes several lines, of which only the first has the label
        return ["printed", "labelled", "drawn", "variables", "progress"]
    return ["labelled", "printed", "drawn", "named", "variables", "progress"]


def claim_of(chosen: ChosenRun, result: FitResult, source: ClaimSource) -> Claim | None:
    """The numbers from one source. None if they are too few to be the result."""
    if source in ("named", "variables"):
        claim = claim_in_variables(chosen, result, only_named=source == "named")
    else:
        text = text_of(chosen, result, source)
        claim = claim_in_text(text, result)
    if len(claim.values) < entry_count(chosen, result):
        return None
    return claim


def stated_claim(chosen: ChosenRun, result: FitResult) -> Claim | None:
    """What the script itself calls by this result's name."""
    labelled = claim_of(chosen, result, "labelled")
    return labelled or claim_of(chosen, result, "named")


def entry_count(chosen: ChosenRun, result: FitResult) -> int:
    """How many numbers the result has."""
    if result.is_per_parameter:
        return len(chosen.descent.last_theta)
    return 1


def claim_in_variables(chosen: ChosenRun, result: FitResult, only_named: bool) -> Claim:
    """The numbers in the variables that are no larger than the result."""
    most_entries = entry_count(chosen, result)
    names = []
    arrays = []
    for name, value in chosen.run.report.variables.items():
        if only_named and not result.label_pattern.search(name):
            continue
        if 0 < value.data.size <= most_entries:
            names.append(name)
            arrays.append(value.data)
    variable = names[0] if len(names) == 1 else ""
    return exact_numbers(arrays, variable)


def claim_in_text(text: str, result: FitResult) -> Claim:
    claim = numbers_in(text)
    if result.may_be_percentage:
        return claim.or_in_percent()
    return claim


def text_of(chosen: ChosenRun, result: FitResult, source: ClaimSource) -> str:
    """The text that a source's numbers are read from."""
    run = chosen.run
    if source == "progress":
        text = run.printed_during(chosen.descent)
    elif source in ("drawn", "drawn-labelled"):
        text = "\n".join(run.report.captions)
    else:
        text = run.printed_after(chosen.descent)

    lines = without_ornaments(text).splitlines()
    if source == "plain":
        lines = [plain_value(line, result) for line in lines]
    if source in ("labelled", "drawn-labelled", "leading"):
        lines = [after_label(line, result) for line in lines]
    if source == "leading":
        count = entry_count(chosen, result)
        lines = [leading_numbers(line, count) for line in lines]
    return "\n".join(lines)
