"""What intake must know of an exercise, to tell the answer from a student's other files."""

from pathlib import PurePosixPath

from msgspec import Struct

from grader.exercise.load import Exercise


class WantedAnswer(Struct, frozen=True):
    """The file that students were asked to hand in."""

    file: str
    functions: frozenset[str]
    variables: frozenset[str] = frozenset()
    starter: bytes = b""
    script: bool = False  # its names are the student's own, so any file with a loop could be it

    @property
    def stem(self) -> str:
        """The file's name in lower case, less its suffix."""
        return PurePosixPath(self.file).stem.casefold()

    @property
    def names(self) -> frozenset[str]:
        """Every name that a finished answer defines."""
        return self.functions | self.variables


def wanted_by(exercise: Exercise) -> WantedAnswer:
    functions = set()
    variables: set[str] = set()
    for name, task in exercise.spec.tasks.items():
        if task.is_function:
            functions.add(name.partition(".")[0])  # of a method, its class
        variables.update(task.variables)
    starter = exercise.folder / exercise.file
    return WantedAnswer(
        exercise.file,
        functions=frozenset(functions),
        variables=frozenset(variables),
        starter=starter.read_bytes() if starter.exists() else b"",
        script=exercise.spec.is_script,
    )
