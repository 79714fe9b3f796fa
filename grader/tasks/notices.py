"""What to know about a file that costs no points by itself: bad lines, and what may differ on another machine."""

import ast
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from gdlab.source.names import is_import, nested_statements
from gdlab.source.outline import Outline
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.exercise.load import Exercise
from grader.records.outcome import Event
from grader.records.result import Notice, TaskResult
from grader.tasks.failures import is_call_of_gdlab, top_level_text
from grader.tasks.first_failures import first_failures
from grader.tasks.meanings import meaning_of

MAX_NOTICES = 5

# The staff's install has the first few, and the runner stands in for or forbids the rest.
ALWAYS_THERE = {
    "numpy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "sympy", "PIL", "yaml", "pytest",
    "tqdm", "IPython", "google", "matplotlib_inline", "gdlab", "grader",
}  # fmt: skip

Remark = tuple[int, str]  # a line, and what to say of it


def notices_for(attempt: Attempt, tasks: list[TaskResult]) -> list[Notice]:
    """The first few notices, in the order of the file. `attempt` ran the file as it was written."""
    code = attempt.code
    remarks = [
        *on_bad_lines(attempt, tasks),
        *on_reused_names(attempt),
        *on_files(attempt),
        *on_packages(attempt),
    ]
    notices = []
    for line, text in sorted(remarks):
        if code.has_line(line):
            place = code.source.where(line)
            notices.append(Notice(text, line, place))
    return notices[:MAX_NOTICES]


def on_bad_lines(attempt: Attempt, tasks: list[TaskResult]) -> Iterator[Remark]:
    """The statements that could not be read or that failed, unless a task's diagnosis is about them already."""
    reported = {task.diagnosis.line for task in tasks if task.diagnosis}
    for problem in attempt.code.source.problems:
        if problem.line not in reported:
            reason = f"It is written for {problem.needs}." if problem.needs else problem.message
            yield problem.line, f"This part was left out. {reason}"

    required = [task for task in tasks if not task.optional]
    has_work_left = any(task.status in ("todo", "failed") for task in required)
    firsts = first_failures(attempt)
    for statement, failure in attempt.load_failures.items():
        if firsts.get(statement, statement) != statement:  # an earlier line is to be mended first
            continue
        is_expected = is_call_of_gdlab(failure) or (failure.kind == "todo" and has_work_left)
        if not is_expected and failure.line not in reported:
            reason = top_level_text(failure).rstrip(".")
            sentences = [f"{reason}.", meaning_of(failure), "Grading went on past this line."]
            yield failure.line or 0, " ".join(filter(None, sentences))


def on_reused_names(attempt: Attempt) -> Iterator[Remark]:
    """The lines that give a task's name to something else, such as `cost = cost(X, y, theta)`."""
    if not attempt.loaded:
        return
    for name, line in attempt.loaded.rebound.items():
        if name in attempt.exercise.spec.tasks:
            yield line, f"This gives the name `{name}` to something else. Your function was graded all the same."


def on_files(attempt: Attempt) -> Iterator[Remark]:
    """Paths that led nowhere as they were written."""
    # A library may look for a file several times, and in several spellings, on behalf of one line.
    first_events: dict[tuple[int, str], Event] = {}
    for event in attempt.events:
        first_events.setdefault((event.line, event.own_file), event)
    for event in first_events.values():
        if event.kind == "found" and event.own_file in attempt.code.files:
            yield event.line, f"There is no {event.path} here, so your file {event.own_file} was used."
        elif event.kind == "not-handed-in":
            yield event.line, f"The grader will not have {event.path}. Copy it beside this file, and hand it in too."


def on_packages(attempt: Attempt) -> Iterator[Remark]:
    """Packages that this machine has, and that the grader's may lack."""
    code = attempt.code
    forbidden = set(attempt.exercise.spec.forbid.imports)
    known = ALWAYS_THERE | sys.stdlib_module_names | own_modules(code) | forbidden
    known |= {path.partition("/")[0].removesuffix(".py") for path in attempt.exercise.supplied}
    for package in sorted(code.outline.imports() - known):
        if package.lower() in requirements_of(attempt.exercise):
            continue
        line = line_importing(package, code)
        if line not in attempt.load_failures and find_spec(package):
            text = f"The exercise does not list `{package}`. Where it is missing, staff must mark what needs it."
            yield line, text


def own_modules(code: Code) -> set[str]:
    """The names of the learner's own modules, and of the folders that they are in."""
    names = set()
    for path in code.workspace.modules:
        for part in path.split("/"):
            names.add(part.removesuffix(".py"))
    return names


def line_importing(package: str, code: Code) -> int:
    """The first line that imports the package, or 0 if there is none."""
    lines = []
    for node in nested_statements(code.source.tree):
        if isinstance(node, ast.stmt) and is_import(node):
            alone = Outline(ast.Module([node], []))
            if package in alone.imports():
                lines.append(node.lineno)
    return min(lines, default=0)


def requirements_of(exercise: Exercise) -> str:
    """The text of the exercise's requirements.txt, in lower case. Empty if it has none."""
    path = exercise.folder / "requirements.txt"
    if not path.is_file():
        return ""
    return path.read_text(encoding="utf-8", errors="replace").lower()
