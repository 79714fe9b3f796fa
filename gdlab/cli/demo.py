"""`gdlab demo`: the whole tour."""

import click

from gdlab.cli.output import say
from gdlab.cli.run import claim_path
from gdlab.outputs import write_page
from gdlab.text import command_line


def heading(title: str, *command: object) -> None:
    """Print the title of a part of the tour, and the command that would do the same."""
    click.secho(f"\n{title}", bold=True)
    say(f"$ {command_line('gdlab', *command)}\n")


@click.command(short_help="Take the tour: fit, replay, derive and grade.")
def demo() -> None:
    """Fit the housing lab, replay a step, derive the gradient, and grade a submission with a mistake in it.

    Leaves a trace and a page in the current folder, under new names.
    """
    from gdlab.labs import run_lab
    from gdlab.replay.page import page_html
    from gdlab.replay.terminal import step_text
    from gdlab.symbolic import check_formula
    from gdlab.trace.summary import summary

    path = claim_path("housing")
    heading("1. Fit five houses, and record every step", "run", "housing")
    trace = run_lab("housing", trace=path)
    say(summary(trace))

    heading("2. Look at the arithmetic of any step", "replay", path, "--step", 1)
    say(step_text(trace, 1))

    formula = "1/n * X.T @ (X @ theta - y)"
    heading("3. Have SymPy differentiate the cost, and judge a formula", "derive", "--check", formula)
    say(check_formula(formula).message)

    heading("4. Grade a submission that makes the same slip", "check", "multivariate.py")
    say(graded_example())

    page = claim_path(path.stem, ".html")
    write_page(page, page_html(trace))
    heading("5. Replay the run in a browser", "replay", path, "--html", page)
    say(f"Open {page.resolve().as_uri()}\n\nTo write the code yourself:  gdlab start course")


def graded_example() -> str:
    """The report on a built-in solution with a known mistake put in."""
    from grader.exercise.load import built_in_names, find_exercise
    from grader.local import local_grader
    from grader.marking.terminal import result_text
    from grader.records.result import Submission

    if not built_in_names():
        return "This copy of gdlab came with a class's exercise, and has no course to take an example from."
    exercise = find_exercise("multivariate")
    with local_grader(exercise, confined=False) as grader:
        code = grader.key.source("gradient-missing-2/0")
        files = {exercise.file: code.encode()}
        submission = Submission("demo", exercise.file, files)
        result = grader.grade(submission, algebra="failures")
    return result_text(result)
