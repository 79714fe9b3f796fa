"""A class run with real job processes, round a stand-in grader that does as each submission says."""

import csv
import json
import os
import signal
import time
from contextlib import nullcontext
from pathlib import Path

import msgspec
from click.testing import CliRunner
from downloads import folder

from gdlab.cli import gdlab
from grader.classroom.grading.options import GradeOptions
from grader.classroom.run import grade_class
from grader.exercise.load import find_exercise
from grader.records.result import Diagnosis, Evidence, Result, TaskResult, marked_result

EXERCISE = find_exercise("multivariate")


class StandInSandbox(nullcontext):
    level = "landlock"

    def __init__(self, *arguments):
        super().__init__(self)

    def probe(self):
        pass


class StandIn:
    key = None

    def __init__(self, exercise, executor, seed):
        self.max_score = exercise.max_score
        self.manual = exercise.manual

    def grade(self, submission, evidence=False, **extras):
        order = submission.files[submission.name].decode()
        with open("calls", "a") as calls:
            print(submission.student, file=calls)
        first_try = Path("calls").read_text().split().count(submission.student) == 1
        if order.startswith("{"):  # the very result to give
            return msgspec.structs.replace(msgspec.json.decode(order, type=Result), student=submission.student)
        if order == "raise":
            raise RuntimeError("secret input")
        if order == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep({"hang": 60, "slow": 0.3}.get(order, 0))
        with open("ends", "a") as ends:
            print(submission.student, file=ends)
        stalled = order == "stall" or (order == "stall once" and first_try)
        score = 0 if stalled else float(order) if order.isdigit() else 3
        cases = [Evidence("h", True, "hidden X", "1", "2")] if evidence else []
        tasks = [TaskResult("cost", "failed", score, 3, evidence=cases), TaskResult("predict", "passed", 3, 3)]
        if order.startswith("needs") and not Path("installed").exists():
            cause = Diagnosis("missing-package", "It needs torch.", our_limit=True)
            tasks[0] = TaskResult("cost", "unjudged", 0, 3, cause)
        if order == "needs and blocks":
            tasks.append(TaskResult("gradient", "blocked", 0, 3, after=["cost"]))
        tasks += [TaskResult(name, "unmarked", 0, points) for name, points in self.manual.items()]
        remarks = ["Copied from gdlab."] if order == "copied" else []
        return marked_result(submission, tasks, self.max_score, stalled=stalled, for_staff=remarks)


def grade(files=None, exercise=EXERCISE, advance=lambda: None, **options):
    folder(Path("in"), files or {})
    Path("calls").write_text("")
    options = GradeOptions(**{"submissions": Path("in"), "out": Path("out"), "jobs": 2, **options})
    return grade_class(exercise, options, lambda students: nullcontext(advance))


def printed(*options):
    """What the command prints when it grades the same folder again."""
    arguments = ["grade", "multivariate", "in", "--out", "out", *options]
    return CliRunner().invoke(gdlab, arguments, catch_exceptions=False).output


def page(name):
    return Path("out", name).read_text("utf-8")


def grades():
    with open("out/grades.csv", encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def results():
    return json.loads(Path("out/results.json").read_text())


def marks():
    """Of all but those who are only a row of the sheet."""
    records = [each for each in results()["submissions"] if each["source"] != "gradebook" or each["override"]]
    return {each["student"]: (each["status"], each["score"]) for each in records}


def calls():
    return sorted(Path("calls").read_text().split())


def batch(name, files, **options):
    """Grade a batch that has a folder of its own."""
    return grade(submissions=folder(Path(name), files), **options)


def override(*entries):
    folder(Path("out"), {"overrides.yaml": "students:\n" + "".join(f"  {entry}\n" for entry in entries)})


def looks():
    """Who needs a look, and of what kind. The stand-in's scores are all under half."""
    concerns = [each for each in results()["needs_a_look"] if each["student"] in marks() or each["kind"] != "missing"]
    return [(each["student"], each["kind"]) for each in concerns if each["kind"] != "under half"]


def canvas_sheet(**marks):
    """Nora Quill is 4102, and Bram Oakes's student number is the same."""
    rows = [("Quill, Nora", 4102, 7001, "nora"), ("Oakes, Bram", 4103, 4102, "bram"), ("Li, Bo", 4104, 7003, "bo")]
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,multivariate (1)", "    Points Possible,,,,,24"]
    lines += [f'"{name}",{id},{number},{login},A,{marks.get(login, "")}' for name, id, number, login in rows]
    Path("sheet.csv").write_text("\n".join(lines))
    return Path("sheet.csv")


def uploaded(system="canvas"):
    """Each mark in the upload, by the row's id."""
    with open(f"out/{system}-upload.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    key, column = ("ID", "multivariate (1)") if system == "canvas" else ("Identifier", "Grade")
    return {row[key]: float(row[column]) for row in rows if row[key] and row[column]}
