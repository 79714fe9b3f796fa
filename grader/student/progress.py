"""What gdlab remembers about a learner's work, in a hidden folder beside it. Deleting that loses no work."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from gdlab.outputs import written_whole
from grader.exercise.load import KEY_FILE, SPEC_FILE
from grader.records.result import Submission

FOLDER = ".gdlab"
PROGRESS_FILE = "progress.json"
VERSION = 1


class Progress(msgspec.Struct):
    """What a learner has finished in one folder, and which hints they have seen."""

    version: int = VERSION
    finished: str = ""  # the file that passed
    fingerprints: dict[str, str] = {}  # of each file that this depended on
    hints: dict[str, int] = {}  # task -> how many of its hints have been shown
    questions: list[str] = []  # those that have been asked


def hidden_folder(parent: Path) -> Path:
    """gdlab's own folder inside a learner's. It is made if it is missing, and git ignores it."""
    folder = parent / FOLDER
    if not folder.is_dir():
        folder.mkdir()
        (folder / ".gitignore").write_text("*\n")
    return folder


def read_progress(folder: Path) -> Progress:
    """What was saved in a folder. A missing or damaged record counts as a fresh start."""
    path = folder / FOLDER / PROGRESS_FILE
    with suppress(OSError, ValueError, msgspec.DecodeError):
        progress = msgspec.json.decode(path.read_bytes(), type=Progress)
        if progress.version == VERSION:
            return progress
    return Progress()


def save_progress(folder: Path, progress: Progress) -> None:
    with suppress(OSError):  # in a read-only folder, checking still works
        path = hidden_folder(folder) / PROGRESS_FILE
        with written_whole(path) as draft:
            draft.write_bytes(msgspec.json.encode(progress))


def note_passed(folder: Path, submission: Submission) -> None:
    """Remember that this file passed, with a fingerprint of all that its result depended on."""
    progress = read_progress(folder)
    progress.finished = submission.name
    progress.fingerprints = {}
    for name in (SPEC_FILE, KEY_FILE):
        progress.fingerprints[name] = fingerprint(folder / name)
    for name, content in submission.files.items():
        progress.fingerprints[name] = sha256(content).hexdigest()
    save_progress(folder, progress)


def note_failed(folder: Path, submission: Submission) -> None:
    """Forget that this file ever passed."""
    progress = read_progress(folder)
    if progress.finished == submission.name:
        progress.finished = ""
        progress.fingerprints = {}
        save_progress(folder, progress)


def finished_file(folder: Path) -> Path | None:
    """The file that passed here, if nothing has changed since."""
    progress = read_progress(folder)
    if not progress.finished:
        return None
    for name, saved_fingerprint in progress.fingerprints.items():
        if fingerprint(folder / name) != saved_fingerprint:
            return None
    return folder / progress.finished


def fingerprint(path: Path) -> str:
    """A digest of a file's content. Empty if there is no such file."""
    if not path.is_file():
        return ""
    return sha256(path.read_bytes()).hexdigest()
