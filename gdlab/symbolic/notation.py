"""A formula as people type it, in NumPy or as on a blackboard -> a Python syntax tree. Nothing is run."""

import ast
import re
import warnings

from gdlab.errors import InputError

MAX_LENGTH = 1_000
MAX_DEPTH = 60

SYNONYMS = {
    "X": "X x X_b",
    "y": "y Y y_true",
    "theta": "theta θ Theta Θ w beta β",
    "n": "n m N n_samples",
    "d": "d p",
    "prediction": "prediction predictions y_pred y_hat ŷ h",
    "error": "error errors err e",
}
NAMES = {spelling: name for name, spellings in SYNONYMS.items() for spelling in spellings.split()}
HOW_TO_WRITE = "Write one expression in X, y, theta and n, with + - * / ** @ .T, np.dot, np.sum and np.mean."

LEFT_SIDE = re.compile(r"^(return\s|[^=()]*(\([^=()]*\)\s*)?=)")  # gradient = …
TRANSPOSE = re.compile(r"ᵀ|['’′]|\^\s*(\{\s*[T⊤]\s*\}|[T⊤])")
REWRITES = [
    (r"(\|\||‖)(.+?)(\|\||‖)", r" norm(\2)"),
    (r"\bX(theta|beta|w)\b", r"X \1"),
    (r"\.?\^", "**"),
    (r"\.\*", "*"),
    (r"[·⋅×]", "@"),
    (r"[−–]", "-"),
    (r"[Σ∑]", "~"),  # as a prefix operator, so that Σ(…)² squares first and sums afterwards
    ("²", "**2 "),
    ("³", "**3 "),
    ("½", "(1/2)"),
    ("÷", "/"),
]
TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\.\s*[A-Za-z_]+|[A-Za-z_][A-Za-z_0-9]*|\*\*|\S")


def parse(formula: str) -> ast.expr:
    """
    >>> ast.unparse(parse("∇J = 2(XᵀXθ − Xᵀy)"))
    '2 @ (X.T @ X @ θ - X.T @ y)'
    """
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula is longer than {MAX_LENGTH:,} characters.", HOW_TO_WRITE)
    code = _as_python(LEFT_SIDE.sub("", re.sub("#.*", "", formula).strip(" \t\r\n`$;")))
    if not code:
        raise InputError("The formula is empty.", HOW_TO_WRITE)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise InputError(f"The formula cannot be read: {error.args[0]}.", HOW_TO_WRITE) from None
    except (RecursionError, MemoryError):
        tree = None
    if tree is None or _deeper_than(tree, MAX_DEPTH):
        raise InputError(f"The formula nests more than {MAX_DEPTH} deep.", HOW_TO_WRITE)
    return tree


def _as_python(text: str) -> str:
    if TRANSPOSE.search(text) and not re.search(r"@|np\.|dot", text):
        text = re.sub(r"(?<![.*])\*(?!\*)", "@", text)  # Octave's X' * e is a matrix product
    text = TRANSPOSE.sub(" .T ", text)
    for pattern, python in REWRITES:
        text = re.sub(pattern, python, text)
    if found := re.search(r"/\s*(\d+)\s*([nmN])\b", text):
        raise InputError(f"{found[0]} can be read in two ways.", f"Write /({found[1]}*{found[2]}) if that is meant.")
    tokens = TOKEN.findall(text)
    # Two things side by side are multiplied.
    return " ".join(
        f"@ {token}" if _ends_operand(previous) and re.match(r"[\w(~]", token) else token
        for previous, token in zip(["+", *tokens], tokens)
    )


def _ends_operand(token: str) -> bool:
    return token in NAMES or token in (")", "]", ".T") or re.match(r"\.?\d", token) is not None


def _deeper_than(node: ast.AST, levels: int) -> bool:
    return levels == 0 or any(_deeper_than(child, levels - 1) for child in ast.iter_child_nodes(node))
