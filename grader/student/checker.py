"""Grade the file that a learner means, with one warm Grader for as long as the exercise stays the same."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gdlab.errors import InputError
from grader.exercise.load import KEY_FILE, SPEC_FILE, Exercise, find_exercise
from grader.local import local_grader
from grader.marking.grader import Grader
from grader.records.result import Result
from grader.student import progress
from grader.student.course import CourseEntry, course_around, entries_in
from grader.student.files import read_submission
from grader.student.which_exercise import exercise_for
from grader.student.which_file import is_started, work_file
from grader.submission.supplied import with_supplied

# For each file, its time and size, which change when it is saved. None while it is missing.
Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True)
class CheckedFile:
    """A learner's file with its result, and where it stands in their course."""

    exercise: Exercise
    path: Path
    result: Result
    beside: list[str]  # the learner's other files that the code uses
    course: list[CourseEntry]  # empty when a file was asked for by name
    arguments: list[str]  # what the command line said, to find the same work again

    @property
    def passed(self) -> bool:
        return self.result.passed


@dataclass(frozen=True)
class FinishedCourse:
    """A course with nothing left to check."""

    course: list[CourseEntry]
    passed = True


Checked = CheckedFile | FinishedCourse


def stamps_of(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
        except OSError:
            stamps[path] = None
    return stamps


def files_of(exercise: Exercise) -> list[Path]:
    """The files that an exercise is read from."""
    paths = [exercise.folder / SPEC_FILE, exercise.folder / KEY_FILE]
    if exercise.staff:
        paths += [path for path in exercise.staff.iterdir() if path.is_file()]
    return paths


class Checker:
    """Checks a learner's work, as often as it is asked to.

    `target` is a file, or a folder in a course. `exercise` is a built-in name or a path.
    """

    def __init__(self, target: Path | None, exercise: str | None = None, algebra: str = "failures") -> None:
        self.target = target or Path.cwd()
        self.named_exercise = exercise
        self.algebra = algebra
        self.arguments = [str(target)] if target else []
        if exercise:
            self.arguments += ["--exercise", exercise]
        self.watched: Stamps = {}  # the files that the last check depended on, as they were before it read them
        self._course: list[CourseEntry] = []
        self._grader: Grader | None = None
        self._exercise_files: Stamps = {}
        self._to_close = ExitStack()

    def __enter__(self) -> "Checker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the grader. The next check starts another."""
        self._to_close.close()
        self._grader = None
        self._exercise_files = {}
        self._course = []

    def check(self) -> Checked:
        """Find the learner's work as it is now, and grade it."""
        if stamps_of(self._exercise_files) != self._exercise_files:
            self.close()
        self.watched = stamps_of(self.watched)
        if not self.target.is_dir():
            return self._check_file(self.target)
        folder = self.target.resolve()
        if self.named_exercise:
            exercise = find_exercise(self.named_exercise)
            return self._check_named_exercise(folder, exercise)
        return self._check_course(folder)

    def check_entry(self, entry: CourseEntry, course: list[CourseEntry]) -> CheckedFile:
        """Grade the work on one exercise of a course, finished or not."""
        self._watch(entry.script, entry.notebook, entry.folder / SPEC_FILE)
        if not self._grader or self._grader.exercise.folder != entry.folder:
            self._start_grader(entry.load())
        path = work_file(entry, entry.folder)
        return self._grade(path, course)

    def _check_file(self, path: Path) -> CheckedFile:
        if not path.is_file():
            raise InputError(f"There is no file called {path}.", "Give the .py or .ipynb file that holds your work.")
        if not self._grader:
            name = self.named_exercise
            exercise = find_exercise(name) if name else exercise_for(path)
            self._start_grader(exercise)
        return self._grade(path.absolute(), course=[])

    def _check_course(self, folder: Path) -> Checked:
        """Grade the exercise that this folder belongs to, or else the first unfinished one."""
        course = self._course or course_around(folder) or entries_in(folder)
        if not course:
            raise InputError(
                "There is no exercise in this folder.",
                "Go to your course, or make one with `gdlab start DIR`, or name a file: `gdlab check FILE`.",
            )
        for entry in course:
            self._watch(entry.script, entry.notebook)
        here = [entry for entry in course if folder.is_relative_to(entry.folder)]
        checked = None
        for entry in here or unfinished(course):
            # Stop at a success too, so that it is seen, unless the learner has already moved on.
            if checked and not (checked.passed and is_started(entry)):
                break
            checked = self.check_entry(entry, course)
        self._course = course
        return checked or FinishedCourse(course)

    def _check_named_exercise(self, folder: Path, exercise: Exercise) -> CheckedFile:
        """Grade the work on this exercise: in the course, in this folder, or else in the exercise's own."""
        course = course_around(folder)
        for entry in course:
            is_its_copy = exercise.built_in and entry.name == exercise.name
            if is_its_copy or entry.folder == exercise.folder:
                return self.check_entry(entry, course)
        entry = CourseEntry(exercise.folder, exercise.spec)
        if not exercise.built_in and not entry.files_in(folder):
            folder = exercise.folder
        return self._check_file(work_file(entry, folder))

    def _start_grader(self, exercise: Exercise) -> None:
        self.close()
        # Nothing has loaded NumPy yet, so the sandbox's process and this one now load it side by side.
        grader = local_grader(exercise, confined=False)
        self._grader = self._to_close.enter_context(grader)
        self._exercise_files = stamps_of(files_of(exercise))
        self._watch(*self._exercise_files)

    def _grade(self, path: Path, course: list[CourseEntry]) -> CheckedFile:
        assert self._grader
        exercise = self._grader.exercise
        self._watch(path)
        submission = read_submission(path)
        for name in submission.files:
            self._watch(path.parent / name)
        result = self._grader.grade(submission, algebra=self.algebra)

        if path.parent.resolve() == exercise.folder:
            if result.passed:
                progress.note_passed(exercise.folder, submission)
            else:
                progress.note_failed(exercise.folder, submission)
        staff_files = with_supplied(submission, exercise.supplied).supplied
        not_beside = (path.name, SPEC_FILE, KEY_FILE, *staff_files)
        beside = [name for name in submission.files if name not in not_beside]
        return CheckedFile(exercise, path, result, beside, course, self.arguments)

    def _watch(self, *paths: Path) -> None:
        """Add these to the watched files. One that is there already keeps its earlier stamp."""
        for path, stamp in stamps_of(paths).items():
            self.watched.setdefault(path, stamp)


def unfinished(course: list[CourseEntry]) -> Iterator[CourseEntry]:
    """The exercises that have not passed as they now stand."""
    for entry in course:
        if not progress.finished_file(entry.folder):
            yield entry
