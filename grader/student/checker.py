"""Grade the file that a learner means, with one warm Grader for as long as the exercise stays the same."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gdlab.errors import InputError
from grader.exercise.load import KEY_FILE, SPEC_FILE, Exercise, find_exercise
from grader.local import local_grader
from grader.marking.grader import Grader
from grader.records.result import Result, TaskResult
from grader.student import course, memory
from grader.student.course import Lesson
from grader.student.files import read_submission

Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True)
class Check:
    exercise: Exercise
    path: Path
    result: Result
    beside: list[str]  # the learner's other files that the code uses
    course: list[Lesson]  # empty when a file was asked for by name
    arguments: list[str]  # what the command line said, to find the same work again


def to_fix_next(result: Result) -> TaskResult | None:
    """The first task with work of its own. Optional ones wait until the others are done."""
    optional = [task for task in result.tasks if task.optional and task.status in ("failed", "todo")]
    own = [task for task in result.unfinished if task.status in ("failed", "todo") and not task.same_as]
    return next(iter(own or result.unjudged or result.unfinished or optional), None)


def stamps(paths: list[Path]) -> Stamps:
    """What changes when a file is saved."""
    found: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size
        except OSError:
            found[path] = None
    return found


class Checker:
    """`target` is a file, or a folder in a course. `exercise` is a built-in name or a path."""

    def __init__(self, target: Path | None, exercise: str | None = None, algebra: str = "failures") -> None:
        self.target, self.named, self.algebra = target or Path.cwd(), exercise, algebra
        self.arguments = [*([str(target)] if target else []), *(["--exercise", exercise] if exercise else [])]
        self.seen: Stamps = {}  # the files that the last check depended on, as they were before it read them
        self._lessons: list[Lesson] = []
        self._grader: Grader | None = None
        self._exercise_files: Stamps = {}
        self._stack = ExitStack()

    def __enter__(self) -> "Checker":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()
        self._grader, self._exercise_files, self._lessons = None, {}, []

    def check(self) -> Check | list[Lesson]:
        """A list is a course with nothing left to check."""
        if stamps(list(self._exercise_files)) != self._exercise_files:
            self.close()
        self.seen = stamps(list(self.seen))
        return self._check_folder(self.target.resolve()) if self.target.is_dir() else self._check_file(self.target)

    def _check_file(self, path: Path) -> Check:
        if not path.is_file():
            raise InputError(f"There is no file called {path}.", "Give the .py or .ipynb file that holds your work.")
        if not self._grader:
            self._start(find_exercise(self.named) if self.named else course.exercise_for(path))
        return self._grade(path.absolute(), [])

    def _check_folder(self, here: Path) -> Check | list[Lesson]:
        if self.named:
            return self._check_named(here, find_exercise(self.named))
        lessons = self._lessons or course.course_around(here)
        if not lessons:
            raise InputError(
                "There is no exercise in this folder.",
                "Go to your course, or make one with `gdlab start DIR`, or name a file: `gdlab check FILE`.",
            )
        self._watch([path for lesson in lessons for path in (lesson.script, lesson.notebook)])
        own = [lesson for lesson in lessons if here.is_relative_to(lesson.folder)]
        check = None
        for lesson in own or (lesson for lesson in lessons if not memory.finished_file(lesson.folder)):
            # Stop at a success, so that it is seen, unless the learner has already moved on.
            if check and not (check.result.passed and course.is_started(lesson)):
                break
            check = self.check_lesson(lesson, lessons)
        self._lessons = lessons
        return check or lessons

    def _check_named(self, here: Path, exercise: Exercise) -> Check:
        lessons = course.lessons_near(here)
        for lesson in lessons:
            if lesson.folder == exercise.folder or (exercise.built_in and lesson.name == exercise.name):
                return self.check_lesson(lesson, lessons)
        lesson = Lesson(exercise.folder, exercise.spec)
        is_here = exercise.built_in or any((here / path.name).is_file() for path in (lesson.script, lesson.notebook))
        return self._check_file(course.work_file(lesson, here if is_here else None))

    def check_lesson(self, lesson: Lesson, lessons: list[Lesson]) -> Check:
        self._watch([lesson.script, lesson.notebook, lesson.folder / SPEC_FILE])
        if not self._grader or self._grader.exercise.folder != lesson.folder:
            self._start(lesson.load())
        return self._grade(course.work_file(lesson), lessons)

    def _start(self, exercise: Exercise) -> None:
        self.close()
        # Nothing has loaded NumPy yet, so the sandbox's process and this one now load it side by side.
        self._grader = self._stack.enter_context(local_grader(exercise, confined=False))
        staff = [path for path in exercise.staff.iterdir() if path.is_file()] if exercise.staff else []
        self._exercise_files = stamps([exercise.folder / SPEC_FILE, exercise.folder / KEY_FILE, *staff])
        self._watch(list(self._exercise_files))

    def _grade(self, path: Path, lessons: list[Lesson]) -> Check:
        assert self._grader
        exercise = self._grader.exercise
        self._watch([path])
        submission = read_submission(path)
        self._watch([path.parent / name for name in submission.files])
        result = self._grader.grade(submission, algebra=self.algebra)
        if path.parent.resolve() == exercise.folder:
            memory.note_outcome(exercise.folder, submission, result.passed)
        beside = [name for name in submission.files if name not in (path.name, SPEC_FILE, KEY_FILE)]
        return Check(exercise, path, result, beside, lessons, self.arguments)

    def _watch(self, paths: list[Path]) -> None:
        self.seen = stamps(paths) | self.seen
