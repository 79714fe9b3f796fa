"""Grade in a new interpreter. The solution seeds NumPy and closes figures, and a kernel's are the learner's."""

from pathlib import Path

from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault
from grader.execute.workers import call_in_new_interpreter
from grader.exercise.load import load_exercise
from grader.local import local_grader
from grader.records.result import Result, Submission
from grader.student.report import fault_text


def grade_apart(spec: Path, submission: Submission, algebra: str) -> Result | str:
    """The result for the exercise whose exercise.yaml is `spec`, or a text that says why there is none."""
    try:
        return call_in_new_interpreter(grade_here, spec, submission, algebra)
    except InputError as error:
        return str(error)
    except ExecutorFault as fault:
        return fault_text(fault)


def grade_here(spec: Path, submission: Submission, algebra: str) -> Result:
    exercise = load_exercise(spec)
    with local_grader(exercise, confined=False) as grader:
        return grader.grade(submission, algebra=algebra)
