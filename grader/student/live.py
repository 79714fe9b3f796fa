"""What is live in a kernel, as a small program that a Grader can run elsewhere.

Functions come as their source, so that a diagnosis can point at a line. The data that they use comes as it
stands. Only the statements that lead to a script task's variables are run again.
"""

import ast
import pickle
from dataclasses import dataclass
from typing import Any

from gdlab.source.magics import magic_of
from gdlab.source.names import used_names
from grader.exercise.spec import Spec
from grader.student.history import (
    CellStatement,
    History,
    Namespace,
    definition_of,
    globals_of,
    history_of,
    is_code,
    leading_to,
    names_of_code,
    notebook_of,
    surely_assigned,
)

VALUES_FILE = "kernel.pickle"  # it goes only into the learner's own process, and nothing comes back as a pickle
MAX_VALUE_BYTES = 20 * 2**20  # a larger value is made again instead
LOAD_VALUES = f"globals().update(__import__('pickle').loads(__import__('pathlib').Path({VALUES_FILE!r}).read_bytes()))"
OUR_NAMES = {"check", "hint", "set_up_gdlab", "gdlab", "get_ipython"}  # a call of one is no part of an answer


@dataclass(frozen=True)
class LiveProgram:
    """Statements to run, and the values to load before them."""

    statements: list[CellStatement]
    values: dict[str, Any]

    def as_notebook(self) -> bytes:
        """A notebook whose cell 1 loads the values. Each statement then has a cell of its own."""
        first_cell = LOAD_VALUES if self.values else ""
        texts = [statement.text for statement in self.statements]
        return notebook_of([first_cell, *texts])

    def execution_count(self, cell_number: int) -> int:
        """The k of the kernel's In [k] that a cell of that notebook came from."""
        if cell_number < 2:
            return 0
        return self.statements[cell_number - 2].execution_count


def live_program(spec: Spec, cells: list[str], namespace: Namespace) -> LiveProgram:
    """The program that stands for a kernel. `cells[k]` is the text of In [k].

    It begins with what the tasks name, and adds whatever that uses, until nothing is missing.
    """
    history = history_of(cells)
    entries = spec.entries_of([name for name, task in spec.tasks.items() if task.is_function])
    functions = {name.partition(".")[0] for name in entries}
    to_recompute = answer_variables(spec, history, namespace)
    definitions = set(filter(changes_surroundings, history))
    values: dict[str, Any] = {}
    supplied: set[str] = set()
    while True:
        script = leading_to(to_recompute, history, namespace)
        if spec.is_script:
            script = with_output(script, history, to_recompute)
        needed = functions | needed_by(script, definitions, namespace)
        missing = (needed & namespace.keys()) - supplied
        if not missing:
            break
        supplied |= missing
        for name in missing:
            value = namespace[name]
            if is_code(value) or name in functions:
                definitions.update(definition_of(name, value, history))
            elif can_pickle(value):
                values[name] = value
            else:
                to_recompute.add(name)

    # Every definition comes before the script, as it would after "Run all", whenever it was last changed.
    definitions.difference_update(script)
    ordered_definitions = [statement for statement in history if statement in definitions]
    return LiveProgram(ordered_definitions + script, values)


def answer_variables(spec: Spec, history: History, namespace: Namespace) -> set[str]:
    """The live variables that are graded. In a whole script, any of them may be an answer."""
    names: set[str] = set()
    if spec.is_script:
        for statement in history:
            names |= surely_assigned(statement.node)
        names -= names_of_code(names, namespace)
    else:
        for task in spec.tasks.values():
            names.update(task.variables)
    return names & namespace.keys()


def needed_by(script: History, definitions: set[CellStatement], namespace: Namespace) -> set[str]:
    """The code that the script uses, since it makes its own data, and all that the definitions use."""
    nodes = [statement.node for statement in script]
    needed = names_of_code(used_names(*nodes), namespace)
    for statement in definitions:
        needed |= globals_of(statement.node)
    return needed


def changes_surroundings(statement: CellStatement) -> bool:
    """Whether it may define names, or tell Python where to look, in a way that we cannot follow."""
    magic = magic_of(statement.node)
    if magic:
        return magic.name in ("run", "cd", "writefile", "file")
    if "*" in statement.binds:
        return True
    text = statement.text.lstrip()
    is_a_call = isinstance(statement.node, ast.Expr)
    return is_a_call and text.startswith(("sys.path.", "os.chdir("))


def with_output(script: History, history: History, variables: set[str]) -> History:
    """The script, with the calls, prints and plots that use these variables as they now stand."""
    kept = []
    bound: set[str] = set()
    for statement in history:
        if statement in script:
            kept.append(statement)
            bound |= statement.binds
        elif has_only_calls(statement.node):
            used = used_names(statement.node)
            has_its_variables = bound.issuperset(used & variables)
            if has_its_variables and used.isdisjoint(OUR_NAMES):
                kept.append(statement)
    return kept


def has_only_calls(node: ast.stmt) -> bool:
    """Whether a statement is a bare expression, or a `for` or an `if` around nothing else."""
    if isinstance(node, ast.For | ast.If):
        return all(map(has_only_calls, node.body))
    return isinstance(node, ast.Expr)


def can_pickle(value: Any) -> bool:
    """Whether a value can go to another process: it is not too large, and needs no class of the kernel's."""
    try:
        data = pickle.dumps(value)
    except Exception:  # pickling runs the value's own code, which may raise anything
        return False
    return len(data) <= MAX_VALUE_BYTES and b"__main__" not in data
