"""The update rule: how theta moves, once the gradient is known."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from gdlab.core.objective import Array

RuleName = Literal["plain", "momentum", "adam"]

# What a rule remembers from one step to the next: an array like theta for each name in its `remembers`.
Memory = tuple[Array, ...]


@dataclass(frozen=True)
class Rule(ABC):
    """A new rule is a subclass, which says how far theta moves."""

    alpha: float  # the learning rate

    name: ClassVar[RuleName]
    remembers: ClassVar[tuple[str, ...]] = ()

    def first_memory(self, theta: Array) -> Memory:
        return tuple(np.zeros_like(theta) for _ in self.remembers)

    @abstractmethod
    def move(self, gradient: Array, memory: Memory, count: int) -> tuple[Array, Memory]:
        """What to add to theta, and what to remember for the next step. `count` is 1 for the first update."""


@dataclass(frozen=True)
class PlainDescent(Rule):
    """θ ← θ − α·g: a step against the gradient. It remembers nothing."""

    name = "plain"

    def move(self, gradient: Array, memory: Memory, count: int) -> tuple[Array, Memory]:
        return -self.alpha * gradient, memory


@dataclass(frozen=True)
class Momentum(Rule):
    """v ← β·v + g, then θ ← θ − α·v. Gradients that agree add up, and those that zigzag cancel.

    >>> Momentum(alpha=0.5, beta=0.75).move(np.array([1.0]), (np.array([4.0]),), count=2)
    (array([-2.]), (array([4.]),))
    """

    beta: float = 0.9
    averages: bool = False  # some courses write v ← β·v + (1 − β)·g, which amounts to a smaller rate

    name = "momentum"
    remembers = ("velocity",)

    def move(self, gradient: Array, memory: Memory, count: int) -> tuple[Array, Memory]:
        (velocity,) = memory
        if self.averages:
            gradient = (1 - self.beta) * gradient
        velocity = self.beta * velocity + gradient
        return -self.alpha * velocity, (velocity,)


@dataclass(frozen=True)
class Adam(Rule):
    """Divide an average of the gradients by the root of an average of their squares, so that a move is about α.

    >>> Adam(alpha=0.5).move(np.array([-300.0]), (np.zeros(1), np.zeros(1)), count=1)[0].round(6)
    array([0.5])
    """

    beta: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    name = "adam"
    remembers = ("average", "squares")

    def move(self, gradient: Array, memory: Memory, count: int) -> tuple[Array, Memory]:
        average, squares = memory
        average = self.beta * average + (1 - self.beta) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * (gradient * gradient)
        fair_average, fair_squares = self.corrected((average, squares), count)
        return -self.alpha * fair_average / (np.sqrt(fair_squares) + self.epsilon), (average, squares)

    def corrected(self, memory: Memory, count: int) -> Memory:
        """Both averages start at 0, and so are too small at first. This makes up for that."""
        average, squares = memory
        return average / (1 - self.beta**count), squares / (1 - self.beta2**count)


RULES: dict[RuleName, type[Rule]] = {"plain": PlainDescent, "momentum": Momentum, "adam": Adam}
