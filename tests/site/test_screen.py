"""An exercise's screen, with Python behind it."""

import json

import pytest
from helpers import ROOT, gdlab
from screens import Screen, profile

STARTER = (ROOT / "exercises/first_steps/first_steps.py").read_text("utf-8")
RIGHT = (ROOT / "solutions/first_steps/first_steps.py").read_text("utf-8")
UPHILL = RIGHT.replace("theta - alpha * gradient", "theta + alpha * gradient")


@pytest.fixture(scope="module")
def screen(browser, site):
    with profile(browser, viewport={"width": 1366, "height": 700}) as context:
        yield Screen(context, site)


def test_the_fault_is_underlined_only_while_the_code_is_what_was_checked(screen):
    screen.write(UPHILL)
    assert "goes uphill" in screen.ask("Check")
    assert "".join(screen.page.locator(".faulty").all_inner_texts()) == "theta + alpha * gradient"

    screen.page.click("#report .line")
    screen.page.keyboard.type("1 + ")
    assert "return 1 + theta + alpha" in screen.code
    assert screen.page.locator(".faulty, .faulty-line").count() == 0
    assert screen.page.is_visible("#outdated")

    screen.page.keyboard.press("ControlOrMeta+z")
    assert "".join(screen.page.locator(".faulty").all_inner_texts()) == "theta + alpha * gradient"
    assert screen.page.is_hidden("#outdated")


def test_code_that_changes_during_a_check_is_not_underlined(screen):
    screen.write(f"{UPHILL}\nimport time\nstart = time.time()\nwhile time.time() < start + 0.3:\n    pass\n")
    screen.page.evaluate("document.getElementById('check').click(), document.execCommand('insertText', false, '#')")
    assert "goes uphill" in screen.report()
    assert screen.page.locator(".faulty").count() == 0
    assert screen.page.is_visible("#outdated")


def test_each_hint_gives_one_more(screen):
    screen.write(STARTER)
    first = screen.ask("Hint")
    assert "Hint 1 of 3" in first and "Hint 2" not in first
    assert "Hint 2 of 3" in screen.ask("Hint")
    assert screen.text_of(".noted-line") == "def cost(X, y, theta):"


def test_run_shows_what_is_printed_as_text_and_marks_the_error(screen):
    screen.write('print("<b>θ</b>")\nprint(1 / 0)\n')
    report = screen.ask("Run")
    assert "<b>θ</b>" in report and "line 2" in report
    assert screen.text_of(".faulty-line") == "print(1 / 0)"


def test_a_descent_plays_at_full_width(screen):
    screen.write(RIGHT)
    assert "Cost after 10 steps: 30688.06" in screen.ask("Run")
    screen.page.click("text=Watch your descent")
    screen.wait_for("#descent .gdlab-player[ready]")
    box = screen.page.locator("#descent .gdlab-player").bounding_box()
    assert box["width"] > 1181 and 0 < box["y"] < 200


def test_an_exercise_is_done_by_keyboard_alone_and_leads_on(screen, site):
    keys = screen.page.keyboard
    screen.page.focus(".brand")
    keys.press("Tab")
    keys.press("Enter")  # "Your code"
    keys.press("ControlOrMeta+a")
    keys.type("import numpy as np\ndef cost(X, y, theta):\nreturn np.mean((X @ theta - y) ** 2)\n")
    keys.press("Backspace")
    keys.type("def update(X, y, theta, alpha):\nreturn theta - alpha * 2 / len(y) * X.T @ (X @ theta - y)\n")
    keys.press("Backspace")
    keys.type("def r2_score(y, y_pred):\n")
    keys.press("Shift+Tab")
    keys.press("Tab")
    keys.type("return 1 - np.mean((y - y_pred) ** 2) / np.var(y)")
    assert screen.code.endswith("y_pred):\n    return 1 - np.mean((y - y_pred) ** 2) / np.var(y)")

    keys.press("Control+Shift+Enter")
    assert "Score: 10 of 10" in screen.report()
    keys.press("Escape")
    reached = []
    for _ in range(8):
        keys.press("Tab")
        reached.append(screen.page.evaluate("document.activeElement.id || document.activeElement.href"))
    assert reached[:4] == ["run", "check", "hint", "results"]
    assert f"{site}exercise-real_estate.html" in reached

    home = screen.page.context.new_page()
    home.goto(f"{site}index.html")
    assert home.inner_text("[data-exercise=first_steps] .state") == "Passed"
    assert home.inner_text("#start") == "Continue"
    assert home.get_attribute("#start", "href") == f"{site}exercise-real_estate.html"
    home.close()


def test_a_download_gets_the_same_mark_from_gdlab_grade(screen, tmp_path):
    screen.write(UPHILL)
    assert "Score: 6 of 10" in screen.ask("Check")
    path = screen.download(tmp_path / "class" / "ann")
    assert (path.name, path.read_bytes()) == ("first_steps.py", UPHILL.encode())

    gdlab("grade", "first_steps", tmp_path / "class", "--out", tmp_path / "out", "--unconfined")
    [student] = json.loads((tmp_path / "out" / "results.json").read_bytes())["submissions"]
    assert student["score"] == 6
    assert screen.text_of("#report .line") == f"line {student['tasks'][1]['diagnosis']['line']}"


def test_a_script_or_a_notebook_is_loaded_and_what_it_replaces_is_kept(screen, tmp_path):
    screen.write("mine = 1")
    screen.load(tmp_path / "saved.py", "θ = 1\r\nprint(θ)\r\n".encode("utf-16"))
    assert screen.code == "θ = 1\nprint(θ)\n"

    cells = [{"cell_type": "markdown", "source": "Notes"}, {"cell_type": "code", "source": ["a = 1\n", "b = 2"]}]
    screen.load(tmp_path / "saved.ipynb", json.dumps({"nbformat": 4, "cells": cells}).encode())
    assert screen.code == "a = 1\nb = 2\n"
    assert screen.earlier_versions()[:2] == ["θ = 1\nprint(θ)\n", "mine = 1"]


@pytest.mark.parametrize(
    ("name", "size", "said"),
    [
        ("photo.png", 10, "neither a script nor a notebook"),
        ("empty.py", 0, "holds no code"),
        ("long.py", 200_001, "200,000 characters"),
        ("huge.ipynb", 20_000_001, "larger than 20 MB"),
    ],
)
def test_a_file_that_is_refused_changes_nothing(screen, tmp_path, name, size, said):
    screen.write("mine = 2")
    assert said in screen.load(tmp_path / name, b"x" * size)
    assert screen.code == "mine = 2"


def test_stop_ends_an_endless_loop_and_the_next_check_waits_for_python(screen):
    endless = "while True:\n    pass\n"
    screen.write(endless)
    screen.click("Run")
    screen.wait_for("#activity", "Running")
    screen.click("Stop")
    assert "Stopped" in screen.report()
    assert screen.code == endless

    screen.write(RIGHT)
    assert "Score: 10 of 10" in screen.ask("Check")
