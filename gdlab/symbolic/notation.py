"""A formula as people type it, in NumPy, in LaTeX or as on a blackboard -> a Python syntax tree. Nothing is run."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterator

from gdlab.errors import InputError
from gdlab.symbolic.indexes import ARRAY, INDEXED, SUM, indexed_token, sum_token, with_plain_indexes
from gdlab.symbolic.latex import from_latex
from gdlab.symbolic.vocabulary import HOW_TO_WRITE, NAMES, UnreadableFormula

MAX_LENGTH = 1_000
MAX_DEPTH = 60

STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffϑℎ]")  # the bold and italic of an equation editor
TRANSPOSE = re.compile(r"ᵀ|['’′]|\^\s*(\{\s*[Tt⊤]\s*\}|\(T\)|[T⊤]|t\b)|(?<=\bX)_?[Tt]\b|(?<=\b[wθ])T(?=[xX])")
TYPED_HAT = re.compile(r"\by\^(?=\s*(?:[)_]|[-−]\s*y))|\by['′](?=\s*[-−]\s*y\b)|(?<=y [-−] )y['′]")  # y^ - y
NUMBERED = re.compile(r"(θ|theta|β|beta|\b[wxy])_?\{?\d")
REWRITES = [
    (r"(\|\||‖)(.+?)(\|\||‖)", r" norm(\2)"),
    (r"⟨([^⟨⟩,]+),([^⟨⟩,]+)⟩", r"((\1) @ (\2))"),
    (r"\b([Xx])(theta|beta|w)\b", r"\1 \2"),
    (r"\b(theta|beta|w)([Xx])(?![a-hk-z])", r"\1 \2"),
    (r"\.\*", "*"),
    (r"\.\^", "^"),
    (r"[·⋅×∙•]", "@"),
    ("∗", "*"),
    (r"[−–]", "-"),
    ("²", "**2 "),
    ("³", "**3 "),
    ("½", "(1/2)"),
    ("÷", "/"),
]
SQUARE_BRACKETS = re.compile(r"\[([^\[\]:,]*)\]")
TOKEN = re.compile(
    rf"{SUM}|{INDEXED}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\.\s*[A-Za-z_]+|[A-Za-z_][A-Za-z_0-9]*|\*\*|\S"
)
AS_IN_PYTHON = {"^": "**", "{": "(", "}": ")"}
OPENING, CLOSING = ("(", "["), (")", "]")


def parse(formula: str) -> ast.expr:
    """
    >>> ast.unparse(parse("∇J = 2(XᵀXθ − Xᵀy)"))
    '2 @ (X.T @ X @ θ - X.T @ y)'
    """
    if len(formula) > MAX_LENGTH:
        raise UnreadableFormula(f"The formula is longer than {MAX_LENGTH:,} characters.")
    try:
        tree = _tree(_as_python(_right_side(_plain_text(formula))))
    except (RecursionError, MemoryError):
        tree = None
    if tree is None or _deeper_than(tree, MAX_DEPTH):
        raise UnreadableFormula(f"The formula nests more than {MAX_DEPTH} deep.")
    return tree


def _plain_text(formula: str) -> str:
    text = STYLED_LETTER.sub(lambda found: unicodedata.normalize("NFKC", found[0]), formula)
    text = from_latex(unicodedata.normalize("NFC", text))
    text = re.sub(r"\b(Sum|SUM)", "sum", text)
    return re.sub("#.*", "", text).strip(" \t\r\n`$;").rstrip(".,")


def _right_side(text: str) -> str:
    """Without `return` or `gradient =`. The = of axis=0 or of Σ i=1 stays."""
    left, equals, right = text.partition("=")
    if equals and _brackets_match(left) and not re.search("[Σ∑]|sum", left):
        return right
    return re.sub(r"^return\s", "", text)


def _tree(code: str) -> ast.expr:
    if not code:
        raise InputError("The formula is empty.", HOW_TO_WRITE)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError):
        raise UnreadableFormula(f"The formula cannot be read: {_why_unreadable(code)}.") from None


def _why_unreadable(code: str) -> str:
    if stranger := re.search(r'[^\w\s+\-*/@()\[\].,:="]', code):
        return f"it has {stranger[0]!r}, which gdlab does not know"
    if not _brackets_match(code):
        return "its brackets do not pair up"
    return "it is not one whole expression in names that gdlab knows"


def _brackets_match(text: str) -> bool:
    return all(text.count(opening) == text.count(closing) for opening, closing in ("()", "[]", "{}"))


def _as_python(text: str) -> str:
    text = with_plain_indexes(TYPED_HAT.sub("ŷ", text))
    if numbered := NUMBERED.search(text):
        remedy = "Write the formula for every parameter at once, or for a general one with the index j."
        raise UnreadableFormula(f"The formula names a single entry of {numbered[1]}.", remedy)
    is_textbook = "ŷ" in text or "·" in text or any(found["array"] for found in TOKEN.finditer(text))
    if is_textbook and not re.search(r",\s*(axis|\d)|\bfor\b", text):
        text = re.sub(r"(?<![.\w])sum\b( of\b)?", "Σ", text)  # the word stands for the sign, and is no function
    if TRANSPOSE.search(text) and not re.search(r"@|np\.|dot", text):
        text = re.sub(r"(?<![.*])\*(?!\*)", "@", text)  # Octave's X' * e is a matrix product
    text = TRANSPOSE.sub(" .T ", text)
    for pattern, python in REWRITES:
        text = re.sub(pattern, python, text)
    text = SQUARE_BRACKETS.sub(_grouping_as_round, text)
    if found := re.search(r"/\s*(\d+)\s*([nmN])\b", text):
        remedy = f"Write /({found[1]}*{found[2]}) if that is meant."
        raise UnreadableFormula(f"{found[0]} can be read in two ways.", remedy)
    tokens = [_token(found) for found in TOKEN.finditer(text)]
    return " ".join(_with_sums_closed(_with_products(tokens))).strip()


def _grouping_as_round(found: re.Match[str]) -> str:
    """[ŷ − y] groups, but [0], [i] and [… for …] are Python's."""
    holds_arrays = re.search(rf"(?<![a-zA-Z])({ARRAY})(?![a-hk-z])", found[1])
    is_python = re.search(r"\b(for|len|size)\b", found[1])
    return f"({found[1]})" if holds_arrays and not is_python else found[0]


def _token(found: re.Match[str]) -> str:
    if found["sum"]:
        return sum_token(found)
    if found["array"]:
        return indexed_token(found)
    return AS_IN_PYTHON.get(found[0], found[0])


def _with_products(tokens: list[str]) -> list[str]:
    """Two things side by side are multiplied."""
    result: list[str] = []
    for token in tokens:
        if result and _ends_operand(result[-1]) and re.match(r"[\w(]", token) and token not in ("for", "in"):
            result.append("@")
        result.append(token)
    return result


def _with_sums_closed(tokens: list[str]) -> Iterator[str]:
    """A Σ takes the whole product after it: up to the next + or −, or the end of its bracket."""
    open_sums = [0]  # inside each open bracket
    previous = ""
    for token in tokens:
        ends_term = token in ("+", "-") and (_ends_operand(previous) or previous[-1:].isalpha())
        if ends_term or token in (*CLOSING, ",", "for"):
            yield ")" * open_sums[-1]
            open_sums[-1] = 0
        if token in OPENING:
            open_sums.append(0)
        elif token in CLOSING and len(open_sums) > 1:
            open_sums.pop()
        elif token.startswith("Σ"):
            open_sums[-1] += 1
        yield token
        previous = token
    yield ")" * open_sums[-1]


def _ends_operand(token: str) -> bool:
    return token in NAMES or token.endswith((*CLOSING, ".T")) or re.match(r"\.?\d", token) is not None


def _deeper_than(node: ast.AST, levels: int) -> bool:
    return levels == 0 or any(_deeper_than(child, levels - 1) for child in ast.iter_child_nodes(node))
