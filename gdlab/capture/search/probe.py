"""The first few passes through a loop, with every number in sight before and after each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gdlab.capture.search.syntax import Facts
from gdlab.capture.search.values import Place, Scope, Snapshot, Value
from gdlab.capture.sink import Array, FileLine

SEARCH_EFFORT = 1_000_000  # each unit is about a microsecond's work
SCRIPT_EFFORT = 3_000_000


@dataclass(frozen=True)
class Pointers:
    """Expressions with which the user points at the variables. All are optional."""

    theta: tuple[str, ...] = ()
    X: tuple[str, ...] = ()
    y: str | None = None

    @property
    def texts(self) -> list[str]:
        return [*self.theta, *self.X, *([self.y] if self.y else [])]

    @property
    def complete(self) -> bool:
        return bool(self.theta and self.y)


@dataclass
class Effort:
    """Bounds the searches of one script. It counts work and not time, so every machine finds the same fit."""

    total: int = 0
    start: int = 0  # of this search

    def renew(self) -> None:
        self.start = self.total

    @property
    def share(self) -> int:
        """Once the script's allowance is gone, each search has enough for the likeliest choices only."""
        return SEARCH_EFFORT if self.start < SCRIPT_EFFORT else SEARCH_EFFORT // 20

    def add(self, work: int) -> None:
        self.total += work

    @property
    def spent(self) -> bool:
        """No further choice of theta is to be begun, ..."""
        return self.total - self.start > self.share

    @property
    def overspent(self) -> bool:
        """... nor this one finished."""
        return self.total - self.start > 3 * self.share


@dataclass
class Probe:
    scope: Scope  # the loop's
    facts: dict[Scope, Facts]  # of the loop first, then of the helpers that it called
    pointers: Pointers
    effort: Effort
    before: list[Snapshot] = field(default_factory=list)
    after: list[Snapshot] = field(default_factory=list)
    large: dict[int, Value] = field(default_factory=dict)
    restless: set[str] = field(default_factory=set)  # names that an inner loop changed again and again

    def __len__(self) -> int:
        return len(self.after)

    def add(self, before: Snapshot, after: Snapshot) -> None:
        """Where theta is the newest row of a history, the row before it says where the pass began."""
        for new, old in self.loop.histories.items():
            if value := after.get(Place(self.scope, old, is_slice=True)):
                before = {**before, Place(self.scope, new, is_slice=True): value}
        self.before, self.after = [*self.before, before], [*self.after, after]

    @property
    def loop(self) -> Facts:
        return self.facts[self.scope]

    @cached_property
    def series(self) -> dict[Place, list[Value]]:
        """What each place held after every pass, those that the loop mentions first."""
        places = [place for place in self.after[0] if all(place in shot for shot in self.after)]
        named = {text: k for k, text in enumerate(self.pointers.X)}
        places.sort(key=lambda place: (not self.mentions(place), named.get(place.text, len(named))))
        return {place: [shot[place] for shot in self.after] for place in places}

    def mentions(self, place: Place) -> bool:
        """Whether the loop, or a helper, speaks of this place. A caller's variable of the same name is not it."""
        if place.scope in self.facts:
            spoken = self.facts[place.scope].mentioned
            handed_on = place.root in spoken and place.name in self.spoken  # model.w, which a method calls self.w
            return place.is_slice or place.name in spoken or handed_on or place.text in self.pointers.texts
        return isinstance(place.scope, str) and any(
            place.name in facts.mentioned and Place(scope, place.text) not in self.after[0]
            for scope, facts in self.facts.items()
        )

    @cached_property
    def spoken(self) -> set[str]:
        return self.named("mentioned")

    def named(self, kind: str) -> set[str]:
        return set().union(*(getattr(facts, kind) for facts in self.facts.values()))

    def of_size(self, sizes: list[int]) -> Iterator[tuple[Place, list[Array]]]:
        """The places that hold so many numbers after each pass, flattened."""
        for place, values in self.series.items():
            if all((value.small or size > 1) and value.array.size == size for value, size in zip(values, sizes)):
                yield place, [value.array.astype(float).ravel() for value in values]

    @cached_property
    def scalars(self) -> dict[Place, Array]:
        return {place: np.concatenate(values) for place, values in self.of_size([1] * len(self))}

    @cached_property
    def constants(self) -> list[float]:
        """The numbers that the loop spells out or mentions, and never changes."""
        held = [values[0] for place, values in self.scalars.items() if self.mentions(place) and not np.ptp(values)]
        return [*held, *(number for facts in self.facts.values() for number in facts.literals)]

    def line_of(self, place: Place) -> FileLine | None:
        """Where the place gets its value, preferring the line that does the arithmetic."""
        nearest = [self.facts[place.scope]] if place.scope in self.facts else []
        lines = [(facts.file, facts.updated.get(place.name)) for facts in [*nearest, *self.facts.values()]]
        lines += [(facts.file, facts.assigned.get(place.name)) for facts in [*nearest, *self.facts.values()]]
        return next(((file, line) for file, line in lines if line), None)
