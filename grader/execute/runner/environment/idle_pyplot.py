"""A pyplot that draws nothing: for a try of an edit, and for a Python that has no matplotlib, such as a browser's."""

import dis
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from operator import length_hint
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from grader.execute.runner.forbid import Trap, TrapImporter
from grader.execute.runner.patches import runner_patches

PACKAGES = ["matplotlib", "mpl_toolkits", "seaborn"]
USUAL_LENGTH = 10  # as of a list of colours
CAPTION_CALLS = ("title", "label", "text", "annotate", "legend")  # how the names of those that write on a plot end
STAR_NAMES = """
    annotate axhline axis axvline bar clf close colorbar contour contourf figure grid hist legend loglog plot savefig
    scatter semilogx semilogy show subplot subplots text tight_layout title xlabel xlim xscale xticks ylabel ylim
    yscale yticks
"""


@dataclass
class IdleUse:
    """What the code has asked of an idle pyplot."""

    was_called: bool = False
    captions: dict[str, None] = field(default_factory=dict)  # in order, and each just once


idle_use = IdleUse()


class IdlePyplot:
    """Takes the place of pyplot, and of any figure or axes, where nobody will look at the picture."""

    __array_ufunc__ = None  # so `array * self` comes here too

    def __init__(self, name: str = "", length: int = USUAL_LENGTH) -> None:
        self._idle_name = name
        self._idle_length = length

    def __getattr__(self, name: str) -> "IdlePyplot":
        if name.startswith("__"):
            raise AttributeError(name)
        return IdlePyplot(name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        idle_use.was_called = True
        texts = [*args, kwargs.get("label")] if self._idle_name.endswith(CAPTION_CALLS) else [kwargs.get("label")]
        idle_use.captions.update((text, None) for text in texts if isinstance(text, str))
        if self._idle_name == "subplots":
            return IdlePyplot(), idle_axes(*args, **kwargs)
        length = length_hint(args[0]) if args else 0
        return IdlePyplot(length=length or USUAL_LENGTH)  # such as a bar, or a colour, for each value

    def __iter__(self) -> Iterator["IdlePyplot"]:
        count = names_to_unpack(sys._getframe(1)) or self._idle_length
        return iter([self] * count)

    def __float__(self) -> float:
        return 0.0

    def __format__(self, style: str) -> str:
        return ""

    def __repr__(self) -> str:
        return "<not drawn>"

    def __exit__(self, *error: object) -> None:
        pass

    def _itself(self, *_: Any) -> "IdlePyplot":
        return self

    __enter__ = __getitem__ = __setitem__ = __neg__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = __rtruediv__ = _itself


def idle_axes(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> Any:
    """As many axes as `subplots` makes, since a loop over them may do the real work.

    >>> idle_axes(2, 3).shape, idle_axes(ncols=3).shape, idle_axes()
    ((2, 3), (3,), <not drawn>)
    """
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(IdlePyplot())
    return axes.squeeze()[()] if squeeze else axes


def names_to_unpack(frame: FrameType) -> int | None:
    """How many names are on the left, if the frame is in the middle of such as `counts, bins, bars = plt.hist(x)`."""
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return argument if dis.opname[operation] == "UNPACK_SEQUENCE" else None


class IdleModule(Trap):
    """Any module of the plotting packages."""

    __all__ = STAR_NAMES.split()

    def __getattr__(self, name: str) -> Any:
        return getattr(IdlePyplot(), name)


def install() -> None:
    if "matplotlib" not in sys.modules and PathFinder.find_spec("matplotlib") is None:
        runner_patches.hide_packages(PACKAGES)  # so that the stand-ins go with the patches
        runner_patches.add_finder(TrapImporter(PACKAGES, IdleModule), first=False)


def real_pyplot() -> ModuleType | None:
    """matplotlib's own pyplot, if the code has imported it."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return None if isinstance(pyplot, IdleModule) else pyplot
