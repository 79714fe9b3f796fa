"""What an exercise's YAML files may say. docs/exercises.md explains each key."""

import ast
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from gdlab.core.measures import RESULTS
from gdlab.source.names import bound_names, used_names

VERSION = 1

Amount = Annotated[float, Meta(ge=0, le=1e9)]
Count = Annotated[int, Meta(ge=1, le=100_000)]
TaskKind = Literal["function", "plot", "variables", "formula", "measure"]

# What a task can measure in a whole script. Each follows from those before it.
FOUNDATIONS = ("data", "steps")
MEASURES = (*FOUNDATIONS, *RESULTS, "cost-plot")
if TYPE_CHECKING:  # a type checker cannot read a Literal that is built from a table
    Measure = str
else:
    Measure = Literal[MEASURES]


class YamlRecord(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A mapping in a YAML file. An unknown key is refused, since it is probably misspelt."""


class Tolerance(YamlRecord, frozen=True):
    """An answer is right within absolute + relative × |expected|."""

    relative: Amount = 1e-6
    absolute: Amount = 1e-9


class LooseTolerance(Tolerance, frozen=True):
    """For `shapes: loose`, where a column passes for a flat array too. The YAML has no spelling of its own for it."""


class MadeInput(YamlRecord, frozen=True):
    """An input that is drawn at random, written as Python, or read as a table."""

    random: Literal["normal", "uniform", "integers", "generator"] | None = None
    literal: str | None = None
    table: str | dict[str, list[Any]] | None = None  # a CSV file, or columns by name
    # Of a table:
    column: str | None = None  # only this one, as a Series
    index: str | list[int | str] | None = None  # a column's name, or a label for each row
    # Of a random input:
    shape: Annotated[list[Count], Meta(max_length=4)] = []
    mean: float = 0.0
    std: Amount = 1.0
    low: float = 0.0
    high: float = 1.0  # integers can equal it
    bias: bool = False  # make the first column ones


Input = bool | int | float | str | list[Any] | MadeInput | None


class Case(YamlRecord, frozen=True):
    """Named inputs. Unless `tasks` says otherwise, a case serves every task whose arguments it has."""

    inputs: dict[str, Input] = {}
    like: str | None = None  # an earlier case, which gives the inputs left out here
    tasks: list[str] | None = None
    expect: dict[str, Any] = {}  # task -> what it returns; the solution supplies the rest
    tolerance: Tolerance | None = None
    forgive: str | None = None  # an exception whose text holds this does not count here
    repeat: Annotated[int, Meta(ge=1, le=100)] = 1
    points: Amount | None = None  # only so many of a task's points depend on this case


class Task(YamlRecord, frozen=True):
    """A function, class or method, named by its key. Or, with `variables` or `measure`, what the script computes."""

    args: list[str] = []
    returns: list[str] = []  # a name for each returned value, when there are several
    call: Annotated[str, Meta(max_length=10_000)] = ""  # Python that ends in the result; by default, name(*args)
    check: str = ""  # a function of checks.py, in place of comparing with the solution's result
    variables: list[str] = []
    measure: Measure | None = None  # found in the script's run, whatever its names
    points: Amount = 1.0
    role: Literal["cost", "gradient", "loop", "plot", "formula"] | None = None
    optional: bool = False
    manual: bool = False  # staff mark it, and no code is run for it
    tolerance: Tolerance | None = None
    hints: list[str] = []  # gentlest first

    @property
    def kind(self) -> TaskKind:
        """What the YAML's fields make this task. grader/tasks/ says how each kind is examined."""
        if self.measure:
            return "measure"
        if self.variables:
            return "formula" if self.role == "formula" else "variables"
        return "plot" if self.role == "plot" else "function"

    @property
    def is_function(self) -> bool:
        """Whether the learner writes a function, class or method of this name."""
        return not (self.variables or self.measure)

    @property
    def parts(self) -> list[str]:
        """A name for each value that is judged."""
        if self.kind == "plot":
            return ["curve", "xlabel", "ylabel"]
        return self.variables or self.returns or ["result"]


class Forbid(YamlRecord, frozen=True):
    """What an answer may not use."""

    imports: list[str] = []  # packages, such as sklearn
    calls: list[str] = []  # functions in full, such as numpy.linalg.lstsq


class Spec(YamlRecord, frozen=True):
    """exercise.yaml, which students get."""

    name: Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$", max_length=60)]
    tasks: Annotated[dict[str, Task], Meta(min_length=1)]  # in teaching order: later ones may call earlier ones
    cases: dict[str, Case] = {}
    version: int = VERSION
    id: Annotated[str, Meta(max_length=100)] = ""  # tells it from copies that kept its name; `gdlab new` draws one
    title: str = ""
    order: int = 0  # its place in a course
    files: Annotated[list[str], Meta(max_length=500)] = []  # handed out, and present at grading
    changed_argument: Annotated[float, Meta(ge=0, le=1)] = 0.0  # the share of a task that changing one costs
    shapes: Literal["strict", "loose"] = "strict"
    tolerance: Tolerance = Tolerance()
    forbid: Forbid = field(default_factory=Forbid)
    seconds: Annotated[float, Meta(gt=0, le=600)] = 5.0  # of CPU time, for one task's cases

    @property
    def automatic_part(self) -> "Spec":
        """The spec without its manual tasks. That is all that the code which runs answers ever sees."""
        tasks = {name: task for name, task in self.tasks.items() if not task.manual}
        return replace(self, tasks=tasks)

    @property
    def is_script(self) -> bool:
        """Whether the answer is a whole script, graded on its run. See docs/script-exercises.md."""
        return any(task.measure for task in self.tasks.values())

    @property
    def measured_tasks(self) -> dict[Measure, str]:
        """The name of the task for each measure, in the order in which they follow from each other."""
        names = {}
        for measure in MEASURES:
            for name, task in self.tasks.items():
                if task.measure == measure:
                    names[measure] = name
        return names

    @property
    def own_calls(self) -> dict[str, tuple[str, list[str]]]:
        """For each task that has a `call`: that, and the names of its arguments."""
        return {name: (task.call, task.args) for name, task in self.tasks.items() if task.call}

    def entries_of(self, names: list[str]) -> list[str]:
        """What these tasks take from the learner's file: their own names, and those in their calls."""
        entries = []
        for name in names:
            task = self.tasks[name]
            entries += task.variables or [name]
            entries += sorted(names_in_call(task.call) - {*task.args, f".{name.partition('.')[2]}"})
        return entries

    def tolerance_of(self, task: str, case: Case | None = None) -> Tolerance:
        tolerance = (case and case.tolerance) or self.tasks[task].tolerance or self.tolerance
        if self.shapes == "loose":
            return LooseTolerance(relative=tolerance.relative, absolute=tolerance.absolute)
        return tolerance


@cache
def names_in_call(call: str) -> set[str]:
    """
    >>> sorted(names_in_call("model = Line(rate)\\nmodel.fit(X)"))
    ['.fit', 'Line', 'X', 'rate']
    """
    statements = ast.parse(call).body
    return used_names(*statements) - bound_names(*statements)


class Hidden(YamlRecord, frozen=True):
    """hidden.yaml, which staff keep."""

    cases: dict[str, Case] = {}
    version: int = VERSION


class Change(YamlRecord, frozen=True):
    """A small edit that puts a mistake into the solution. A list in `with` gives several ways to make it."""

    task: str = field(name="in")
    new: str | list[str] = field(name="with")
    old: str | None = field(name="replace", default=None)  # left out: the function's whole body


class Mistake(YamlRecord, frozen=True):
    """A known mistake: how to make it, and what to tell a learner who has."""

    message: str
    changes: Annotated[list[Change], Meta(min_length=1)]
    question: str = ""
    parts: list[str] = []  # tell it by these returned values alone, where the task has them
    raises: str | None = None  # it may show only as an exception, whose text matches this pattern
    overflows: bool = False  # it may show only as NaN, infinity or a huge number
    # A mistake with too many forms to list is told by a general finding instead.
    sign: Literal["changed-argument", "state", "constant", "special-case"] | None = None


class Mistakes(YamlRecord, frozen=True):
    """mistakes.yaml, which staff keep."""

    mistakes: dict[str, Mistake] = {}
    version: int = VERSION


class Seed(YamlRecord, frozen=True):
    """seed.yaml, which staff may add to draw other hidden inputs."""

    seed: Annotated[int, Meta(ge=0, le=2**53)]
    version: int = VERSION
