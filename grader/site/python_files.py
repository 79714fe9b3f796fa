"""The zips that the browser's Python unpacks."""

from grader.exercise.load import Exercise
from grader.site.parts import PYODIDE, Parts
from grader.student.wheel import files_under, package_files, zipped

RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]


def python_files(exercises: list[Exercise], parts: Parts) -> dict[str, bytes]:
    """The site's files under python/."""
    files = {f"python/{name}": (parts.npm / PYODIDE / name).read_bytes() for name in RUNTIME}
    libraries = files_under(parts.libraries, ".")
    files["python/libraries.zip"] = zipped({name: libraries[name] for name in libraries if "linux" not in name})
    files["python/gdlab.zip"] = zipped(package_files(any(exercise.built_in for exercise in exercises)))
    return files
