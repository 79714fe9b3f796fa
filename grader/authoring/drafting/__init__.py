"""Draft an exercise from the solution that an instructor already has, as a script or a notebook. Nothing of it is run.

original   the solution's code, its lesson and its tests, told apart
marking    markers for code that has none
tasks      its functions and marked variables, as tasks
cases      the calls in its tests, as cases
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from gdlab.text import listed
from grader.authoring.drafting.cases import cases_in
from grader.authoring.drafting.original import read_original
from grader.authoring.drafting.tasks import tasks_of, with_markers
from grader.authoring.starter import starter_text
from grader.exercise.load import HIDDEN_FILE, SPEC_FILE
from grader.exercise.solution import Solution
from grader.student.files import submission_of

RANDOM_NAMES = {".random", "random", ".shuffle", ".permutation", ".sample", ".default_rng"}
TO_FILL_IN = "TO FILL IN"


@dataclass(frozen=True)
class Draft:
    files: dict[str, bytes]
    left_to_do: list[str]


def draft_from(path: Path, name: str) -> Draft:
    original = read_original(path)
    solution, was_marked = with_markers(Solution(original.code, path))
    tasks = tasks_of(solution, original.points)
    cases = cases_in([original.code, *original.tests], tasks, "case")
    hidden = cases_in([original.code, *original.tests, *original.hidden_tests], tasks, "hidden", but_for=cases)
    beside = submission_of(path.name, solution.text.encode(), path.absolute().parent).files
    supplied = {file: content for file, content in beside.items() if file != path.name and not file.startswith("..")}

    spec: dict[str, Any] = {"name": name, "title": original.title or name}
    spec |= {"files": sorted(supplied)} if supplied else {}
    spec |= {"tasks": tasks} | ({"cases": cases} if cases else {})
    without_cases = [task for task in tasks if "variables" not in tasks[task] and not has_case(task, cases)]
    files = {
        **supplied,
        "README.md": (original.lesson or f"# {name}\n").encode(),
        SPEC_FILE: (as_yaml(spec) + blank_case(without_cases, tasks, has_others=bool(cases))).encode(),
        f"{name}.py": starter_text(solution).encode(),
        f"solution/{name}.py": solution.text.encode(),
    }
    if hidden:
        files[f"solution/{HIDDEN_FILE}"] = as_yaml({"cases": hidden}).encode()

    left = []
    if without_cases:
        left.append(f"{SPEC_FILE}: no case yet for {listed(without_cases)}. Uncomment the one that says {TO_FILL_IN}.")
    if any("." in task for task in tasks):
        left.append(f"{SPEC_FILE}: see that each method's `call` ends in what is to be judged.")
    for task in random_tasks(solution, tasks):
        left.append(f"{SPEC_FILE}: {task} seems to draw random numbers. If so, give it a `check`.")
    if not was_marked:
        left.append(
            f"solution/{name}.py had no markers, so each function's body is now marked. Unmark any that you give out."
        )
    if original.tests or original.hidden_tests:
        left.append("Your tests are not copied. Only their calls on typed-in values became cases.")
    left.append(f"{name}.py is what students get. Read it: all that is unmarked is there.")
    left.append("README.md: read it for answers, or write it." if original.lesson else "README.md: write the lesson.")
    left.append(f"solution/{HIDDEN_FILE}: add random cases, so that typing in the visible answers earns nothing.")
    return Draft(files, left)


def has_case(task: str, cases: dict[str, Any]) -> bool:
    return any(task in case["tasks"] for case in cases.values())


def random_tasks(solution: Solution, tasks: dict[str, Any]) -> list[str]:
    names = []
    for name, task in tasks.items():
        if not RANDOM_NAMES.isdisjoint(solution.outline.needed_by(task.get("variables", [name]))):
            names.append(name)
    return names


def blank_case(names: list[str], tasks: dict[str, Any], has_others: bool) -> str:
    """One for all these tasks, as comments to end exercise.yaml with."""
    if not names:
        return ""
    arguments = dict.fromkeys(argument for name in names for argument in tasks[name]["args"])
    lines = [] if has_others else ["cases:"]
    lines += [
        f"  small:  # {TO_FILL_IN}",
        f"    tasks: [{', '.join(names)}]",
        "    inputs:" if arguments else "    inputs: {}",
    ]
    lines += [f"      {argument}:" for argument in arguments]
    return "".join(f"#{line}\n" for line in lines)


class Dumper(yaml.SafeDumper):
    """Writes a call as a block, and no aliases."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)


Dumper.add_representer(str, Dumper.represent_str)


def as_yaml(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
