"""In Chromium and in Firefox, with no other host in reach, the site marks as the command line does."""

import re
from functools import cache

import pytest
from helpers import ROOT
from site_python import in_chromium, in_firefox, underlined

from grader.exercise.load import built_in_names, find_exercise
from grader.local import local_grader
from grader.records.result import Submission

SAMPLES = sorted(ROOT.glob("tests/grading/samples/corpus/*/multivariate.py"))
PLOTS = {"plot_cost", "cost_plot"}
UNDERLINE = ".cm-content .faulty"
COMMAND = re.compile(r"gdlab (check|hint|trace|derive|replay|run)\b|\bpip\b")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def python(request, site):
    if request.param == "firefox":
        return in_firefox(request.getfixturevalue("firefox"), site)
    return in_chromium(request.getfixturevalue("closed_context").new_page(), site)


@cache
def command_line_results():
    with local_grader(find_exercise("multivariate"), confined=False) as grader:
        submissions = [Submission("ada", path.name, {path.name: path.read_bytes()}) for path in SAMPLES]
        return [grader.grade(submission, algebra="failures") for submission in submissions]


# Each test goes through its whole list, so that few of xdist's workers have to start a browser.
def test_every_exercise_goes_from_starter_to_passed(python):
    for name in built_in_names():
        exercise = find_exercise(name)
        starter = (exercise.folder / exercise.file).read_text("utf-8")
        first = python.check(name, starter)
        assert not first["passed"] and first["advice"].startswith("Next: write"), name
        last = python.check(name, exercise.solution.text)
        not_passed = {task["name"]: task["status"] for task in last["tasks"] if task["status"] != "passed"}
        assert last["passed"] and not_passed == dict.fromkeys(PLOTS & exercise.spec.tasks.keys(), "unjudged"), name


def test_the_sample_submissions_get_the_same_marks_and_lines(python):
    assert len(SAMPLES) == 51
    for path, result in zip(SAMPLES, command_line_results()):
        code = path.read_text("utf-8")
        reply = python.check("multivariate", code)
        assert (reply["passed"], reply["score"]) == (result.passed, f"Score: {result.score:g} of 24"), path
        assert not COMMAND.search(str([reply["tasks"], reply["advice"], reply["notices"]]))
        for report, task in zip(reply["tasks"], result.tasks, strict=True):
            if task.name in PLOTS:
                continue
            diagnosis = task.diagnosis
            marks = (report["name"], report["status"], report["score"], report["span"] and report["span"]["line"])
            assert marks == (task.name, task.status, task.score, diagnosis and diagnosis.line), path
            if diagnosis and diagnosis.place:
                assert underlined(code, report["span"]) == diagnosis.code[diagnosis.place.start : diagnosis.place.end]


def test_an_edit_that_never_ends_inside_numpy_does_not_cost_the_line(python):
    """The search tries `scores.append(scores)`, and NumPy then goes round and round that list."""
    sample = (ROOT / "tests/course/samples/ridge.py").read_text("utf-8")
    code = sample.replace("candidate), 0)", "candidate), candidate)")
    assert underlined(code, python.check("ridge", code)["span"]) == "candidate"


def test_python_that_is_stuck_or_broken_is_started_again(python):
    too_deep = "import sys\nsys.setrecursionlimit(10**8)\ndef f(n): return list(map(f, [n]))\nf(0)"
    reply = python.run("first_steps", too_deep)
    assert "recursion" in str(reply.get("error") or reply["failure"]).lower()
    hungry = "import numpy as np\nkept = []\nwhile True: kept.append(np.zeros(10**7))"
    assert python.run("first_steps", hungry)["failure"]["message"] == "It ran out of memory."
    assert python.run("first_steps", "print(6 * 7)")["printed"] == "42\n"


def test_an_exercise_is_done_through_its_page_in_firefox(firefox, site):
    from selenium.webdriver import Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def element(selector):
        return WebDriverWait(firefox, 120).until(lambda _: firefox.find_element("css selector", selector))

    def press(button, expected):
        element(button).send_keys(Keys.ENTER)
        WebDriverWait(firefox, 120).until(lambda _: element("#check").get_attribute("aria-disabled") == "false")
        assert expected in element("#report").text

    def write(code):
        editor = element(".cm-content")
        editor.send_keys(Keys.CONTROL, "a")
        firefox.execute_script("document.execCommand('insertText', false, arguments[0])", code)

    firefox.get(f"{site}exercise-first_steps.html")
    element(".cm-content")
    press("#check", "Next: write cost.")
    solution = find_exercise("first_steps").solution.text
    write(solution.replace("2 / len(y)", "1 / len(y)"))
    press("#check", "only half as far")
    assert "".join(part.text for part in firefox.find_elements("css selector", UNDERLINE)) == "1 / len(y)"
    press("#run", "Cost at the start: 320918.00")
    element("#player .gdlab-player[ready]")
    write(solution)
    press("#check", "Every task passes.")
    firefox.refresh()
    assert "return np.mean(error**2)" in element(".cm-content").text
