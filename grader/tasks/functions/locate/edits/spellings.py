"""Python's and NumPy's spellings that beginners mix up or leave out. None of it belongs to any one exercise."""

import ast

from grader.tasks.functions.locate.edits.edit import Rewrite

OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
OTHER_OPERATORS = {
    "+": ["-", "*"],
    "-": ["+", "/", "*"],
    "*": ["/", "@", "+", "-", "**"],
    "/": ["*", "//", "-"],
    "//": ["/", "%"],
    "%": ["//", "/"],
    "**": ["*"],
    "@": ["*"],
    "^": ["**"],
    "&": ["|"],
    "|": ["&"],
}
COMPARISONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
SLICES = [":", "1:", ":-1", "::-1"]

FUNCTION_FAMILIES = [
    ["sum", "mean", "max", "min", "prod", "cumsum", "len"],
    ["mean", "std", "var"],
    ["stdev", "pstdev", "variance", "pvariance"],
    ["median", "average", "mean"],
    ["zeros", "ones", "empty", "eye"],
    ["zeros_like", "ones_like", "empty_like", "copy"],
    ["log", "log2", "log10", "log1p", "exp"],
    ["sqrt", "square", "abs", "sign"],
    ["dot", "multiply", "outer"],
    ["matmul", "multiply"],
    ["hstack", "vstack", "column_stack", "concatenate"],
    ["argmin", "argmax", "min", "max"],
    ["maximum", "minimum", "max", "min"],
    ["floor", "ceil", "round", "int", "float"],
    ["nlargest", "nsmallest"],
    ["append", "extend"],
    ["any", "all"],
    ["sort", "argsort", "sorted"],
    ["array", "asarray"],
    ["split", "array_split"],
    ["shuffle", "permutation"],
    ["tril", "triu"],
]

NEVER_TRIED = ("median",)  # its first call loads a large part of NumPy, in every child
USUAL_IMPORTS = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "math": "import math",
    "plt": "import matplotlib.pyplot as plt",
    "pd": "import pandas as pd",
    "random": "import random",
}

AXES = ["axis=0", "axis=1"]
SUMMARIES = ["sum", "mean", "max", "min", "argmax", "argmin", "norm", "ptp", "any", "all", "cumsum"]
JOINS = ["concatenate", "stack", "insert", "append", "delete", "sort", "diff"]
NEW_ARRAYS = ["array", "asarray", "zeros_like", "ones_like", "empty_like", "full", "arange"]
KEYWORDS = {  # that a function may need
    **dict.fromkeys(SUMMARIES, [*AXES, "keepdims=True"]),
    **dict.fromkeys(["std", "var"], [*AXES, "keepdims=True", "ddof=1"]),
    **dict.fromkeys(JOINS, AXES),
    **dict.fromkeys(NEW_ARRAYS, ["dtype=float"]),
    "cov": ["ddof=0", "rowvar=False"],
    "vander": ["increasing=True"],
    "convolve": ["mode='valid'"],
    "sorted": ["reverse=True"],
    "pop": ["0"],
    "enumerate": ["start=1"],
}

# □ stands for the expression, SIZE for each count that the code has, INDEX for each variable that could be one,
# and FUNCTION for each of its functions.
Wrappers = dict[str, list[Rewrite]]  # by the kind of value that they suit


def operations(*templates: str) -> list[Rewrite]:
    return [("operation", template) for template in templates]


USUAL_WRAPPERS: Wrappers = {
    "product": operations("-□", "2 * □", "□ / 2", "□ * SIZE", "□ / SIZE"),
    "int": [("number", "□ + 1"), ("number", "□ - 1")],
    "float": operations("□ ** 2", "□ ** 0.5", "abs(□)"),
    "bool": operations("not □"),
    "array": [*operations("□ ** 2", "□ ** 0.5", "abs(□)", "□.sum()", "□.mean()", "□.ravel()"), ("copy", "□.copy()")],
    "2 axes": operations("□.T"),
    "list": [*operations("np.array(□)"), ("copy", "list(□)")],
    "dict": [("copy", "dict(□)")],
}
WRAPPERS_AFTER_ERRORS: Wrappers = {
    "int": USUAL_WRAPPERS["int"],
    "function": [("call", "□()")],
    "tuple": [("unpacking", f"□[{position}]") for position in range(3)],
    "array": operations("□.astype(float)"),
}
OF_NUMBERS = operations("np.exp(□)", "np.log(□)", "1 / □", "FUNCTION(□)")
OF_SERIES = operations("□[0]", "□[-1]", "□[1:]", "□[:-1]", "□[::-1]", "len(□)", "□[INDEX]", "□[:SIZE]", "□[:SIZE + 1]")
RARE_WRAPPERS: Wrappers = {
    "product": operations("1 - □", "□ + 1", "□ - 1", "□ * 100", "□ / 100"),
    "int": operations("range(□)", "float(□)", "□ ** 0.5", "max(□, 0)", "max(□, 1)"),
    "float": [*OF_NUMBERS, *operations("int(□)")],
    "array": [*OF_NUMBERS, *OF_SERIES, *operations("□.max()", "□.min()", "□.astype(float)", "□.any()", "□.all()")],
    "1 axes": operations(
        "□.reshape(-1, 1)", "np.linalg.norm(□)", "np.sort(□)", "□.argmin()", "□.argmax()", "np.sign(□)",
        "np.flatnonzero(□)", "np.diag(□)",
    ),
    "2 axes": operations("□.sum(axis=0)", "□.sum(axis=1)", "□.mean(axis=0)", "□.mean(axis=1)", "□[:, 1:]"),
    "list": [*OF_SERIES, *operations("sum(□)", "sum(□) / len(□)", "max(□)", "min(□)", "sorted(□)", "range(len(□))")],
    "tuple": operations("□[0]", "□[1]"),
    "dict": operations("list(□.values())"),
}  # fmt: skip
