"""Try edits on a broken block, until it compiles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from gdlab.source.broken import indentation, pairs, punctuation, spellings, words
from gdlab.source.broken.edits import BrokenCode, Edit
from gdlab.source.recovery import Budget, TooMuch, parse
from gdlab.source.scanner import size_of

MAX_REPAIRS = 4
MAX_SLIPS = 8  # in one block
MAX_TRIES = 200  # for one block
MAX_RIVALS = 30  # edits of one family
MAX_LINE = 1000  # characters; a longer line is data, and slow to search
MAX_BLOCK = 20_000  # characters
COST_OF_A_TRY = 200  # characters, besides those of the text

# Each family proposes rival edits for one sort of slip. Those with the plainest evidence come first:
# `retrun x` also compiles as `retrun * x`, and the words of an unclosed string are no code at all.
FAMILIES: list[Callable[[BrokenCode], Iterator[Edit]]] = [
    spellings.curly_quotes,
    pairs.unclosed_triple_quotes,
    pairs.unclosed_quotes,
    spellings.pasted_signs,
    pairs.unpaired_brackets,
    words.keywords_as_names,
    spellings.other_languages,
    words.print_statements,
    words.misspelt_keywords,
    punctuation.missing_colons,
    punctuation.stray_colons,
    punctuation.split_lines,
    indentation.mixed_tabs,
    indentation.wrong_indents,
    indentation.misplaced_else,
    indentation.stray_returns,
    punctuation.assignments_in_values,
    words.impossible_names,
    punctuation.missing_signs,
    punctuation.impossible_targets,
]


@dataclass(frozen=True)
class Repair:
    """A block that compiles, and the earliest slip that had to be mended for that."""

    lines: list[str]
    cause: Edit
    has_rivals: bool  # whether another edit gets rid of that slip too


@dataclass(frozen=True)
class Trial:
    """An edit that got rid of the error, the text that it made, and the next error there."""

    edit: Edit
    lines: list[str]
    error: SyntaxError | None


class OutOfTries(Exception):
    """The search must stop. What it has found is dropped, since a rival may be still untried."""


def find_repairs(lines: list[str], budget: Budget) -> list[Repair]:
    """The ways found to make a block compile, the likeliest first.

    >>> [repair.lines for repair in find_repairs(["y = 2 x"], Budget())]
    [['y = 2 * x'], ['y = 2, x']]
    """
    if size_of(lines) > MAX_BLOCK or max(map(len, lines)) > MAX_LINE:
        return []
    search = Search(budget)
    try:
        error = search.error_in(lines)
        return search.repairs(lines, error, MAX_SLIPS, MAX_REPAIRS) if error else []
    except OutOfTries:
        return []


def error_in(lines: list[str]) -> SyntaxError | None:
    """What keeps these lines from compiling, if anything."""
    try:
        parse(lines)
    except SyntaxError as error:
        return error
    except TooMuch:
        return SyntaxError("it nests too deeply")
    return None


class Search:
    """The search in one block, which counts its tries."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.tries = 0

    def error_in(self, lines: list[str]) -> SyntaxError | None:
        self.pay_for(lines)
        return error_in(lines)

    def pay_for(self, lines: list[str]) -> None:
        cost = size_of(lines) + COST_OF_A_TRY
        if self.tries == MAX_TRIES or cost > self.budget.characters:
            raise OutOfTries
        self.tries += 1
        self.budget.characters -= cost

    def repairs(self, lines: list[str], error: SyntaxError, slips: int, wanted: int) -> list[Repair]:
        """The repairs by one edit or, if there is none, by up to `slips` edits in turn."""
        self.pay_for(lines)
        code = BrokenCode(lines, (error.lineno or 1) - 1)
        if not code.statements:
            return []
        unfinished = []
        for family in FAMILIES:
            trials = self.trials(code, error, family(code))
            finished = [trial for trial in trials if trial.error is None]
            if finished:
                return [Repair(trial.lines, trial.edit, len(finished) > 1) for trial in finished]
            unfinished.append(trials)
        if slips > 1:
            for trials in unfinished:
                repairs = list(islice(self.continued(lines, trials, slips - 1), wanted))
                if repairs:
                    return repairs
        return []

    def trials(self, code: BrokenCode, error: SyntaxError, edits: Iterator[Edit]) -> list[Trial]:
        """Try rival edits, and keep those after which the error is gone."""
        trials = []
        seen = [code.lines]
        for edit in islice(edits, MAX_RIVALS):
            lines = code.changed(edit.changes)
            if lines in seen:
                continue
            seen.append(lines)
            next_error = self.error_in(lines)
            if next_error is None or _is_another_error(next_error, error):
                trials.append(Trial(edit, lines, next_error))
            if sum(trial.error is None for trial in trials) == MAX_REPAIRS:
                break
        return trials

    def continued(self, lines: list[str], trials: list[Trial], slips: int) -> Iterator[Repair]:
        """The repairs that begin with one of these edits. Those that took Python furthest are followed."""
        furthest = max(map(_line_reached, trials), default=0)
        trials = [trial for trial in trials if _line_reached(trial) == furthest]
        for trial in trials[:MAX_REPAIRS]:
            assert trial.error
            for rest in self.repairs(trial.lines, trial.error, slips, wanted=1)[:1]:
                row = rest.cause.row
                if row >= trial.edit.row:
                    yield Repair(rest.lines, trial.edit, len(trials) > 1)
                elif trial.lines[row] == lines[row]:
                    yield rest
                else:  # its columns are those of a line that we changed
                    yield replace(rest, cause=replace(rest.cause, span=None))


def _line_reached(trial: Trial) -> int:
    return (trial.error.lineno or 0) if trial.error else 0


def _is_another_error(new: SyntaxError, old: SyntaxError) -> bool:
    """Whether an error is not the old one, which an edit beside it may have moved along its line."""
    if (new.lineno, new.msg) != (old.lineno, old.msg):
        return True
    return new.offset != old.offset and _rest_of_line(new) != _rest_of_line(old)


def _rest_of_line(error: SyntaxError) -> str:
    return (error.text or "")[error.offset or 0 :]
