"""Find the copies in a results folder, and set each pair side by side."""

from collections.abc import Iterator
from contextlib import suppress

from markupsafe import Markup
from msgspec import Struct, json

from gdlab.errors import InputError
from grader.classroom.copies.fingerprints import fingerprints_of
from grader.classroom.copies.pairs import similar_students
from grader.classroom.records import Similar, StudentRecord
from grader.classroom.reports.listing import shared_code_html
from grader.classroom.reports.pages import MOST_SIDE_BY_SIDE, write_page
from grader.classroom.results.store import ResultsStore
from grader.exercise.load import Exercise

COPIES_PAGE = "staff/copies.html"  # no student's page has this name: see `file_stem`


class Side(Struct):
    record: StudentRecord
    code: Markup


def find_copies(exercise: Exercise, store: ResultsStore) -> list[Similar]:
    """The students whose code is alike. Their page is written too."""
    given = given_fingerprints(exercise)
    codes = {}
    teams = set()
    for record in store:
        if record.team not in teams:  # a team's members all have its work
            codes[record.student] = frozenset(store.work(record.student).fingerprints.keys() - given)
        if record.team:
            teams.add(record.team)
    similar = similar_students(codes)
    if not similar:
        store.files.remove(COPIES_PAGE)
        return []
    with store.files.writing(COPIES_PAGE) as path:
        pairs = side_by_side(similar[:MOST_SIDE_BY_SIDE], given, store)
        write_page(path, "copies.html", title=exercise.title, pairs=pairs)
    return similar


def given_fingerprints(exercise: Exercise) -> set[int]:
    """Those of the starter, its notebook and the staff's files, which are nobody's own."""
    from grader.student.notebooks import notebook_for  # it loads NumPy, whose threads must not precede the jobs

    files = dict(exercise.supplied)
    starter = exercise.folder / exercise.file
    if starter.is_file():
        files[exercise.file] = starter.read_bytes()
        with suppress(InputError):  # a fault in the lesson is no reason to mark nobody
            files[f"{exercise.name}.ipynb"] = json.encode(notebook_for(exercise))
    given: set[int] = set()
    for name, content in files.items():
        if name.endswith((".py", ".ipynb")):
            given.update(fingerprints_of(name, content))
    return given


def side_by_side(similar: list[Similar], given: set[int], store: ResultsStore) -> Iterator[tuple[Similar, list[Side]]]:
    for alike in similar:
        students = alike.students[:2]
        one, other = works = [store.work(student) for student in students]
        shared = (one.fingerprints.keys() & other.fingerprints.keys()) - given
        sides = []
        for student, work in zip(students, works):
            record = store.record(student)
            assert record
            lines = {line for fingerprint in shared for line in work.fingerprints[fingerprint]}
            sides.append(Side(record, shared_code_html(work, lines)))
        yield alike, sides
