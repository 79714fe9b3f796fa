"""The site's pages, and the files that they load."""

from pathlib import Path

from grader.exercise.load import Exercise
from grader.site.parts import Parts
from grader.student.wheel import files_under


def page_files(exercises: list[Exercise], parts: Parts) -> dict[str, bytes]:
    """All of the site's files but Python's."""
    return {"index.html": b"<!doctype html>", **files_under(Path(__file__).parent, "app")}
