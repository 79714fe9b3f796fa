"""Marking a class of 1,000 in Chromium, and finding copies in classes of up to 10,000."""

import ast
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import GDLAB, command, duration, side_by_side

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from canvas_class import CORPUS, FIRST_ID, write_class

from grader.classroom.copies.fingerprints import fingerprints_of
from grader.classroom.copies.pairs import similar_students

STUDENTS = 1000
TIMED = 30


def show(name, times):
    print(f"| {name} | {duration(statistics.median(times))} | {duration(max(times))} |", flush=True)


def marking(folder):
    """All but the last students are marked already, since that is when there is most to read."""
    write_class(folder, STUDENTS)
    command(
        GDLAB,
        "grade",
        "./lab",
        "submissions.zip",
        "--out",
        "marks",
        "--sheet",
        "gradebook.csv",
        cwd=folder,
        statuses=(1,),
    )()
    (folder / "marks/review").mkdir()
    for student in range(FIRST_ID, FIRST_ID + STUDENTS - 2 * TIMED):
        entry = f"students:\n  {student}: {{tasks: {{discussion: 1}}, comment: Comment {student % 40}.}}\n"
        (folder / f"marks/review/{student}.yaml").write_text(entry)
    review = [GDLAB, "review", "marks", "--no-browser", "--port", "0"]
    with subprocess.Popen(review, cwd=folder, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
        try:
            tab = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            time_pages(tab, re.search(r"http\S+", server.stdout.readline())[0])
        finally:
            server.send_signal(signal.SIGINT)


def time_pages(tab, address):
    """By the browser's clock, from the key to the loaded page."""
    tab.add_init_script("addEventListener('keydown', () => (sessionStorage.pressed = Date.now()), true)")
    tab.add_init_script("addEventListener('load', () => (window.took = Date.now() - sessionStorage.pressed))")

    def press(key, typed=""):
        if typed:
            tab.keyboard.type(typed)
        else:
            tab.keyboard.press("Escape")
        with tab.expect_navigation():
            tab.keyboard.press(key)
        return tab.evaluate("took") / 1000

    def until_up_to_date():
        start = time.perf_counter()
        tab.wait_for_selector("text=are up to date", timeout=120_000)
        return time.perf_counter() - start

    tab.goto(address)
    until_up_to_date()
    press("n")
    show("The next student", [press("jk"[k % 2]) for k in range(TIMED)])
    show(
        "A save and then the next student, while the outputs are being updated",
        [press("Enter", "2") for _ in range(TIMED)],
    )
    until_up_to_date()
    show("From a save until every output is up to date", [press("Enter", "2") + until_up_to_date() for _ in range(5)])
    show("The class's front page", [press("h")])
    press("g")
    show("A group's save and then the next group", [press("Control+Enter", "Look again.") for _ in range(10)])


def mixed_answers(count, draw):
    """Each function is some sample's, with a few lines of the student's own. One in a hundred copies the one before."""
    versions = defaultdict(list)
    for path in CORPUS:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef):
                versions[node.name].append(ast.unparse(node))
    answers = []
    for number in range(count):
        functions = [draw.choice(texts) for texts in versions.values() if len(texts) > 40]
        own = [f"print(cost(X, y, theta * {draw.randrange(999)}) + {draw.randrange(99)})" for _ in range(3)]
        answers.append(f"{answers[-1]}\nprint({number})" if number % 100 == 99 else "\n".join(functions + own))
    return answers


def copies(count):
    answers = mixed_answers(count, random.Random(count))
    start = time.perf_counter()
    codes = {str(number): frozenset(fingerprints_of("a.py", text.encode())) for number, text in enumerate(answers)}
    reading = time.perf_counter() - start
    [pairing] = side_by_side(lambda: similar_students(codes), rounds=3)
    found = [set(similar.students) for similar in similar_students(codes)]
    planted = [{str(number - 1), str(number)} for number in range(99, count, 100)]
    hits = sum(any(pair <= students for students in found) for pair in planted)
    others = sum(students not in planted for students in found)
    print(f"| {count:,} | {duration(reading)} | {duration(pairing)} | {hits} of {len(planted)} | {others} |")


if __name__ == "__main__":
    print("| Students | Fingerprints | Pairs | Planted copies found | Others listed |")
    for size in (100, 1000, 10_000):
        copies(size)
    print("\n| | Median | Longest |")
    with tempfile.TemporaryDirectory() as scratch:
        marking(Path(scratch))
