"""One result as Gradescope's results.json. Students read it, so it holds no evidence."""

from typing import Any

from gdlab.text import printable
from grader.records.result import RIGHT, Result, TaskResult
from grader.records.wording import TASK_STATUS, leaning_on

# Gradescope's default would read <class 'int'> as markup.
FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
NO_MARK = {
    "error": "The grader failed, which says nothing about your code.",
    "unjudged": "The grader could not judge all of your work, which may well be right.",
}
PLACEHOLDER = "You have no mark yet: a 0 here only holds its place. Please ask the staff to look."


def gradescope_results(result: Result) -> dict[str, Any]:
    """Gradescope needs a score in every file, even where gdlab has no mark to give."""
    lines = [f"{notice.where}: {notice.message}".removeprefix(": ") for notice in result.notices]
    tests = [task_entry(number, task) for number, task in enumerate(result.tasks, 1)]
    if result.status in NO_MARK:
        lines.insert(0, f"{NO_MARK[result.status]} {PLACEHOLDER}")
        tests.append(staff_entry(result))
    elif result.status != "graded":
        lines.append("Nothing was graded. Submit again, with one file that holds your answer.")
    return {
        **FORMATS,
        "score": result.score or 0,  # a part of the total would pass for a mark, where a 0 stands out
        "output": printable("\n".join(lines)),
        "tests": tests,
        "extra_data": {"gdlab_status": result.status},
    }


def staff_entry(result: Result) -> dict[str, Any]:
    """While a test is hidden, Gradescope does not show the student a total."""
    return {
        "name": "NO MARK YET: staff must look",
        "status": "failed",
        "visibility": "hidden",
        "output": f"The status is {result.status}, and the 0 is not a mark. The autograder's output has the cause.",
    }


def task_entry(number: int, task: TaskResult) -> dict[str, Any]:
    lines = [leaning_on(task), task.proof]
    if found := task.diagnosis:
        lines += [found.message, f"{found.where}  {found.code}".strip(), *found.details, found.question]
    entry = {
        "name": task.name + (" (optional)" if task.optional else ""),
        "number": str(number),
        "output": printable("\n".join(filter(None, lines)) or TASK_STATUS[task.status]),
    }
    if task.status == "unjudged":  # neither passed nor failed, and with no score
        return {**entry, "name": f"{entry['name']}: {'not judged' if task.optional else TASK_STATUS[task.status]}"}
    entry["status"] = "passed" if task.status in RIGHT else "failed"
    return entry if task.optional else {**entry, "score": task.score, "max_score": task.max_score}
