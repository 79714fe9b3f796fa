"""Learn linear regression by gradient descent.

>>> import gdlab
>>> trace = gdlab.fit([1, 2, 3], [300, 550, 760], alpha=0.1, iterations=100)
>>> trace[0].error
array([-300., -550., -760.])
"""

from importlib import import_module
from typing import Any

# Each name is imported when first used, so that `gdlab --help` waits for neither NumPy nor SymPy.
HOMES = {
    "fit": "gdlab.optimizer.fit",
    "run_lab": "gdlab.labs",
    "read_table": "gdlab.data.tables",
    "load": "gdlab.trace",
    "Trace": "gdlab.trace",
    "Step": "gdlab.trace",
    "diff": "gdlab.trace.compare",
    "plot_cost": "gdlab.replay.figures",
    "plot_fit": "gdlab.replay.figures",
    "plot_residuals": "gdlab.replay.figures",
    "plot_path": "gdlab.replay.figures",
    "plot_theta": "gdlab.replay.figures",
    "traced": "gdlab.capture.notebook",
    "load_ipython_extension": "gdlab.capture.notebook",
    "Recorder": "gdlab.capture.recorder",
    "derive": "gdlab.symbolic",
    "check_formula": "gdlab.symbolic",
    "InputError": "gdlab.errors",
}
__all__ = list(HOMES)


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'gdlab' has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
