"""Edits for colons, commas, operators and the sign `=`."""

import ast
from collections.abc import Iterator

from gdlab.source.broken.edits import BrokenCode, Edit, inserted, place_of, quoted, replaced
from gdlab.source.broken.tokens import HEADERS, Statement, Token
from gdlab.source.recovery import TooMuch, parse

OPERATORS = {"+", "-", "*", "/", "@", "**", "and", "or"}
ASSIGNMENTS = {"=", "+=", "-=", "*=", "/="}
CONDITIONS = {"if", "elif", "while", "assert"}
MODULES = {"np", "plt", "pd", "math"}
INSTEAD_OF_COLON = {";", "then", "do"}

Gap = tuple[Token, Token]  # two values with nothing between them


def missing_colons(code: BrokenCode) -> Iterator[Edit]:
    statement = code.suspect
    word = statement[0].text
    last = statement[-1]
    if word not in HEADERS or any(token.text == ":" and not token.inside for token in statement):
        return
    message = f"A line that begins with `{word}` needs a `:` at its end."
    if last.text in INSTEAD_OF_COLON and statement[-2].ends_value:
        yield code.edit("missing-colon", message, place_of(last), [replaced(last, ":")])
        return
    yield code.edit("missing-colon", message, (last.end - 1, last.end), [inserted(last.end, ":")])
    message = f"`{word}` needs a `:` before the statement that it runs."
    for left, right in zip(statement, statement[1:]):
        begins_statement = right.kind == "name" or right.text in ("return", "break", "continue", "pass", "raise")
        if (left.ends_value or left.text == "else") and begins_statement and not right.inside:
            yield code.edit("missing-colon", message, place_of(left, right), [inserted(left.end, ":")])


def stray_colons(code: BrokenCode) -> Iterator[Edit]:
    statement = code.suspect
    following = code.after_suspect
    has_body = following is not None and len(code.margin(following)) > len(code.margin(statement))
    if statement[-1].text == ":" and statement[0].text not in HEADERS and not has_body:
        message = "This line ends with `:`, but it begins no block. Remove the `:`."
        yield code.edit("extra-colon", message, place_of(statement[-1]), [replaced(statement[-1], "")])


def split_lines(code: BrokenCode) -> Iterator[Edit]:
    """Join the two lines of a formula that was broken at an operator."""
    first = max(code.suspect_index - 1, 0)
    nearby = code.statements[first : code.suspect_index + 2]
    for upper, lower in zip(nearby, nearby[1:]):
        end, start = upper[-1], lower[0]
        if start.row != end.row + 1:
            continue
        join = [(end.end, code.line_start(start.start) - 1, " \\")]
        advice = "To go on over two lines, put the whole formula in brackets."
        if end.text in OPERATORS and upper is code.suspect:
            message = f"This line ends with `{end.text}`, with nothing after it. {advice}"
            yield code.edit("split-line", message, place_of(end), join)
        elif start.text in OPERATORS and lower is code.suspect:
            message = f"This line begins with `{start.text}`, but the statement above it has ended. {advice}"
            yield code.edit("split-line", message, place_of(start), join)


def assignments_in_values(code: BrokenCode) -> Iterator[Edit]:
    """Replace an `=` that stands where only a value may."""
    statement = code.suspect
    word = statement[0].text
    signs = [token for token in statement if token.text == "=" and word not in ("def", "for")]
    condition = next((token for token in statement if token.text in CONDITIONS), None)
    compare = "A single `=` assigns, and cannot stand here. To compare, write `==`."
    for sign in signs:
        place = place_of(sign)
        if sign.inside == "{":
            message = "`=` cannot stand inside `{ }`. A dictionary has `:` between a key and its value."
            yield code.edit("equals-in-dictionary", message, place, [replaced(sign, ":")])
        elif word == "return" and not sign.inside and statement[1].row == sign.row:
            both = ("equals-in-return", "`return` cannot assign. Return just the value or, to compare, write `==`.")
            message = "`return` cannot assign. Return just the value."
            yield code.edit("equals-in-return", message, place, [(statement[0].end, sign.end, " ")], both)
            yield code.edit("equals-for-comparison", compare, place, [replaced(sign, "==")], both)
        elif sign.inside or (condition and condition.start < sign.start):
            yield code.edit("equals-for-comparison", compare, place, [replaced(sign, "==")])


def missing_signs(code: BrokenCode) -> Iterator[Edit]:
    """Put a `*` or a comma between values that have nothing between them."""
    statement = code.suspect
    gaps = [pair for pair in zip(statement, statement[1:]) if _is_gap(*pair)]
    if not gaps or _would_do_nothing(statement, gaps[0]) or _reads_as_prose(statement):
        return
    left, right = gaps[0]
    place = place_of(left, right)
    between = f"between {quoted(left.text)} and {quoted(right.text)}"
    either = f"Something is missing {between}: an operator, such as `*` to multiply, or a comma."
    in_common = ("missing-sign", either)
    messages = {
        "*": ("missing-operator", f"Something is missing {between}. To multiply, write `*`."),
        ",": ("missing-comma", f"A comma is missing {between}."),
        ".": ("missing-dot", f"A `.` is missing {between}."),
        "+": ("missing-operator", f"Something is missing {between}. To join texts, write `+`."),
    }
    if "string" in (left.kind, right.kind):
        in_common = ("missing-sign", f"Something is missing {between}: a comma, or an operator such as `+`.")
    elif left.text in MODULES:
        in_common = ("missing-sign", f"Something is missing {between}, such as a `.` or a comma.")
    alike = [gap for gap in gaps if _signs_for(gap) == _signs_for(gaps[0])]
    for sign in _signs_for(gaps[0]):
        kind, message = messages[sign]
        changes = [inserted(one.end, _spaced(sign, one, other)) for one, other in alike]
        yield code.edit(kind, message, place, changes, in_common)


def _is_gap(left: Token, right: Token) -> bool:
    return left.ends_value and right.kind in ("name", "number", "string") and not left.kind == right.kind == "string"


def _would_do_nothing(statement: Statement, gap: Gap) -> bool:
    """Whether a sign here would only make a value that is thrown away, as of `rate 0.1`, which lacks its `=`."""
    left, right = gap
    if right.inside or left.kind == "number" or left.text in MODULES or statement[0].kind == "keyword":
        return False
    return not any(token.text in ASSIGNMENTS and not token.inside for token in statement)


def _reads_as_prose(statement: Statement) -> bool:
    """Whether it has three words in a row outside a `def`. Any sentence compiles with `*` between its words."""
    kinds = " ".join(token.kind for token in statement)
    return "name name name" in kinds and statement[0].text != "def"


def _signs_for(gap: Gap) -> str:
    """The signs that may be missing, the likeliest first."""
    left, right = gap
    if "string" in (left.kind, right.kind):
        return ",+"
    if left.text in MODULES:
        return ".,"
    if left.kind == right.kind == "number" or left.row != right.row:
        return ",*"
    is_coefficient = left.kind == "number" or left.end == right.start
    return ",*" if left.inside and not is_coefficient and left.kind == "name" else "*,"


def _spaced(sign: str, left: Token, right: Token) -> str:
    before = "" if sign in ",." else " "
    after = " " if left.end == right.start else ""
    return before + sign + after


def impossible_targets(code: BrokenCode) -> Iterator[Edit]:
    """Put something that can be assigned on the left of `=`."""
    statement = code.suspect
    signs = [index for index, token in enumerate(statement) if token.text in ASSIGNMENTS and not token.inside]
    if not signs or statement[signs[0]].row != statement[0].row:
        return
    left = statement[: signs[0]]
    right = statement[signs[0] + 1 :]
    if not left or not right:
        return
    target = code.text_of(left)
    what = _what_cannot_be_assigned(target)
    if not what:
        return
    kind = "impossible-target"
    place = place_of(*left)
    fact = f"{quoted(target)} is {what}, so it cannot be given a value."
    general = f"{fact} The left of `{statement[signs[0]].text}` takes a name, or an entry such as `x[0]`."
    in_common = (kind, general)
    if what == "a call" and left[1].text == "(":
        changes = [replaced(left[1], "["), replaced(left[-1], "]")]
        yield code.edit(kind, f"{fact} To set an entry, use square brackets.", place, changes, in_common)
    if len(right) == 1 and right[0].kind == "name":
        changes = [(*place, right[0].text), replaced(right[0], target)]
        yield code.edit(kind, f"{fact} The name goes on the left.", place, changes, in_common)
    name = left[0].text if left[0].text.isidentifier() and what != "a fixed value" else "result"
    yield code.edit(kind, general, place, [(*place, name)])


def _what_cannot_be_assigned(text: str) -> str:
    """What sort of value this text is, if it is one that cannot be assigned. Otherwise an empty string."""
    try:
        statements = parse([text])
    except (SyntaxError, TooMuch):
        return ""
    match statements:
        case [ast.Expr(ast.Call())]:
            return "a call"
        case [ast.Expr(ast.Constant())]:
            return "a fixed value"
        case [ast.Expr(ast.BinOp() | ast.UnaryOp() | ast.Compare())]:
            return "a calculation"
    return ""
