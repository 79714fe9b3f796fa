"""Graded hints for the one thing to fix next: first a question, then one more hint each time."""

from grader.exercise.spec import Spec
from grader.marking.terminal import wrapped
from grader.records.result import Result
from grader.student.checker import Check, to_fix_next
from grader.student.course import Lesson
from grader.student.memory import Memory, keep, recall


def hint_for(check: Check | list[Lesson], again: str) -> str:
    if isinstance(check, list):
        return "You have finished every exercise."
    memory = recall(check.path.parent)
    text = next_hint(check.exercise.spec, check.result, memory, again)
    keep(check.path.parent, memory)
    return text


def next_hint(spec: Spec, result: Result, memory: Memory, again: str) -> str:
    """All that has been revealed for this task, and one thing more. `again` is how to ask for the next."""
    task = to_fix_next(result)
    if task is None:
        unread = " ".join(notice.message for notice in result.notices)
        return "Every task passes, so there is nothing to hint at." if result.passed else unread
    key, hints, diagnosis = f"{spec.name}.{task.name}", spec.tasks[task.name].hints, task.diagnosis
    question = diagnosis.question if diagnosis else ""
    if question and f"{key}: {question}" not in memory.questions:
        memory.questions.append(f"{key}: {question}")
    else:
        memory.hints[key] = min(memory.hints.get(key, 0) + 1, len(hints))
    shown = hints[: memory.hints.get(key, 0)]

    title = f"{task.name}{' (optional)' if task.optional else ''}  {diagnosis.where if diagnosis else ''}"
    lines = [title.rstrip(), *([wrapped(diagnosis.message)] if diagnosis else []), ""]
    lines += [wrapped(f"Ask yourself: {question}", "", 2)] if question else []
    lines += [wrapped(f"Hint {number} of {len(hints)}: {hint}", "", 2) for number, hint in enumerate(shown, 1)]
    if len(shown) < len(hints):
        ending = f"For another hint: {again}"
    else:
        ending = f"{'That was the last hint' if hints else 'This task has no hints'}. The lesson has the theory."
    return "\n".join([*lines, "", ending]).replace("\n\n\n", "\n\n")
