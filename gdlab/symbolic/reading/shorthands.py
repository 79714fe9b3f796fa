"""Turn the many spellings of e⁻ᶻ, and of a penalty that spares the bias, into one spelling each."""

import re

THETA = r"(?:θ|theta|w|β|beta)"

# e is also the error, as in e^2, e^T and e^{(i)}. To any other power, it is Euler's number.
POWER_OF_E = r"(?<![a-zA-Z_.])(?:np\.|math\.)?e\s*(?:\^|\*\*)\s*"
POWER_OF_ERROR = r"[({]\s*\(?\s*(?:[ijklnT⊤]|[-\d./]+)\s*[)}]"
EXPONENTIALS = [
    (rf"{POWER_OF_E}(?=[({{])(?!{POWER_OF_ERROR})", " exp"),
    (rf"{POWER_OF_E}([-−]\s*[^\W\d]+|z\w*)(?=\s*[)}}+])", r" exp(\1)"),
    (r"\be⁻ᶻ", " exp(-z)"),
    (r"\beᶻ", " exp(z)"),
    (rf"\bh\s*\((?=\s*(?:X\s*[@*·]?\s*{THETA}|{THETA}|z))", " σ("),
]

FROM_ONE = r"j\s*(?:(?:≥|>=|\\geq?)\s*1|(?:>|≠|!=|\\neq?)\s*0)"
# A condition after the formula, as it is typed: "for j ≥ 1", "(for j > 0)" or ", \quad j \geq 1".
BEFORE_CONDITION = r"(?:,|;|\\q?quad|(?:\(\s*)?for|\\text\{\s*for\s*\})\s*"
FOR_THE_REST = re.compile(rf"(?:{BEFORE_CONDITION}){{1,4}}\(?{FROM_ONE}\)?[\s.$]*$")
AFTER_THE_BIAS = (
    rf"\*?\s*{THETA}\s*(?:\[\s*1\s*:\s*\]|\(\s*2\s*:\s*end\s*\)|_\s*\{{\s*1\s*:\s*[dnp]?\s*\}})"
    rf"|{THETA}\s*(?:₁|_?\s*\{{?1\}}?)\s*,[^\[\]()]*(?:…|\.\.\.)[^\[\]()]*"
)
TRANSPOSED = r"(?:ᵀ|\^\s*T)?"
PENALTIES = [
    (r"\blambda\b", "λ"),
    (rf"{THETA}\N{{COMBINING TILDE}}", " theta_tilde"),
    (rf"(?<!r_)\[\s*0\s*[,;]\s*(?:{AFTER_THE_BIAS})\s*\]{TRANSPOSED}", " theta_tilde "),
    (
        rf"(?<![\w.])\(\s*0\s*,\s*{THETA}\s*(?:₁|_\s*\{{?1\}}?)\s*,[^()]*(?:…|\.\.\.)[^()]*\){TRANSPOSED}",
        " theta_tilde ",
    ),
    (rf"(?:\b[1I]\s*_?\s*)?[\[{{]\s*{FROM_ONE}\s*[\]}}]", " (j > 0) "),
]
# On a blackboard, * and · between two vectors would be their dot product.
MASKED = re.compile(rf"\bmask\s*[*·]?\s*{THETA}(?!\w)|\b{THETA}\s*[*·]\s*mask\b")


def with_plain_exponentials(text: str) -> str:
    """
    >>> with_plain_exponentials("1/(1+e^{-z}) - e^2")
    '1/(1+ exp{-z}) - e^2'
    """
    for pattern, plain in EXPONENTIALS:
        text = re.sub(pattern, plain, text)
    return text


def with_p_for_probability(text: str) -> str:
    """For logistic regression. Elsewhere, and as the limit of a sum, p is the number of parameters."""
    return re.sub(r"(?<![\w^.\\])(?<!\^\{)p(?![a-zA-Z])", "ŷ", text)


def with_plain_penalty(text: str, is_blackboard: bool) -> str:
    """
    >>> with_plain_penalty("2*lambda*[0; theta(2:end)]", is_blackboard=False)
    '2*λ* theta_tilde '
    """
    for pattern, plain in PENALTIES:
        text = re.sub(pattern, plain, text)
    return MASKED.sub(" theta_tilde ", text) if is_blackboard else text
