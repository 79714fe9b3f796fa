"""Derive the gradient with SymPy, and compare a typed formula or a learner's code with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdlab.symbolic.shapes import SHAPES
from gdlab.symbolic.vocabulary import UnreadableFormula

if TYPE_CHECKING:
    from gdlab.symbolic.compare import FormulaVerdict, check_formula
    from gdlab.symbolic.derivation import Derivation, derive
    from gdlab.symbolic.recognise import CodeFormula, Terms, read_polynomials

__all__ = [
    "SHAPES",
    "CodeFormula",
    "Derivation",
    "FormulaVerdict",
    "Terms",
    "UnreadableFormula",
    "check_formula",
    "derive",
    "read_polynomials",
]


def __getattr__(name: str) -> Any:
    """SymPy is slow to import, so it waits until something here is used."""
    if name in __all__:
        for home in ("compare", "recognise", "derivation"):
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
