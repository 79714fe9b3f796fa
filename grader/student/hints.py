"""Graded hints for the one thing to fix next: first a question, then one more hint each time."""

from gdlab.text import paragraphs
from grader.exercise.spec import Spec
from grader.marking.terminal import place_lines, wrapped
from grader.records.result import Result, TaskResult
from grader.records.wording import where_text
from grader.student.advice import notices_text, to_fix_next
from grader.student.progress import Progress

# The kinds of change whose place has no value that could be printed.
CHANGES_OF_STATEMENTS = (
    "move", "indentation", "removal", "insertion", "guard", "assignment", "result", "import", "shadowing",
    "spelling", "leftover",
)  # fmt: skip


def next_hint(spec: Spec, result: Result, progress: Progress, how_to_ask: str) -> str:
    """All that has been revealed for the task to fix, and one thing more, which is noted in `progress`."""
    task = to_fix_next(result)
    if task is None:
        if result.passed:
            return "Every task passes, so there is nothing to hint at."
        return notices_text(result)
    revealed, ending = revealed_hints(spec, task, progress, how_to_ask)
    lines = [wrapped(text, "", 2) for text in revealed]
    return paragraphs(task_heading(task), "\n".join(lines), ending)


def revealed_hints(spec: Spec, task: TaskResult, progress: Progress, how_to_ask: str) -> tuple[list[str], str]:
    """The question and the hints so far, with one more than before, and a sentence on whether others are left."""
    hints = hints_for(spec, task)
    question = task.diagnosis.question if task.diagnosis else ""
    count = reveal_one_more(progress, f"{spec.name}.{task.name}", question, len(hints))

    revealed = []
    if question:
        revealed.append(f"Ask yourself: {question}")
    for number, hint in enumerate(hints[:count], 1):
        revealed.append(f"Hint {number} of {len(hints)}: {hint}")

    if count < len(hints):
        ending = f"For another hint: {how_to_ask}"
    elif hints:
        ending = "That was the last hint. The lesson has the theory."
    else:
        ending = "This task has no hints. The lesson has the theory."
    return revealed, ending


def reveal_one_more(progress: Progress, task: str, question: str, hint_count: int) -> int:
    """Note that the question is now asked or, if it was before, one more hint given. Returns how many are."""
    asked = f"{task}: {question}"
    given = progress.hints.get(task, 0)
    if question and asked not in progress.questions:
        progress.questions.append(asked)
        return given
    progress.hints[task] = min(given + 1, hint_count)
    return progress.hints[task]


def task_heading(task: TaskResult) -> str:
    """The task's name, with the place and the message of its diagnosis."""
    name = f"{task.name} (optional)" if task.optional else task.name
    if task.diagnosis is None:
        return name
    title = f"{name}  {where_text(task.diagnosis)}".rstrip()
    return "\n".join([title, *place_lines(task.diagnosis)])


def hints_for(spec: Spec, task: TaskResult) -> list[str]:
    """The exercise's own hints, after one on how to look at the faulty place, if that is known.

    Code that Python cannot read gets none of them: they are about what to write, and that may be right already.
    """
    diagnosis = task.diagnosis
    hints = spec.tasks[task.name].hints
    if diagnosis and diagnosis.id == "syntax-error":
        return ["Mend how this line is written, and check again. Only then can gdlab try what it works out."]
    if not (diagnosis and diagnosis.located and diagnosis.place):
        return hints
    part = diagnosis.code[diagnosis.place.start : diagnosis.place.end]
    if diagnosis.place.is_about_shapes:
        first = "Just before this line, print the `.shape` of each array that it uses. Which is not as you expect?"
    elif diagnosis.place.change in CHANGES_OF_STATEMENTS or diagnosis.place.start == 0:  # or what it assigns to
        first = "Go through one pass of the code by hand. Note what each variable holds before this line, and after."
    else:
        first = f"Print the values that `{part}` is made from. Is each what you expect, and is the result?"
    return [first, *hints]
