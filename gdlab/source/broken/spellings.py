"""Edits for signs and phrases that are right on a printed page, or in another language."""

import re
import unicodedata
from collections.abc import Iterator

from gdlab.source.broken.edits import BrokenCode, Edit, place_of, quoted, replaced

CURLY_QUOTES = {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"}
SIGNS = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×·⋅∗∙•", "*"),
    **{"÷": "/", "∕": "/", "≤": "<=", "≥": ">=", "≠": "!=", "←": "="},
    **{"²": "**2", "³": "**3", "½": "0.5", "¼": "0.25"},
}

# The kind, a pattern whose group is the slip, what takes its place, and the message, where {} is the slip.
PHRASES = [
    ("else-if", r"^(else +if|elseif|elsif)\b", "elif", "Python spells {} as `elif`."),
    (
        "else-condition",
        r"^(else)(?= +(?!if\b)[^: ])",
        "elif",
        "`else` takes no condition. To test one, write `elif`.",
    ),
    ("foreign-operator", r" *(&&) *", " and ", "Python spells {} as `and`."),
    ("foreign-operator", r" *(\|\|) *", " or ", "Python spells {} as `or`."),
    ("foreign-operator", r"(?<![\w)\]=])(!) *(?=[\w(])", "not ", "Python spells {} as `not`."),
    ("foreign-operator", r"(===)", "==", "Python has no {}. To compare, write `==`."),
    ("foreign-operator", r"(!==|<>|=!|~=)", "!=", 'Python has no {}. For "is not equal to", write `!=`.'),
    ("foreign-operator", r"(?<![=<>!])(=<)", "<=", 'Python has no {}. For "at most", write `<=`.'),
    ("foreign-operator", r"(?<![=<>!])(=>)", ">=", 'Python has no {}. For "at least", write `>=`.'),
    ("foreign-operator", r"(?<=[a-zA-Z_)\] ])\.(\*|/)", r"\1", "Python has no `.` before {}. Leave the dot out."),
    ("increment", r"(?<=[\w\]]) *(\+\+)(?=;?$)", " += 1", "Python has no {}. To add one, write `+= 1`."),
    ("increment", r"(?<=[\w\]]) *(--)(?=;?$)", " -= 1", "Python has no {}. To subtract one, write `-= 1`."),
    ("split-operator", r"(([-+*/<>=!]) +(=))", r"\2\3", "{} has a blank in it. Write the two signs together."),
    ("split-operator", r"(\* +\*)", "**", "{} has a blank in it. For a power, write `**`."),
    ("foreign-comment", r"^(//)", "#", "A comment begins with `#` in Python, not with {}."),
    ("declaration", r"^(var|let|const|int|float|double) +(?=\w+ *=)", "", "Python needs no {} before a new name."),
    ("missing-in", r"(?<=^for )(\w+) +(?!in\b)(?=range\b)", r"\1 in ", "A `for` needs `in` after {}."),
    ("missing-brackets", r"(?<=^def )(\w+) *(?=:$)", r"\1()", "A `def` needs brackets after its name, {}."),
]


def curly_quotes(code: BrokenCode) -> Iterator[Edit]:
    positions = []
    for token in code.tokens:
        if token.kind in ("sign", "unclosed"):
            positions += [at for at in range(token.start, token.end) if code.text[at] in CURLY_QUOTES]
    if not positions:
        return
    first = positions[0]
    curly = code.text[first]
    message = f"`{curly}` is a curly quote, which Python cannot read. Type a straight one: `{CURLY_QUOTES[curly]}`."
    changes = [(at, at + 1, CURLY_QUOTES[code.text[at]]) for at in positions]
    yield code.edit("pasted-character", message, (first, first + 1), changes)


def pasted_signs(code: BrokenCode) -> Iterator[Edit]:
    """Type all the pasted signs of the block again, in one edit: a pasted formula has many."""
    pasted = [token for token in code.tokens if token.kind == "sign" and _as_typed(token.text) is not None]
    if not pasted:
        return
    changes = [replaced(token, _as_typed(token.text) or "") for token in pasted]
    sign = pasted[0].text
    typed = _as_typed(sign)
    name = unicodedata.name(sign, "sign").lower()
    if typed == " ":
        message = f"This line has a {name}, which only looks like a blank. Delete it, and type a blank."
    elif typed == "":
        message = f"This line has an invisible {name}, which Python cannot read. Type the line again."
    else:
        message = f"Python cannot read the sign `{sign}` ({name}). Type `{typed}` in its place."
    yield code.edit("pasted-character", message, place_of(pasted[0]), changes)


def _as_typed(sign: str) -> str | None:
    """What a keyboard gives for a pasted sign. None for any other sign."""
    if sign.isascii():
        return None
    category = unicodedata.category(sign)
    if category == "Zs":
        return " "
    if category == "Cf":
        return ""
    if unicodedata.east_asian_width(sign) == "F":  # the wide punctuation of a Chinese or Japanese keyboard
        return unicodedata.normalize("NFKC", sign)
    return SIGNS.get(sign)


def other_languages(code: BrokenCode) -> Iterator[Edit]:
    start = code.suspect[0].start
    text = _without_strings(code)
    for kind, pattern, new, message in PHRASES:
        matches = list(re.finditer(pattern, text))
        if not matches:
            continue
        changes = [(start + match.start(), start + match.end(), match.expand(new)) for match in matches]
        first = matches[0]
        place = (start + first.start(1), start + first.end(1))
        yield code.edit(kind, message.format(quoted(first[1])), place, changes)


def _without_strings(code: BrokenCode) -> str:
    """The suspect statement, with its strings and comments blotted out, and all else where it was."""
    pieces = []
    end = code.suspect[0].start
    for token in code.suspect:
        pieces.append(re.sub(r"[^ ]", "\n", code.text[end : token.start]))
        is_text = token.kind in ("string", "unclosed")
        pieces.append("_" * len(token.text) if is_text else token.text)
        end = token.end
    return "".join(pieces)
