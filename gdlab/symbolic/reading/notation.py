"""Turn a formula, typed in NumPy, in LaTeX or as on a blackboard, into a Python syntax tree. Nothing is run."""

import ast
import re
import unicodedata
import warnings

from gdlab.errors import InputError
from gdlab.symbolic.reading.indexes import ARRAY, INDEXED, SUM, indexed_token, sum_token, with_plain_indexes
from gdlab.symbolic.reading.latex import from_latex
from gdlab.symbolic.reading.shorthands import with_plain_exponentials, with_plain_penalty
from gdlab.symbolic.reading.vocabulary import HOW_TO_WRITE, NAMES, UnreadableFormula

MAX_LENGTH = 1_000
MAX_DEPTH = 60

STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffϑℎ]")  # the bold and italic of an equation editor
TRANSPOSE = re.compile(r"ᵀ|['’′]|\^\s*(\{\s*[Tt⊤]\s*\}|\(T\)|[T⊤]|t\b)|(?<=\bX)_?[Tt]\b|(?<=\b[wθ])T(?=[xX])")
TYPED_HAT = re.compile(r"\by\^(?=\s*(?:[)_]|[-−]\s*y))|\by['′](?=\s*[-−]\s*y\b)|(?<=y [-−] )y['′]")  # y^ - y
NUMBERED_ENTRY = re.compile(r"(θ|theta|β|beta|\b[wxy])_?\{?\d")
# Each pattern, and how Python writes it.
REWRITES = [
    (r"(\|\||‖)(.+?)(\|\||‖)", r" norm(\2)"),
    (r"⟨([^⟨⟩,]+),([^⟨⟩,]+)⟩", r"((\1) @ (\2))"),
    (r"\b([Xx])(theta|beta|w)\b", r"\1 \2"),
    (r"\b(theta|beta|w)([Xx])(?![a-hk-z])", r"\1 \2"),
    (r"\.\*", "*"),
    (r"\.\^", "^"),
    (r"\./", "/"),
    (r"[·⋅×∙•]", "@"),
    ("[∗⊙∘]", "*"),
    ("≥", ">="),
    ("≠", "!="),
    (r"[−–]", "-"),
    ("²", "**2 "),
    ("³", "**3 "),
    ("½", "(1/2)"),
    ("÷", "/"),
]
SQUARE_BRACKETS = re.compile(r"\[([^\[\]:,]*)\]")
TOKEN = re.compile(
    rf"{SUM}|{INDEXED}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\.\s*[A-Za-z_]+|[A-Za-z_][A-Za-z_0-9]*|\*\*|[<>!=]=|\S"
)
AS_IN_PYTHON = {"^": "**", "{": "(", "}": ")"}
OPENING = ("(", "[")
CLOSING = (")", "]")


def parse(formula: str) -> ast.expr:
    """The formula's syntax tree.

    >>> ast.unparse(parse("∇J = 2(XᵀXθ − Xᵀy)"))
    '2 @ (X.T @ X @ θ - X.T @ y)'
    """
    if len(formula) > MAX_LENGTH:
        raise UnreadableFormula(f"The formula is longer than {MAX_LENGTH:,} characters.")
    try:
        text = _plain_text(formula)
        code = _as_python(_right_side(text))
        tree = _parse_python(code)
    except (RecursionError, MemoryError):
        tree = None
    if tree is None or _is_deeper_than(tree, MAX_DEPTH):
        raise UnreadableFormula(f"The formula nests more than {MAX_DEPTH} deep.")
    return tree


def _plain_text(formula: str) -> str:
    """The formula without fonts, LaTeX, a comment or the punctuation around it."""
    text = STYLED_LETTER.sub(_plain_letter, formula)
    text = unicodedata.normalize("NFC", text)
    text = from_latex(text)
    text = re.sub(r"\b(Sum|SUM)", "sum", text)
    text = re.sub("#.*", "", text)
    return text.strip(" \t\r\n`$;").rstrip(".,")


def _plain_letter(styled: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", styled[0])


def _right_side(text: str) -> str:
    """The text without `return` or `gradient =`. The = of axis=0 or of Σ i=1 stays."""
    left, equals, right = text.partition("=")
    is_in_sum = re.search("[Σ∑]|sum", left)
    if equals and _brackets_match(left) and not is_in_sum:
        return right
    return re.sub(r"^return\s", "", text)


def _parse_python(code: str) -> ast.expr:
    if not code:
        raise InputError("The formula is empty.", HOW_TO_WRITE)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError):
        raise UnreadableFormula(f"The formula cannot be read: {_why_unreadable(code)}.") from None


def _why_unreadable(code: str) -> str:
    unknown_sign = re.search(r'[^\w\s+\-*/@()\[\].,:="<>]', code)
    if unknown_sign:
        return f"it has {unknown_sign[0]!r}, which gdlab does not know"
    if not _brackets_match(code):
        return "its brackets do not pair up"
    return "it is not one whole expression in names that gdlab knows"


def _brackets_match(text: str) -> bool:
    opened = [text.count(bracket) for bracket in "([{"]
    closed = [text.count(bracket) for bracket in ")]}"]
    return opened == closed


def _as_python(text: str) -> str:
    """The right side of a formula, as the text of a Python expression."""
    text = TYPED_HAT.sub("ŷ", text)
    text = with_plain_exponentials(text)
    text = with_plain_penalty(text, is_blackboard=TRANSPOSE.search(text) is not None)
    text = with_plain_indexes(text)
    _refuse_numbered_entry(text)
    if _has_sum_for_sigma(text):
        text = re.sub(r"(?<![.\w])sum\b( of\b)?", "Σ", text)
    if _has_star_for_matrix_product(text):
        text = re.sub(r"(?<![.*])\*(?!\*)", "@", text)
    text = TRANSPOSE.sub(" .T ", text)
    for pattern, python in REWRITES:
        text = re.sub(pattern, python, text)
    text = SQUARE_BRACKETS.sub(_round_if_grouping, text)
    _refuse_ambiguous_division(text)

    tokens = [_python_token(match) for match in TOKEN.finditer(text)]
    tokens = _with_products(tokens)
    tokens = _with_sums_closed(tokens)
    return " ".join(tokens).strip()


def _refuse_numbered_entry(text: str) -> None:
    entry = NUMBERED_ENTRY.search(text)
    if entry:
        raise UnreadableFormula(
            f"The formula names a single entry of {entry[1]}.",
            "Write the formula for every parameter at once, or for a general one with the index j.",
        )


def _refuse_ambiguous_division(text: str) -> None:
    """Refuse 1/2m, which is 1/(2m) to some and m/2 to others."""
    division = re.search(r"/\s*(\d+)\s*([nmN])\b", text)
    if division:
        raise UnreadableFormula(
            f"{division[0]} can be read in two ways.",
            f"Write /({division[1]}*{division[2]}) if that is meant.",
        )


def _has_sum_for_sigma(text: str) -> bool:
    """Whether the word "sum" stands for the sign Σ here, and is no function."""
    has_indexes = any(match["array"] for match in TOKEN.finditer(text))
    is_textbook = "ŷ" in text or "·" in text or has_indexes
    is_python = re.search(r",\s*(axis|\d)|\bfor\b", text)
    return is_textbook and not is_python


def _has_star_for_matrix_product(text: str) -> bool:
    """Whether * is the matrix product here, as in Octave's X' * e."""
    has_transpose = TRANSPOSE.search(text) is not None
    is_numpy = re.search(r"@|np\.|dot", text)
    return has_transpose and not is_numpy


def _round_if_grouping(brackets: re.Match[str]) -> str:
    """Make square brackets round where they group, as in [ŷ − y]. But [0], [i] and [… for …] are Python's."""
    inside = brackets[1]
    holds_arrays = re.search(rf"(?<![a-zA-Z])({ARRAY})(?![a-hk-z])", inside)
    is_python = re.search(r"\b(for|len|size)\b", inside)
    if holds_arrays and not is_python:
        return f"({inside})"
    return brackets[0]


def _python_token(match: re.Match[str]) -> str:
    if match["sum"]:
        return sum_token(match)
    if match["array"]:
        return indexed_token(match)
    token = match[0]
    return AS_IN_PYTHON.get(token, token)


def _with_products(tokens: list[str]) -> list[str]:
    """Put an @ between two things that stand side by side."""
    result = []
    previous = ""
    for token in tokens:
        if _ends_operand(previous) and _starts_operand(token):
            result.append("@")
        result.append(token)
        previous = token
    return result


def _with_sums_closed(tokens: list[str]) -> list[str]:
    """Close the call of each Σ. It takes the whole product after it: up to a + or −, or the end of its bracket."""
    result = []
    open_sums = [0]  # how many there are inside each open bracket
    previous = ""
    for token in tokens:
        if _ends_term(token, previous):
            result.append(")" * open_sums[-1])
            open_sums[-1] = 0
        if token in OPENING:
            open_sums.append(0)
        elif token in CLOSING and len(open_sums) > 1:
            open_sums.pop()
        elif token.startswith("Σ"):
            open_sums[-1] += 1
        result.append(token)
        previous = token
    result.append(")" * open_sums[-1])
    return result


def _ends_term(token: str, previous: str) -> bool:
    if token in ("+", "-"):  # unless it is a sign, as in Σ −x
        return _ends_operand(previous) or previous[-1:].isalpha()
    return token in (*CLOSING, ",", "for")


def _starts_operand(token: str) -> bool:
    if token in ("for", "in"):
        return False
    return re.match(r"[\w(]", token) is not None


def _ends_operand(token: str) -> bool:
    is_number = re.match(r"\.?\d", token) is not None
    return is_number or token in NAMES or token.endswith((*CLOSING, ".T"))


def _is_deeper_than(node: ast.AST, levels: int) -> bool:
    if levels == 0:
        return True
    children = ast.iter_child_nodes(node)
    return any(_is_deeper_than(child, levels - 1) for child in children)
