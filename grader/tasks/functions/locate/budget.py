"""What a search may spend. It is counted in tries and never in time, so a busy machine gives the same feedback."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from grader.execute.runner.arguments import input_size
from grader.tasks.functions.calls import Call
from grader.tasks.functions.locate.quick_text import FEW_STEPS
from grader.tasks.functions.long_run import steps_asked

TRIES = 2_800  # for one task
TRIES_FOR_A_KNOWN_MISTAKE = 800  # which has its explanation already

# A try of short code counts as about one. It counts once more for each so many of these:
STEPS_PER_TRY = 250  # lines executed, and calls into libraries
CHARACTERS_PER_TRY = 2_000
NUMBERS_PER_TRY = 2_000  # in the inputs
MADE_NUMBERS_PER_TRY = 50_000  # in the arrays that it works out
# What other work counts as:
PREVIEWS_PER_TRY = 8
EDITS_MADE_PER_TRY = 30
MOST_TRIES_PER_PREVIEW = 150
TRIES_PER_STUDY = 15
TRIES_PER_PROOF = 5
TRIES_PER_CHECK = 3  # of the instructor's
TRIES_PER_RUNAWAY = TRIES / 4
# Which edit is the first to pass the hidden cases says something about them. With few refusals, it says little.
MOST_HIDDEN_REFUSALS = 7

# An edit can make a loop endless, so a run has fuel: the lines that it may execute.
FIRST_FUEL = 20_000  # beyond a multiple of the solution's
LEAST_PROOF_FUEL = 20_000
MOST_PROOF_FUEL = 300_000
# It can also make one line endless. Only processor time shows that, so a run has far more than it could need.
RUNAWAY_SECONDS = 0.1
SLOWEST_SECONDS_PER_TRY = 0.004

Count = Annotated[int, Meta(ge=0, le=10**12)]


class Usage(Struct, frozen=True):
    """What a run used."""

    lines: Count
    calls: Count  # into libraries
    inner_calls: Count  # within them


class Allowed(NamedTuple):
    """What one run may use."""

    fuel: int | None
    seconds: float


class Budget:
    """The tries that are left, and what each kind of run counts as."""

    def __init__(self, call: Call, solution_lines: int, seconds: float, long_count: int) -> None:
        """`call` is the case that edits are tried on, and `seconds` the exercise's own limit."""
        self.shortening = max(long_count / FEW_STEPS, 1)  # how many times as long as a try the real text runs
        self.call = call
        self.solution_lines = solution_lines
        self.seconds = seconds
        self.tries_left = float(TRIES)
        self.hidden_refusals = 0
        self.fuel = FIRST_FUEL + 30 * solution_lines
        self.size_factor = 1 + call.size / NUMBERS_PER_TRY
        self.least_price = 1.0
        self.call_weight = 2
        self.line_price = 1 / STEPS_PER_TRY
        self.usual_price = 1.0  # of a run as long as the unedited code's

    def fit_to(self, text: str, usage: Usage, failure: str, made_numbers: int) -> None:
        """Set the prices and the fuel by what the unedited code used, and how it ended."""
        self.least_price = 0.5 + len(text) / CHARACTERS_PER_TRY + made_numbers / MADE_NUMBERS_PER_TRY
        depth = usage.inner_calls // (usage.calls + 20)
        self.call_weight = 2 ** max(1, depth.bit_length())  # a plot's calls are slow. The power of 2 keeps it steady
        self.usual_price = self.price(usage)
        self.line_price = (self.usual_price - self.least_price + 1 / STEPS_PER_TRY) / (usage.lines + 1)
        if failure in ("", "returns"):
            self.fuel = 200 + 2 * (usage.lines + self.solution_lines)
        elif failure == "cpu":
            self.fuel = 500 + 8 * self.solution_lines
        else:  # it did not get to its end
            self.fuel = 3_000 + 10 * self.solution_lines

    def price(self, usage: Usage) -> float:
        steps = usage.lines + self.call_weight * usage.calls
        return self.least_price + self.size_factor * steps / STEPS_PER_TRY

    @property
    def lines_left(self) -> int:
        return int(self.tries_left / self.line_price)

    @property
    def previews_left(self) -> int:
        """How many one request may have."""
        return max(int(self.tries_left * PREVIEWS_PER_TRY / 2), 0)

    def for_try(self, fuel: int | None = None) -> Allowed:
        fuel = fuel or self.fuel
        return Allowed(fuel, RUNAWAY_SECONDS + fuel * self.line_price * SLOWEST_SECONDS_PER_TRY)

    def for_sighting(self) -> Allowed:
        return self.for_try(int(min(2 * self.shortening * self.fuel, MOST_PROOF_FUEL)))

    def for_study(self) -> Allowed:
        return Allowed(self.fuel, self.seconds)

    def for_previews(self, count: int, lines_before: int) -> Allowed:
        tries = min(self.tries_left / 4, MOST_TRIES_PER_PREVIEW)
        return self.for_try(lines_before + 2 * count + int((tries + 1) / self.line_price))

    def for_proof(self, text: str, calls: list[Call]) -> Allowed:
        if "while" not in text:  # then it ends as it did on the first case, and counting lines would slow it down
            return Allowed(None, self.seconds)
        fuel = LEAST_PROOF_FUEL + self.scale_of(calls) * self.fuel
        return Allowed(int(min(fuel, MOST_PROOF_FUEL)), self.seconds)

    def pay_for_try(self, usage: Usage, ran_away: bool) -> None:
        self.tries_left -= TRIES_PER_RUNAWAY if ran_away else self.price(usage)

    def pay_for_study(self) -> None:
        self.tries_left -= TRIES_PER_STUDY * self.least_price + 5 * self.usual_price

    def pay_for_previews(self, count: int, usage: Usage, ran_away: bool) -> None:
        self.tries_left -= 2 + count / PREVIEWS_PER_TRY
        self.pay_for_try(usage, ran_away)

    def pay_for_making(self, count: int) -> None:
        self.tries_left -= count / EDITS_MADE_PER_TRY

    def pay_for_failed_proof(self, calls: list[Call], allowed: Allowed, stopped: bool) -> None:
        """One that passes is free, since it ends the search."""
        self.hidden_refusals += any(call.hidden for call in calls)
        if self.hidden_refusals > MOST_HIDDEN_REFUSALS:
            self.tries_left = 0
        elif stopped:
            self.tries_left -= allowed.fuel * self.line_price if allowed.fuel else TRIES
        else:
            self.tries_left -= TRIES_PER_PROOF + self.scale_of(calls) * self.usual_price

    def scale_of(self, calls: list[Call]) -> float:
        """Roughly how many times as much work these calls are as the one that edits are tried on."""
        return self.shortening * sum(map(work_in, calls)) / work_in(self.call)


def work_in(call: Call) -> int:
    numbers = sum(map(input_size, call.inputs.values()))
    return max(numbers, 1) * max(steps_asked(call) or 1, 1)
