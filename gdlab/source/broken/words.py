"""Edits for keywords and names."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from gdlab.source.broken.edits import BrokenCode, Edit, inserted, place_of, quoted, replaced
from gdlab.source.broken.tokens import HEADERS, Statement

FIRST_WORDS = sorted(HEADERS | {"return", "import", "from", "raise", "assert"})
OTHER_WORDS = {"function": "def", "func": "def", "define": "def", "foreach": "for"}
BEFORE_A_VALUE = {"not", "await", "yield", "import"}  # may stand where a name could, before a sign or a bracket
AFTER_A_VALUE = {"in", "is", "if", "else", "for", "and", "or", "as"}


def keywords_as_names(code: BrokenCode) -> Iterator[Edit]:
    """Rename a keyword wherever the block uses it as a name."""
    uses = []
    for statement in code.statements:
        uses += [token for index, token in enumerate(statement) if _is_used_as_name(statement, index)]
    start, end = place_of(*code.suspect)
    for word in dict.fromkeys(token.text for token in uses if start <= token.start < end):
        same = [token for token in uses if token.text == word]
        place = place_of(same[0])
        in_common = None
        if word == "return" and len(code.suspect) > 2 and code.suspect[1].text == "=":
            in_common = ("keyword-as-name", "`return` is a reserved word, so `=` cannot follow it.")
            message = "`return` takes its value with no `=`."
            yield code.edit("keyword-as-name", message, place, [replaced(code.suspect[1], "")], in_common)
        name = word + "_"
        while any(token.text == name for token in code.tokens):
            name += "_"
        message = f"`{word}` is a reserved word in Python, so it cannot be a name. Choose another, such as `{name}`."
        yield code.edit("keyword-as-name", message, place, [replaced(token, name) for token in same], in_common)


def _is_used_as_name(statement: Statement, index: int) -> bool:
    """Whether this token is a keyword, and has the neighbours of a name."""
    token = statement[index]
    if token.kind != "keyword":
        return False
    before = statement[index - 1] if index else None
    after = statement[index + 1] if index + 1 < len(statement) else None
    if after and after.text.endswith("=") and after.kind == "sign":
        return before is None or not before.ends_value
    if before is None:
        return after is not None and after.text in (",", ".") and token.text not in ("from", "return")
    if before.text in ("def", "class"):
        return True
    if token.text == "lambda":
        return _lacks_lambdas_colon(statement, index)
    if before.ends_value or before.text in ("not", ":", ";") or token.text in BEFORE_A_VALUE:
        return False
    if after is None:
        return True
    return after.text in AFTER_A_VALUE or after.kind == "sign"


def _lacks_lambdas_colon(statement: Statement, index: int) -> bool:
    """Whether the `lambda` at this index begins no function."""
    rest = statement[index + 1 :]
    if not rest:
        return True
    if rest[0].kind == "name":
        return False
    if statement[0].text == "def" or rest[0].text not in (":", "*", "**"):
        return True
    if statement[0].text in HEADERS:
        rest = rest[:-1]
    return not any(token.text == ":" and token.inside == statement[index].inside for token in rest)


def print_statements(code: BrokenCode) -> Iterator[Edit]:
    for token, following in zip(code.suspect, code.suspect[1:]):
        if token.text == "print" and following.begins_value and following.text != "(":
            changes = [(token.end, following.start, "("), inserted(code.suspect[-1].end, ")")]
            if token.row == following.row:
                message = "`print` needs brackets around what it prints: `print(...)`."
                yield code.edit("print-statement", message, place_of(token), changes)


def misspelt_keywords(code: BrokenCode) -> Iterator[Edit]:
    statement = code.suspect
    first = statement[0]
    if first.kind != "name" or len(statement) == 1:
        return
    second = statement[1]
    is_header = statement[-1].text == ":"
    if is_header or second.kind in ("name", "number", "string"):
        for word in _keywords_like(first.text):
            message = f"{quoted(first.text)} is not a word of Python's. The line can be read with `{word}` there."
            yield code.edit("misspelt-keyword", message, place_of(first), [replaced(first, word)])
    if is_header and second.text == "(" and not _keywords_like(first.text) and _has_return_below(code):
        message = "This line ends with `:` but begins with no keyword. To define a function, begin it with `def`."
        yield code.edit("missing-def", message, place_of(first), [inserted(first.start, "def ")])


def _has_return_below(code: BrokenCode) -> bool:
    return any(statement[0].text == "return" for statement in code.statements[code.suspect_index :])


def _keywords_like(name: str) -> list[str]:
    name = name.lower()
    if name in FIRST_WORDS:
        return [name]
    if name in OTHER_WORDS:
        return [OTHER_WORDS[name]]
    alike = []
    for word in FIRST_WORDS:
        if sorted(word) == sorted(name) or SequenceMatcher(None, word, name).ratio() >= 0.8:
            alike.append(word)
    return alike


def impossible_names(code: BrokenCode) -> Iterator[Edit]:
    """Make one name of what is assigned or defined, if it begins with a digit or has a blank or a hyphen in it."""
    tokens = code.suspect
    ends = [index for index, token in enumerate(tokens) if token.text in ("=", "(")]
    if not ends:
        return
    is_definition = tokens[0].text == "def"
    if not is_definition and tokens[ends[0]].text != "=":
        return
    parts = tokens[1 : ends[0]] if is_definition else tokens[: ends[0]]
    if len(parts) < 2 or any(part.row != parts[0].row for part in parts):
        return
    typed = code.text_of(parts)
    name = "_".join(typed.replace("-", "_").split())
    place = place_of(*parts)
    if parts[0].kind == "number" and typed.isalnum():
        message = f"A name cannot begin with a digit, as {quoted(typed)} does."
        yield code.edit("impossible-name", message, place, [inserted(parts[0].start, "_")])
    elif name.isidentifier() and " -" not in typed and "," not in typed:
        message = f"One name is needed here, and {quoted(typed)} is not one. A name has no blank or `-` in it."
        both = f"{quoted(typed)} is not one name. Join the words with `_`, or put a comma between two names."
        in_common = ("impossible-name", both)
        yield code.edit("impossible-name", message, place, [(*place, name)], in_common)
        if all(part.kind == "name" for part in parts):
            commas = [inserted(part.end, ",") for part in parts[:-1]]
            yield code.edit("missing-comma", "Put a comma between the names.", place, commas, in_common)
