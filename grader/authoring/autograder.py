"""The zip that Gradescope builds its autograder from. It holds the solution, so it is for staff alone."""

from pathlib import Path

from gdlab.errors import InputError
from grader.authoring.folders import private_files, template, write_files
from grader.exercise.load import KEY_FILE, Exercise
from grader.student.wheel import wheel, zipped


def write_autograder(exercise: Exercise, folder: Path) -> Path:
    for bundle in (folder.resolve(), *folder.resolve().parents):
        if (bundle / KEY_FILE).exists() and (bundle / "exercise.yaml").exists():
            raise InputError(
                f"{bundle} is for students, and the autograder holds the solution.", "Name another folder with --out."
            )
    wheel_name, wheel_content = wheel()
    files = {
        "setup.sh": template("setup.sh", wheel=wheel_name),
        "run_autograder": template("run_autograder"),
        wheel_name: wheel_content,
        "seed": str(exercise.seed).encode(),
        **{f"exercise/{name}": content for name, content in private_files(exercise).items()},
    }
    name = f"{exercise.name}-autograder.zip"
    write_files(folder, {name: zipped(files)})
    return folder / name
