"""Exercises with no listed mistakes, and submissions whose faulty lines are labelled. Models wrote and labelled all."""

import re
from pathlib import Path

import yaml

from grader.records.result import Submission

SETS = Path(__file__).with_name("locating") / "samples"


def submissions_of(folder):
    """Each submission, with its labelled mistakes."""
    labels = yaml.safe_load((folder / "labels.yaml").read_text("utf-8"))
    for student, label in labels.items():
        [path] = (folder / "subs" / student).glob("*.*")
        yield Submission(student, path.name, {path.name: path.read_bytes()}), label["mistakes"]


def judged(result, mistake, mistakes):
    """Where a mistake was located: at a "right" line, at a "wrong" one, at "another" mistake's, or "nowhere"."""
    [diagnosis] = [task.diagnosis for task in result.tasks if task.name == mistake["function"]]
    if not diagnosis.located:
        return "nowhere"
    further = {int(line) for line in re.findall(r"further change at \S+:(\d+)", diagnosis.place.message)}
    shares_its_task = sum(other["function"] == mistake["function"] for other in mistakes) > 1
    if diagnosis.line in mistake["lines"] or (shares_its_task and further & set(mistake["lines"])):
        return "right"
    return "another" if any(diagnosis.line in other["lines"] for other in mistakes) else "wrong"


def has_only_an_entry(result, mistake):
    [diagnosis] = [task.diagnosis for task in result.tasks if task.name == mistake["function"]]
    return diagnosis.id == "entry" and not diagnosis.located
