"""The worked labs. Each is a YAML file in this folder: its data and its settings."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from gdlab.core.scales import Scale
from gdlab.errors import InputError
from gdlab.optimizer.fit import fit
from gdlab.trace import Trace
from gdlab.trace.records import CostHistory
from gdlab.yamlfile import YamlFile, suggest

FOLDER = Path(__file__).parent


class Lab(Struct, forbid_unknown_fields=True):
    """What a lab's file holds. Each field is an argument of `fit`."""

    features: list[str]
    target: str
    X: list[list[float]]
    y: list[float]
    scale: bool
    start: Literal["zeros"] | list[float]
    alpha: float
    iterations: int
    convention: Scale
    cost_history: CostHistory
    notes: list[str] = []


def lab_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def lab_settings(name: str) -> dict[str, Any]:
    """The arguments of `fit` that run a lab."""
    names = lab_names()
    if name not in names:
        raise InputError(f"There is no lab called {name!r}.", suggest(name, names))
    lab = YamlFile(FOLDER / f"{name}.yaml").read(Lab)
    return {"name": name, **asdict(lab)}


def run_lab(name: str, **changes: Any) -> Trace:
    """Run a lab as its sheet says, or with some of `fit`'s options changed.

    >>> round(run_lab("housing").mse, 4)
    60.686
    """
    settings = lab_settings(name) | changes
    return fit(**settings)
