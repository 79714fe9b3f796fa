"""Edits that move statements to the left or to the right."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from gdlab.source.broken.edits import BrokenCode, Change, Edit, inserted, place_of, quoted
from gdlab.source.broken.tokens import HEADERS, Statement
from gdlab.source.recovery import Span

STEP = 4  # blanks
CLAUSES = {"else", "elif", "except", "finally"}
DEFINITIONS = {"def", "class", "@"}


def mixed_tabs(code: BrokenCode) -> Iterator[Edit]:
    indented = [statement for statement in code.statements if code.margin(statement)]
    with_tabs = [statement for statement in indented if "\t" in code.margin(statement)]
    with_blanks = [statement for statement in indented if " " in code.margin(statement)]
    if not with_tabs or not with_blanks:
        return
    if len(with_blanks) < len(with_tabs) and with_tabs[0] is indented[0]:
        odd_one, sign, other = with_blanks[0], "blanks", "tabs"
    else:
        odd_one, sign, other = with_tabs[0], "a tab", "blanks"
    message = f"This line is indented with {sign}, in a block that also uses {other}. Indent with blanks only."
    for tab_size in (STEP, 8, 2):
        changes = [
            _with_margin(code, statement, code.margin(statement).expandtabs(tab_size)) for statement in with_tabs
        ]
        yield code.edit("mixed-tabs", message, _margin_place(code, odd_one), changes)


def wrong_indents(code: BrokenCode) -> Iterator[Edit]:
    """The edits for the first statement whose indent Python would refuse."""
    levels = [0]
    expects_body = False
    for index, statement in enumerate(code.statements):
        width = _width(code, statement)
        if expects_body:
            if width <= levels[-1]:
                yield from _no_body(code, index - 1)
                return
            levels.append(width)
        elif width > levels[-1]:
            yield from _too_far(code, index, levels[-1])
            return
        elif width not in levels:
            yield from _between_levels(code, index, levels)
            return
        levels = levels[: levels.index(width) + 1]
        expects_body = statement[-1].text == ":"
    if expects_body:
        yield from _no_body(code, len(code.statements) - 1)


def _no_body(code: BrokenCode, index: int) -> Iterator[Edit]:
    header = code.statements[index]
    word = header[0].text
    if word not in HEADERS:
        return
    width = _width(code, header)
    below = _could_be_body(code, code.statements[index + 1 :], width)
    if below and width >= STEP and _follows_return(code, index):  # where it is, it could never run
        message = f"This `{word}` is indented as far as the lines under it. Move it to the left."
        yield code.edit("unexpected-indent", message, _margin_place(code, header), _shifted(code, [header], -STEP))
    is_loop_before_return = word in ("for", "while") and below and below[0][0].text == "return"
    if below and not is_loop_before_return:
        fact = f"The `{word}` above this line has nothing indented under it."
        message = f"{fact} Indent the lines that belong to it."
        in_common = ("unindented-body", f"{fact} Indent the lines that belong to it, or write them.")
        shift = width + STEP - _width(code, below[0])
        for count in _body_lengths(code, word, below):
            changes = _shifted(code, below[:count], shift)
            yield code.edit("unindented-body", message, place_of(*below[0]), changes, in_common)
    message = f"This `{word}` has no statement under it. Write its body, indented, or `pass` until you do."
    yield code.edit("empty-block", message, place_of(*header), [inserted(header[-1].end, " pass")])


def _follows_return(code: BrokenCode, index: int) -> bool:
    """Whether a statement comes straight after a `return` or a `raise` in the same block."""
    if index == 0:
        return False
    above = code.statements[index - 1]
    return above[0].text in ("return", "raise") and code.margin(above) == code.margin(code.statements[index])


def _could_be_body(code: BrokenCode, below: list[Statement], header_width: int) -> list[Statement]:
    """The statements after a header, as far as they could be its body."""
    if not below or below[0][0].text in CLAUSES | DEFINITIONS:
        return []
    width = _width(code, below[0])
    if 0 < width < header_width or (width < header_width and below[0][0].text == "return"):
        return []
    return list(takewhile(lambda statement: _width(code, statement) >= width, below))


def _body_lengths(code: BrokenCode, word: str, below: list[Statement]) -> list[int]:
    """How many of these statements the body may have, the likeliest first."""
    lengths = list(range(len(below), 0, -1))
    if word == "def":
        return [len(below), 1, *lengths]
    likely = 1
    if word in ("for", "while", "with"):  # up to an empty line, or to the function's `return`
        while likely < len(below) and not _begins_paragraph(code, below[likely]):
            likely += 1
    return [likely, 1, *lengths]


def _begins_paragraph(code: BrokenCode, statement: Statement) -> bool:
    return statement[0].text == "return" or not code.lines[statement[0].row - 1].strip()


def _too_far(code: BrokenCode, index: int, level: int) -> Iterator[Edit]:
    """Move a statement back to the one above it, or move that one in."""
    statement = code.statements[index]
    width = _width(code, statement)
    place = _margin_place(code, statement)
    message = "This line is indented, but no line above it begins a block. Move it to the left margin."
    above = code.statements[:index]
    if above:
        if above[-1][0].text in HEADERS:
            return  # it may be a body, under a header that is wrong
        message = "This line is indented further than the statement above it, which begins no block. Line them up."
    run = _run_from(code, index)
    edits = []
    for moved in (run, [statement]):
        edits.append(code.edit("unexpected-indent", message, place, _shifted(code, moved, level - width)))

    shallow = _last_while(above, lambda other: _width(code, other) == level)
    if 0 < len(shallow) < len(above):
        message = "This line is indented less than a later line of its block. Line them up."
        move_in = code.edit("uneven-indent", message, place_of(*shallow[0]), _shifted(code, shallow, width - level))
        is_off_step = level % STEP != 0 and width % STEP == 0
        is_outnumbered = _width(code, above[-len(shallow) - 1]) >= width and len(shallow) < len(run)
        edits.insert(0 if is_off_step or is_outnumbered else len(edits), move_in)
    yield from edits


def _between_levels(code: BrokenCode, index: int, levels: list[int]) -> Iterator[Edit]:
    """Line up a statement with a block above it, or that block with the statement."""
    statement = code.statements[index]
    width = _width(code, statement)
    outer = max(level for level in levels if level < width)
    inner = min(level for level in levels if level > width)

    message = f"This line is indented by {width}, which matches no block above it: those are at {outer} and {inner}."
    place = _margin_place(code, statement)
    edits = []
    for level in sorted((inner, outer), key=lambda level: abs(level - width)):
        for moved in ([statement], _run_from(code, index)):
            edits.append(code.edit("uneven-indent", message, place, _shifted(code, moved, level - width)))

    deeper = _last_while(code.statements[:index], lambda other: _width(code, other) >= inner)
    message = f"This line is indented by {inner}, and a later line of its block by {width}. Line them up."
    move_block = code.edit(
        "uneven-indent", message, _margin_place(code, deeper[0]), _shifted(code, deeper, width - inner)
    )
    if width == outer + STEP:
        yield move_block
    yield from edits
    yield move_block


def misplaced_else(code: BrokenCode) -> Iterator[Edit]:
    statement = code.suspect
    word = statement[0].text
    if word not in ("else", "elif"):
        return
    width = _width(code, statement)
    body = list(takewhile(lambda other: _width(code, other) > width, code.statements[code.suspect_index + 1 :]))
    message = f"This `{word}` is not in line with an `if`. It must be indented exactly as far as its `if`."
    for other in reversed(code.statements[: code.suspect_index]):
        if other[0].text == "if":
            changes = _shifted(code, [statement, *body], _width(code, other) - width)
            yield code.edit("misplaced-else", message, place_of(statement[0]), changes)


def stray_returns(code: BrokenCode) -> Iterator[Edit]:
    """Indent the statements from the end of a function down to a `return` that was left outside it."""
    statements = code.statements
    above = range(code.suspect_index)
    headers = [index for index in above if statements[index][0].text == "def" and not code.margin(statements[index])]
    if code.suspect[0].text != "return" or not headers:
        return
    header, *below = statements[headers[-1] :]
    inside = list(takewhile(code.margin, below))
    outside = below[len(inside) :]
    if not inside or not outside or len(header) < 2:
        return
    name = quoted(header[1].text)
    if outside[0] is code.suspect:
        message = f"This `return` is not indented, so it is outside {name}. Indent it like the function's body."
    else:
        message = f"This line is not indented, so {name} ends above it. Indent every line from here to the `return`."
    changes = _shifted(code, outside, _width(code, inside[0]))
    yield code.edit("unindented-body", message, place_of(*outside[0]), changes)


def _run_from(code: BrokenCode, index: int) -> list[Statement]:
    """The statement at this index, and those after it that are indented at least as far."""
    width = _width(code, code.statements[index])
    return list(takewhile(lambda statement: _width(code, statement) >= width, code.statements[index:]))


def _last_while(statements: list[Statement], belongs: Callable[[Statement], bool]) -> list[Statement]:
    """The longest run at the end of these statements in which each one belongs."""
    return list(takewhile(belongs, reversed(statements)))[::-1]


def _width(code: BrokenCode, statement: Statement) -> int:
    return len(code.margin(statement).expandtabs(STEP))


def _shifted(code: BrokenCode, statements: list[Statement], shift: int) -> list[Change]:
    """The changes that move statements to the right, with tabs if the block has only those."""
    uses_tabs = "\n\t" in code.text and "\n " not in code.text
    changes = []
    for statement in statements:
        margin = " " * (_width(code, statement) + shift)
        if uses_tabs:
            margin = margin.replace(" " * STEP, "\t")
        changes.append(_with_margin(code, statement, margin))
    return changes


def _with_margin(code: BrokenCode, statement: Statement, margin: str) -> Change:
    start, end = _margin_place(code, statement)
    return start, end, margin


def _margin_place(code: BrokenCode, statement: Statement) -> Span:
    end = statement[0].start
    return code.line_start(end), end
