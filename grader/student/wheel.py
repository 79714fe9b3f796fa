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
UNIX = 3  # as a zip names the system that made it
EXECUTABLE_MODE = 0o100755
PLAIN_MODE = 0o100644


def build_wheel(with_solutions: bool = False) -> tuple[str, bytes]:
    """The wheel's file name and content."""
    files = package_files(with_solutions)
    installed = distribution("gdlab")
    stem = f"gdlab-{installed.version}"
    for name in ("METADATA", "entry_points.txt"):
        text = installed.read_text(name) or ""
        files[f"{stem}.dist-info/{name}"] = text.encode()
    files[f"{stem}.dist-info/WHEEL"] = WHEEL

    record_path = f"{stem}.dist-info/RECORD"
    record = ""
    for path, content in files.items():
        record += f"{path},sha256={digest(content)},{len(content)}\n"
    record += f"{record_path},,\n"
    files[record_path] = record.encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def package_files(with_solutions: bool) -> dict[str, bytes]:
    """Both packages. The built-in exercises cannot be graded without their solutions, so they go only with those."""
    files = {}
    for path, content in files_under(ROOT, "gdlab", "grader").items():
        if not path.startswith(f"{BUILT_IN}/"):
            files[path] = content
    course = {"README.txt": NO_COURSE}
    if with_solutions:
        course = files_under(COURSE, "exercises", "solutions")
    for path, content in course.items():
        files[f"{BUILT_IN}/{path}"] = content
    return files


def files_under(root: Path, *folders: str) -> dict[str, bytes]:
    """The files in these folders, by their paths from the root."""
    files = {}
    for folder in folders:
        paths = (root / folder).rglob("*")
        for path in sorted(paths):
            name = path.relative_to(root)
            if path.is_file() and not is_hidden_or_cached(name):
                files[name.as_posix()] = path.read_bytes()
    return files


def is_hidden_or_cached(path: Path) -> bool:
    return any(part.startswith((".", "__pycache__")) for part in path.parts)


def digest(content: bytes) -> str:
    """SHA-256, written as a wheel writes it."""
    sha256 = hashlib.sha256(content).digest()
    text = base64.urlsafe_b64encode(sha256).decode()
    return text.rstrip("=")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files. The same files give the same bytes, on any day. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = UNIX  # or the mode would be ignored
            mode = EXECUTABLE_MODE if content.startswith(b"#!") else PLAIN_MODE
            entry.external_attr = mode << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
