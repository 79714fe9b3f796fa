"""One result as Gradescope's results.json. Students read it, so it holds no evidence."""

from typing import Any

from gdlab.text import printable
from grader.reports.wording import TASK_STATUS, leaning_on
from grader.result import Result, TaskResult

# Gradescope's default would read <class 'int'> as markup.
FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
FAULT = "The grader failed, which says nothing about your code. There is no score yet: please tell the staff."


def gradescope_results(result: Result) -> dict[str, Any]:
    """A fault of the grader has no score at all, so that it cannot pass for a student's zero."""
    if result.status == "error":
        return {**FORMATS, "output": FAULT}
    lines = [f"{notice.where}: {notice.message}".removeprefix(": ") for notice in result.notices]
    if result.status != "graded":
        lines.append("Nothing was graded. Submit again, with one file that holds your answer.")
    tests = [task_entry(number, task) for number, task in enumerate(result.tasks, 1)]
    return {**FORMATS, "score": result.score or 0, "output": printable("\n".join(lines)), "tests": tests}


def task_entry(number: int, task: TaskResult) -> dict[str, Any]:
    lines = [leaning_on(task), task.proof]
    if found := task.diagnosis:
        lines += [found.message, f"{found.where}  {found.code}".strip(), *found.details, found.question]
    entry = {
        "name": task.name + (" (optional)" if task.optional else ""),
        "number": str(number),
        "status": "passed" if task.status in ("passed", "follow-through") else "failed",
        "output": printable("\n".join(filter(None, lines)) or TASK_STATUS[task.status]),
    }
    return entry if task.optional else {**entry, "score": task.score, "max_score": task.max_score}
