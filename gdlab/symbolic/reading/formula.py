"""Work out the value of a typed formula. It is a learner's code, so its tree is walked here and never run."""

import ast
import inspect
import math
import operator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.symbolic.polynomials import FormulaInputs
from gdlab.symbolic.reading.arithmetic import MAX_ENTRIES, ShapeMismatch, too_large, whole_number
from gdlab.symbolic.reading.building import ArrayBuilding
from gdlab.symbolic.reading.notation import parse
from gdlab.symbolic.reading.sums import as_loops
from gdlab.symbolic.reading.vocabulary import HOW_TO_WRITE, NAMES, UnreadableFormula

# The names in OPERATORS and FUNCTIONS are those of the evaluator's methods.
OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.MatMult: "dot",
    ast.Div: "divide",
    ast.Pow: "power",
}
COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
}
FUNCTIONS = {
    *OPERATORS.values(),
    *("product", "square", "sum", "mean", "abs", "sign", "sqrt", "norm", "inv", "exp", "log", "sigmoid"),
    *("join", "append", "insert", "arange", "ones", "zeros", "eye", "diag", "where"),
}
SHAPE_FUNCTIONS = {"len", "transpose", "ravel", "float", "item", "reshape", "array", "squeeze"}
ALIASES = {
    "matmul": "dot",
    "pow": "power",
    "average": "mean",
    "absolute": "abs",
    "flatten": "ravel",
    "asarray": "array",
    "ln": "log",
    **dict.fromkeys(["σ", "sigma", "expit", "logistic", "g"], "sigmoid"),
    **dict.fromkeys(["concatenate", "hstack", "vstack"], "join"),
}
MODULES = {"np", "numpy", "np.linalg", "numpy.linalg", "math", "special", "scipy.special"}


class ParsedFormula:
    """A formula as a function of X, y and theta."""

    def __init__(self, tree: ast.expr) -> None:
        self.tree = tree

    def __call__(self, inputs: FormulaInputs) -> Array:
        """Its value with y and theta flat, or else as columns. The labs hold them in both ways."""
        try:
            return self._value(inputs)
        except ShapeMismatch:
            as_columns = inputs._replace(y=inputs.y[:, None], theta=inputs.theta[:, None])
            with suppress(ShapeMismatch):
                return self._value(as_columns)
            raise

    def _value(self, inputs: FormulaInputs) -> Array:
        evaluator = FormulaEvaluator(inputs)
        return evaluator.value(self.tree).squeeze()


def read_formula(text: str) -> ParsedFormula:
    """Read one of gdlab's own formulas, in which one example's x is always flat."""
    tree = parse(text)
    return ParsedFormula(as_loops(tree, "flat"))


class FormulaEvaluator(ArrayBuilding):
    """Gives each node of a formula's tree its value at some inputs."""

    def __init__(self, inputs: FormulaInputs) -> None:
        super().__init__(inputs)
        X, y, theta = inputs.arrays
        n, d = X.shape
        score = X @ theta
        prediction = self.sigmoid(score) if inputs.model == "logistic" else score
        mask = np.array([self.ring(int(j > 0)) for j in range(d)], dtype=object).reshape(theta.shape)
        self.names = {
            "X": X,
            "y": y,
            "theta": theta,
            "n": self.number(n),
            "d": self.number(d),
            "l2": self.array(inputs.l2),
            "mask": mask,
            "theta_tilde": mask * theta,
            "score": score,
            "prediction": prediction,
            "error": prediction - y,
        }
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
            case ast.BinOp():
                return self._operation(node)
            case ast.Compare(left, [sign], [right]) if type(sign) in COMPARISONS:
                return self.compare(COMPARISONS[type(sign)], self.value(left), self.value(right))
            case ast.Subscript(ast.Attribute(_, "r_"), ast.Tuple() as pieces):
                return self._argument(pieces)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                return self._call(node)
            case ast.ListComp(body, [loop]) | ast.GeneratorExp(body, [loop]):
                return self._comprehension(body, loop)
        raise _unknown(node)

    def _operation(self, node: ast.BinOp) -> Array:
        vector = _inside_squared_norm(node)
        if vector is not None:  # the square undoes the norm's root
            squares = self.square(self.value(vector))
            return self.sum(squares)
        name = OPERATORS.get(type(node.op))
        if name is None:
            raise _unknown(node)
        left = self.value(node.left)
        right = self.value(node.right)
        return getattr(self, name)(left, right)

    def _attribute(self, node: ast.Attribute) -> Array:
        if node.attr not in ("T", "size", "shape"):
            raise _unknown(node)
        array = self.value(node.value)
        if node.attr == "T":
            return array.T
        if node.attr == "size":
            return self.number(array.size)
        sizes = [self.ring(size) for size in array.shape]
        return self.array(sizes)

    def _call(self, node: ast.Call) -> Array:
        match node:
            case ast.Call(ast.Name("sum"), [operand], []):
                return self._builtin_sum(self.value(operand))
        name, operands = _function_and_operands(node)
        evaluate = self._argument if name in ("join", "append", "array", "diag") else self.value
        values = [evaluate(operand) for operand in operands]
        options = {}
        for keyword in node.keywords:
            options[str(keyword.arg)] = self.value(keyword.value)

        if name in FUNCTIONS:
            function = getattr(self, name)
            if _accepts(function, values, options):
                return function(*values, **options)
        if options:  # NumPy has more of them than gdlab knows
            raise UnreadableFormula(f"The formula gives {name} an option that gdlab does not know.")
        result = self._shape_function(name, values)
        if result is None:
            raise ShapeMismatch(f"The arguments do not suit {name} in {_excerpt(node)}.", HOW_TO_WRITE)
        return result

    def _argument(self, node: ast.expr) -> Array:
        """A value that may be written as a list. Anywhere else a list is refused, since [0] + [1] is not a sum."""
        match node:
            case ast.List(pieces) | ast.Tuple(pieces):
                return self.join(*map(self._argument, pieces))
            case ast.Starred(piece):
                return self.value(piece)
        return self.value(node)

    def _builtin_sum(self, terms: Array) -> Array:
        """Python's own sum, which adds up rows where NumPy's adds up everything."""
        if terms.ndim == 0:
            return terms
        return self.sum(terms, axis=self.number(0))

    def _shape_function(self, name: str, values: list[Array]) -> Array | None:
        """Apply one of SHAPE_FUNCTIONS. None if the values do not suit it."""
        match name, values:
            case "len", [a] if a.ndim:
                return self.number(len(a))
            case "transpose", [a]:
                return a.T
            case "array", [a]:
                return a
            case "squeeze", [a]:
                return a.squeeze()
            case "ravel", [a]:
                return a.ravel()
            case "float" | "item", [a] if a.size == 1:
                return a.reshape(())
            case "reshape", [a, *sizes]:
                with suppress(ValueError, OverflowError):
                    shape = [whole_number(size) for size in sizes]
                    return self.array(a.reshape(shape))
        return None

    def _comprehension(self, body: ast.expr, loop: ast.comprehension) -> Array:
        """[body for i in range(…)], as an array."""
        name, limit_nodes = _counter_and_limits(loop)
        limits = [whole_number(self.value(limit)) for limit in limit_nodes]
        counts = range(*limits)
        if counts[MAX_ENTRIES:]:  # len() would overflow on a huge range
            raise too_large(f"a loop in it runs more than {MAX_ENTRIES} times")

        outer_counters = self.counters
        terms = []
        for count in counts:
            self.counters = {**outer_counters, name: self.number(count)}
            term = self.value(body)
            terms.append(term.squeeze())
        self.counters = outer_counters

        shapes = {term.shape for term in terms}
        if len(shapes) != 1:
            raise ShapeMismatch("A sum in the formula has no terms, or terms of different shapes.", "Check its limits.")
        return self.array(np.stack(terms))

    def _subscript(self, node: ast.Subscript) -> Array:
        array = self.value(node.value)
        index = node.slice
        parts = index.elts if isinstance(index, ast.Tuple) else [index]
        indexes = tuple(self._index(part) for part in parts)
        try:
            picked = array[indexes]
        except (IndexError, ValueError, OverflowError):
            raise ShapeMismatch(f"An index does not fit an array of shape {array.shape}.", HOW_TO_WRITE) from None
        return self.array(picked)

    def _index(self, node: ast.expr | None) -> Any:
        """What stands between two commas of a subscript: None, a slice or a whole number."""
        match node:
            case None | ast.Constant(None) | ast.Attribute(_, "newaxis"):
                return None
            case ast.Slice(lower, upper, step):
                limits = [self._index(limit) for limit in (lower, upper, step)]
                return slice(*limits)
        return whole_number(self.value(node))


def _inside_squared_norm(node: ast.BinOp) -> ast.expr | None:
    """The v of norm(v) ** 2. None for any other operation."""
    match node:
        case ast.BinOp(ast.Call(function, [vector], []), ast.Pow(), ast.Constant(2)):
            match function:
                case ast.Name("norm") | ast.Attribute(_, "norm"):
                    return vector
    return None


def _function_and_operands(call: ast.Call) -> tuple[str, list[ast.expr]]:
    """A call in one form, however it was written: np.dot(a, b) and a.dot(b) both give "dot" and [a, b]."""
    operands = call.args
    match call.func:
        case ast.Name(name):
            pass
        case ast.Attribute(owner, name):
            if ast.unparse(owner) not in MODULES:
                operands = [owner, *operands]
        case _:
            raise _unknown(call)
    name = ALIASES.get(name, name)
    if name not in FUNCTIONS | SHAPE_FUNCTIONS:
        raise _unknown(call.func)
    match name, operands:
        case "reshape", [array, ast.Tuple(sizes)]:
            operands = [array, *sizes]
    return name, operands


def _counter_and_limits(loop: ast.comprehension) -> tuple[str, list[ast.expr]]:
    """The name and the one or two limits in `for name in range(limits)`."""
    match loop.target, loop.iter:
        case ast.Name(name), ast.Call(ast.Name("range"), limits, []):
            if len(limits) in (1, 2) and not loop.ifs:
                return name, limits
    raise UnreadableFormula("The formula has a loop that gdlab does not know.", "Use for i in range(n).")


def _accepts(function: Any, values: list[Array], options: dict[str, Array]) -> bool:
    """Whether the function can be called with these arguments."""
    try:
        inspect.signature(function).bind(*values, **options)
    except TypeError:
        return False
    return True


def _excerpt(node: ast.expr) -> str:
    return ast.unparse(node)[:80]


def _unknown(node: ast.expr) -> UnreadableFormula:
    return UnreadableFormula(f"The formula uses {_excerpt(node)}, which gdlab does not know.")
