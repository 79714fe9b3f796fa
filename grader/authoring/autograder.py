"""The zip that Gradescope builds its autograder from. It holds the solution, so it is for staff alone."""

from pathlib import Path

from gdlab.errors import InputError
from grader.authoring.folders import all_files, template, write_files
from grader.exercise.load import KEY_FILE, SPEC_FILE, Exercise
from grader.student.wheel import build_wheel, zipped


def write_autograder(exercise: Exercise, folder: Path) -> Path:
    """Write the zip into a folder, and return its path."""
    require_outside_bundles(folder)
    wheel_name, wheel = build_wheel()
    files = {
        "setup.sh": template("setup.sh", wheel=wheel_name),
        "run_autograder": template("run_autograder"),
        wheel_name: wheel,
        "seed": str(exercise.seed).encode(),
    }
    for name, content in all_files(exercise).items():
        files[f"exercise/{name}"] = content
    zip_name = f"{exercise.name}-autograder.zip"
    write_files(folder, {zip_name: zipped(files)})
    return folder / zip_name


def require_outside_bundles(folder: Path) -> None:
    """Refuse a folder that is, or lies in, one that students get."""
    folder = folder.resolve()
    for place in (folder, *folder.parents):
        if (place / KEY_FILE).exists() and (place / SPEC_FILE).exists():
            raise InputError(
                f"{place} is for students, and the autograder holds the solution.", "Name another folder with --out."
            )
