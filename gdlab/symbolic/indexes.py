"""The many spellings of an index and of a sum's limits -> one spelling each, which Python can parse.

xᵢⱼ, x_{ij} and x_j^(i) become x["ij"] or x["ji"], and Σ_{i=1}^{n} becomes Σ("i", 1, n, …. sums.py gives them meaning.
"""

import re
import unicodedata

from gdlab.symbolic.vocabulary import NAMES, SIZES, UnreadableFormula

SUBSCRIPTS = re.compile("[ᵢⱼₖₗₙ₀-₉₌]+(?:,[ᵢⱼₖ])?")
SUPERSCRIPTS = re.compile("[⁽⁾ⁱʲᵏⁿᵐᴺᴹᵈᵖ⁻¹]+")

LETTER = "[ijkln]"
LETTERS = rf"{LETTER}(?:\s*,?\s*{LETTER})?"
WORD_ENDS = r"(?![a-zA-Z]{2}|[a-dfgi-vz])"  # x_iy_i is two symbols, and y_label is none
INDEX = (
    rf"\s*[_^]\s*(?:\{{\s*\(?\s*{LETTERS}\s*\)?\s*\}}|\(\s*{LETTERS}\s*\)|{LETTER}{{1,2}}{WORD_ENDS})"
    r"|\(\s*[ijk](?:\s*,\s*[ijk])?\s*\)"
    rf"|[ij]{{1,2}}{WORD_ENDS}"
)
ARRAY = "|".join(sorted((spelling for spelling in NAMES if NAMES[spelling] not in SIZES), key=len, reverse=True))
INDEXED = rf"(?P<array>{ARRAY})(?P<indexes>(?:{INDEX}){{1,2}})"

# h(x), h_θ(x^(i)), f(x_i; w): the model's prediction for a row.
HYPOTHESIS = re.compile(
    rf"(?<![a-zA-Z_])(?:h|f|ŷ|y_hat)\s*(?:_?\s*(?:θ|theta|β|beta|w)|_\s*\{{[^{{}}]*\}})?\s*"
    rf"\(\s*[xX](?P<indexes>(?:{INDEX}){{0,2}})\s*(?:[;,]\s*(?:θ|theta|β|beta|w)\s*)?\)"
)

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
SUM = rf"(?P<sum>[Σ∑]|sum(?=[_^]|\s*\(\s*{LETTER}\s*=))(?P<early>{ABOVE})?(?P<below>{BELOW})?(?P<above>{ABOVE})?"


def with_plain_indexes(text: str) -> str:
    """
    >>> with_plain_indexes("h(x⁽ⁱ⁾) xᵢⱼ")
    ' ŷ^{(i)}  x_{ij}'
    """
    text = SUBSCRIPTS.sub(lambda found: f"_{{{unicodedata.normalize('NFKC', found[0])}}}", text)
    text = SUPERSCRIPTS.sub(lambda found: f"^{{{unicodedata.normalize('NFKC', found[0])}}}", text)
    text = re.sub(rf"\^\s*\{{\s*(\({LETTER}\))\s*[T⊤]\s*\}}", r"^\1^T", text)
    return HYPOTHESIS.sub(r" ŷ\g<indexes> ", text)


def indexed_token(found: re.Match[str]) -> str:
    letters = "".join(re.findall(LETTER, found["indexes"]))
    return f'{found["array"]}["{_renamed(letters)}"]'


def sum_token(found: re.Match[str]) -> str:
    """The start of a call, up to the summand. What is not given is None."""
    below, above = (_unwrapped(text or "") for text in (found["below"], found["above"] or found["early"]))
    limits = LIMITS.fullmatch(below)
    if (below and not limits) or (above and not re.fullmatch(BOUND, above)):
        raise UnreadableFormula(f"The limits of {found[0].strip()} cannot be read.", "Write Σ_{i=1}^{n}, or just Σ.")
    if not limits:
        return f'Σ("", None, {above or None},'
    first = limits["first"] and int(limits["first"])
    return f'Σ("{_renamed(limits["letter"])}", {first}, {above or limits["last"]},'


def _unwrapped(limit: str) -> str:
    return limit.strip(" _^{}()[]").replace("−", "-")


def _renamed(letters: str) -> str:
    """Some books count the rows with n, which here is also their number."""
    return letters.replace("n", "l")
