"""Run the staff's own code: the solution, its variants and checks.py. It is trusted, so it runs right here."""

import io
import marshal
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import msgspec

from gdlab.errors import InputError
from grader.execute.runner.environment import randomness
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.program import Program
from grader.execute.timer import cpu_limit
from grader.exercise.key import Key, Labels
from grader.exercise.load import Exercise
from grader.records.outcome import Failure, Outcome

IMPORT_SECONDS = 20.0
SPARE_SECONDS = 2.0


class StaffFile:
    """The solution, or a variant of it, loaded by the same runner as a learner's file. It too is timed."""

    def __init__(self, key: Key, labels: Labels) -> None:
        exercise = self.exercise = key.exercise
        assert exercise.solution
        path = str(exercise.solution.path)
        self.seconds = exercise.spec.seconds
        names = list(exercise.spec.tasks)
        self.program = Program(path, "solution", names, time_limit=cpu_limit, calls=exercise.spec.own_calls)
        if exercise.supplied:  # it finds them as a student's answer does
            self.program.globals["__file__"] = str(exercise.folder / exercise.file)

        source = key.source(*labels)
        try:
            code = marshal.dumps(compile(source, path, "exec"))
        except SyntaxError as error:  # such as a `return` outside a function, which parses but does not compile
            version = f"With the mistake {labels[-1]} put in, " if labels else ""
            raise InputError(f"{version}{path} has a syntax error: {error.msg}.", "Correct it.") from None
        with undisturbed(exercise):
            failures = self.program.run([(1, False, code)], self.seconds + IMPORT_SECONDS)
        if failures and not labels:
            failure = Failure(**failures[0]["failure"])
            remedy = (
                "Correct it, or list the file that it needs under `files`." if is_missing(failure) else "Correct it."
            )
            raise InputError(f"{path}, line {failure.line}: {failure_text(failure)}", remedy)

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]:
        if name not in self.program.defined:
            undefined = Failure("undefined", text=name)
            return [Outcome(failure=undefined)] * len(cases)
        with undisturbed(self.exercise):
            replies = self.program.call(name, cases, parts, watch, self.seconds + SPARE_SECONDS)
        return msgspec.convert(replies, list[Outcome])

    def read(self, variables: list[str], in_full: bool) -> Outcome:
        reply = self.program.read(variables, in_full)
        return msgspec.convert(reply, Outcome)


def is_missing(failure: Failure) -> bool:
    return failure.name in ("ModuleNotFoundError", "FileNotFoundError")


def failure_text(failure: Failure) -> str:
    if failure.stopped:
        return "it does not finish"
    return f"{failure.name or failure.kind}: {failure.text}"


@contextmanager
def undisturbed(exercise: Exercise) -> Iterator[None]:
    """Give the staff's code the exercise's files, and keep its prints, plots and imports from touching this process."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            if exercise.checks:  # unseeded random numbers must be those that a learner's code gets
                randomness.install()
            if exercise.supplied:
                go_among_files(exercise)
            yield
        finally:
            runner_patches.undo()


def go_among_files(exercise: Exercise) -> None:
    folder = str(exercise.folder)
    modules = [path.partition("/")[0].removesuffix(".py") for path in exercise.supplied if path.endswith(".py")]
    runner_patches.change("folder", os.getcwd, os.chdir, folder)
    runner_patches.set(sys, "path", [folder, *sys.path])
    runner_patches.set(sys, "dont_write_bytecode", True)
    runner_patches.hide_packages(modules)  # another exercise may have a helpers.py too
