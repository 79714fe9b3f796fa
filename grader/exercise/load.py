"""Find an exercise's files and read them into one record."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from gdlab.errors import InputError, require_readable_format
from gdlab.text import decode
from gdlab.yamlfile import YamlFile, suggest
from grader.exercise.call_checks import check_calls
from grader.exercise.solution import Solution
from grader.exercise.spec import VERSION, Case, Hidden, Mistake, Mistakes, Seed, Spec
from grader.exercise.spec_checks import check_case_points, check_cases, check_mistakes, check_tasks, manual_points
from grader.exercise.supplied import read_checks, read_supplied, read_tables

SPEC_FILE = "exercise.yaml"
KEY_FILE = "key.json"  # in a student bundle, in place of the solution
HIDDEN_FILE = "hidden.yaml"
MISTAKES_FILE = "mistakes.yaml"
SEED_FILE = "seed.yaml"

STAFF_YAML = [HIDDEN_FILE, MISTAKES_FILE, SEED_FILE]

# An installed gdlab carries exercises/ and solutions/ inside this package; a checkout has them beside it.
PACKAGED = Path(__file__).resolve().parents[1] / "built-in"
COURSE = PACKAGED if PACKAGED.is_dir() else PACKAGED.parents[1]

Document = TypeVar("Document", Spec, Hidden, Mistakes, Seed)


@dataclass(frozen=True)
class Exercise:
    """All that an exercise's files say, checked."""

    spec: Spec
    folder: Path  # what students get
    staff: Path | None  # the solution, hidden cases and known mistakes
    solution: Solution | None
    hidden: dict[str, Case]
    mistakes: dict[str, Mistake]
    digest: str  # changes when anything that decides a grade does
    seed: int = 0  # of the hidden inputs. It belongs to the exercise, so that a file gets one mark everywhere
    supplied: dict[str, bytes] = field(default_factory=dict)  # the content of its `files`, by path
    tables: dict[str, bytes] = field(default_factory=dict)  # and of those that its cases read
    checks: str = ""  # the text of checks.py
    manual: dict[str, float] = field(default_factory=dict)  # the points of the tasks that staff mark. `spec` lacks them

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
        return sum(self.points.values())

    @property
    def points(self) -> dict[str, float]:
        """The points of each task that is not optional, the manual ones last."""
        tasks = self.spec.tasks.items()
        return {name: task.points for name, task in tasks if not task.optional} | self.manual

    @property
    def automatic_part(self) -> "Exercise":
        return replace(self, manual={})

    @property
    def has_tables(self) -> bool:
        inputs = [value for case in (self.spec.cases | self.hidden).values() for value in case.inputs.values()]
        return any(getattr(value, "table", None) is not None for value in inputs)

    @property
    def built_in(self) -> bool:
        """Whether the solution ships with gdlab, and so is public."""
        if self.staff is None:
            return False
        return self.staff.parent == COURSE / "solutions"


def error_in(exercise: Exercise, keys: list[str], cause: str, remedy: str) -> InputError:
    """An error that says where these keys are in exercise.yaml."""
    return YamlFile(exercise.folder / SPEC_FILE).error(keys, cause, remedy)


def built_in_names() -> list[str]:
    specs = COURSE.glob(f"exercises/*/{SPEC_FILE}")
    return sorted(path.parent.name for path in specs)


def built_in_spec(name: str) -> Path:
    return COURSE / "exercises" / name / SPEC_FILE


def built_in_staff(name: str) -> Path:
    return COURSE / "solutions" / name


def find_exercise(name: str | Path) -> Exercise:
    """Load an exercise by the path of its folder or its exercise.yaml, or by a built-in name."""
    path = Path(name)
    if path.is_file() and path.suffix in (".yaml", ".yml"):
        return load_exercise(path.resolve())

    # A bare built-in name always means the built-in: a folder of that name may be a student's to edit.
    built_in_name = name.replace("-", "_") if isinstance(name, str) else ""
    if built_in_name in built_in_names():
        if (path / "solution").is_dir():
            raise InputError(
                f"{name!r} is both a built-in exercise and a folder here.",
                f"Write ./{name} for the folder, or work from another folder for the built-in.",
            )
        return load_exercise(built_in_spec(built_in_name))

    if (path / SPEC_FILE).is_file():
        return load_exercise(path.resolve() / SPEC_FILE)
    choices = ", ".join(built_in_names()) or "none, in this copy"
    raise InputError(
        f"There is no exercise called {str(name)!r}.",
        f"Give a folder that holds {SPEC_FILE}. Built in: {choices}.",
    )


def staff_folder(spec_path: Path, name: str) -> Path | None:
    """The folder with an exercise's solution: inside it, in solutions/ beside exercises/, or in the package."""
    folder = spec_path.parent
    inside = folder / "solution"
    if inside.is_dir():
        return inside
    beside = folder.parent.parent / "solutions" / folder.name
    if folder.parent.name == "exercises" and beside.is_dir():
        return beside

    # `gdlab start` copies no solutions. Its copies are checked with those in the package.
    original = built_in_spec(name)
    packaged = built_in_staff(name)
    is_bundle = (folder / KEY_FILE).exists()
    if is_bundle or not original.is_file() or not packaged.is_dir():
        return None
    return packaged if is_copy_of(original, spec_path) else None


def is_copy_of(original: Path, path: Path) -> bool:
    """Whether a spec has the original's tasks and cases, but for cases added since a student started the course."""
    _, built_in = read_document(original, Spec)
    _, copy = read_document(path, Spec)
    if copy.id or list(copy.tasks) != list(built_in.tasks):
        return False
    for name, case in copy.cases.items():
        original_case = built_in.cases.get(name)
        if repr(case) != repr(original_case):  # as text, since NaN does not equal itself
            return False
    return True


def read_document(path: Path, record: type[Document]) -> tuple[YamlFile, Document]:
    """A YAML file, which can say where an error is, and the record that it holds."""
    file = YamlFile(path)
    version = None
    if isinstance(file.value, dict):
        version = file.value.get("version")
    require_readable_format(path, version, VERSION)
    return file, file.read(record)


def load_exercise(path: Path) -> Exercise:
    """Read and check an exercise.yaml, and the staff's files if they are there."""
    folder = path.parent
    file, spec = read_document(path, Spec)
    staff = staff_folder(path, spec.name)
    if staff == built_in_staff(spec.name):  # a copy may be older than the solution's cases
        path = built_in_spec(spec.name)
        file, spec = read_document(path, Spec)
    manual = manual_points(file, spec)
    spec = spec.automatic_part
    check_tasks(file, spec)
    check_cases(file, spec, spec.cases)

    supplied = read_supplied(file, spec, staff)
    tables = read_tables(file, spec.cases, [path.parent])
    checks = read_checks(file, spec)

    public_files = [path, path.with_name(KEY_FILE)]
    other_contents = [*supplied.values(), *tables.values(), *([checks.encode()] if checks else [])]
    if staff is None:
        check_calls(file, spec, None)
        digest = digest_of(public_files, other_contents)
        return Exercise(spec, folder, None, None, {}, {}, digest, 0, supplied, tables, checks, manual)

    refuse_stray_yaml(staff)
    solution_path = staff / f"{spec.name}.py"
    hidden_path = staff / HIDDEN_FILE
    mistakes_path = staff / MISTAKES_FILE
    solution = read_solution(solution_path)
    check_calls(file, spec, solution)
    hidden, hidden_tables = read_hidden_cases(hidden_path, spec, folder, tables)
    check_case_points(file, spec, spec.cases | hidden)
    mistakes = read_mistakes(mistakes_path, spec, solution)
    seed = read_seed(staff / SEED_FILE)
    digest = digest_of(
        [*public_files, solution_path, hidden_path, mistakes_path], [*other_contents, *hidden_tables.values()]
    )
    return Exercise(
        spec, folder, staff, solution, hidden, mistakes, digest, seed, supplied, tables | hidden_tables, checks, manual
    )


def refuse_stray_yaml(staff: Path) -> None:
    """Refuse a YAML file of another name. A misspelt hidden.yaml must not pass for having no hidden cases."""
    for pattern in ("*.y*ml", "*.y*ml.txt"):
        for path in staff.glob(pattern):
            if path.name in STAFF_YAML or path.name.startswith("."):
                continue
            suggestion = suggest(path.name, STAFF_YAML)
            raise InputError(f"{path} would be ignored.", f"Rename or move it. {suggestion}")


def read_solution(path: Path) -> Solution:
    if not path.is_file():
        raise InputError(f"{path.parent} has no {path.name}.", "Name the solution after the exercise.")
    text = decode(path.read_bytes())
    return Solution(text, path)


def read_hidden_cases(
    path: Path, spec: Spec, folder: Path, visible_tables: dict[str, bytes]
) -> tuple[dict[str, Case], dict[str, bytes]]:
    """The cases, and their own tables. Those lie beside hidden.yaml, or else beside exercise.yaml."""
    if not path.exists():
        return {}, {}
    file, document = read_document(path, Hidden)
    check_cases(file, spec, document.cases)
    tables = read_tables(file, document.cases, [path.parent, folder])
    for name in tables.keys() & visible_tables.keys():
        if tables[name] != visible_tables[name]:
            raise file.error(["cases"], f"a visible case reads another `{name}`.", "Rename the one beside this file.")
    return document.cases, {name: tables[name] for name in tables if name not in visible_tables}


def read_mistakes(path: Path, spec: Spec, solution: Solution) -> dict[str, Mistake]:
    if not path.exists():
        return {}
    file, document = read_document(path, Mistakes)
    check_mistakes(file, spec, document.mistakes, solution)
    return document.mistakes


def read_seed(path: Path) -> int:
    if not path.exists():
        return 0
    _, document = read_document(path, Seed)
    return document.seed


def digest_of(paths: list[Path], other_contents: list[bytes]) -> str:
    """One hash of those of the files that exist, and of the other contents."""
    contents = [path.read_bytes() for path in paths if path.exists()] + other_contents
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
