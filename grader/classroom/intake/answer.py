"""Find which of a student's files is the answer. Where two could be, nothing is guessed."""

import posixpath
import re
from contextlib import suppress
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.text import listed, one_line
from grader.classroom.intake.files import HandInFiles, comparable
from grader.classroom.intake.names import file_name
from grader.classroom.intake.ranking import likeliest_paths
from grader.classroom.intake.student import HandIn, folded
from grader.classroom.intake.wanted import WantedAnswer
from grader.records.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES, Status, Submission
from grader.submission.beside import LEFT_OUT, files_beside
from grader.submission.items import MB

DOCUMENT = re.compile(r"(?!.*requirements).*\.(md|txt)|text\.html", re.IGNORECASE)  # the last is Canvas's text box
LARGEST_DOCUMENT = 200_000  # bytes
MOST_DOCUMENTS = 5


class FoundAnswer(Struct, frozen=True):
    """What there is to grade in a hand-in, or why there is nothing."""

    status: Status  # "graded" if there is a submission to grade
    notes: list[str] = []
    path: str = ""
    submission: Submission | None = None
    documents: dict[str, bytes] = {}  # written answers in files of their own, for staff to read
    other_files: list[str] = []  # the paths of all else that was handed in


def find_answer(hand_in: HandIn, wanted: WantedAnswer, chosen: str | None = None) -> FoundAnswer:
    """Pick the file to grade, and gather what goes with it. `chosen` is the file that staff picked, if they did."""
    contents = HandInFiles()
    try:
        for name, item in hand_in.items:
            contents.add(name, item)
        code = contents.read_code()
    except InputError as error:
        return FoundAnswer("unjudged", [one_line(error)])

    def no_answer(status: Status, why: str) -> FoundAnswer:
        return with_the_rest(FoundAnswer(status, [*contents.notes, why]), contents)

    if chosen is not None:
        paths = paths_called(chosen, code)
        if len(paths) != 1:
            return no_answer("ambiguous", f"Staff chose {chosen}, but the code is: {listed(list(code))}.")
    else:
        paths = likeliest_paths(code, wanted)
        starter = comparable(wanted.starter)
        has_work = any(comparable(code[path]) != starter for path in paths)
        if contents.has_unread and not has_work:
            return no_answer("unjudged", "The answer may be in what was not read, so a person must look.")
    if not paths:
        held = listed(list(contents.files)) if contents.files else "no files"
        why = f"Found no {wanted.file}, nor other code for its tasks. The submission holds {held}."
        return no_answer("missing", why)
    if len(paths) > 1:
        return no_answer("ambiguous", f"More than one file could be the answer: {listed(paths)}.")

    [path] = paths
    name = file_name(path)
    if not is_obvious_choice(name, code, wanted):
        contents.notes.append(f"Of {listed(list(code))}, the file graded is {PurePosixPath(path)}.")
    files = read_beside(PurePosixPath(path), code[path], contents)
    files[name] = code[path]
    submission = Submission(hand_in.student.id, name, files)
    return with_the_rest(FoundAnswer("graded", contents.notes, path, submission), contents)


def with_the_rest(answer: FoundAnswer, contents: HandInFiles) -> FoundAnswer:
    """The answer, with the hand-in's files that are not graded."""
    used = {posixpath.basename(path) for path in answer.submission.files} if answer.submission else set()
    documents: dict[str, bytes] = {}
    other_files = []
    for path, item in contents.files.items():
        if path == answer.path or item.name in used or posixpath.basename(path) in used:
            continue
        is_document = DOCUMENT.fullmatch(path) and item.size <= LARGEST_DOCUMENT
        if is_document and item.read and len(documents) < MOST_DOCUMENTS:
            with suppress(InputError):  # a damaged one is only named
                documents[path] = item.read()
        if path not in documents:
            other_files.append(path)
    return replace(answer, documents=documents, other_files=other_files)


def paths_called(chosen: str, code: dict[str, bytes]) -> list[str]:
    """Exactly this path or, failing that, those that differ from it only in how they were typed."""
    if chosen in code:
        return [chosen]
    return [path for path in code if folded(path) == folded(chosen)]


def is_obvious_choice(name: str, code: dict[str, bytes], wanted: WantedAnswer) -> bool:
    """Whether it is the only code, or the only file with the name that was asked for."""
    if len(code) == 1:
        return True
    names = [file_name(path) for path in code]
    return name == wanted.file and names.count(name) == 1


def read_beside(answer: PurePosixPath, code: bytes, contents: HandInFiles) -> dict[str, bytes]:
    """The modules and data that the code mentions, by their paths from the answer's folder."""
    offered = {}
    for path, item in (contents.zips | contents.files).items():
        if PurePosixPath(path) not in answer.parents:
            relative_path = posixpath.relpath(f"/{path}", f"/{answer.parent}")
            offered[relative_path] = item
    beside = files_beside(answer.name, code, offered)
    left_out = [path for path in beside if beside[path] == LEFT_OUT]
    if left_out:
        limit = f"{MAX_BESIDE_BYTES // MB} MB in {MAX_BESIDE_FILES} files"
        contents.notes.append(f"The code ran without {listed(left_out)}: unreadable, or past the limit of {limit}.")
    return beside
