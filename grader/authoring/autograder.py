"""The zip that Gradescope builds its autograder from. It holds the solution, so it is for staff alone."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile
from grader.authoring.folders import private_files, template, write_files
from grader.authoring.wheel import wheel, zipped
from grader.exercise import KEY_FILE, Exercise


class Seed(msgspec.Struct, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**53)]
    version: Literal[1] = 1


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
        "seed": str(class_seed(seed_path(exercise, folder))).encode(),
        **{f"exercise/{name}": content for name, content in private_files(exercise).items()},
    }
    name = f"{exercise.name}-autograder.zip"
    write_files(folder, {name: zipped(files)})
    return folder / name


def seed_path(exercise: Exercise, folder: Path) -> Path:
    """With the solution, unless that is public."""
    assert exercise.staff
    return folder / f"{exercise.name}-seed.yaml" if exercise.built_in else exercise.staff / "seed.yaml"


def class_seed(path: Path) -> int:
    """Drawn once and kept, so that a corrected autograder gives the class the same hidden inputs."""
    if not path.exists():
        write_files(path.parent, {path.name: f"version: 1\nseed: {secrets.randbits(52)}\n".encode()})
    return YamlFile(path).read(Seed).seed
