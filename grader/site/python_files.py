"""The site's Python: Pyodide, and the zips that it unpacks.

Modules are compiled here, once, by that same Pyodide under Node. A browser then imports them in half the time.
"""

import shutil
import subprocess
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import msgspec

from gdlab.errors import InputError
from grader.authoring.bundle import stored_key
from grader.authoring.folders import all_files, student_files
from grader.browser.course import EXERCISES
from grader.browser.host import LATE_PACKAGES
from grader.exercise.load import KEY_FILE, Exercise
from grader.site.parts import GET_NPM, NPM_VERSIONS, PYODIDE, PYTHON_VERSION, Parts, cached
from grader.student.wheel import digest, files_under, package_files, zipped

RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "package.json"]
COMPILER = Path(__file__).with_name("compile.mjs")
STANDARD_LIBRARY = "python_stdlib.zip"
SITE_PACKAGES = f"/lib/python{PYTHON_VERSION}/site-packages"

# What a browser has no use for.
UNUSED_FOLDERS = {"tests", "benchmarks", "bin", "share", "include", "f2py", "_pyinstaller"}
UNUSED_SUFFIXES = (".pyi", ".pxd", ".pyx", ".a", "-linux-gnu.so")
UNUSED_PACKAGES = ("gdlab/cli/", "grader/authoring/", "grader/built-in/", "grader/classroom/", "grader/site/")


def python_files(exercises: list[Exercise], parts: Parts) -> dict[str, bytes]:
    """The site's files under python/."""
    files = {name: (parts.npm / PYODIDE / name).read_bytes() for name in RUNTIME}
    files |= library_zips(parts)
    files["gdlab.zip"] = gdlab_zip(parts)
    files["exercises.zip"] = zipped(exercise_files(exercises))
    return {f"python/{name}": content for name, content in files.items()}


def exercise_files(exercises: list[Exercise]) -> dict[str, bytes]:
    """A built-in exercise goes whole, since its solution is public. Any other goes as a bundle has it."""
    files = {}
    for exercise in exercises:
        if exercise.built_in:
            own_files = all_files(exercise)
        else:
            own_files = student_files(exercise) | {KEY_FILE: msgspec.json.encode(stored_key(exercise))}
        for name, content in own_files.items():
            if name in exercise.supplied or not name.endswith((".md", ".png")):  # the lesson is on the page
                files[f"{EXERCISES}/{exercise.name}/{name}"] = content
    return files


def library_zips(parts: Parts) -> dict[str, bytes]:
    """Python's own library, NumPy with the small ones, and SymPy, which the first check need not wait for."""

    def fill(folder: Path) -> None:
        with zipfile.ZipFile(parts.npm / PYODIDE / STANDARD_LIBRARY) as archive:
            standard = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
        libraries = {name: content for name, content in files_under(parts.libraries, ".").items() if is_used(name)}
        algebra = {name: libraries.pop(name) for name in list(libraries) if name.startswith(LATE_PACKAGES)}
        for name, files in {STANDARD_LIBRARY: standard, "libraries.zip": libraries, "algebra.zip": algebra}.items():
            place = "/lib/python" if files is standard else SITE_PACKAGES
            (folder / name).write_bytes(compiled_zip(files, place, parts))

    recipe = [parts.libraries.name, sorted(UNUSED_FOLDERS), UNUSED_SUFFIXES]
    return files_under(cached("libraries", compiler_recipe(recipe), fill), ".")


def is_used(name: str) -> bool:
    """Whether a library's file goes into the site. Its licences do, wherever they lie."""
    path = PurePosixPath(name)
    if ".dist-info/" in name or path.name.startswith("LICENSE"):
        return True
    return UNUSED_FOLDERS.isdisjoint(path.parts[:-1]) and not name.endswith(UNUSED_SUFFIXES)


def gdlab_zip(parts: Parts) -> bytes:
    files = package_files(with_solutions=False)
    files = {name: content for name, content in files.items() if not name.startswith(UNUSED_PACKAGES)}

    def fill(folder: Path) -> None:
        (folder / "gdlab.zip").write_bytes(compiled_zip(files, SITE_PACKAGES, parts))

    recipe = {name: digest(content) for name, content in files.items()}
    return (cached("gdlab", compiler_recipe(recipe), fill) / "gdlab.zip").read_bytes()


def compiler_recipe(inputs: object) -> bytes:
    return repr([NPM_VERSIONS[PYODIDE], COMPILER.read_bytes(), inputs]).encode()


def compiled_zip(files: Mapping[str, bytes], place: str, parts: Parts) -> bytes:
    """A zip of these files, with each module compiled. `place` is the folder that a traceback will name."""
    node = shutil.which("node")
    if node is None:
        raise InputError("Building a site needs npm and node, and node is not on PATH.", GET_NPM)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "files.zip")
        path.write_bytes(zipped(files))
        pyodide = (parts.npm / PYODIDE / "pyodide.mjs").resolve().as_uri()
        done = subprocess.run([node, COMPILER, pyodide, path, place], capture_output=True, text=True, errors="replace")
        if done.returncode:
            cause = f"node could not compile the site's Python:\n{done.stderr.strip()[-500:]}"
            raise InputError(cause, GET_NPM)
        return path.read_bytes()
