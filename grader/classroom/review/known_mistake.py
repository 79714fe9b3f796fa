"""Save a group as one of the exercise's known mistakes: a member's function, put into the solution.

It is saved only once the solution with that change has been seen to fail just as the group does, and to get the name.
This has a process of its own, since it runs the staff's code.
"""

import ast
import dataclasses
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Annotated

from msgspec import Meta, Struct, json

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.source import parse_source
from gdlab.source.names import bound_names, is_import
from gdlab.source.outline import Outline, is_docstring
from gdlab.text import decode, one_line, with_plain_newlines
from gdlab.yamlfile import yaml_text
from grader.authoring.bench import Bench
from grader.classroom.results.store import read_work
from grader.classroom.review.arithmetic import MODULES, more_than_arithmetic
from grader.classroom.review.update import required_last_run
from grader.classroom.work.pieces import Code, Work
from grader.exercise.load import MISTAKES_FILE, Exercise, find_exercise, read_document
from grader.exercise.spec import Change, Mistake, Mistakes
from grader.records.result import Submission

MEMBERS_TRIED = 5
MISTAKES_KEY = re.compile(r"^mistakes:(?: *\{ *\})? *(?:#.*)?\n", re.MULTILINE)
FIRST_INDENT = re.compile(r"(?:\s*#.*\n|\s*\n)*( +)\S")
BY_HAND = "Write it in mistakes.yaml yourself: see docs/exercises.md."


class NewMistake(Struct, frozen=True):
    """What to save."""

    name: Annotated[str, Meta(max_length=60)]
    message: Annotated[str, Meta(max_length=2000)]
    task: str = ""
    behaviour: str = ""
    students: list[str] = []


def save_known_mistake(results: Path, new: NewMistake) -> str:
    """Return what to tell staff."""
    last = required_last_run(results)
    exercise = dataclasses.replace(find_exercise(last.exercise), seed=last.run.setup.seed)
    if not re.fullmatch(r"\w[\w-]*", new.name) or not new.message.strip():
        raise InputError("A mistake needs a name such as sum-for-mean, and a message for students.", "Give both.")
    if new.name in exercise.mistakes:
        raise InputError(f"The exercise already has a mistake called {new.name}.", "Choose another name.")
    assert exercise.staff and exercise.solution
    if new.task not in exercise.solution.bodies:
        raise InputError(f"{new.task} is not a function.", BY_HAND)

    body = first_fitting_body(results, exercise, new)
    entry = {new.name: {"message": new.message.strip(), "changes": [{"in": new.task, "with": f"{body}\n"}]}}
    if exercise.built_in:
        path = results / MISTAKES_FILE
        add_to_file(path, entry)
        return f"Saved in {path}, since a built-in exercise cannot change. Add it to a copy: see `gdlab new --from`."
    path = exercise.staff / MISTAKES_FILE
    add_to_file(path, entry)
    return f"Saved in {path}. Grade every batch again for this class to get the message."


def first_fitting_body(results: Path, exercise: Exercise, new: NewMistake) -> str:
    obstacles = []
    for student in new.students[:MEMBERS_TRIED]:
        try:
            body = body_for_solution(read_work(results, student), new.task, exercise)
            require_recognised(exercise, body, new)
            return body
        except InputError as error:
            obstacles.append(error)
    raise obstacles[0]


def body_for_solution(work: Work, task: str, exercise: Exercise) -> str:
    """A student's function as a body for the solution's: with its parameters' names, its imports and its helpers."""
    assert exercise.solution
    solution = exercise.solution.outline
    cells = [piece for file in work.files[:1] for piece in file.pieces if isinstance(piece, Code)]
    text = "\n".join(line for cell in cells for line in cell.lines)
    outline = Outline(parse_source(exercise.file, text.encode()).tree)
    function = outline.functions.get(task)
    if function is None:
        raise InputError(f"Their file has no `def` of {task} that can be read.", BY_HAND)

    statements = renaming(function, solution.functions[task])
    statements += helpers_of(task, outline, exercise)
    statements += [statement for statement in function.body if not is_docstring(statement)]
    obstacle = more_than_arithmetic(statements, names_out_of_bounds(exercise))
    if obstacle:
        raise InputError(
            f"A known mistake runs with your rights, and `{obstacle}` may do more than calculate.", BY_HAND
        )
    return "\n".join(ast.unparse(statement) for statement in statements)


def renaming(own: ast.FunctionDef, right: ast.FunctionDef) -> list[ast.stmt]:
    """A line that gives the solution's arguments the student's names, if those differ."""
    pairs = [(theirs.arg, ours.arg) for theirs, ours in zip(own.args.args, right.args.args) if theirs.arg != ours.arg]
    if not pairs:
        return []
    own_names, right_names = zip(*pairs)
    return ast.parse(f"{', '.join(own_names)} = {', '.join(right_names)}").body


def helpers_of(task: str, outline: Outline, exercise: Exercise) -> list[ast.stmt]:
    """The top-level statements that the function needs, less the other tasks and the solution's own imports."""
    assert exercise.solution
    tasks = {*exercise.spec.tasks, *(name.partition(".")[0] for name in exercise.spec.tasks)}
    needed = outline.reach(task, stop_at=tasks) - tasks
    imported = {ast.unparse(node) for node in exercise.solution.tree.body if is_import(node)}
    return [node for node, bound, _ in outline.statements if bound & needed and ast.unparse(node) not in imported]


def names_out_of_bounds(exercise: Exercise) -> set[str]:
    """The solution's own names, other than its tasks and its imports of mathematics. They could do anything."""
    assert exercise.solution
    names = set()
    for node in exercise.solution.tree.body:
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            raise InputError("The solution has an `import *`, so what a name can do is not known.", BY_HAND)
        is_mathematics = isinstance(node, ast.Import) and all(alias.name in MODULES for alias in node.names)
        if not is_mathematics:
            names |= bound_names(node)
    return names - {name.partition(".")[0] for name in exercise.spec.tasks}


def require_recognised(exercise: Exercise, body: str, new: NewMistake) -> None:
    assert exercise.solution
    source = exercise.solution.changed(new.task, None, body)
    mistake = Mistake(new.message, [Change(new.task, body)])
    exercise = dataclasses.replace(exercise, mistakes=exercise.mistakes | {new.name: mistake})
    with Bench(exercise) as bench:
        submission = Submission("staff", exercise.file, {exercise.file: source.encode()})
        result = bench.grader.grade(submission, places=False, fixes=True)
    [task] = [task for task in result.tasks if task.name == new.task]
    if not task.diagnosis or task.behaviour != new.behaviour:
        cause = "In the solution, their code does not fail as it does in their own file."
        raise InputError(cause, f"If the exercise has changed, grade again first. Or else: {BY_HAND}")
    if task.diagnosis.id != new.name:
        raise InputError("gdlab would not know this mistake again: it needs wrong values that no other gives.", BY_HAND)


def add_to_file(path: Path, entry: Mapping[str, object]) -> None:
    """Put an entry at the top of `mistakes`, and leave the rest of the file as it was typed."""
    text = with_plain_newlines(decode(path.read_bytes())) if path.exists() else "version: 1"
    earlier = read_document(path, Mistakes)[1].mistakes if path.exists() else {}
    text = text.rstrip("\n") + "\n"
    if not MISTAKES_KEY.search(text):
        text += "mistakes:\n"
    *_, key = MISTAKES_KEY.finditer(text)
    first_indent = FIRST_INDENT.match(text, key.end())
    addition = indent(yaml_text(entry), first_indent[1] if first_indent else "  ")
    with written_whole(path) as draft:
        draft.write_bytes(f"{text[: key.start()]}mistakes:\n{addition}\n{text[key.end() :]}".encode())
        try:
            names = list(read_document(draft, Mistakes)[1].mistakes)
        except InputError:
            names = []
        if names != [*entry, *earlier]:
            raise InputError(f"{path} has that name already, or is laid out in an unusual way.", BY_HAND)


if __name__ == "__main__":
    try:
        print(save_known_mistake(Path(sys.argv[1]), json.decode(sys.stdin.buffer.read(), type=NewMistake)))
    except (InputError, OSError) as error:
        sys.exit(one_line(error))
