"""A wheel of the gdlab that is running, made with no network, git or build tool.

A wheel is a zip of the packages, with their metadata and a list of digests.
"""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from grader.exercise.load import COURSE, PACKAGED

ROOT = PACKAGED.parents[1]  # holds both packages, whether gdlab is installed or a checkout
BUILT_IN = PACKAGED.relative_to(ROOT).as_posix()
WHEEL = b"Wheel-Version: 1.0\nGenerator: gdlab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
NO_COURSE = b"This gdlab came with an instructor's exercise. It has no built-in exercises or solutions.\n"


def build_wheel(folder: Path, with_solutions: bool = False) -> Path:
    name, content = wheel(with_solutions)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return folder / name


def wheel(with_solutions: bool = False) -> tuple[str, bytes]:
    """Its file name and content. Without their solutions the built-in exercises cannot be graded, so they go too."""
    files = files_under(ROOT, "gdlab", "grader")
    files = {path: content for path, content in files.items() if not path.startswith(f"{BUILT_IN}/")}
    course = files_under(COURSE, "exercises", "solutions") if with_solutions else {"README.txt": NO_COURSE}
    files |= {f"{BUILT_IN}/{path}": content for path, content in course.items()}

    installed = distribution("gdlab")
    stem = f"gdlab-{installed.version}"
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{path},sha256={digest(content)},{len(content)}\n" for path, content in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def files_under(root: Path, *folders: str) -> dict[str, bytes]:
    paths = (path.relative_to(root) for folder in folders for path in sorted((root / folder).rglob("*")))
    return {
        path.as_posix(): (root / path).read_bytes()
        for path in paths
        if (root / path).is_file() and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, on any day. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
