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
from grader.student.wheel import build_wheel, digest, is_hidden_or_cached


def write_bundle(exercise: Exercise, folder: Path) -> list[str]:
    """Write the bundle, in place of any earlier release in the folder. Returns the files' names."""
    stale = earlier_release(folder)
    files = bundle_files(exercise)
    key = stored_key(exercise)
    key.files = {name: digest(content) for name, content in files.items()}
    files[KEY_FILE] = msgspec.json.encode(key)
    for path in stale:
        path.unlink()
    write_files(folder, files)
    return sorted(files)


def bundle_files(exercise: Exercise) -> dict[str, bytes]:
    """All but the answer key, in the order to write them."""
    wheel_name, wheel = build_wheel()
    handed_out = student_files(exercise)
    packages = wheel_name
    if uses_pandas(exercise, handed_out):
        packages += " pandas"
    if REQUIREMENTS in handed_out:
        packages += f" -r {REQUIREMENTS}"
    # The notebook is written first: until one is worked on, `gdlab check` takes the newer of it and the script.
    return {
        f"{exercise.name}.ipynb": notebook_file(exercise, handed_out),
        wheel_name: wheel,
        **handed_out,
        "INSTALL.md": template("install.md", name=exercise.name, packages=packages),
    }


def uses_pandas(exercise: Exercise, handed_out: dict[str, bytes]) -> bool:
    """Whether a case is a table, or the lesson, the starter or the solution speaks of pandas."""
    solution = exercise.solution.path.read_bytes() if exercise.solution else b""
    return exercise.has_tables or any(b"pandas" in content for content in [solution, *handed_out.values()])


def notebook_file(exercise: Exercise, files: dict[str, bytes]) -> bytes:
    """The bundle's notebook. It asks for what lies beside the starter, so it is made among these files alone."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, files)
        notebook = notebook_for(replace(exercise, folder=folder))
    text = msgspec.json.encode(notebook)
    return msgspec.json.format(text, indent=1)


def earlier_release(folder: Path) -> list[Path]:
    """The files to replace. Any other is refused: it could be someone's work, or be handed out by accident."""
    digests = released_digests(folder)
    paths = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_dir() or is_hidden_or_cached(name):
            continue
        if not is_as_released(path, name.as_posix(), digests):
            raise InputError(
                f"{path} is not as a release left it, so it may be someone's work.",
                "Move it away, or name a new folder with --out.",
            )
        paths.append(path)
    return paths


def released_digests(folder: Path) -> dict[str, str]:
    """The digest of each file, as an earlier release noted it in key.json. Empty if there was none."""
    try:
        content = (folder / KEY_FILE).read_bytes()
        key = msgspec.json.decode(content, type=StoredKey)
    except (OSError, msgspec.MsgspecError):
        return {}
    return key.files


def is_as_released(path: Path, name: str, digests: dict[str, str]) -> bool:
    if not digests:
        return False
    if name == KEY_FILE:  # it cannot hold its own digest
        return True
    return digests.get(name) == digest(path.read_bytes())


def stored_key(exercise: Exercise) -> StoredKey:
    """The answer key, worked out in advance for the visible cases."""
    with Bench(exercise) as bench:
        key = bench.key
        mistakes = {name: without_code(mistake) for name, mistake in key.mistakes.items()}
        stored = StoredKey(
            spec=cases_digest(exercise.spec),
            mistakes=mistakes,
            builds_on=key.builds_on,
        )
        for entry in bench.grader.reference.bundle_entries():
            stored.add(entry)
    return stored


def without_code(mistake: Mistake) -> Mistake:
    """A mistake with its changes blanked, since they quote the solution. Their tasks and their number stay."""
    changes = []
    for change in mistake.changes:
        blank = "" if isinstance(change.new, str) else [""] * len(change.new)
        changes.append(Change(task=change.task, new=blank))
    return msgspec.structs.replace(mistake, changes=changes)
