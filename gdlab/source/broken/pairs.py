"""Edits for a quote or a bracket that has no partner."""

import re
from collections.abc import Iterator

from gdlab.source.broken.edits import BrokenCode, Change, Edit, inserted, place_of, replaced
from gdlab.source.broken.tokens import CLOSER_OF, CLOSERS, HEADERS, Statement, Token

OPENER_OF = {closer: opener for opener, closer in CLOSER_OF.items()}
QUOTE = re.compile(r"""\"\"\"|'''|["']""")
LINE_END = re.compile(r"""(?m)(?<=[^\s"'])["']* *$""")  # with the too few quotes that were meant to close a string
ARITHMETIC = {"**", "*", "/", "@", "+", "-", ",", "."}


def unclosed_triple_quotes(code: BrokenCode) -> Iterator[Edit]:
    """Close each triple quote in turn: one that is left open pairs up with the next, and the last gets the blame."""
    last = code.tokens[-1]
    if last.kind != "unclosed" or len(_opening_quote(code, last)[0]) != 3:
        return
    for token in code.tokens:
        if token.kind not in ("string", "unclosed"):
            continue
        opening = _opening_quote(code, token)
        quote = opening[0]
        if len(quote) != 3 or (token.kind == "string" and "\n" not in token.text):
            continue
        message = f"This `{quote}` has no partner. A docstring needs `{quote}` at its start and at its end."
        for line_end in LINE_END.finditer(code.text, opening.end(), token.end):
            yield code.edit("unclosed-docstring", message, opening.span(), [(*line_end.span(), quote)])
        if not token.text.partition("\n")[0].strip(quote + " "):  # it may be the closing one
            first_in_line = next(other for other in code.tokens if other.row == token.row)
            yield code.edit("unclosed-docstring", message, opening.span(), [inserted(first_in_line.start, quote)])


def unclosed_quotes(code: BrokenCode) -> Iterator[Edit]:
    for token in code.tokens:
        if token.kind != "unclosed":
            continue
        opening = _opening_quote(code, token)
        quote = opening[0]
        if len(quote) == 3:
            return
        message = f"A `{quote}` on this line has no partner. Text needs the same quote at its start and at its end."
        for change in _quote_changes(code, token, opening):
            yield code.edit("unclosed-quote", message, opening.span(), [change])
        yield from _apostrophes(code, token)
        return


def _opening_quote(code: BrokenCode, string: Token) -> re.Match[str]:
    opening = QUOTE.search(code.text, string.start)
    assert opening
    return opening


def _quote_changes(code: BrokenCode, token: Token, opening: re.Match[str]) -> Iterator[Change]:
    quote = opening[0]
    rest = range(opening.end(), token.end)
    for position in reversed(rest):
        if code.text[position] in "\"'":  # closed with the other kind
            yield position, position + 1, quote
    for position in reversed(rest):
        if code.text[position] in ")]},:":
            yield inserted(position, quote)
    yield inserted(token.end, quote)
    for earlier in reversed(code.tokens):
        if earlier.row == token.row and earlier.start < token.start and earlier.text in ("(", "[", ",", "="):
            yield inserted(earlier.end, quote)
    yield opening.start(), opening.end(), ""


def _apostrophes(code: BrokenCode, unclosed: Token) -> Iterator[Edit]:
    message = "The `'` inside this text ends it. Put the text in double quotes."
    in_common = ("unclosed-quote", "The quotes on this line do not pair up.")
    for string, word in zip(code.tokens, code.tokens[1:]):
        ends_in_a_word = string.kind == "string" and word.kind == "name" and string.end == word.start
        if string.row == unclosed.row and ends_in_a_word and string.text.endswith("'"):
            place = (string.end - 1, string.end)
            yield code.edit("unclosed-quote", message, place, [inserted(string.end - 1, "\\")], in_common)


def unpaired_brackets(code: BrokenCode) -> Iterator[Edit]:
    """The edits for the first bracket in the block that is closed wrongly, or never, or was never opened."""
    for statement in code.statements:
        opened: list[Token] = []
        for token in statement:
            if token.kind == "unclosed":  # it hides the brackets after it
                return
            if token.text in CLOSER_OF:
                opened.append(token)
            elif token.text in CLOSERS:
                if not opened:
                    yield from _never_opened(code, statement, token)
                    return
                opener = opened.pop()
                if CLOSER_OF[opener.text] != token.text:
                    yield from _mismatched(code, statement, opener, token)
                    return
        if opened:
            yield from _never_closed(code, statement, opened)
            return


def _never_closed(code: BrokenCode, statement: Statement, opened: list[Token]) -> Iterator[Edit]:
    opener = opened[0]
    closer = CLOSER_OF[opener.text]
    message = _never_closed_message(opener)
    place = place_of(opener)
    after = [token for token in statement if token.start >= opener.start]
    for token, following in zip(after, [*after[1:], None]):
        if following and following.row == token.row:
            ends_header = following.text == ":" and statement[0].text in HEADERS
            if not ends_header:
                continue
        still_open = [bracket for bracket in opened if bracket.start <= token.start]
        closers = "".join(CLOSER_OF[bracket.text] for bracket in reversed(still_open))
        for count in (len(closers), 1):
            yield code.edit("unclosed-bracket", message, place, [inserted(token.end, closers[-count:])])
        if statement[0].text in HEADERS and token.text != ":":  # the line was left unfinished
            yield code.edit("unclosed-bracket", message, place, [inserted(token.end, closers + ":")])
    for token, following in reversed(list(zip(after, after[1:]))):
        if token.row == opener.row and token.ends_value and following.text in ARITHMETIC:
            yield code.edit("unclosed-bracket", message, place, [inserted(token.end, closer)])


def _never_closed_message(opener: Token) -> str:
    # Which of two nested brackets lacks its partner cannot be told, so this says "a", not "this".
    return f"A `{opener.text}` is opened here and never closed. Add its `{CLOSER_OF[opener.text]}`."


def _never_opened(code: BrokenCode, statement: Statement, closer: Token) -> Iterator[Edit]:
    opener = OPENER_OF[closer.text]
    message = f"There is one `{closer.text}` more than there are `{opener}` before it. Remove one, or add its partner."
    place = place_of(closer)
    yield code.edit("extra-bracket", message, place, [replaced(closer, "")])
    before = [token for token in statement if token.start < closer.start]
    for token, following in zip(before, before[1:]):
        if not token.ends_value and token.text != "." and following.begins_value:
            yield code.edit("extra-bracket", message, place, [inserted(following.start, opener)])
        elif following.text == closer.text:
            yield code.edit("extra-bracket", message, place, [replaced(following, "")])


def _mismatched(code: BrokenCode, statement: Statement, opener: Token, closer: Token) -> Iterator[Edit]:
    right_closer = CLOSER_OF[opener.text]
    right_opener = OPENER_OF[closer.text]
    message = f"The brackets do not pair up: this `{closer.text}` comes while a `{opener.text}` is still open."
    place = place_of(closer)
    between = [token for token in statement if opener.start < token.start < closer.start]
    for token, following in zip(between, between[1:]):  # a row of a table, left open
        if token.text == "," and following.text == opener.text and token.row != following.row:
            unclosed = _never_closed_message(opener)
            if _leaves_open(between, token, opener.text):
                yield code.edit("unclosed-bracket", unclosed, place_of(token), [inserted(token.start, right_closer)])
    changes = [
        inserted(closer.start, right_closer),
        replaced(closer, right_closer),
        replaced(closer, ""),
        replaced(opener, right_opener),
        inserted(opener.end, right_opener),
    ]
    for change in changes:
        yield code.edit("mismatched-bracket", message, place, [change])


def _leaves_open(tokens: list[Token], last: Token, opener: str) -> bool:
    """Whether the line that ends with `last` has more of this bracket than of its partner."""
    line = [token.text for token in tokens if token.row == last.row]
    return line.count(opener) > line.count(CLOSER_OF[opener])
