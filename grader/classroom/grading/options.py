"""What staff asked `gdlab grade` to do. docs/grading.md says what each option means."""

from pathlib import Path

from msgspec import Struct


class GradeOptions(Struct, frozen=True):
    """The command's arguments and options, other than the exercise."""

    submissions: Path
    out: Path
    jobs: int
    only: str | None = None
    pattern: str | None = None
    overrides: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    id_column: str | None = None
    seed: int | None = None
    remove: tuple[str, ...] = ()
    remove_absent: bool = False
    same_exercise: bool = False
    unconfined: bool = False
