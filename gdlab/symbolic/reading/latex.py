"""Turn LaTeX into the same formula as it would stand on a blackboard."""

import re

from gdlab.symbolic.reading.vocabulary import UnreadableFormula

# The commands that stand for one sign.
SYMBOLS = {
    "theta": "θ",
    "vartheta": "θ",
    "Theta": "θ",
    "beta": "β",
    "alpha": "alpha",
    "eta": "eta",
    "lambda": "λ",
    "sigma": "σ",
    "exp": "exp",
    "ln": "ln",
    "log": "log",
    "odot": "⊙",
    "circ": "⊙",
    "ge": "≥",
    "geq": "≥",
    "ne": "≠",
    "neq": "≠",
    "dots": "…",
    "ldots": "…",
    "cdots": "…",
    "sum": "Σ",
    "Sigma": "Σ",
    "nabla": "∇",
    "partial": "∂",
    "cdot": "·",
    "times": "·",
    "ast": "*",
    "top": "T",
    "intercal": "T",
    "prime": "T",
    "|": "‖",
    "Vert": "‖",
    "lVert": "‖",
    "rVert": "‖",
    "langle": "⟨",
    "rangle": "⟩",
    "{": "(",
    "}": ")",
}
FONTS = r"math(?:bf|rm|sf|it|bb)|boldsymbol|bm|pmb|vec|text(?:bf|rm|it)?|operatorname"
# What only arranges a formula on the page.
SPACING = re.compile(
    r"\\(?:begin|end)\{[a-z*]+\}|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle|(?:no)?limits|bf|rm)(?![a-zA-Z])"
    r"|\\[,;:! \[\]()]|[&$]"
)
COMMAND = re.compile(r"\\([a-zA-Z]+|.?)")

# In a Python string with no r in front, \theta is a tab and "heta".
ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}
ESCAPED = re.compile(r"[\a\x08\f\v]|\t(?=heta|op\b|imes|ilde|ext|frac)|\n(?=abla|olimits)|\r(?=ight|Vert|angle|m\b)")


def from_latex(text: str) -> str:
    r"""The text with each LaTeX command replaced by what it stands for.

    >>> from_latex(r"\frac{2}{n} \sum_i (\hat{y}_i - y_i) \mathbf{x}_i").replace(" ", "")
    '((2)/(n))Σ_i(ŷ_i-y_i)x_i'
    """
    text = ESCAPED.sub(_with_backslash, text)
    if "\\" not in text:
        return text
    text = text.replace("\\\\", "\\")  # as copied from a Python or JSON string
    text = SPACING.sub(" ", text)
    return _translate(text)


def _with_backslash(escaped: re.Match[str]) -> str:
    return "\\" + ESCAPES[escaped[0]]


def _translate(text: str) -> str:
    translated = ""
    command = COMMAND.search(text)
    while command:
        translated += text[: command.start()]
        meaning, text = _read_command(command)
        translated += f" {meaning} "
        command = COMMAND.search(text)
    return translated + text


def _read_command(command: re.Match[str]) -> tuple[str, str]:
    """What one command stands for, and the text after its arguments."""
    name = command[1]
    rest = command.string[command.end() :]
    if name in SYMBOLS:
        return SYMBOLS[name], rest
    if name in ("frac", "dfrac", "tfrac"):
        above, rest = _read_argument(rest)
        below, rest = _read_argument(rest)
        return f"(({above})/({below}))", rest
    if name in ("hat", "widehat"):
        symbol, rest = _read_argument(rest)
        symbol = re.sub("^[yY]", "ŷ", symbol.strip())  # on θ, a hat only says that it is an estimate
        return symbol, rest
    if name in ("tilde", "widetilde"):
        symbol, rest = _read_argument(rest)
        return symbol.strip() + "\N{COMBINING TILDE}", rest
    if re.fullmatch(FONTS, name):
        return _read_argument(rest)
    raise UnreadableFormula(
        f"The formula uses the LaTeX command \\{name}, which gdlab does not know.",
        r"Keep to \frac, \sum, \hat, \theta, \cdot, \top and brackets, or write the formula as in NumPy.",
    )


def _read_argument(text: str) -> tuple[str, str]:
    """A command's next argument, translated, and the text after it. It is in braces, or a single symbol."""
    text = text.lstrip()
    command = COMMAND.match(text)
    if command:
        return _read_command(command)
    if not text.startswith("{"):
        return text[:1], text[1:]
    end = _closing_brace(text)
    return _translate(text[1:end]), text[end + 1 :]


def _closing_brace(text: str) -> int:
    """The position of the brace that closes the text's first one."""
    depth = 0
    for position, character in enumerate(text):
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        if depth == 0:
            return position
    raise UnreadableFormula("The formula has a { that is never closed.", "Close it with }.")
