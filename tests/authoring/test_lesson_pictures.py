from helpers import gdlab
from PIL import Image

from grader.authoring.bundle import bundle_files
from grader.authoring.lesson_pictures import check_lesson, write_pictures
from grader.student.course import read_entry
from grader.student.lesson_source import read_lesson_source
from grader.student.live_pictures import player_code


def test_a_missing_still_fails_until_it_is_drawn_and_then_goes_into_the_bundle(draft):
    draft.edit("README.md", "(residuals.png)", "(figures/new%20one.png)")
    [problem] = check_lesson(draft.load()).problems
    assert "README.md:4: figures/new one.png is missing" in problem and "--write-pictures" in problem

    done = gdlab("validate", draft.folder, "--write-pictures", "--no-mutants", "--seeds", 1)
    assert done.returncode == 0 and "new one.png." in done.stdout, done.stdout + done.stderr
    still = draft.folder / "figures/new one.png"
    with Image.open(still) as picture:
        assert picture.format == "PNG"
    files = bundle_files(draft.load())
    assert files["figures/new one.png"] == still.read_bytes() and "residuals.png" not in files
    assert b"data:image/png;base64," in files["lab.ipynb"]


def test_bad_settings_are_reported_with_their_line_and_nothing_is_drawn(draft):
    draft.edit("README.md", "## Question", "![](b.png)\n<!-- playground: alhpa=1 -->\n## Question")
    (draft.folder / "residuals.png").write_text("as it was")
    [problem] = check_lesson(draft.load()).problems
    line = (draft.folder / "README.md").read_text("utf-8").splitlines().index("## Question")
    assert f"README.md:{line}: There is no setting called 'alhpa'" in problem and "alpha" in problem
    done = gdlab("validate", draft.folder, "--write-pictures")
    assert done.returncode == 2 and f"README.md:{line}" in done.stderr and "Traceback" not in done.stderr
    assert (draft.folder / "residuals.png").read_text() == "as it was"


def test_two_runs_cannot_share_one_still(draft):
    draft.edit("README.md", "## Question", "![](residuals.png)\n<!-- playground: data=line -->\n## Question")
    [problem] = check_lesson(draft.load()).problems
    assert "other settings" in problem


def test_a_missing_plain_picture_or_readme_fails_nothing(draft):
    (draft.folder / "README.md").write_text("![](gone.png)")
    check = check_lesson(draft.load())
    assert not check.problems and "gone.png" in check.notes[0]
    (draft.folder / "README.md").unlink()
    assert check_lesson(draft.load()).problems == write_pictures(draft.load()) == []


def test_a_run_that_no_short_call_gives_has_no_player(draft):
    draft.edit("README.md", "start=400,50", "moved=1:1:500")
    [picture] = read_lesson_source(draft.folder).live_pictures
    assert player_code(picture, read_entry(draft.folder)) is None
