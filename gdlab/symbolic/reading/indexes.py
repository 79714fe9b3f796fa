"""Turn the many spellings of an index, and of a sum's limits, into one spelling each that Python can parse.

xᵢⱼ, x_{ij} and x_j^(i) become x["ij"] or x["ji"], and Σ_{i=1}^{n} becomes Σ("i", 1, n, …. sums.py gives them meaning.
"""

import re
import unicodedata

from gdlab.symbolic.reading.vocabulary import NAMES, SINGLE_NUMBERS, UnreadableFormula

SUBSCRIPTS = re.compile("[ᵢⱼₖₗₙ₀-₉₌]+(?:,[ᵢⱼₖ])?")
SUPERSCRIPTS = re.compile("[⁽⁾ⁱʲᵏⁿᵐᴺᴹᵈᵖ⁻¹]+")

LETTER = "[ijkln]"
LETTERS = rf"{LETTER}(?:\s*,?\s*{LETTER})?"
WORD_ENDS = r"(?![a-zA-Z]{2}|[a-dfgi-vz])"  # x_iy_i is two symbols, and y_label is none
# An index in one of three forms: x_{ij}, x(i, j) or xij.
INDEX = (
    rf"\s*[_^]\s*(?:\{{\s*\(?\s*{LETTERS}\s*\)?\s*\}}|\(\s*{LETTERS}\s*\)|{LETTER}{{1,2}}{WORD_ENDS})"
    r"|\(\s*[ijk](?:\s*,\s*[ijk])?\s*\)"
    rf"|[ij]{{1,2}}{WORD_ENDS}"
)
ARRAY_SPELLINGS = [spelling for spelling in NAMES if NAMES[spelling] not in SINGLE_NUMBERS]
ARRAY = "|".join(sorted(ARRAY_SPELLINGS, key=len, reverse=True))
INDEXED = rf"(?P<array>{ARRAY})(?P<indexes>(?:{INDEX}){{1,2}})"

# h(x), h_θ(x^(i)), f(x_i; w): the model's prediction for a row.
HYPOTHESIS = re.compile(
    rf"(?<![a-zA-Z_])(?:h|f|ŷ|y_hat)\s*(?:_?\s*(?:θ|theta|β|beta|w)|_\s*\{{[^{{}}]*\}})?\s*"
    rf"\(\s*[xX](?P<indexes>(?:{INDEX}){{0,2}})\s*(?:[;,]\s*(?:θ|theta|β|beta|w)\s*)?\)"
)

# The limits of a sum, below its sign and above it.
BOUND = r"(?:[a-zA-Z](?:\s*[-+]\s*\d)?|\d+)"
LIMITS = re.compile(
    rf"\s*(?P<letter>{LETTER})(?:\s*=\s*(?P<first>\d+))?(?:\s*(?:to|\.{{2,3}}|…|[,:])\s*(?P<last>{BOUND}))?\s*"
)
BELOW = (
    rf"\s*_\s*(?:\{{[^{{}}]*\}}|\([^()]*\)|{LETTER}(?:=\d+)?)"
    rf"|\s*[(\[{{]\s*{LETTER}\s*=[^()\[\]{{}}]*[)\]}}]"
    rf"|\s*{LETTER}\s*=\s*\d+(?:\s*(?:to|\.{{2,3}}|…)\s*{BOUND})?"
    r"|[ij]\b"
)
ABOVE = rf"\s*\^\s*(?:\{{[^{{}}]*\}}|\(\s*{BOUND}\s*\)|[a-zA-Z])"
SUM = rf"(?P<sum>[Σ∑]|sum(?=[_^]|\s*\(\s*{LETTER}\s*=))(?P<above_first>{ABOVE})?(?P<below>{BELOW})?(?P<above>{ABOVE})?"


def with_plain_indexes(text: str) -> str:
    """The text with small letters spelled as in LaTeX, and with ŷ for h(x).

    >>> with_plain_indexes("h(x⁽ⁱ⁾) xᵢⱼ")
    ' ŷ^{(i)}  x_{ij}'
    """
    text = SUBSCRIPTS.sub(lambda match: "_" + _in_braces(match), text)
    text = SUPERSCRIPTS.sub(lambda match: "^" + _in_braces(match), text)
    text = re.sub(rf"\^\s*\{{\s*(\({LETTER}\))\s*[T⊤]\s*\}}", r"^\1^T", text)  # x^{(i)T} is x^(i)^T
    return HYPOTHESIS.sub(r" ŷ\g<indexes> ", text)


def indexed_token(match: re.Match[str]) -> str:
    """Python for a match of INDEXED, such as x["ij"]."""
    letters = "".join(re.findall(LETTER, match["indexes"]))
    return f'{match["array"]}["{_with_l_for_n(letters)}"]'


def sum_token(match: re.Match[str]) -> str:
    """Python for a match of SUM: the start of a call, up to the summand. A limit that is not given is None."""
    below = _bare_limit(match["below"])
    above = _bare_limit(match["above"] or match["above_first"])
    limits = LIMITS.fullmatch(below)
    is_bad_below = below and not limits
    is_bad_above = above and not re.fullmatch(BOUND, above)
    if is_bad_below or is_bad_above:
        raise UnreadableFormula(f"The limits of {match[0].strip()} cannot be read.", "Write Σ_{i=1}^{n}, or just Σ.")
    if not limits:
        return f'Σ("", None, {above or None},'
    letter = _with_l_for_n(limits["letter"])
    first = int(limits["first"]) if limits["first"] else None
    last = above or limits["last"]
    return f'Σ("{letter}", {first}, {last},'


def _in_braces(small_letters: re.Match[str]) -> str:
    letters = unicodedata.normalize("NFKC", small_letters[0])
    return "{" + letters + "}"


def _bare_limit(limit: str | None) -> str:
    """A limit without the signs and brackets around it."""
    if limit is None:
        return ""
    return limit.strip(" _^{}()[]").replace("−", "-")


def _with_l_for_n(letters: str) -> str:
    """Rename the index n. Some books count the rows with it, but here it is their number."""
    return letters.replace("n", "l")
