"""Each update rule worked by hand, for one parameter: what it remembers, and how that gives the move."""

from decimal import Context, Decimal
from typing import NamedTuple

from gdlab.core.objective import Array
from gdlab.core.rule import Adam
from gdlab.replay.explanation.digits import Arithmetic, WorkedLine, bracketed, number
from gdlab.trace import Run, Step

FOR_ROOTS = Context(prec=30, traps=[])  # far more digits than are shown, and quick


class MemoryFormula(NamedTuple):
    """A line of an update that comes before the move."""

    symbol: str
    formula: str
    meaning: str
    field: str = ""  # its name in the log, if the rule keeps it for the next step


class WorkedRule:
    """Plain descent, which remembers nothing. The other rules override what they do differently."""

    direction = "g"  # what α multiplies
    subject = "slope"  # what decides which way a parameter goes

    def __init__(self, run: Run) -> None:
        self.run = run
        self.memory_formulas: list[MemoryFormula] = []
        self.signed_alpha = -run.gradient_sign * (run.alpha or 0.0)

    @property
    def move_formula(self) -> str:
        minus = "−" if self.run.gradient_sign == 1 else ""
        return f"{minus}α·{self.direction}"

    @property
    def update_formula(self) -> str:
        operator = "−" if self.run.gradient_sign == 1 else "+"
        return f"θ ← θ {operator} α·{self.direction}"

    def code(self) -> str:
        return "theta = theta - alpha * gradient"

    def slopes(self, step: Step) -> Array:
        """For each parameter, the number whose sign decides its way."""
        return step.gradient

    def moves(self, step: Step) -> Array:
        """The moves that follow from the step's own gradient or memory, given in the run's own signs."""
        return self.signed_alpha * self.slopes(step)

    def memory_lines(self, step: Step, gradients: list[str], wrong: dict[str, list[bool]]) -> list[list[WorkedLine]]:
        """For each parameter, a line for each of `memory_formulas`. `wrong` marks the slips, by field."""
        return [[] for _ in gradients]

    def move_arithmetic(self, gradient: str, memory: list[WorkedLine]) -> Arithmetic:
        """One parameter's move, from the digits on show."""
        return self.alpha_times(gradient)

    def alpha_times(self, value: str) -> Arithmetic:
        alpha = f"{self.signed_alpha:g}"
        return Arithmetic(f"{alpha} × {bracketed(value)}", Decimal(alpha) * Decimal(value))


class WorkedMomentum(WorkedRule):
    direction = "v"
    subject = "velocity"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        formula = "v ← β·v + (1 − β)·g" if run.averages else "v ← β·v + g"
        self.memory_formulas = [MemoryFormula("v", formula, "the velocity", "velocity")]

    def code(self) -> str:
        return "v = beta * v + gradient\ntheta = theta - alpha * v"

    def slopes(self, step: Step) -> Array:
        return step.next_memory[0]

    def memory_lines(self, step: Step, gradients: list[str], wrong: dict[str, list[bool]]) -> list[list[WorkedLine]]:
        beta = self.run.beta
        lines = []
        for j, gradient in enumerate(gradients):
            added = Arithmetic(gradient, Decimal(gradient))
            if self.run.averages:
                added = times(1 - beta, gradient)
            velocity = times(beta, number(step.memory[0][j])).plus(added)
            lines.append([velocity.giving(number(step.next_memory[0][j]), wrong["velocity"][j])])
        return lines

    def move_arithmetic(self, gradient: str, memory: list[WorkedLine]) -> Arithmetic:
        [velocity] = memory
        return self.alpha_times(velocity.right)


class WorkedAdam(WorkedRule):
    direction = "m̂/(√ŝ + ε)"
    subject = "average slope"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.adam = Adam(1.0, run.beta, run.beta2, run.epsilon)
        self.memory_formulas = [
            MemoryFormula("m", "m ← β₁·m + (1 − β₁)·g", "the average gradient", "average"),
            MemoryFormula("s", "s ← β₂·s + (1 − β₂)·g²", "the average squared gradient", "squares"),
            MemoryFormula("m̂", "m̂ = m/(1 − β₁^t)", "m, corrected for its start at 0"),
            MemoryFormula("ŝ", "ŝ = s/(1 − β₂^t)", "s, corrected for its start at 0"),
        ]

    def code(self) -> str:
        return (
            "m = beta1 * m + (1 - beta1) * gradient\n"
            "s = beta2 * s + (1 - beta2) * gradient**2\n"
            "m_hat, s_hat = m / (1 - beta1**t), s / (1 - beta2**t)\n"
            "theta = theta - alpha * m_hat / (s_hat**0.5 + epsilon)"
        )

    def slopes(self, step: Step) -> Array:
        return step.next_memory[0]

    def moves(self, step: Step) -> Array:
        average, squares = self.adam.corrected(step.next_memory, step.index + 1)
        return self.signed_alpha * average / (squares**0.5 + self.adam.epsilon)

    def memory_lines(self, step: Step, gradients: list[str], wrong: dict[str, list[bool]]) -> list[list[WorkedLine]]:
        adam = self.adam
        count = step.index + 1
        average_divisor = correction(adam.beta, count)
        squares_divisor = correction(adam.beta2, count)
        parts = [*step.memory, *step.next_memory, *adam.corrected(step.next_memory, count)]
        lines = []
        for j, gradient in enumerate(gradients):
            old_m, old_s, m, s, fair_m, fair_s = (number(part[j]) for part in parts)
            average = times(adam.beta, old_m).plus(times(1 - adam.beta, gradient))
            squares = times(adam.beta2, old_s).plus(times_square(1 - adam.beta2, gradient))
            own_lines = [
                average.giving(m, wrong["average"][j]),
                squares.giving(s, wrong["squares"][j]),
                divided(m, average_divisor).giving(fair_m),
                divided(s, squares_divisor).giving(fair_s),
            ]
            lines.append(own_lines)
        return lines

    def move_arithmetic(self, gradient: str, memory: list[WorkedLine]) -> Arithmetic:
        _, _, fair_average, fair_squares = memory
        epsilon = f"{self.adam.epsilon:g}"
        above = self.alpha_times(fair_average.right)
        below = FOR_ROOTS.sqrt(Decimal(fair_squares.right)) + Decimal(epsilon)
        return Arithmetic(f"{above.text} / (√{fair_squares.right} + {epsilon})", above.value / below)


def worked_rule(run: Run) -> WorkedRule:
    kinds = {"plain": WorkedRule, "momentum": WorkedMomentum, "adam": WorkedAdam}
    return kinds[run.update](run)


def share_text(share: float) -> str:
    """β or 1 − β, without the rounding that makes 0.09999999999999998 of 1 − 0.9."""
    return f"{share:.10g}"


def times(share: float, value: str) -> Arithmetic:
    text = share_text(share)
    return Arithmetic(f"{text} × {bracketed(value)}", Decimal(text) * Decimal(value))


def times_square(share: float, value: str) -> Arithmetic:
    text = share_text(share)
    return Arithmetic(f"{text} × ({value})²", Decimal(text) * Decimal(value) ** 2)


def correction(beta: float, count: int) -> Arithmetic:
    """What Adam divides an average by, at its `count`th update."""
    text = share_text(beta)
    return Arithmetic(f"(1 − {text}^{count})", 1 - Decimal(text) ** count)


def divided(value: str, divisor: Arithmetic) -> Arithmetic:
    return Arithmetic(f"{value} / {divisor.text}", Decimal(value) / divisor.value)
