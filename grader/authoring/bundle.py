"""The folder that students get. It holds results to check against, and nothing that made them."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from gdlab.errors import InputError
from grader.authoring.bench import Bench
from grader.authoring.folders import REQUIREMENTS, student_files, template, write_files
from grader.exercise.load import KEY_FILE, Exercise
from grader.exercise.spec import Change, Mistake
from grader.exercise.stored_key import StoredKey, cases_digest
from grader.student.notebooks import notebook_for
from grader.student.wheel import build_wheel, digest


def write_bundle(exercise: Exercise, folder: Path) -> list[str]:
    """Returns the names of the files written."""
    stale = earlier_release(folder)
    wheel_name, wheel_content = build_wheel()
    files = student_files(exercise)
    # The notebook is written first: until one is worked on, `gdlab check` takes the newer of it and the script.
    files = {f"{exercise.name}.ipynb": notebook(exercise, files), wheel_name: wheel_content, **files}
    packages = f"{wheel_name} -r {REQUIREMENTS}" if REQUIREMENTS in files else wheel_name
    files["INSTALL.md"] = template("install.md", name=exercise.name, packages=packages)

    key = stored_key(exercise)
    key.files = {name: digest(content) for name, content in files.items()}
    files[KEY_FILE] = msgspec.json.encode(key)
    for path in stale:
        path.unlink()
    write_files(folder, files)
    return sorted(files)


def notebook(exercise: Exercise, files: dict[str, bytes]) -> bytes:
    """Made from a folder with only the students' files, because it asks for what lies beside the starter."""
    with TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        cells = notebook_for(replace(exercise, folder=Path(folder)))
    return msgspec.json.format(msgspec.json.encode(cells), indent=1)


def earlier_release(folder: Path) -> list[Path]:
    """The files to replace. Any other file could be someone's work, or be handed out by accident."""
    try:
        released = msgspec.json.decode((folder / KEY_FILE).read_bytes(), type=StoredKey).files
    except (OSError, msgspec.MsgspecError):
        released = {}
    paths = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_dir() or any(part.startswith((".", "__pycache__")) for part in name.parts):
            continue
        if not released or (name != Path(KEY_FILE) and released.get(name.as_posix()) != digest(path.read_bytes())):
            raise InputError(
                f"{path} is not as a release left it, so it may be someone's work.",
                "Move it away, or name a new folder with --out.",
            )
        paths.append(path)
    return paths


def stored_key(exercise: Exercise) -> StoredKey:
    with Bench(exercise) as bench:
        mistakes = {name: blanked(mistake) for name, mistake in bench.key.mistakes.items()}
        stored = StoredKey(spec=cases_digest(exercise.spec), mistakes=mistakes, builds_on=bench.key.builds_on)
        for entry in bench.grader.reference.bundle_entries():
            stored.add(entry)
    return stored


def blanked(mistake: Mistake) -> Mistake:
    """Each change quotes the solution. Students need only where it is made, and in how many ways."""
    changes = [Change(task=c.task, new="" if isinstance(c.new, str) else [""] * len(c.new)) for c in mistake.changes]
    return msgspec.structs.replace(mistake, changes=changes)
