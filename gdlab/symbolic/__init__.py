"""Derive the gradient with SymPy, and compare a typed formula or a learner's code with it."""

import lazy_loader

# __init__.pyi lists the names. SymPy is slow to import, so each waits until it is used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
