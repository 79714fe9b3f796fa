"""Find an exercise's files and read them into one record."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from gdlab.errors import InputError, require_readable_format
from gdlab.text import decode
from gdlab.yamlfile import YamlFile, suggest
from grader.exercise.solution import Solution
from grader.exercise.spec import VERSION, Case, Hidden, Mistake, Mistakes, Seed, Spec
from grader.exercise.spec_checks import check_cases, check_mistakes, check_tasks

SPEC_FILE = "exercise.yaml"
KEY_FILE = "key.json"  # in a student bundle, in place of the solution
SEED_FILE = "seed.yaml"

STAFF_YAML = ["hidden.yaml", "mistakes.yaml", SEED_FILE]

# An installed gdlab carries exercises/ and solutions/ inside this package; a checkout has them beside it.
PACKAGED = Path(__file__).resolve().parents[1] / "built-in"
COURSE = PACKAGED if PACKAGED.is_dir() else PACKAGED.parents[1]

Document = TypeVar("Document", Spec, Hidden, Mistakes, Seed)


@dataclass(frozen=True)
class Exercise:
    spec: Spec
    folder: Path  # what students get
    staff: Path | None  # the solution, hidden cases and known mistakes
    solution: Solution | None
    hidden: dict[str, Case]
    mistakes: dict[str, Mistake]
    digest: str  # changes when anything that decides a grade does
    seed: int = 0  # of the hidden inputs. It belongs to the exercise, so that a file gets one mark everywhere

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def title(self) -> str:
        return self.spec.title or self.name

    @property
    def file(self) -> str:
        return f"{self.name}.py"

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.spec.tasks.values() if not task.optional)

    @property
    def built_in(self) -> bool:
        """Whether the solution ships with gdlab, and so is public."""
        return self.staff is not None and self.staff.parent == COURSE / "solutions"


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in COURSE.glob(f"exercises/*/{SPEC_FILE}"))


def find_exercise(name: str | Path) -> Exercise:
    """By the path of its folder or its exercise.yaml, or by a built-in name."""
    path = Path(name)
    if path.is_file() and path.suffix in (".yaml", ".yml"):
        return load_exercise(path.resolve())
    # A bare built-in name always means the built-in: a folder of that name may be a student's to edit.
    if isinstance(name, str) and name.replace("-", "_") in built_in_names():
        if (path / "solution").is_dir():
            raise InputError(
                f"{name!r} is both a built-in exercise and a folder here.",
                f"Write ./{name} for the folder, or work from another folder for the built-in.",
            )
        return load_exercise(COURSE / "exercises" / name.replace("-", "_") / SPEC_FILE)
    if (path / SPEC_FILE).is_file():
        return load_exercise(path.resolve() / SPEC_FILE)
    raise InputError(
        f"There is no exercise called {str(name)!r}.",
        f"Give a folder that holds {SPEC_FILE}. Built in: {', '.join(built_in_names()) or 'none, in this copy'}.",
    )


def staff_folder(spec_path: Path, name: str) -> Path | None:
    folder = spec_path.parent
    for staff in (folder / "solution", folder.parent.parent / "solutions" / folder.name):
        if staff.is_dir() and (staff.name == "solution" or folder.parent.name == "exercises"):
            return staff
    # `gdlab start` copies no solutions. Its copies are checked with those in the package.
    original = COURSE / "exercises" / name / SPEC_FILE
    may_be_a_copy = original.is_file() and not (folder / KEY_FILE).exists() and (COURSE / "solutions" / name).is_dir()
    return COURSE / "solutions" / name if may_be_a_copy and is_copy_of(original, spec_path) else None


def is_copy_of(original: Path, path: Path) -> bool:
    """Whether it has the same tasks and cases, but for cases added since a student started the course."""
    built_in, copy = read_document(original, Spec)[1], read_document(path, Spec)[1]
    if copy.id or list(copy.tasks) != list(built_in.tasks):
        return False
    return all(repr(case) == repr(built_in.cases.get(name)) for name, case in copy.cases.items())  # as text, for NaN


def read_document(path: Path, record: type[Document]) -> tuple[YamlFile, Document]:
    file = YamlFile(path)
    require_readable_format(path, isinstance(file.value, dict) and file.value.get("version"), VERSION)
    return file, file.read(record)


def load_exercise(path: Path) -> Exercise:
    folder = path.parent
    file, spec = read_document(path, Spec)
    staff = staff_folder(path, spec.name)
    if staff == COURSE / "solutions" / spec.name:  # a copy may be older than the solution's cases
        path = COURSE / "exercises" / spec.name / SPEC_FILE
        file, spec = read_document(path, Spec)
    check_tasks(file, spec)
    check_cases(file, spec, spec.cases)
    solution, hidden, mistakes = None, Hidden(), Mistakes()
    read = [path, path.with_name(KEY_FILE)]
    if staff:
        solution_path, hidden_path, mistakes_path = (
            staff / n for n in (f"{spec.name}.py", "hidden.yaml", "mistakes.yaml")
        )
        read += [solution_path, hidden_path, mistakes_path]
        for stray in [
            *staff.glob("*.y*ml"),
            *staff.glob("*.y*ml.txt"),
        ]:  # a misspelt hidden.yaml must not pass for having no hidden cases
            if stray.name not in STAFF_YAML and not stray.name.startswith("."):
                raise InputError(f"{stray} would be ignored.", f"Rename or move it. {suggest(stray.name, STAFF_YAML)}")
        if not solution_path.is_file():
            raise InputError(f"{staff} has no {solution_path.name}.", "Name the solution after the exercise.")
        solution = Solution(decode(solution_path.read_bytes()), solution_path)
        if hidden_path.exists():
            hidden_file, hidden = read_document(hidden_path, Hidden)
            check_cases(hidden_file, spec, hidden.cases)
        if mistakes_path.exists():
            mistakes_file, mistakes = read_document(mistakes_path, Mistakes)
            check_mistakes(mistakes_file, spec, mistakes.mistakes, solution)
    seed = read_document(staff / SEED_FILE, Seed)[1].seed if staff and (staff / SEED_FILE).exists() else 0
    digest = hashlib.sha256(b"\0".join(part.read_bytes() for part in read if part.exists())).hexdigest()
    return Exercise(spec, folder, staff, solution, hidden.cases, mistakes.mistakes, digest, seed)
