"""A textbook's sums and indexes -> the Python loops that they stand for.

Σ(ŷ − y)·x means sum((ŷ[i] − y[i]) · X[i] for i in range(n)): under a sum, each symbol is that of one row.
An index that no sum runs over, as in ∂J/∂θⱼ = …, gives one entry of the result for each of its values.
"""

import ast
from dataclasses import dataclass, replace
from typing import Literal

from gdlab.symbolic.vocabulary import INDEX_LETTERS, NAMES, UnreadableFormula

# Books differ on whether one example's x is a column or a row, and many do not say.
Layout = Literal["flat", "column", "row"]
LAYOUTS: tuple[Layout, ...] = ("flat", "column", "row")
EXAMPLE = {"flat": "X[{}]", "column": "X[{}, :, None]", "row": "X[{}, None]"}

ONE_PER_ROW = {"y", "prediction", "error"}


def has_textbook_notation(tree: ast.expr) -> bool:
    return ast.dump(as_loops(tree, "flat")) != ast.dump(tree)


def as_loops(tree: ast.expr, layout: Layout) -> ast.expr:
    """
    >>> ast.unparse(as_loops(ast.parse('Σ("", None, None, e @ x["j"])', mode="eval").body, "flat"))
    '[sum([product(error[i], X[i, j]) for i in range(0, n)]) for j in range(0, d)]'
    """
    free: set[str] = set()
    scope = Scope(layout, row_letters(tree), free)
    result = scope.rewrite(tree)
    for letter in sorted(free):
        result = loop(result, letter, "0", scope.size(letter))
    return result


@dataclass(frozen=True)
class Scope:
    """What holds at one place in a formula."""

    layout: Layout
    row_letters: set[str]  # the others count the features
    free: set[str]  # gathers the letters that are used outside any sum over them
    bound: frozenset[str] = frozenset()
    row: str | None = None  # the row that a symbol with no index belongs to

    def size(self, letter: str) -> str:
        return "n" if letter in self.row_letters else "d"

    def rewrite(self, node: ast.expr) -> ast.expr:
        whole_arrays = replace(self, row=None)
        match node:
            case ast.Call(ast.Name("Σ"), [ast.Constant(str(letter)), ast.Constant(first), last, summand]):
                return self.sum(letter, first, ast.unparse(last), summand)
            case ast.Call(ast.Name("Σ")):
                raise UnreadableFormula("The formula has a Σ with nothing after it.", "Write what is summed.")
            case ast.Call(ast.Name("sum" | "mean" as name), [summand], []) if is_about_one_row(summand):
                total = self.sum("", None, "None", summand)
                return total if name == "sum" else ast.BinOp(total, ast.Div(), code("n"))
            case ast.Subscript(ast.Name(name), ast.Constant(str(letters))) if name in NAMES:
                return self.entry(NAMES[name], letters)
            case ast.Name(name) if name in INDEX_LETTERS:
                self.free.update({name} - self.bound)
            case ast.Name(name) if name in NAMES and self.row:
                return self.entry(NAMES[name], "")
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right) if self.row:
                return call("product", self.rewrite(left), self.rewrite(right))
            case ast.Call(ast.Name("len")) | ast.Attribute(_, "shape" | "size") | ast.Subscript():
                return whole_arrays.rewrite_parts(node)
            case ast.ListComp(_, [ast.comprehension(ast.Name(letter))]) | ast.GeneratorExp(
                _, [ast.comprehension(ast.Name(letter))]
            ):
                return replace(whole_arrays, bound=self.bound | {letter}).rewrite_parts(node)
        return self.rewrite_parts(node)

    def rewrite_parts(self, node: ast.expr) -> ast.expr:
        def part(value: object) -> object:
            if isinstance(value, list):
                return [part(item) for item in value]
            return self.rewrite(value) if isinstance(value, ast.expr) else value

        return type(node)(**{name: part(value) for name, value in ast.iter_fields(node)})  # type: ignore[arg-type]

    def entry(self, name: str, letters: str) -> ast.expr:
        """The part of an array that some index letters pick."""
        self.free.update(set(letters) - self.bound)
        row = next((letter for letter in letters if letter in self.row_letters), self.row)
        feature = next((letter for letter in letters if letter not in self.row_letters), None)
        if name == "X" and len(letters) <= 1 + bool(feature and row and row in letters):
            return code(f"X[{row or ':'}, {feature}]" if feature else EXAMPLE[self.layout].format(row))
        if letters:
            return code(f"{name}[{', '.join(letters)}]")
        if name in ONE_PER_ROW:
            return code(f"{name}[{row}]")
        return code("theta[:, None]" if name == "theta" and self.layout != "flat" else name)

    def sum(self, letter: str, first: object, last: str, summand: ast.expr) -> ast.expr:
        works_on_matrices = is_matrix_form(summand)
        if works_on_matrices and not letter and not letters_in(summand):
            return ast.Call(code("np.sum"), [replace(self, row=None).rewrite(summand)], [])
        letter = letter or self.letter_to_sum(summand)
        over_rows = letter in self.row_letters or letter not in letters_in(summand)
        inside = replace(self, bound=self.bound | {letter})
        if over_rows:
            inside = replace(inside, row=None if works_on_matrices else letter)

        # Books count from 1, or from 0. They count the features with the bias or without, and mean all of them.
        start = first - 1 if isinstance(first, int) and first > 0 else 0
        end = "n" if over_rows else "d"
        if over_rows and last != "None":
            end = f"{last} + 1" if first == 0 else last
        return call("sum", loop(inside.rewrite(summand), letter, str(start), end))

    def letter_to_sum(self, summand: ast.expr) -> str:
        """A bare Σ runs over the rows, unless it works out one row's prediction, as in Σθₖxₖ."""
        letters = letters_in(summand)
        names = names_in(summand)
        features = sorted(letters - self.row_letters)
        if self.row and features and "theta" in names and not names & ONE_PER_ROW:
            return features[0]
        return min(letters & self.row_letters or self.row_letters)


def row_letters(tree: ast.expr) -> set[str]:
    """The letters that count rows: those that index y, ŷ or the error, or else i."""
    letters: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript) and names_in(node.value) & ONE_PER_ROW and isinstance(node.value, ast.Name):
            letters |= letters_in(node.slice)
    return letters or {"i"}


def letters_in(tree: ast.expr) -> set[str]:
    letters: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(text)):
                letters |= set(text)
            case ast.Name(name) if name in INDEX_LETTERS:
                letters.add(name)
    return letters


def names_in(tree: ast.expr) -> set[str]:
    return {NAMES.get(node.id, "") for node in ast.walk(tree) if isinstance(node, ast.Name)}


def is_about_one_row(summand: ast.expr) -> bool:
    """Whether sum(…) holds one row's term, as a textbook's does, and not a list of all the terms."""
    if isinstance(summand, ast.ListComp | ast.GeneratorExp):
        return False
    has_small_x = any(isinstance(node, ast.Name) and node.id == "x" for node in ast.walk(summand))
    return has_small_x or "i" in letters_in(summand)


def is_matrix_form(summand: ast.expr) -> bool:
    """Xᵀ is the whole matrix, even under a Σ, and so is whatever NumPy reshapes."""
    for node in ast.walk(summand):
        match node:
            case ast.Attribute(ast.Name("X"), "T") | ast.Attribute(_, "reshape" | "newaxis"):
                return True
            case ast.Tuple([ast.Slice(), *_]):
                return True
    return False


def loop(body: ast.expr, letter: str, start: str, end: str) -> ast.expr:
    return ast.ListComp(body, [ast.comprehension(ast.Name(letter, ast.Store()), code(f"range({start}, {end})"), [], 0)])


def call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])


def code(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
