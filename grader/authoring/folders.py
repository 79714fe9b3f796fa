"""An exercise as files: those that students may have, and those that staff keep."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from gdlab.text import decode
from grader.authoring.starter import solution_of, starter_of
from grader.exercise.load import SPEC_FILE, STAFF_YAML, Exercise

TEMPLATES = Path(__file__).with_name("templates")
REQUIREMENTS = "requirements.txt"
PICTURE = re.compile(r"""(?:\]\(|src=["'])([^()"'\s]+\.(?:png|jpe?g|gif|svg))""", re.IGNORECASE)


def student_files(exercise: Exercise) -> dict[str, bytes]:
    """Named one by one, so that a draft left in the folder is never handed out."""
    files = existing(exercise.folder, SPEC_FILE, "README.md", REQUIREMENTS)
    for link in PICTURE.findall(decode(files.get("README.md", b""))):
        path = (exercise.folder / unquote(link)).resolve()
        if path.is_relative_to(exercise.folder) and exercise.staff not in path.parents:
            files |= existing(exercise.folder, path.relative_to(exercise.folder).as_posix())
    return {**files, exercise.file: starter_of(exercise).encode()}


def private_files(exercise: Exercise) -> dict[str, bytes]:
    """The whole exercise, with the staff's files in solution/."""
    staff = existing(solution_of(exercise).path.parent, exercise.file, *STAFF_YAML)
    return student_files(exercise) | {f"solution/{name}": content for name, content in staff.items()}


def existing(folder: Path, *names: str) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def template(file: str, **words: str) -> bytes:
    """With each {{word}} filled in, and with Unix line ends however it was checked out."""
    text = (TEMPLATES / file).read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda found: words[found[1]], text).encode()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
