"""Turn a textbook's sums and indexes into the Python loops that they stand for.

Σ(ŷ − y)·x means sum((ŷ[i] − y[i]) · X[i] for i in range(n)): under a sum, each symbol is that of one row.
An index that no sum runs over, as in ∂J/∂θⱼ = …, gives one entry of the result for each of its values.
"""

import ast
from dataclasses import dataclass, replace
from typing import Any, Literal

from gdlab.symbolic.reading.vocabulary import INDEX_LETTERS, NAMES, UnreadableFormula

# Books differ on whether one example's x is a column or a row, and many do not say.
Orientation = Literal["flat", "column", "row"]
ORIENTATIONS: tuple[Orientation, ...] = ("flat", "column", "row")
ONE_EXAMPLE = {"flat": "X[{}]", "column": "X[{}, :, None]", "row": "X[{}, None]"}

ONE_PER_ROW = {"y", "score", "prediction", "error"}


def has_textbook_notation(tree: ast.expr) -> bool:
    """Whether the formula has sums or indexes that stand for loops."""
    rewritten = as_loops(tree, "flat")
    return ast.dump(rewritten) != ast.dump(tree)


def as_loops(tree: ast.expr, orientation: Orientation) -> ast.expr:
    """The formula with a loop for each sum, and for each index that no sum runs over.

    >>> ast.unparse(as_loops(ast.parse('Σ("", None, None, e @ x["j"])', mode="eval").body, "flat"))
    '[sum([product(error[i], X[i, j]) for i in range(0, n)]) for j in range(0, d)]'
    """
    row_letters = _row_letters(tree)
    free_letters: set[str] = set()
    rewriter = LoopRewriter(orientation, row_letters, free_letters)
    result = rewriter.rewrite(tree)
    for letter in sorted(free_letters):
        end = "n" if letter in row_letters else "d"
        result = _loop(result, letter, 0, end)
    return result


@dataclass(frozen=True)
class LoopRewriter:
    """Rewrites one place in a formula, knowing which sums are around it."""

    orientation: Orientation
    row_letters: set[str]  # the others count the features
    free_letters: set[str]  # gathers the letters that are used outside any sum over them
    bound_letters: frozenset[str] = frozenset()  # those that the sums around this place run over
    row: str | None = None  # the row that a symbol with no index belongs to

    def rewrite(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Call(ast.Name("Σ"), arguments):
                return self._sigma(arguments)
            case ast.Call(ast.Name("sum" | "mean" as name), [summand], []) if _is_about_one_row(summand):
                total = self._sum(summand)
                if name == "mean":
                    return ast.BinOp(total, ast.Div(), _expression("n"))
                return total
            case ast.Subscript(ast.Name(name), ast.Constant(str(letters))) if name in NAMES:
                return self._entry(NAMES[name], letters)
            case ast.Name(name) if name in INDEX_LETTERS:
                self._note_letters(name)
            case ast.Name(name) if name in NAMES and self.row:
                return self._entry(NAMES[name], "")
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right) if self.row:
                return _call("product", self.rewrite(left), self.rewrite(right))
            case ast.Call(ast.Name("len")) | ast.Attribute(_, "shape" | "size") | ast.Subscript():
                return self._for_whole_arrays()._rewrite_children(node)
            case ast.ListComp(_, [loop]) | ast.GeneratorExp(_, [loop]):
                if isinstance(loop.target, ast.Name):
                    inside = self._inside_loop(loop.target.id)
                    return inside._for_whole_arrays()._rewrite_children(node)
        return self._rewrite_children(node)

    def _for_whole_arrays(self) -> "LoopRewriter":
        """A rewriter for which a symbol with no index is the whole array."""
        return replace(self, row=None)

    def _inside_loop(self, letter: str) -> "LoopRewriter":
        return replace(self, bound_letters=self.bound_letters | {letter})

    def _note_letters(self, letters: str) -> None:
        self.free_letters.update(set(letters) - self.bound_letters)

    def _rewrite_children(self, node: ast.expr) -> ast.expr:
        """A copy of the node, with the expressions in it rewritten."""
        fields = {}
        for name, value in ast.iter_fields(node):
            fields[name] = self._rewrite_field(value)
        return type(node)(**fields)

    def _rewrite_field(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._rewrite_field(item) for item in value]
        if isinstance(value, ast.expr):
            return self.rewrite(value)
        return value

    def _entry(self, name: str, letters: str) -> ast.expr:
        """The part of an array that some index letters pick."""
        self._note_letters(letters)
        rows = [letter for letter in letters if letter in self.row_letters]
        features = [letter for letter in letters if letter not in self.row_letters]
        row = rows[0] if rows else self.row
        if name == "X" and len(rows) <= 1 and len(features) <= 1:
            if features:
                return _expression(f"X[{row or ':'}, {features[0]}]")
            return _expression(ONE_EXAMPLE[self.orientation].format(row))
        if letters:
            return _expression(f"{name}[{', '.join(letters)}]")
        if name in ONE_PER_ROW:
            return _expression(f"{name}[{row}]")
        if name == "theta" and self.orientation != "flat":
            return _expression("theta[:, None]")
        return _expression(name)

    def _sigma(self, arguments: list[ast.expr]) -> ast.expr:
        """Rewrite Σ(letter, first, last, summand), as indexes.py spells it."""
        match arguments:
            case [ast.Constant(str(letter)), ast.Constant(first), last, summand]:
                return self._sum(summand, letter, first, ast.unparse(last))
        raise UnreadableFormula("The formula has a Σ with nothing after it.", "Write what is summed.")

    def _sum(self, summand: ast.expr, letter: str = "", first: object = None, last: str = "None") -> ast.expr:
        """The loop for one sum. The defaults stand for a letter and limits that were not written."""
        summand_letters = _letters_in(summand)
        works_on_matrices = _is_matrix_form(summand)
        if works_on_matrices and not letter and not summand_letters:
            array = self._for_whole_arrays().rewrite(summand)
            return ast.Call(_expression("np.sum"), [array], [])

        letter = letter or self._letter_to_sum(summand)
        is_over_rows = letter in self.row_letters or letter not in summand_letters
        inside = self._inside_loop(letter)
        if is_over_rows:
            row = None if works_on_matrices else letter
            inside = replace(inside, row=row)
        start, end = _limits(first, last, is_over_rows)
        term = inside.rewrite(summand)
        return _call("sum", _loop(term, letter, start, end))

    def _letter_to_sum(self, summand: ast.expr) -> str:
        """The letter of a bare Σ. It runs over the rows, unless it works out one row's prediction, as in Σθₖxₖ."""
        letters = _letters_in(summand)
        names = names_in(summand)
        features = letters - self.row_letters
        is_prediction = "theta" in names and names.isdisjoint(ONE_PER_ROW)
        if self.row and features and is_prediction:
            return min(features)
        rows = letters & self.row_letters
        return min(rows or self.row_letters)


def _limits(first: object, last: str, is_over_rows: bool) -> tuple[int, str]:
    """A sum's limits, as `range` takes them.

    Books count from 1, or from 0. They count the features with the bias or without, and mean all of them.
    """
    start = 0
    if isinstance(first, int) and first > 0:
        start = first - 1
    if not is_over_rows:
        return start, "d"
    if last == "None":
        return start, "n"
    if first == 0:
        return start, f"{last} + 1"
    return start, last


def _row_letters(tree: ast.expr) -> set[str]:
    """The letters that count rows: those that index y, ŷ or the error, or else i."""
    letters: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ast.Name(name), index) if NAMES.get(name) in ONE_PER_ROW:
                letters |= _letters_in(index)
    return letters or {"i"}


def _letters_in(tree: ast.expr) -> set[str]:
    """The index letters that a formula uses."""
    letters: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Constant(str(text)):
                letters |= set(text)
            case ast.Name(name) if name in INDEX_LETTERS:
                letters.add(name)
    return letters


def _spellings_in(tree: ast.expr) -> set[str]:
    """The names in a formula, as they were typed."""
    nodes = ast.walk(tree)
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def names_in(tree: ast.expr) -> set[str]:
    """The known names in a formula, as gdlab spells them."""
    spellings = _spellings_in(tree)
    return {NAMES[spelling] for spelling in spellings if spelling in NAMES}


def _is_about_one_row(summand: ast.expr) -> bool:
    """Whether sum(…) holds one row's term, as a textbook's does, and not a list of all the terms."""
    if isinstance(summand, ast.ListComp | ast.GeneratorExp):
        return False
    return "x" in _spellings_in(summand) or "i" in _letters_in(summand)


def _is_matrix_form(summand: ast.expr) -> bool:
    """Whether a summand is about whole arrays. Xᵀ is so even under a Σ, and so is whatever NumPy reshapes."""
    for node in ast.walk(summand):
        match node:
            case ast.Attribute(ast.Name("X"), "T"):
                return True
            case ast.Attribute(_, "reshape" | "newaxis"):
                return True
            case ast.Tuple([ast.Slice(), *_]):
                return True
    return False


def _loop(body: ast.expr, letter: str, start: int, end: str) -> ast.expr:
    """The tree of [body for letter in range(start, end)]."""
    counter = ast.Name(letter, ast.Store())
    counts = _expression(f"range({start}, {end})")
    loop = ast.comprehension(counter, counts, ifs=[], is_async=0)
    return ast.ListComp(body, [loop])


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    name = ast.Name(function, ast.Load())
    return ast.Call(name, list(arguments), [])


def _expression(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body
