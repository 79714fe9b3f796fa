"""What Python's errors mean, in a beginner's words, as far as their text alone shows."""

import re

from msgspec.structs import replace

from grader.records.outcome import Failure
from grader.records.result import Diagnosis

FORMAT = r"^TypeError: unsupported format string passed to "
FOR_ONE_NUMBER = "A format such as `:.2f` is for one number, and this value is "
UNCALLED = (
    r"^(Type|Attribute)Error.*(builtin_function_or_method|'(method|function)' object is not (?!callable)"
    r"|'(method|function)' object has no|(operand type.*|not )'(method|function)'|passed to (method|function)\.)"
)

# A pattern in Python's words, and what is true whenever it says them. The first that fits is used.
MEANINGS = {
    FORMAT + r"numpy\.ndarray": FOR_ONE_NUMBER + "an array. Print its `.shape` to see how many numbers it holds.",
    FORMAT + "NoneType": FOR_ONE_NUMBER + "None. A function gives None if it reaches no `return`.",
    FORMAT + "(list|tuple|dict)": FOR_ONE_NUMBER + r"a \1.",
    UNCALLED: "A function or method is used here in place of its result. Only brackets after its name call it, "
    "as in `values.sum()`.",
    r"^AttributeError: 'numpy.ndarray' .* '(append|extend|insert)'": r"`.\1` is for lists, and this is a NumPy array, "
    "whose size is fixed. Store into the array by index, as in `values[i] = …`, or begin with a list, `[]`.",
    r"^AttributeError: 'numpy.ndarray' .* '(pop|remove|clear|index|count|reverse)'": r"`.\1` is for lists, and this is "
    "a NumPy array.",
    r"^TypeError: Cannot interpret '\d+' as a data type": "NumPy is given a number where it expects a type, such as "
    "float. An array's sizes go together in one pair of brackets of their own, as in `np.zeros((3, 2))`.",
    r"^ValueError.*(not aligned|core dimension)": "In a matrix product, the last size of the left side must be the "
    "first size of the right.",
    r"^ValueError.*broadcast": "The shapes of two arrays do not fit. Print the `.shape` of each.",
    r"^(Type|Attribute)Error.*NoneType": "A value here is None. A function gives None if it reaches no `return`.",
    r"^TypeError.*object is not callable": "This is not a function, but Python takes the bracket after it for a call.",
    r"^ValueError.*to unpack": "The number of names on the left is not the number of values on the right.",
    r"^IndexError.*out of": "An index is past the end. Indexes start at 0.",
    r"^IndexError.*too many indices": "An array is given more indexes than it has axes.",
    r"^UnboundLocalError": "A function uses one of its variables before any of its lines has set it.",
    r"^ZeroDivisionError": "This divides by zero.",
    r"^RecursionError": "Too many calls are waiting at once, as when a function calls itself with no end.",
    r"Cannot cast ufunc.*float.*int": "This writes fractions into an array of integers, which cannot hold them.",
}


def meaning_of(failure: Failure) -> str:
    """Empty if the error is none of these."""
    pythons = f"{failure.name}: {' '.join(failure.text.split())}"
    for pattern, meaning in MEANINGS.items():
        match = re.search(pattern, pythons)
        if match:
            return match.expand(meaning)
    return ""


def with_meaning(diagnosis: Diagnosis, failure: Failure) -> Diagnosis:
    meaning = meaning_of(failure)
    return replace(diagnosis, remarks=[meaning]) if meaning else diagnosis
