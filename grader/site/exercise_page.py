"""What an exercise's page shows."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass

from gdlab.text import decode, printable, with_plain_newlines
from grader.authoring.folders import tables_of
from grader.authoring.starter import starter_of
from grader.exercise.load import Exercise
from grader.student.lesson import Lesson, read_lesson
from grader.student.wheel import zipped

MOST_SHOWN = 20_000  # characters of a supplied file


@dataclass(frozen=True)
class ShownFile:
    """A supplied file, as the learner sees it."""

    name: str
    text: str  # its first lines, or "" if it is not text
    is_whole: bool


@dataclass(frozen=True)
class ExercisePage:
    name: str
    title: str
    lesson: Lesson
    starter: str
    manual_tasks: list[str]
    supplied: dict[str, bytes]

    @property
    def address(self) -> str:
        return f"exercise-{self.name}.html"

    @property
    def supplied_address(self) -> str:
        """The supplied files go in one zip, since a host may refuse to serve a .py, or try to run it."""
        return f"supplied/{self.name}-files.zip"

    @property
    def shown_files(self) -> list[ShownFile]:
        return [shown_file(name, content) for name, content in self.supplied.items()]

    @property
    def files(self) -> dict[str, bytes]:
        """What the page links to."""
        files = dict(self.lesson.pictures)
        if self.supplied:
            files[self.supplied_address] = zipped(self.supplied)
        return files


def exercise_page(exercise: Exercise) -> ExercisePage:
    lesson = read_lesson(exercise.folder)
    return ExercisePage(
        name=exercise.name,
        title=exercise.spec.title or lesson.title,
        lesson=lesson,
        starter=with_plain_newlines(starter_of(exercise)),
        manual_tasks=list(exercise.manual),
        supplied=exercise.supplied | tables_of(exercise, exercise.spec.cases),
    )


def shown_file(name: str, content: bytes) -> ShownFile:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if b"\0" in content and not is_utf16:
        return ShownFile(name, "", is_whole=False)
    text = with_plain_newlines(decode(content))
    if len(text) <= MOST_SHOWN:
        return ShownFile(name, printable(text), is_whole=True)
    first_lines = text[:MOST_SHOWN].rsplit("\n", 1)[0]
    return ShownFile(name, printable(first_lines), is_whole=False)
