"""From Canvas's download to its upload, by keyboard in a real browser."""

import csv
import json
import zipfile
from urllib.parse import urlsplit

import pytest
from canvas_class import FIRST_ID, write_class
from helpers import gdlab

SIZE = 200
LATE, PARDONED = 2, 9  # both hand in right code
GROUP_COMMENT = "The ones go <first>."


def grade(home):
    return gdlab("grade", "./lab", "submissions.zip", "--out", "marks", "--sheet", "gradebook.csv", cwd=home)


def uploaded(home):
    with open(home / "marks/canvas-upload.csv", encoding="utf-8") as file:
        return {int(row[1]) - FIRST_ID: float(row[3]) for row in list(csv.reader(file))[2:]}


def records(home):
    results = json.loads((home / "marks/results.json").read_bytes())
    return {int(each["student"]) - FIRST_ID: each for each in results["submissions"]}


def fill_in(tab, first, second):
    tab.keyboard.type(first)
    tab.keyboard.press("Tab")
    tab.keyboard.type(second)


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write_class(folder, SIZE, late=(LATE, PARDONED))
    done = grade(folder)
    assert done.returncode == 1 and "200 unmarked, 1 missing" in done.stdout and uploaded(folder) == {}
    return folder


@pytest.fixture
def tab(browser):
    tab = browser.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert errors == []


def test_marks_survive_a_killed_server_a_corrected_exercise_and_a_regrade(home, tab, start_review):
    automatic = {number: record["automatic_score"] for number, record in records(home).items() if number < SIZE}
    group = [n for n, record in records(home).items() if "bias-column-last" in json.dumps(record["tasks"])]
    (home / "marks/overrides.yaml").write_text(
        f"late: {{percent: 10}}\nstudents:\n  {FIRST_ID + PARDONED}: {{late: false, reason: Extension.}}\n"
    )
    server, address = start_review(home / "marks")
    tab.goto(address)
    tab.get_by_role("link", name="bias-column-last").focus()
    press(tab, "Enter")
    fill_in(tab, GROUP_COMMENT, "1")
    press(tab, "Enter")
    tab.keyboard.press("Escape")
    press(tab, "h")
    press(tab, "n")
    fill_in(tab, "0", "Say why it overshoots.")
    press(tab, "Control+Enter")

    for number in range(1, SIZE):
        tab.keyboard.type(str(number % 3))
        if number == 5:
            tab.keyboard.press("Alt+1")
        if number == 100:
            server.process.kill()
            server.process.wait()
            tab.keyboard.press("Enter")
            tab.wait_for_selector("text=Not saved")
            server, _ = start_review(home / "marks", urlsplit(address).port)
        press(tab, "Enter")
    tab.wait_for_selector("text=No one is waiting")
    tab.wait_for_selector("text=are up to date")

    expected = {number: score + number % 3 + (number in group) for number, score in automatic.items()}
    assert len(group) == 4 and (expected[LATE], expected[PARDONED]) == (26, 24)
    expected[LATE] = 23.4
    assert uploaded(home) == expected

    spec = home / "lab/exercise.yaml"
    spec.write_text(spec.read_text("utf-8").replace("8.5", "9.5"), "utf-8")
    done = grade(home)
    assert done.returncode == 0 and "kept from the last run" not in done.stdout, done.stdout
    assert uploaded(home) == expected and "Canvas takes its own off" in done.stdout
    assert (records(home)[5]["comment"], records(home)[5]["marked_by"]["comment"]) == ("Say why it overshoots.", "Ann")
    with zipfile.ZipFile(home / "marks/canvas-feedback.zip") as archive:
        feedback = {int(name.split("_")[1]) - FIRST_ID: archive.read(name).decode() for name in archive.namelist()}
    assert len(feedback) == SIZE and [n for n in feedback if GROUP_COMMENT in feedback[n]] == group
    assert "10% comes off: 26 − 2.6 = 23.4" in feedback[LATE] and "Extension." not in feedback[PARDONED]


def test_a_notebook_is_shown_and_does_nothing(home, tab, start_review):
    _, address = start_review(home / "marks")
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    pages = [(home / "marks" / folder / "4000.html").as_uri() for folder in ("feedback", "staff")]
    for page in [*pages, f"{address}student/4000"]:
        tab.goto(page)
        assert tab.title() != "ran" and tab.inner_text("body").count("<script>document.title") == 2
        assert tab.inner_text(".prose strong") == "larger" and tab.inner_text(".faulty mark") == "current"
        assert tab.evaluate("document.querySelector('.figure').naturalWidth") == 240
        assert ("nxt = current.copy()" in tab.inner_text("body")) == ("feedback" not in page)
    assert [url for url in requests if not url.startswith((*pages, address))] == []


def test_the_report_finds_students_as_people_type_their_names(home, tab):
    tab.goto((home / "marks/report.html").as_uri())
    assert tab.locator("#find").bounding_box()["y"] < 300
    for words, count in [(" jose", "20 of 201"), ("Nora Qaaba", "1 of 201"), ("nobody", "None of 201")]:
        tab.fill("#find", words)
        assert tab.inner_text("#found") == count
    tab.fill("#find", "qacaa")
    tab.locator("tbody a:visible").click()
    assert "No hand-in" in tab.inner_text("body")
    tab.go_back()
    assert (tab.input_value("#find"), tab.locator("tbody tr:visible").count()) == ("qacaa", 1)


def test_the_printed_report_has_everything(home, tab):
    tab.goto((home / "marks/report.html").as_uri())
    tab.set_viewport_size({"width": 700, "height": 1000})
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator("details:not([open])").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 700
