"""LaTeX -> the same formula as it would stand on a blackboard."""

import re

from gdlab.symbolic.vocabulary import UnreadableFormula

SYMBOLS = {
    "theta": "θ", "vartheta": "θ", "Theta": "θ", "beta": "β", "alpha": "alpha", "eta": "eta", "lambda": "λ",
    "sum": "Σ", "Sigma": "Σ", "nabla": "∇", "partial": "∂",
    "cdot": "·", "times": "·", "ast": "*", "top": "T", "intercal": "T", "prime": "T",
    "|": "‖", "Vert": "‖", "lVert": "‖", "rVert": "‖", "langle": "⟨", "rangle": "⟩", "{": "(", "}": ")",
}  # fmt: skip
FONTS = r"math(?:bf|rm|sf|it)|boldsymbol|bm|pmb|vec|text(?:bf|rm|it)?|operatorname"
LAYOUT = re.compile(
    r"\\(?:begin|end)\{[a-z*]+\}|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|(?:no)?limits|bf|rm)(?![a-zA-Z])"
    r"|\\[,;:! \[\]()]|[&$]"
)
COMMAND = re.compile(r"\\([a-zA-Z]+|.?)")

# In a Python string with no r in front, \theta is a tab and "heta".
ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
ESCAPED = re.compile(r"[\a\x08\f\v]|\t(?=heta|op\b|imes|ext|frac)|\n(?=abla|olimits)|\r(?=ight|Vert|angle|m\b)")


def from_latex(text: str) -> str:
    r"""
    >>> from_latex(r"\frac{2}{n} \sum_i (\hat{y}_i - y_i) \mathbf{x}_i").replace(" ", "")
    '((2)/(n))Σ_i(ŷ_i-y_i)x_i'
    """
    text = ESCAPED.sub(lambda found: "\\" + ESCAPES[found[0]], text)
    if "\\" not in text:
        return text
    text = text.replace("\\\\", "\\")  # as copied from a Python or JSON string
    return _translate(LAYOUT.sub(" ", text))


def _translate(text: str) -> str:
    pieces = []
    while found := COMMAND.search(text):
        pieces.append(text[: found.start()])
        piece, text = _command(found[1], text[found.end() :])
        pieces.append(f" {piece} ")
    return "".join([*pieces, text])


def _command(name: str, rest: str) -> tuple[str, str]:
    """What one command stands for, and the text after its arguments."""
    if name in SYMBOLS:
        return SYMBOLS[name], rest
    if name in ("frac", "dfrac", "tfrac"):
        above, rest = _argument(rest)
        below, rest = _argument(rest)
        return f"(({above})/({below}))", rest
    if name in ("hat", "widehat"):
        symbol, rest = _argument(rest)
        return re.sub("^[yY]", "ŷ", symbol.strip()), rest  # on θ, a hat only says that it is an estimate
    if re.fullmatch(FONTS, name):
        return _argument(rest)
    raise UnreadableFormula(
        f"The formula uses the LaTeX command \\{name}, which gdlab does not know.",
        r"Keep to \frac, \sum, \hat, \theta, \cdot, \top and brackets, or write the formula as in NumPy.",
    )


def _argument(text: str) -> tuple[str, str]:
    """A command's next argument, translated, and the text after it. It is in braces, or a single symbol."""
    text = text.lstrip()
    if found := COMMAND.match(text):
        return _command(found[1], text[found.end() :])
    if not text.startswith("{"):
        return text[:1], text[1:]
    depth = 0
    for place, letter in enumerate(text):
        depth += {"{": 1, "}": -1}.get(letter, 0)
        if depth == 0:
            return _translate(text[1:place]), text[place + 1 :]
    raise UnreadableFormula("The formula has a { that is never closed.", "Close it with }.")
