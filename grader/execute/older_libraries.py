"""How today's NumPy and pandas refuse code that older ones accept. Such code may be right for its course."""

import re

MATH_FUNCTIONS = {"math", "sqrt", "exp", "log", "fabs", "pow"}  # they have never taken a whole array
STATISTICS = {"agg", "aggregate", "corr", "cov", "mean", "median", "quantile", "std", "var"}

ARRAY_AS_NUMBER = re.compile(r"only 0-dimensional arrays can be converted|^setting an array element with a sequence\.$")
REMOVED = re.compile(
    r"was removed in the NumPy|was a deprecated alias"
    r"|module 'numpy' has no attribute '(asscalar|cumproduct|in1d|math|product|row_stack|trapz)'"
    r"|'(DataFrame|Series)' object has no attribute '(append|applymap|as_matrix|iteritems|ix|mad)'"
)
OLD_ARGUMENTS = re.compile(
    r"^((DataFrame|Series|NDFrame|StringMethods)\.\w+|concat)\(\) takes .* positional arguments? but"
    r"|(fillna|read_csv|reshape)\(\) got an unexpected keyword argument "
    r"'(method|delim_whitespace|squeeze|error_bad_lines|newshape)'"
    r"|^Inclusive has to be"
)
TEXT_AMONG_NUMBERS = re.compile(
    r"dtype 'str' does not support operation|with string dtype|agg function failed|[Cc]onvert .* to numeric"
    r"|could not convert string to float|ufunc 'divide' not supported"
)


def outdated_use(error: str, words: set[str]) -> str:
    """What a line with these words does that was once allowed, to judge by its error. "" if there is nothing.

    >>> outdated_use("agg function failed [how->mean,dtype->object]", {"sales", "groupby", "mean"})
    'takes a statistic over columns that include text'
    >>> outdated_use("could not convert string to float: 'a'", {"float", "cell"})
    ''
    """
    if ARRAY_AS_NUMBER.search(error) and not MATH_FUNCTIONS & words:
        return "uses an array as one number"
    if REMOVED.search(error):
        return "uses a name that has been removed"
    if OLD_ARGUMENTS.search(error):
        return "passes an argument in a way that is now refused"
    if TEXT_AMONG_NUMBERS.search(error) and STATISTICS & words:
        return "takes a statistic over columns that include text"
    return ""
