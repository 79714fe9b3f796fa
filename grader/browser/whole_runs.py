"""One traced run of a whole file. execute/runner/whole_run.py is its other side."""

import ast
import pickle
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import msgspec
import numpy as np

from gdlab.capture.sink import FileLine, play
from gdlab.capture.verify.build import TraceBuilder
from gdlab.source.names import is_import
from gdlab.source.outline import Outline
from gdlab.trace import CodeLine, Trace
from grader.browser.host import WatchedExecutor
from grader.execute.attempt import IMPORT_SECONDS, SPARE_SECONDS
from grader.execute.code import Code
from grader.execute.executor import Stopped
from grader.execute.obstacles import is_installed
from grader.execute.runner.environment.idle_pyplot import PACKAGES
from grader.exercise.load import Exercise
from grader.records.outcome import Failure

TRACING_FACTOR = 3  # a traced file has so many times as long as the exercise gives one task
RUNNER_MODULE = "grader.execute.runner.whole_run"


@dataclass(frozen=True)
class WholeRun:
    printed: str
    failure: Failure | None
    drew: bool = False  # it called pyplot
    traces: list[Trace] = field(default_factory=list)
    has_misses: bool = False  # a loop changed some numbers, and gave no trace


def seconds_for(exercise: Exercise) -> float:
    return TRACING_FACTOR * exercise.spec.seconds


def run_whole(exercise: Exercise, file: Code, seed: int, name: str) -> WholeRun:
    """Run a file, and give its traces this name. Nothing is forbidden, since nothing is marked."""
    seconds = seconds_for(exercise)
    settings: dict[str, Any] = {
        "file": file.source.name,
        "module": "__main__",
        "names": [],
        "helpers": [],
        "stand_ins": None,
        "replaced": [],
        "in_own_form": False,
        "forbidden": {"imports": [], "calls": []},
        "left_out": [],
        "calls": {},
        "seed": seed,
    }
    request = {"tree": pickle.dumps(file.source.tree), "missing": missing_packages(exercise, file), "seconds": seconds}
    with WatchedExecutor().child(exercise.supplied | file.files, [*file.preloads, RUNNER_MODULE]) as child:
        try:
            child.ask("start", settings, seconds=IMPORT_SECONDS)
            report = child.ask("run_whole", request, seconds=seconds + SPARE_SECONDS)
        except Stopped as stop:
            return WholeRun(child.output(), msgspec.convert({"kind": stop.reason}, Failure))
        printed = child.output()

    failure = msgspec.convert(report["failure"], Failure | None)
    if failure and failure.stopped:  # a run with no end would be slow to draw, and says little
        return WholeRun(printed, failure, report["drew"])
    builder = TraceBuilder(name, lambda place: code_at(file, place))
    with np.errstate(all="ignore"):
        play(report["calls"], builder)
    traces = [capture.trace for capture in builder.captures]
    has_misses = any(miss["why"] != "steady" for miss in builder.misses)
    return WholeRun(printed, failure, report["drew"], traces, has_misses)


def code_at(file: Code, place: FileLine) -> CodeLine:
    name, line = place
    if name == file.source.name and file.has_line(line):
        return CodeLine(file.source.where(line), file.source.lines[line - 1].strip())
    return CodeLine(f"{PurePosixPath(name).name}:{line}", "")


def missing_packages(exercise: Exercise, file: Code) -> list[str]:
    """Those that the top level imports, and that are not here. The run goes on until one of them is used."""
    imports = [node for node in file.source.tree.body if is_import(node)]
    packages = Outline(ast.Module(imports, [])).imports()
    return [package for package in sorted(packages) if not is_installed(package) and is_foreign(exercise, package)]


def is_foreign(exercise: Exercise, package: str) -> bool:
    """Whether a package is neither one of the exercise's files, nor one that the runner stands in for."""
    supplied = {PurePosixPath(path).parts[0].removesuffix(".py") for path in exercise.supplied}
    return package not in {*supplied, *PACKAGES, "tqdm", "IPython", "google", "matplotlib_inline"}
