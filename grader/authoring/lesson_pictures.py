"""Draw the still pictures of a lesson, and check that students will see all of its pictures."""

from pathlib import Path

from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.playground.settings import read_settings, settings_text
from gdlab.playground.still_file import settings_in
from gdlab.text import one_line
from grader.authoring.checks import ExerciseCheck
from grader.exercise.load import Exercise
from grader.student.course import CourseEntry
from grader.student.lesson import read_lesson
from grader.student.lesson_source import LessonSource, read_lesson_source
from grader.student.live_pictures import playground_of, still_of


def write_pictures(exercise: Exercise) -> list[Path]:
    """Replace the PNG of each live picture. If one cannot be drawn, none is written."""
    entry = CourseEntry(exercise.folder, exercise.spec)
    pictures = read_lesson_source(exercise.folder).live_pictures
    stills = {exercise.folder / picture.file: still_of(picture, entry) for picture in pictures}
    for path, content in stills.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as draft:
            draft.write_bytes(content)
    return list(stills)


def check_lesson(exercise: Exercise) -> ExerciseCheck:
    claim = "The lesson can be read, and each live picture runs and has its still."
    try:
        problems = live_picture_problems(read_lesson_source(exercise.folder), exercise)
        left_out = [] if problems else read_lesson(exercise.folder).left_out
    except InputError as error:
        return ExerciseCheck(claim, [one_line(error)])
    notes = [f"The site will not show {address}: it is not a picture that students get." for address in left_out]
    return ExerciseCheck(claim, problems, notes)


def live_picture_problems(source: LessonSource, exercise: Exercise) -> list[str]:
    entry = CourseEntry(exercise.folder, exercise.spec)
    problems = []
    first_settings: dict[str, str] = {}  # of each file
    for picture in source.live_pictures:
        try:
            playground_of(picture, entry)
        except InputError as error:
            problems.append(one_line(error))
            continue
        if first_settings.setdefault(picture.file, picture.settings) != picture.settings:
            problems.append(f"{picture.place}: {picture.file} stands for other settings above. Give it another name.")
        elif picture.file not in source.pictures:
            remedy = "`gdlab validate` with --write-pictures draws it."
            problems.append(f"{picture.place}: {picture.file} is missing. {remedy}")
        elif is_outdated(source.pictures[picture.file], picture.settings):
            remedy = "`gdlab validate` with --write-pictures draws it again."
            problems.append(f"{picture.place}: {picture.file} was drawn with other settings. {remedy}")
    return problems


def is_outdated(still: bytes, settings: str) -> bool:
    """A picture of the author's own making holds no settings, and is taken on trust."""
    drawn_with = settings_in(still)
    return drawn_with is not None and drawn_with != settings_text(read_settings(settings))
