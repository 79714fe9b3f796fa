"""Who handed in what, from each kind of download."""

import base64
import unicodedata

import pytest
from downloads import ANSWER, WANTED, folder, zipped

from gdlab.errors import InputError
from grader.classroom.intake.answer import find_answer
from grader.classroom.intake.download import find_students
from grader.classroom.intake.student import Student, student_called

OTHER = ANSWER + "# another\n"


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped zip", "zip in a folder"])
def download(request, tmp_path):
    """Each layout, in each way that it can arrive."""

    def make(files):
        if "wrapped" in request.param:
            files = {f"lab 2/{name}": content for name, content in files.items()}
        if request.param in ("folder", "wrapped folder"):
            return folder(tmp_path / "in", files)
        inside = folder(tmp_path / "in", {"download.zip": zipped(files)})
        return inside if request.param == "zip in a folder" else inside / "download.zip"

    return make


def answers(path, **options):
    """Each student's graded code, or else their status."""
    found = {}
    for hand_in in find_students(path, WANTED.file, **options).hand_ins:
        answer = find_answer(hand_in, WANTED)
        given = answer.submission
        found[hand_in.student.id] = given.files[given.name].decode() if given else answer.status
    return found


def students(path):
    return [hand_in.student for hand_in in find_students(path, WANTED.file).hand_ins]


def test_a_flat_folder_of_files(download):
    path = download({"ada.py": ANSWER, "bo.lee.py": OTHER, "cy.py": "", "di.pdf": "%PDF", "README.md": "Hello"})
    assert answers(path) == {"ada": ANSWER, "bo.lee": OTHER, "cy": "missing", "di": "missing"}
    assert find_students(path, WANTED.file).skipped == ["README.md"]


def test_student_folders_and_zips(download):
    nested = zipped({"inner.zip": zipped({"lab/multivariate.py": OTHER})})
    files = {"ada/multivariate.py": ANSWER, "bo.zip": nested, "cy/": "", "di/.DS_Store": "", "ed.zip": "junk"}
    expected = {"ada": ANSWER, "bo": OTHER, "cy": "missing", "di": "missing", "ed": "missing"}
    assert answers(download(files)) == expected


def test_debris_is_no_student(download):
    debris = ["__MACOSX/ada/._multivariate.py", ".ipynb_checkpoints/a.ipynb", "._ada.py", "Thumbs.db"]
    files = {"ada/multivariate.py": ANSWER, "bo/multivariate.py": OTHER, **dict.fromkeys(debris, ANSWER)}
    assert answers(download(files)) == {"ada": ANSWER, "bo": OTHER}


def test_canvas(download):
    path = download(
        {
            "quillnora_4102_990017_multivariate-1.py": ANSWER,
            "quillnora_4102_990018_helpers.py": "SIZE = 1",
            "quillnora_LATE_4103_990044_my lab [final].py": OTHER,  # a second Nora Quill
            "müller_zoë_4104_text.html": "<p>def cost</p>",
            "oakesbram_4105_990050_lab.zip": zipped({"lab/multivariate.py": ANSWER}),
            "LATE_anon_k7Qp2_990051_multivariate.py": OTHER,
        }
    )
    assert answers(path) == {"4102": ANSWER, "4103": OTHER, "4104": "missing", "4105": ANSWER, "k7Qp2": OTHER}
    assert [student.id for student in students(path) if student.late] == ["4103", "k7Qp2"]


def test_a_number_in_a_canvas_name_is_not_the_id(download):
    assert answers(download({"group_7_4114_990062_multivariate.py": ANSWER})) == {"4114": ANSWER}


@pytest.mark.parametrize("names", [["ada_2027_02_a", "bo_2027_02_b"], ["lab_2_1001_answer", "lab_2_1002_answer"]])
def test_names_that_only_look_like_canvas_are_not_merged(tmp_path, names):
    assert list(answers(folder(tmp_path, {f"{name}.py": ANSWER for name in names}))) == names


CLASS = {"quillnora_4102_990017_multivariate.py": ANSWER, "oakesbram_4103_990018_multivariate.py": OTHER}


@pytest.mark.parametrize(
    "odd, theirs",
    [
        (
            {"cy_4104_990019_multivariate.py": ANSWER, "cy_4104_990020_plot.png": "a", "cy_4104_990021_plot.png": "b"},
            {"4104": ANSWER},
        ),
        ({"cy_4104_990020_multivariate.py": ANSWER, "cy_4104_990021_multivariate.py": OTHER}, {"4104": "ambiguous"}),
        ({"cy_57_990020_multivariate.py": ANSWER, "cy_57_990021_multivariate.py": ANSWER}, {"57": ANSWER}),
        ({"cy_4104_990020_20271234_multivariate.py": ANSWER}, {"4104": ANSWER}),
        ({"cy_57_990020_2027_multivariate.py": ANSWER, "cy_57_990021_notes.txt": "a"}, {"57": ANSWER}),
        ({"team_101_4104_990020_multivariate.py": ANSWER}, {"4104": ANSWER}),
        ({"team_101_LATE_4104_990020_multivariate.py": ANSWER}, {"4104": ANSWER}),
        ({"4102.py": OTHER}, {"4102.py": OTHER}),
        ({"4103/multivariate.py": ANSWER}, {"4103/": ANSWER}),
        ({"a_2027_02_x.pdf": "a", "b_2027_02_x.pdf": "b"}, {"a_2027_02_x": "missing", "b_2027_02_x": "missing"}),
    ],
    ids=lambda files: list(files)[-1],
)
def test_odd_files_in_a_canvas_download_affect_only_their_owner(tmp_path, odd, theirs):
    assert answers(folder(tmp_path, CLASS | odd)) == {"4102": ANSWER, "4103": OTHER, **theirs}


def test_one_name_that_looks_like_canvas_leaves_a_class_of_numbered_files_alone(tmp_path):
    files = {"1001.py": ANSWER, "1002.py": OTHER, "1003_2027_01_multivariate.py": ANSWER}
    assert answers(folder(tmp_path, files)).items() >= {"1001": ANSWER, "1002": OTHER}.items()


def test_a_late_batch_of_one_student_with_two_attachments_of_one_name(tmp_path):
    files = {"cy_4104_990020_multivariate.py": ANSWER, "cy_4104_990021_multivariate.py": ANSWER}
    assert answers(folder(tmp_path, files)) == {"4104": ANSWER}


@pytest.mark.parametrize("groups", [("team_101", "team_102"), ("owls_2027", "larks_2027"), ("team_1", "team_2")])
def test_canvas_groups_whose_names_all_end_in_a_number(tmp_path, groups):
    files = {f"{group}_{57 + n}_99002{n}_multivariate.py": ANSWER for n, group in enumerate(groups)}
    assert list(answers(folder(tmp_path, files))) == ["57", "58"]


def test_a_stray_file_beside_the_download_does_not_hide_the_class(tmp_path):
    folder(tmp_path, {"submissions.zip": zipped(CLASS), "rubric.pdf": "%PDF"})
    assert answers(tmp_path) == {"4102": ANSWER, "4103": OTHER, "rubric": "missing"}


def test_a_moodle_group_and_a_participant_with_one_number_are_not_merged(tmp_path):
    files = {
        "Owls_11_assignsubmission_file/multivariate.py": ANSWER,
        "Bea_11_assignsubmission_file/multivariate.py": OTHER,
    }
    assert answers(folder(tmp_path, files)) == {"Owls_11": ANSWER, "Bea_11": OTHER}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    path = download(
        {
            f"Zoë (Jo) Quill_3107_assignsubmission_file{joint}multivariate.py": ANSWER,
            f"Zoë (Jo) Quill_3108_assignsubmission_file{joint}multivariate.py": OTHER,
            f"Zoë (Jo) Quill_3108_assignsubmission_onlinetext{joint}onlinetext.html": "Hello",
            f"Default group_assignsubmission_file{joint}report.pdf": "%PDF",
        }
    )
    assert answers(path) == {"3107": ANSWER, "3108": OTHER, "Default group": "missing"}
    assert students(path)[0] == Student("3107", "Zoë (Jo) Quill", moodle_prefix="Zoë (Jo) Quill_3107", source="moodle")


def test_gradescope(download):
    index = f"""---
submission_1:
  :submitters:
  - {{":name": Ada, ":sid": 007, ":email": ada@example.edu}}
  - :name: !binary |-
      {base64.b64encode("Zoë".encode()).decode()}
    :email: zoe@example.edu
  :created_at: 2027-02-03 14:05:09.120000000 Z
  :results: &results !ruby/hash:Results
    tests: [{{name: a}}]
  :history:
  - :submitters: [{{":sid": old}}]
submission_2:
  :results: *results
  :submitters:
  - {{":name": Bo, ":sid": 007, ":email": bo@example.edu}}
  - {{":name": Cy, ":sid": 008, ":email": cy@example.edu}}
submission_3:
  :submitters:
"""
    files = {f"submission_{n}/multivariate.py": code for n, code in [(1, ANSWER), (2, OTHER), (3, OTHER)]}
    path = download({**files, "submission_metadata.yml": index})
    expected = {"ada@example.edu": ANSWER, "zoe@example.edu": ANSWER, "bo@example.edu": OTHER, "submission_3": OTHER}
    assert answers(path) == {**expected, "008": OTHER}  # 007 is given twice, and so is no one's
    assert students(path)[-1].name == "Zoë"


@pytest.mark.parametrize(
    "pattern, name",
    [
        (r"_(?P<student>[^_]+)_attempt_[\d-]+_?(?P<file>.*)", "Lab 2_{}_attempt_2027-02-03-14-05-09_{}"),
        (r"^(?P<student>\w+)-\d+ - (?P<name>.+?) - ", "{}-72002 - Nora Quill - Feb 3, 2027 905 AM/{}"),
    ],
)
def test_a_pattern_for_blackboard_or_brightspace(tmp_path, pattern, name):
    files = {name.format("nq", "multivariate.py"): ANSWER, name.format("nq", "util.py"): "N = 1", "x.py": OTHER}
    assert answers(folder(tmp_path, files), pattern=pattern) == {"nq": ANSWER}
    assert find_students(tmp_path, WANTED.file, pattern).skipped == ["x.py"]


@pytest.mark.parametrize("pattern, cause", [("(", "regular"), ("a", "no group"), ("(?P<student>z)", "none")])
def test_a_bad_pattern(tmp_path, pattern, cause):
    with pytest.raises(InputError, match=cause):
        answers(folder(tmp_path, {"ada.py": ANSWER}), pattern=pattern)


@pytest.mark.parametrize(
    "names",
    [["multivariate.py"], ["src/multivariate.py"], ["multivariate (1).py", "a.py", "b.py"], ["a.py", "b.py"]],
)
def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path, names):
    assert list(answers(folder(tmp_path, {f"ada/{name}": ANSWER for name in names}))) == ["ada"]


def test_names_that_differ_in_case_or_accent_are_different_students(tmp_path):
    names = ["Ada", "ada", "Zoë", unicodedata.normalize("NFD", "Zoë")]
    folder(tmp_path, {"all.zip": zipped({f"{name}/multivariate.py": ANSWER for name in names})})
    assert sorted(answers(tmp_path / "all.zip")) == sorted(names)


def test_a_name_with_control_characters_is_one_line_of_text(tmp_path):
    folder(tmp_path, {"all.zip": zipped({"a\nb\x1b.py": ANSWER})})
    assert answers(tmp_path / "all.zip") == {r"a\nb\x1b": ANSWER}


def test_results_among_the_submissions_are_no_student(tmp_path):
    folder(tmp_path, {"ada.py": ANSWER, "marks/now/": "", "old/gdlab-state.db": ""})
    intake = find_students(tmp_path, WANTED.file, out=tmp_path / "marks" / "now")
    assert ([each.student.id for each in intake.hand_ins], intake.skipped) == (["ada"], ["old"])


def test_results_cannot_hide_a_student(tmp_path):
    folder(tmp_path, {"ada/multivariate.py": ANSWER, "bo/multivariate.py": ANSWER})
    assert list(answers(tmp_path, out=tmp_path / "ada" / "marks")) == ["ada", "bo"]
    with pytest.raises(InputError, match="student's folder"):
        answers(tmp_path, out=tmp_path / "ada")


@pytest.mark.parametrize("name, cause", [("none", "There is no"), ("empty", "no submissions"), ("a.zip", "opened")])
def test_nothing_to_grade(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        answers(folder(tmp_path, {"empty/": "", "a.zip": "cut short"}) / name)


def test_a_student_is_found_by_id_or_by_a_name_of_their_own():
    people = [Student("1", "Nora Quill"), Student("2", "Nora Quill"), Student("3", "Zoë")]
    assert student_called("2", people).id == "2"
    assert student_called(unicodedata.normalize("NFD", "zoë"), people).id == "3"
    with pytest.raises(InputError, match="ids: 1, 2"):
        student_called("Nora Quill", people)
