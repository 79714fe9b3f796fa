"""The worked labs. Each is a YAML file in this folder: its data and its settings."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from gdlab.errors import InputError
from gdlab.model import Convention
from gdlab.optimizer.fit import fit
from gdlab.trace import Trace
from gdlab.yamlfile import YamlFile, suggest

FOLDER = Path(__file__).parent


class Lab(Struct, forbid_unknown_fields=True):
    features: list[str]
    target: str
    X: list[list[float]]
    y: list[float]
    scale: bool
    start: Literal["zeros"] | list[float]
    alpha: float
    iterations: int
    convention: Convention
    cost_history: Literal["before", "after", "none"]
    notes: list[str] = []


def lab_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def lab_settings(name: str) -> dict[str, Any]:
    """The arguments of `fit` that run a lab."""
    if name not in lab_names():
        raise InputError(f"There is no lab called {name!r}.", suggest(name, lab_names()))
    return {"name": name, **asdict(YamlFile(FOLDER / f"{name}.yaml").read(Lab))}


def run_lab(name: str, **changes: Any) -> Trace:
    """Run a lab as its sheet says, or with some of `fit`'s options changed.

    >>> round(run_lab("housing").mse, 4)
    60.686
    """
    return fit(**{**lab_settings(name), **changes})
