"""The first few passes through a loop, with every number in sight before and after each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gdlab.capture.search.effort import Effort
from gdlab.capture.search.places import Place, ScopeKey
from gdlab.capture.search.snapshot import Snapshot
from gdlab.capture.search.syntax import CodeFacts, combined
from gdlab.capture.search.values import ScriptValue
from gdlab.capture.sink import Array, FileLine


@dataclass(frozen=True)
class Pointers:
    """Expressions with which the user points at the variables. All are optional."""

    theta: tuple[str, ...] = ()
    X: tuple[str, ...] = ()
    y: str | None = None

    @property
    def data(self) -> tuple[str, ...]:
        """Those for X and y, which are given together or not at all."""
        if self.y:
            return (*self.X, self.y)
        return self.X

    @property
    def texts(self) -> tuple[str, ...]:
        return self.theta + self.data

    @property
    def is_complete(self) -> bool:
        return bool(self.theta and self.y)


@dataclass
class Probe:
    """All that the search has to go on. Its cached properties hold only until another pass is added."""

    scope: ScopeKey  # the loop's
    facts: dict[ScopeKey, CodeFacts]  # of the loop first, then of the helpers that it called
    pointers: Pointers
    effort: Effort
    only_least_squares: bool  # whether plain least squares is all that is looked for
    before: list[Snapshot] = field(default_factory=list)  # one for each pass
    after: list[Snapshot] = field(default_factory=list)
    large: dict[int, ScriptValue] = field(default_factory=dict)  # by id: what its snapshots share
    moved_by_inner_loop: set[str] = field(default_factory=set)  # names that change several times in one pass

    @property
    def passes(self) -> int:
        return len(self.after)

    @property
    def loop(self) -> CodeFacts:
        """What the text of the loop alone suggests."""
        return self.facts[self.scope]

    @cached_property
    def code(self) -> CodeFacts:
        """What the text of the loop and of its helpers suggests."""
        return combined(list(self.facts.values()))

    def add_pass(self, before: Snapshot, after: Snapshot) -> None:
        # Where theta is the newest row of a history, the row before it says where the pass began.
        for new_row, old_row in self.loop.histories.items():
            previous = Place(self.scope, old_row, is_slice=True)
            start = after.get(previous)
            if start:
                theta = Place(self.scope, new_row, is_slice=True)
                before = {**before, theta: start}
        self.before = [*self.before, before]
        self.after = [*self.after, after]

    @cached_property
    def series(self) -> dict[Place, list[ScriptValue]]:
        """What each place held after every pass. The likeliest places come first."""
        series = {}
        places = sorted(self.after[0], key=self.rank)
        for place in places:
            if all(place in snapshot for snapshot in self.after):
                series[place] = [snapshot[place] for snapshot in self.after]
        return series

    def rank(self, place: Place) -> tuple[bool, int]:
        """Sorts first what the loop mentions, and among those the features that the user named, in their order."""
        features = self.pointers.X
        position = len(features)
        if place.text in features:
            position = features.index(place.text)
        return not self.mentions(place), position

    def mentions(self, place: Place) -> bool:
        """Whether the loop, or a helper, speaks of this place. A caller's variable of the same name is not it."""
        if place.scope not in self.facts:
            return isinstance(place.scope, str) and self.mentions_global(place)
        mentioned = self.facts[place.scope].mentioned
        if place.is_slice or place.name in mentioned:
            return True
        # The loop says `model`, and a method of it says `self.w`.
        is_handed_on = place.root in mentioned and place.name in self.code.mentioned
        return is_handed_on or place.text in self.pointers.texts

    def mentions_global(self, place: Place) -> bool:
        for scope, facts in self.facts.items():
            if place.name not in facts.mentioned:
                continue
            local_namesake = Place(scope, place.text)
            if local_namesake not in self.after[0]:
                return True
        return False

    def of_sizes(self, sizes: list[int]) -> Iterator[tuple[Place, list[Array]]]:
        """The places that hold sizes[k] numbers after pass k, each with those numbers as flat arrays."""
        for place, values in self.series.items():
            if all(map(has_size, values, sizes)):
                arrays = [value.flat_floats() for value in values]
                yield place, arrays

    def of_size(self, size: int) -> Iterator[tuple[Place, list[Array]]]:
        """The places that hold so many numbers after every pass."""
        return self.of_sizes([size] * self.passes)

    @cached_property
    def scalars(self) -> dict[Place, Array]:
        """The places that hold a single number, with its value after each pass."""
        scalars = {}
        for place, arrays in self.of_size(1):
            scalars[place] = np.concatenate(arrays)
        return scalars

    @cached_property
    def constant_places(self) -> dict[Place, float]:
        """The numbers that the loop mentions, and never changes."""
        constants = {}
        for place, values in self.scalars.items():
            if self.mentions(place) and values.max() - values.min() == 0:
                constants[place] = float(values[0])
        return constants

    @cached_property
    def constants(self) -> list[float]:
        """Those, and the numbers that the loop spells out."""
        return [*self.constant_places.values(), *self.code.literals]

    def line_of(self, place: Place) -> FileLine | None:
        """Where the place gets its value. A line that does the arithmetic is best, and one in its own scope."""
        nearest_first = list(self.facts.values())
        if place.scope in self.facts:
            nearest_first.insert(0, self.facts[place.scope])
        for facts in nearest_first:
            if place.name in facts.updated:
                return facts.file, facts.updated[place.name]
        for facts in nearest_first:
            if place.name in facts.assigned:
                return facts.file, facts.assigned[place.name]
        return None


def has_size(value: ScriptValue, size: int) -> bool:
    if size <= 1 and not value.is_small:  # spare a large value its conversion
        return False
    return value.array.size == size
