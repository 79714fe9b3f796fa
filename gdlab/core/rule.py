"""The update rule: how theta moves, once the gradient is known."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from gdlab.core.objective import Array

State = Any  # what a rule remembers from one step to the next


@dataclass(frozen=True)
class Rule(ABC):
    """A new rule is a subclass, which says how far theta moves."""

    alpha: float  # the learning rate

    def first_state(self, theta: Array) -> State:
        return None

    @abstractmethod
    def move(self, gradient: Array, state: State) -> tuple[Array, State]:
        """What to add to theta, and what to remember for the next step."""


@dataclass(frozen=True)
class PlainDescent(Rule):
    """θ ← θ − α·g: a step against the gradient. It remembers nothing."""

    def move(self, gradient: Array, state: State) -> tuple[Array, State]:
        return -self.alpha * gradient, state
