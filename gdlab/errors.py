"""The one error that gdlab raises for input it cannot use."""


class InputError(ValueError):
    """What is wrong, and what to do about it. The command line prints both and exits with status 2."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}".strip()


def require_readable_format(path: object, version: object, newest: int) -> None:
    """Refuse a file whose format is newer than this gdlab. It may mean anything, so it is not guessed at."""
    if isinstance(version, int) and version > newest:
        cause = f"{path} is in format {version}; this gdlab reads up to {newest}."
        raise InputError(cause, "Upgrade gdlab.")
