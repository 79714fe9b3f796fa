"""What the review saves, what it refuses, and what a group's decision reaches."""

import json
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
from downloads import folder
from helpers import gdlab
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.classroom import gradescope
from grader.classroom.results.filenames import file_stem
from grader.classroom.review.forms import tidied
from grader.classroom.review.marks import ClassMarks
from grader.classroom.review.server import Review, application

SPEC = """\
name: lab
tasks:
  spread: {args: [x], points: 4}
  essay: {manual: true, points: 2}
cases:
  three: {inputs: {x: [1.0, 2.0, 6.0]}}
  four: {inputs: {x: [4.0, 0.0, 2.0, 9.5]}}
"""
SOLUTION = "import numpy as np\n\n\ndef spread(x):\n    return np.mean((x - x.mean()) ** 2)\n"
ANSWERS = {
    "ada.py": "import numpy\ndef size(v):\n    return len(v) - 1\n"
    "def spread(v):\n    return numpy.sum((v - v.mean()) ** 2) / size(v)",
    "bo.py": "import statistics\ndef spread(x):\n    return statistics.variance(x.tolist())",
    "cy.py": "def spread(x):\n    return x.std()",
    "di.py": "def spread(x):\n    return x.var()",
    "ed.py": "import os\ndef spread(x):\n    return x.var() + len(os.sep)",
}


def grade(home, submissions="in"):
    return gdlab("grade", "./lab", submissions, "--out", "out", cwd=home)


def records(home):
    return {each["student"]: each for each in json.loads((home / "out/results.json").read_bytes())["submissions"]}


class Marker:
    """One server, and a page open on it."""

    def __init__(self, home, name="Ann"):
        self.name = name
        self.review = Review(home / "out", name)
        self.client = application(self.review, "key").test_client()

    def save(self, student, was=(), **fields):
        self.client.get(f"/key/student/{student}")
        changes = {key.replace("_", "."): [dict(was).get(key, ""), text] for key, text in fields.items()}
        work = self.review.marks.records[student].work_sha256
        return self.client.post(f"/key/student/{student}", json={"by": self.name, "work": work, "fields": changes})

    def group_of(self, student):
        self.client.get("/key/")
        return f"/key/group/{file_stem(self.review.marks.records[student].groups['spread'])}"

    def save_group(self, student, **fields):
        changes = {key: ["", text] for key, text in fields.items()}
        assert self.client.post(self.group_of(student), json={"by": self.name, "fields": changes}).status_code == 200

    def finish(self):
        self.review.updater.wait()
        assert self.review.updater.fault == ""


@pytest.fixture
def home(tmp_path):
    folder(tmp_path / "lab", {"exercise.yaml": SPEC, "solution/lab.py": SOLUTION})
    folder(tmp_path / "in", ANSWERS)
    assert "5 unmarked" in grade(tmp_path).stdout
    return tmp_path


@pytest.fixture
def ann(home):
    marker = Marker(home)
    yield marker
    marker.review.updater.wait()


def test_code_that_behaves_alike_is_one_group_however_it_is_written(ann):
    assert sorted(group.students for group in ann.review.marks.groups.values()) == [["ada", "bo"], ["cy"], ["ed"]]


def test_a_groups_decision_follows_the_mistake(home, ann):
    ann.save_group("ada", score="3", comment="Divide by n.")
    ann.save("bo", tasks_spread="1")
    ann.finish()

    def decided():
        return {who: (each["tasks"][0]["score"], bool(each["group_comments"])) for who, each in records(home).items()}

    assert decided() == {"ada": (3, True), "bo": (1, True), "cy": (0, False), "di": (4, False), "ed": (0, False)}
    folder(home / "in", {"flo.py": "def spread(x):\n    return x.var(ddof=1)", "ada.py": ANSWERS["cy.py"]})
    grade(home)
    assert (decided()["flo"], decided()["ada"]) == ((3, True), (0, False))

    folder(home / "lab", {"exercise.yaml": SPEC.replace("9.5", "7.5")})  # the groups get other ids
    assert "Check in `gdlab review` that it still fits" in grade(home).stdout and decided()["flo"] == (3, True)
    folder(home / "late", {"abe.py": ANSWERS["bo.py"]})
    grade(home, "late")
    assert decided()["abe"] == (3, True)
    ann.save_group("flo")
    ann.finish()
    assert "still fits" not in grade(home).stdout and decided()["flo"] == (3, True)

    folder(home / "lab", {"exercise.yaml": SPEC.replace("9.5", "7.5").replace("points: 4", "points: 8")})
    assert "for spread was given out of 4" in grade(home).stdout
    ann.save_group("flo")
    ann.finish()
    assert records(home)["flo"]["stale_group"] == ""

    folder(home / "lab", {"solution/lab.py": "def spread(x):\n    return x.var(ddof=1)\n"})  # they were right
    grade(home)
    assert decided()["flo"] == (8, False)


def test_a_group_is_saved_as_a_known_mistake(home, ann):
    ann.save_group("ada", score="3")
    folder(home / "lab", {"solution/mistakes.yaml": "# Mine\nmistakes: {}\n"})
    new = {"name": "sample-variance", "message": "It divides by: n − 1."}
    answer = ann.client.post(f"{ann.group_of('ada')}/known", json=new)
    assert answer.status_code == 200, answer.text
    other = {"name": "no-square", "message": "It is the deviation."}
    assert ann.client.post(f"{ann.group_of('cy')}/known", json=other).status_code == 200
    folder(home / "in", {"abe.py": ANSWERS["bo.py"]})
    assert "still fits" not in grade(home).stdout and records(home)["abe"]["tasks"][0]["score"] == 3
    told = {who: each["tasks"][0]["diagnosis"] for who, each in records(home).items()}
    assert (told["bo"]["id"], told["bo"]["message"], told["cy"]["id"]) == (*new.values(), "no-square")
    assert (home / "lab/solution/mistakes.yaml").read_text("utf-8").startswith("# Mine\n")


def test_code_that_does_more_than_calculate_does_not_join_the_exercise(home, ann):
    answer = ann.client.post(f"{ann.group_of('ed')}/known", json={"name": "one-more", "message": "No."})
    assert answer.status_code == 400 and "`import os`" in answer.text
    assert not (home / "lab/solution/mistakes.yaml").exists()


def test_two_servers_on_one_folder_lose_nothing(home, ann):
    bo = Marker(home, "Bo")

    def mark(marker, key, text):
        return [marker.save(student, **{key: text}).status_code for student in ("ada", "bo", "cy", "di")]

    with ThreadPoolExecutor() as pool:
        statuses = list(pool.map(mark, [ann, bo], ["tasks_essay", "comment"], ["1,5", "Fine."]))
    ann.finish()
    bo.finish()
    assert statuses == [[200] * 4] * 2
    assert [each["score"] for each in records(home).values()] == [1.5, 1.5, 1.5, 5.5, None]
    assert records(home)["di"]["marked_by"] == {"essay": "Ann", "comment": "Bo"}

    clash = bo.save("di", tasks_essay="2")
    assert clash.status_code == 400 and "Ann has meanwhile set essay to “1.5”" in clash.text


def test_two_markers_are_sent_to_different_students(ann):
    sent_to = [ann.client.get(f"/key/start?by={name}").location for name in ("Ann", "Bo")]
    assert sent_to == ["student/ada", "student/bo"]


def test_the_files_can_be_edited_and_overrides_yaml_comes_first(home, ann):
    ann.save("di", tasks_essay="1", comment="Thin.")
    ann.finish()
    path = home / "out/review/di.yaml"
    path.write_text(path.read_text("utf-8").replace("Thin.", "Short."), "utf-8")
    (home / "out/overrides.yaml").write_text("students:\n  di: {tasks: {essay: 2}}\n")
    assert gdlab("review", "out", "--update", cwd=home).returncode == 1  # the others are unmarked
    assert (records(home)["di"]["score"], records(home)["di"]["comment"]) == (6, "Short.")
    assert "overrides.yaml sets essay" in ann.save("di", {"tasks_essay": "1"}, tasks_essay="0").text

    (home / "out/overrides.yaml").write_text("students:\n  di: {comment: ''}\n")
    gdlab("review", "out", "--update", cwd=home)
    assert (records(home)["di"]["score"], records(home)["di"]["comment"]) == (5, "")

    path.write_text("students: {di: {bonus: lots}}")
    assert "di.yaml, line 1, key students.di.bonus" in ann.client.get("/key/").text


def test_a_cleared_mark_leaves_the_student_unmarked(home, ann):
    ann.save("di", tasks_essay="1")
    ann.save("di", {"tasks_essay": "1"}, tasks_essay="")
    ann.finish()
    assert records(home)["di"]["status"] == "unmarked" and not list((home / "out/review").iterdir())


def test_a_mark_is_in_doubt_once_the_work_changes(home, ann):
    ann.save("di", tasks_essay="1")
    ann.finish()
    seen = ann.review.marks.records["di"].work_sha256
    folder(home / "in", {"di.py": ANSWERS["di.py"] + "\n# A longer essay."})
    assert "di: stale override" in grade(home).stdout
    (home / "out/overrides.yaml").write_text("students:\n  di: {late: false, reason: Ill.}\n")
    assert "di: stale override" in grade(home).stdout
    from_old_page = ann.client.post("/key/student/di", json={"by": "Ann", "work": seen, "fields": {}})
    assert "Other work has been graded" in from_old_page.text
    ann.save("di", comment="Read again.")
    ann.finish()
    assert (records(home)["di"]["score"], records(home)["di"]["stale_override"]) == (5, "")


def test_a_mark_from_a_copy_of_the_folder_is_for_the_work_that_was_there(home):
    copy = shutil.copytree(home / "out", home / "copy/out")
    assistant = Marker(copy.parent)
    assistant.save("di", tasks_essay="0")
    assistant.finish()
    folder(home / "in", {"di.py": ANSWERS["di.py"] + "\n# An essay."})
    grade(home)
    shutil.copytree(copy / "review", home / "out/review")
    assert "di: stale override" in gdlab("review", "out", "--update", cwd=home).stdout


def test_a_gradescope_team_is_marked_once(home):
    index = "submission_1:\n  :submitters:\n  - :sid: flo\n  - :sid: gus\n"
    folder(home / "export", {"submission_metadata.yml": index, "submission_1/lab.py": ANSWERS["di.py"]})
    gdlab("grade", "./lab", "export", "--out", "out", "--remove-absent", cwd=home)
    marker = Marker(home)
    marker.save("flo", tasks_essay="1", bonus="0.5")
    marker.finish()
    assert {who: each["score"] for who, each in records(home).items()} == {"flo": 5.5, "gus": 5}


def test_what_is_no_mark_is_refused(home, ann):
    slips = [{"tasks_essay": text} for text in ("3", "-1", "nan", "1e400", "one", "1.2.3")]
    slips += [{"tasks_other": "1"}, {"score": "7"}, {"late": "2"}, {"file": "x.py"}, {"comment": "x" * 20_001}]
    assert [ann.save("di", **slip).status_code for slip in slips] == [400] * len(slips)
    assert ann.save("di", comment="x" * 600_000).status_code == 413
    assert not (home / "out/review").exists()


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text() | st.text("1e3.:#-|>'\" \n\r\t\u2028\x85\ufeff", min_size=1))
def test_any_comment_is_read_back_as_it_was_typed(home, ann, monkeypatch, comment):
    monkeypatch.setattr(ann.review.updater, "request", lambda: None)
    (home / "out/review/di.yaml").unlink(missing_ok=True)
    assert ann.save("di", comment=comment).status_code == 200
    assert ClassMarks(home / "out").records["di"].comment == tidied(comment)


FIELDS = st.sampled_from(["tasks.essay", "tasks.spread", "tasks.", "tasks", "score", "bonus", "late", "by", "reason"])
TYPED = st.sampled_from(["", "1", "1,5", "-3", "1e9", "nan", "yes", "999999", "٣", "[a]"])
JUNK = st.none() | st.integers() | st.lists(TYPED, max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(FIELDS, st.tuples(st.just(""), TYPED), max_size=3) | st.dictionaries(FIELDS, JUNK) | JUNK)
def test_any_request_is_saved_readably_or_changes_nothing(home, ann, monkeypatch, fields):
    monkeypatch.setattr(ann.review.updater, "request", lambda: None)
    saved = home / "out/review/di.yaml"
    saved.unlink(missing_ok=True)
    work = ann.review.marks.records["di"].work_sha256
    answer = ann.client.post("/key/student/di", json={"by": "Ann", "work": work, "fields": fields})
    if answer.status_code == 200:
        assert ClassMarks(home / "out").records["di"].score == ann.review.marks.records["di"].score
    else:
        assert 400 <= answer.status_code < 500 and not saved.exists()


def test_only_its_own_pages_are_answered(home, ann):
    save = {"by": "Eve", "work": ann.review.marks.records["di"].work_sha256, "fields": {"bonus": ["", "9"]}}
    answers = [
        ann.client.get("/"),
        ann.client.get("/other-key/"),
        ann.client.get("/key/files/results.json"),
        ann.client.get("/key/", headers={"Host": "other.example"}),
        ann.client.get("/key/", headers={"Sec-Fetch-Site": "cross-site"}),
        ann.client.post("/key/student/di", json=save, headers={"Origin": "http://localhost:9"}),
        ann.client.post("/key/student/di", data=json.dumps(save), content_type="text/plain"),
    ]
    assert [answer.status_code for answer in answers] == [404, 404, 404, 400, 403, 403, 403]
    assert not (home / "out/review").exists()


def test_the_command_listens_on_this_machine_alone(home, start_review):
    server, address = start_review(home / "out")
    connections = psutil.Process(server.process.pid).net_connections()
    assert {tuple(each.laddr) for each in connections} == {("127.0.0.1", urlsplit(address).port)}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = gdlab("review", "out", "--port", taken.getsockname()[1], cwd=home)
    assert refused.returncode == 2 and "cannot be used" in refused.stderr
    assert "holds no results" in gdlab("review", "in", cwd=home).stderr
    server.process.send_signal(signal.SIGINT)
    assert server.exit_status() == 0


def test_a_bundle_and_gradescope_count_only_what_gdlab_marks(home):
    marked = SOLUTION.replace("    return", "    # BEGIN SOLUTION\n    return") + "    # END SOLUTION\n"
    folder(home / "lab", {"solution/lab.py": marked})
    assert gdlab("validate", "./lab", "--write-starter", cwd=home).returncode == 0
    assert "set 4 points" in gdlab("release", "./lab", "--gradescope", "--out", "zip", cwd=home).stdout
    gradescope.main([str(home / "lab"), str(home / "in/di.py"), str(home / "g/results.json")], standalone_mode=False)
    assert json.loads((home / "g/results.json").read_bytes())["score"] == 4

    gdlab("release", "./lab", "--out", "bundle", cwd=home)
    done = gdlab("check", "in/di.py", "--exercise", "./bundle", cwd=home)
    assert done.returncode == 0 and "Score: 4 of 4, and staff will mark 2 more" in done.stdout
