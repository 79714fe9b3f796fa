"""The value of a typed formula. It is a learner's code, so its tree is walked here and never run."""

import ast
import inspect
import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.symbolic.arithmetic import MAX_ENTRIES, Arithmetic, Mismatch, too_large, whole_number
from gdlab.symbolic.notation import parse
from gdlab.symbolic.polynomials import Inputs
from gdlab.symbolic.sums import as_loops
from gdlab.symbolic.vocabulary import HOW_TO_WRITE, NAMES, UnreadableFormula

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.MatMult: "dot",
    ast.Div: "divide",
    ast.Pow: "power",
}
FUNCTIONS = {*OPERATORS.values(), "product", "square", "sum", "mean", "abs", "sign", "sqrt", "norm", "inv"}
ALIASES = {
    "matmul": "dot",
    "pow": "power",
    "average": "mean",
    "absolute": "abs",
    "flatten": "ravel",
    "asarray": "array",
}
MODULES = {"np", "numpy", "np.linalg", "numpy.linalg", "math"}


class Formula:
    def __init__(self, tree: ast.expr) -> None:
        self.tree = tree

    def __call__(self, inputs: Inputs) -> Array:
        """The labs hold y and theta flat or as columns, and a formula may suit either."""
        X, y, theta = inputs
        try:
            return Evaluation(inputs).value(self.tree).squeeze()
        except Mismatch:
            with suppress(Mismatch):
                return Evaluation(Inputs(X, y[:, None], theta[:, None])).value(self.tree).squeeze()
            raise


def read_formula(text: str) -> Formula:
    """One of gdlab's own formulas, which have only one reading."""
    return Formula(as_loops(parse(text), "flat"))


class Evaluation(Arithmetic):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs.ring, exact=not inputs.X[0, 0].is_ground)
        X, y, theta = inputs
        n, d = map(self.number, X.shape)
        prediction = X @ theta
        self.names = {"X": X, "y": y, "theta": theta, "n": n, "d": d}
        self.names |= {"prediction": prediction, "error": prediction - y}
        self.counters: dict[str, Array] = {}  # the variables of the loops that are under way

    def value(self, node: ast.expr) -> Array:
        match node:
            case ast.Constant(int(number)):
                return self.number(number)
            case ast.Constant(float(number)) if math.isfinite(number):
                return self.number(Fraction(repr(number)))  # 0.1 means a tenth
            case ast.Name(name) if name in self.counters:
                return self.counters[name]
            case ast.Name(name) if name in NAMES:
                return self.names[NAMES[name]]
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self.array(-self.value(operand))
            case ast.ListComp(body, [loop]) | ast.GeneratorExp(body, [loop]):
                return self._repeat(body, loop)
            case ast.Call(ast.Name("sum"), [operand], []):
                terms = self.value(operand)
                return self.sum(terms, self.number(0)) if terms.ndim else terms  # Python's own sum adds up rows
            case ast.BinOp(
                ast.Call(ast.Name("norm") | ast.Attribute(_, "norm"), [inner], []), ast.Pow(), ast.Constant(2)
            ):
                return self.sum(self.square(self.value(inner)))  # the square undoes the norm's root
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return getattr(self, OPERATORS[type(operator)])(self.value(left), self.value(right))
            case ast.Attribute(operand, "T"):
                return self.value(operand).T
            case ast.Attribute(operand, "size"):
                return self.number(self.value(operand).size)
            case ast.Attribute(operand, "shape"):
                return self.array([self.ring(size) for size in self.value(operand).shape])
            case ast.Subscript(operand, index):
                return self._pick(self.value(operand), index)
            case ast.Call(ast.Name(name)):
                return self._call(name, node.args, node)
            case ast.Call(ast.Attribute(owner, name)):
                return self._call(name, node.args if ast.unparse(owner) in MODULES else [owner, *node.args], node)
        raise _unknown(node)

    def _call(self, name: str, operands: list[ast.expr], node: ast.Call) -> Array:
        name = ALIASES.get(name, name)
        if name == "reshape" and len(operands) == 2 and isinstance(operands[1], ast.Tuple):
            operands = [operands[0], *operands[1].elts]
        if name not in FUNCTIONS | {"len", "transpose", "ravel", "float", "item", "reshape", "array", "squeeze"}:
            raise _unknown(node.func)
        values = [self.value(operand) for operand in operands]
        options = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        match name, values:
            case "len", [a] if a.ndim and not options:
                return self.number(len(a))
            case "transpose", [a] if not options:
                return a.T
            case "array", [a] if not options:
                return a
            case "squeeze", [a] if not options:
                return a.squeeze()
            case "ravel", [a] if not options:
                return a.ravel()
            case "float" | "item", [a] if a.size == 1 and not options:
                return a.reshape(())
            case "reshape", [a, *sizes] if not options:
                with suppress(ValueError, OverflowError):
                    return self.array(a.reshape([whole_number(size) for size in sizes]))
            case _ if name in FUNCTIONS and _accepts(getattr(self, name), values, options):
                return getattr(self, name)(*values, **options)
        if options:  # NumPy has more of them than gdlab knows
            raise UnreadableFormula(f"The formula gives {name} an option that gdlab does not know.")
        raise Mismatch(f"The arguments do not suit {name} in {ast.unparse(node)[:80]}.", HOW_TO_WRITE)

    def _repeat(self, body: ast.expr, loop: ast.comprehension) -> Array:
        """[body for i in range(…)], as an array."""
        match loop:
            case ast.comprehension(ast.Name(name), ast.Call(ast.Name("range"), [_] | [_, _] as limits, []), []):
                counts = range(*(whole_number(self.value(limit)) for limit in limits))
            case _:
                raise UnreadableFormula("The formula has a loop that gdlab does not know.", "Use for i in range(n).")
        if counts[MAX_ENTRIES:]:
            raise too_large(f"a loop in it runs more than {MAX_ENTRIES} times")
        outer, terms = self.counters, []
        for count in counts:
            self.counters = {**outer, name: self.number(count)}
            terms.append(self.value(body).squeeze())
        self.counters = outer
        if len({term.shape for term in terms}) != 1:
            raise Mismatch("A sum in the formula has no terms, or terms of different shapes.", "Check its limits.")
        return self.array(np.stack(terms))

    def _pick(self, values: Array, index: ast.expr) -> Array:
        parts = tuple(map(self._index, index.elts if isinstance(index, ast.Tuple) else [index]))
        try:
            picked = values[parts]
        except (IndexError, ValueError, OverflowError):
            raise Mismatch(f"An index does not fit an array of shape {values.shape}.", HOW_TO_WRITE) from None
        return self.array(picked)

    def _index(self, node: ast.expr | None) -> Any:
        match node:
            case None | ast.Constant(None) | ast.Attribute(_, "newaxis"):
                return np.newaxis
            case ast.Slice(lower, upper, step):
                return slice(*map(self._index, (lower, upper, step)))
        return whole_number(self.value(node))


def _accepts(function: Any, values: list[Array], options: dict[str, Array]) -> bool:
    with suppress(TypeError):
        inspect.signature(function).bind(*values, **options)
        return True
    return False


def _unknown(node: ast.expr) -> UnreadableFormula:
    return UnreadableFormula(f"The formula uses {ast.unparse(node)[:80]}, which gdlab does not know.")
