"""Time the whole `gdlab grade` process on a class, with its defaults on and nothing kept from before.

    python tests/benchmarks/bench_grade.py [PEER_SCRIPT] [--students 100 1000] [--jobs 2] [--kind notebooks]

PEER_SCRIPT times another grader on the same folder. It is run as `PEER_SCRIPT SUBMISSIONS PEER JOBS --venv DIR`
and prints JSON with `seconds`. It knows no notebooks, so it is given their code as scripts. It has no script
exercises either, so for those the peer is Python running each file, and grading nothing.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "tests/grading/samples/corpus"
SCRIPTS = ROOT / "tests/scripts/samples"
FIRST_CELL = """import matplotlib.pyplot as plt
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
"""


def make_class(folder, students, kind="functions", as_notebooks=False):
    """The samples in rotation. No two files have the same text, or the same syntax tree."""
    paths = SCRIPTS.glob("*.py") if kind == "scripts" else CORPUS.glob("*/multivariate.py")
    texts = [path.read_text("utf-8") for path in sorted(paths)]
    for number in range(students):
        path = folder / f"s{number:05}" / ("housing_script.py" if kind == "scripts" else "multivariate.py")
        path.parent.mkdir(parents=True)
        cells = [texts[number % len(texts)], f"STUDENT_NUMBER = {number}\n"]
        if kind == "notebooks":
            cells.insert(0, FIRST_CELL)
        if as_notebooks:
            notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]}
            path.with_suffix(".ipynb").write_text(json.dumps(notebook))
        else:
            path.write_text("\n".join(cells), "utf-8")


def exercise_for(kind, folder):
    """For notebooks, a copy of `multivariate` that allows scikit-learn, or it would never be loaded."""
    if kind != "notebooks":
        return "housing_script" if kind == "scripts" else "multivariate"
    shutil.copytree(ROOT / "exercises/multivariate", folder)
    shutil.copytree(ROOT / "solutions/multivariate", folder / "solution")
    spec = folder / "exercise.yaml"
    spec.write_text(spec.read_text("utf-8").replace("sklearn, ", ""), "utf-8")
    return folder


def time_gdlab(exercise, submissions, out, jobs):
    """Seconds, and the most memory in MB that the parent process was seen to hold."""
    command = [sys.executable, "-m", "gdlab", "grade", exercise, submissions, "--out", out, "--jobs", str(jobs)]
    sizes = []

    def watch():
        with suppress(psutil.Error):
            while True:
                sizes.append(process.memory_info().rss)
                time.sleep(0.05)

    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    threading.Thread(target=watch, daemon=True).start()
    process.communicate()
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"gdlab grade exited with {process.returncode}.")
    return seconds, max(sizes) / 2**20


def time_peer(script, peer, submissions, jobs):
    command = [sys.executable, script, submissions, peer, str(jobs), "--venv", sys.prefix]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["seconds"]


def time_python(submissions, jobs):
    def run(path):
        environment = {**os.environ, "MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([sys.executable, path], cwd=path.parent, env=environment, capture_output=True, input=b"")

    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(run, submissions.glob("*/*.py")))
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer_script", nargs="?")
    parser.add_argument("--peer", default="gradescope-utils")
    parser.add_argument("--students", type=int, nargs="+", default=[100])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--kind", choices=["functions", "notebooks", "scripts"], default="functions")
    options = parser.parse_args()
    for students in options.students:
        with tempfile.TemporaryDirectory() as scratch:
            submissions, out = Path(scratch, "class"), Path(scratch, "out")
            exercise = exercise_for(options.kind, Path(scratch, "multivariate"))
            make_class(submissions, students, options.kind, as_notebooks=options.kind == "notebooks")
            seconds, memory = time_gdlab(exercise, submissions, out, options.jobs)
            records = json.loads((out / "results.json").read_bytes())["submissions"]
            assert [record["status"] for record in records] == ["graded"] * students
            again, _ = time_gdlab(exercise, submissions, out, options.jobs)
            print(f"{students:,} students, {options.kind}, {options.jobs} jobs")
            print(f"  gdlab: {seconds:.2f} s, {students / seconds:.1f} a second, parent {memory:.0f} MB")
            print(f"  gdlab again, nothing changed: {again:.2f} s")
            as_scripts = Path(scratch, "as-scripts")
            make_class(as_scripts, students, options.kind)
            if options.kind == "scripts":
                theirs = time_python(as_scripts, options.jobs)
                print(f"  python: {theirs:.2f} s, so gdlab is {theirs / seconds:.2f} times as fast")
            elif options.peer_script:
                theirs = time_peer(options.peer_script, options.peer, as_scripts, options.jobs)
                print(f"  {options.peer}: {theirs:.2f} s, so gdlab is {theirs / seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
