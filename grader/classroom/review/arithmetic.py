"""Tell whether code can only calculate.

A known mistake runs with the staff's rights, as the solution does. So a student's code becomes one only if every
statement, name and attribute in it is on these lists.
"""

import ast
import builtins
import math
from collections.abc import Collection

import numpy as np

MODULES = ("math", "numpy", "numpy.linalg", "statistics")
STATEMENTS = (
    ast.AnnAssign, ast.Assert, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Expr, ast.For, ast.FunctionDef,
    ast.If, ast.Import, ast.ImportFrom, ast.Pass, ast.Raise, ast.Return, ast.While,
)  # fmt: skip
BUILT_IN = """
    abs all any bool dict divmod enumerate filter float int isinstance len list map max min pow print range reversed
    round set slice sorted str sum tuple zip TypeError ValueError
"""
OF_ARRAYS = """
    A A1 T all allclose any append apply_along_axis arange argmax argmin argsort around array array_equal asarray astype
    atleast_1d atleast_2d average block c_ clip column_stack concatenate copy corrcoef count_nonzero cov cumsum diag
    diff dot einsum empty empty_like expand_dims eye flatten float32 float64 full full_like hstack identity inner insert
    int64 inv isclose item linalg linspace lstsq matrix max mean median min ndarray ndim newaxis norm ones ones_like
    outer pinv prod r_ ravel repeat reshape round shape size solve sort squeeze stack std sum take tensordot tile tolist
    trace transpose unique var vdot vstack where zeros zeros_like
"""
OF_OTHER_VALUES = "count extend fmean get index items keys pop pstdev pvariance stdev values variance"
ATTRIBUTES = {
    *OF_ARRAYS.split(),
    *OF_OTHER_VALUES.split(),
    *(name for name in vars(math) if not name.startswith("_")),
    *(name for name, value in vars(np).items() if isinstance(value, np.ufunc)),
}


def more_than_arithmetic(statements: list[ast.stmt], out_of_bounds: Collection[str]) -> str:
    """The first thing that is not on the lists, or "" if there is none. `out_of_bounds` are further names to refuse.

    >>> [more_than_arithmetic(ast.parse(code).body, []) for code in ("np.mean(x).T", "np.load(x)", "open(x)")]
    ['', 'np.load', 'open']
    """
    refused_names = {*vars(builtins), *out_of_bounds} - {*BUILT_IN.split(), "_"}
    for statement in statements:
        for node in ast.walk(statement):
            if not is_allowed(node, refused_names):
                return ast.unparse(node).partition("\n")[0]
    return ""


def is_allowed(node: ast.AST, refused_names: set[str]) -> bool:
    match node:
        case ast.Name("self", context):
            return isinstance(context, ast.Load)  # so that it stays the solution's object
        case ast.Name(name):
            return name not in refused_names and not name.startswith("__")
        case ast.arg(name) | ast.FunctionDef(name):
            return name != "self"
        case ast.Attribute(ast.Name("self"), name):
            return not name.startswith("__")
        case ast.Attribute(_, name, context):
            return name in ATTRIBUTES and isinstance(context, ast.Load)
        case ast.Import(names):
            return all(alias.name in MODULES and alias.asname != "self" for alias in names)
        case ast.ImportFrom(module, names, level):
            are_known = all(alias.name in ATTRIBUTES and alias.asname != "self" for alias in names)
            return module in MODULES and not level and are_known
    return isinstance(node, STATEMENTS) or not isinstance(node, ast.stmt)
