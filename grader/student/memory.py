"""What gdlab remembers about a learner's work, in a hidden folder beside it. Deleting that loses no work."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from gdlab.outputs import written_whole
from grader.exercise.load import KEY_FILE, SPEC_FILE
from grader.records.result import Submission

FOLDER = ".gdlab"
VERSION = 1


class Memory(msgspec.Struct):
    version: int = VERSION
    finished: str = ""  # the file that passed
    fingerprints: dict[str, str] = {}  # of each file that this depended on
    hints: dict[str, int] = {}  # task -> how many of its hints have been shown
    questions: list[str] = []  # those that have been asked


def own_folder(beside: Path) -> Path:
    folder = beside / FOLDER
    if not folder.is_dir():
        folder.mkdir()
        (folder / ".gitignore").write_text("*\n")
    return folder


def recall(folder: Path) -> Memory:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        memory = msgspec.json.decode((folder / FOLDER / "progress.json").read_bytes(), type=Memory)
        if memory.version == VERSION:
            return memory
    return Memory()


def keep(folder: Path, memory: Memory) -> None:
    with suppress(OSError):  # in a read-only folder, checking still works
        path = own_folder(folder) / "progress.json"
        with written_whole(path) as draft:
            draft.write_bytes(msgspec.json.encode(memory))


def note_outcome(folder: Path, submission: Submission, passed: bool) -> None:
    memory = recall(folder)
    if passed:
        memory.finished = submission.name
        memory.fingerprints = {name: fingerprint(folder / name) for name in (SPEC_FILE, KEY_FILE)}
        memory.fingerprints |= {name: sha256(data).hexdigest() for name, data in submission.files.items()}
    elif memory.finished == submission.name:
        memory.finished, memory.fingerprints = "", {}
    else:
        return
    keep(folder, memory)


def finished_file(folder: Path) -> Path | None:
    """The file that passed here, if nothing has changed since."""
    memory = recall(folder)
    unchanged = all(fingerprint(folder / name) == known for name, known in memory.fingerprints.items())
    return folder / memory.finished if memory.finished and unchanged else None


def fingerprint(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
