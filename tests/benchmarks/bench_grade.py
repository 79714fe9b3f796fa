"""Time the whole `gdlab grade` process on a class, with its defaults on and nothing kept from before.

    python tests/benchmarks/bench_grade.py [PEER_SCRIPT] [--students 100 1000] [--jobs 2]

PEER_SCRIPT times another grader on the same folder. It is run as `PEER_SCRIPT SUBMISSIONS PEER JOBS --venv DIR`
and prints JSON with `seconds`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

CORPUS = Path(__file__).resolve().parents[1] / "grading" / "samples" / "corpus"


def make_class(folder, students):
    """The corpus in rotation. No two files have the same text, or the same syntax tree."""
    corpus = [path.read_text("utf-8") for path in sorted(CORPUS.glob("*/multivariate.py"))]
    for number in range(students):
        path = folder / f"s{number:05}" / "multivariate.py"
        path.parent.mkdir(parents=True)
        path.write_text(f"{corpus[number % len(corpus)]}\nSTUDENT_NUMBER = {number}\n", "utf-8")


def time_gdlab(submissions, out, jobs):
    """Seconds, and the most memory in MB that the parent process was seen to hold."""
    command = [sys.executable, "-m", "gdlab", "grade", "multivariate", submissions, "--out", out, "--jobs", str(jobs)]
    sizes = []

    def watch():
        with suppress(psutil.Error):
            while True:
                sizes.append(process.memory_info().rss)
                time.sleep(0.05)

    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    threading.Thread(target=watch, daemon=True).start()
    process.communicate()
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"gdlab grade exited with {process.returncode}.")
    return seconds, max(sizes) / 2**20


def time_peer(script, peer, submissions, jobs):
    command = [sys.executable, script, submissions, peer, str(jobs), "--venv", sys.prefix]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer_script", nargs="?")
    parser.add_argument("--peer", default="gradescope-utils")
    parser.add_argument("--students", type=int, nargs="+", default=[100])
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for students in options.students:
        with tempfile.TemporaryDirectory() as scratch:
            submissions, out = Path(scratch, "class"), Path(scratch, "out")
            make_class(submissions, students)
            seconds, memory = time_gdlab(submissions, out, options.jobs)
            records = json.loads((out / "results.json").read_bytes())["submissions"]
            assert [record["status"] for record in records] == ["graded"] * students
            again, _ = time_gdlab(submissions, out, options.jobs)
            print(f"{students:,} students, {options.jobs} jobs")
            print(f"  gdlab: {seconds:.2f} s, {students / seconds:.1f} a second, parent {memory:.0f} MB")
            print(f"  gdlab again, nothing changed: {again:.2f} s")
            if options.peer_script:
                theirs = time_peer(options.peer_script, options.peer, submissions, options.jobs)
                print(f"  {options.peer}: {theirs:.2f} s, so gdlab is {theirs / seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
