"""One result in the form of Gradescope's results.json. Students read it, so it holds no evidence."""

from typing import Any

from gdlab.text import printable
from grader.records.result import RIGHT, Notice, Result, TaskResult
from grader.records.wording import TASK_STATUS, leaning_on, sentences_of, underlined, where_text

# Gradescope's default would read <class 'int'> as markup.
FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
CODE_WIDTH = 100
NO_MARK = {
    "error": "The grader failed, which says nothing about your code.",
    "unjudged": "The grader could not judge all of your work, which may well be right.",
}
PLACEHOLDER = "You have no mark yet: a 0 here only holds its place. Please ask the staff to look."


def gradescope_results(result: Result) -> dict[str, Any]:
    """The whole file. Gradescope needs a score in it, even where gdlab has no mark to give."""
    lines = [notice_line(notice) for notice in result.notices]
    numbered_tasks = enumerate(result.tasks, start=1)
    tests = [task_entry(number, task) for number, task in numbered_tasks]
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


def notice_line(notice: Notice) -> str:
    if notice.where:
        return f"{notice.where}: {notice.message}"
    return notice.message


def staff_entry(result: Result) -> dict[str, Any]:
    """A hidden test that calls staff. While a test is hidden, Gradescope does not show the student a total."""
    return {
        "name": "NO MARK YET: staff must look",
        "status": "failed",
        "visibility": "hidden",
        "output": f"The status is {result.status}, and the 0 is not a mark. The autograder's output has the cause.",
    }


def task_entry(number: int, task: TaskResult) -> dict[str, Any]:
    """A task as one of Gradescope's tests."""
    name = f"{task.name} (optional)" if task.optional else task.name
    entry: dict[str, Any] = {
        "name": name,
        "number": str(number),
        "output": task_output(task),
    }
    if task.status == "unjudged":  # neither passed nor failed, and with no score
        status = "not judged" if task.optional else TASK_STATUS["unjudged"]
        entry["name"] = f"{name}: {status}"
        return entry
    entry["status"] = "passed" if task.status in RIGHT else "failed"
    if not task.optional:
        entry["score"] = task.score
        entry["max_score"] = task.max_score
    return entry


def task_output(task: TaskResult) -> str:
    """The feedback on a task or, if there is none, its status."""
    lines = [leaning_on(task), task.proof]
    diagnosis = task.diagnosis
    if diagnosis and not task.same_as:
        lines += [where_text(diagnosis), *underlined(diagnosis, CODE_WIDTH)]
        lines += [*sentences_of(diagnosis), *diagnosis.details, diagnosis.question]
    text = "\n".join(line for line in lines if line)
    return printable(text or TASK_STATUS[task.status])
