"""Read a cell that has syntax errors, and find their causes by trying small mends. Only such a cell imports this."""

import ast
import re
from contextlib import suppress

from gdlab.source.broken.blocks import Block, defined_name, split_into_blocks
from gdlab.source.broken.neighbours import join_pieces, lines_to_mend
from gdlab.source.broken.search import Repair, error_in, find_repairs
from gdlab.source.newer import older_spellings
from gdlab.source.recovery import Budget, MendedBlock, Problem, Span, parse


def parse_leniently(
    lines: list[str], as_typed: list[str], in_notebook: bool, earlier_problems: int, budget: Budget
) -> tuple[list[ast.stmt], list[Problem]]:
    """The sound statements of a cell, and a problem for each broken block. `as_typed` still has its magics."""
    blocks = split_into_blocks(lines, earlier_problems)
    blocks = join_pieces(blocks, lines)
    statements = []
    problems = []
    for index, block in enumerate(blocks):
        statements += block.statements
        if block.error is None:
            continue
        text = lines[block.start : block.end]
        needs, as_older = _as_older_python(text, in_notebook)
        start, end = lines_to_mend(blocks, index, lines)
        repairs = [] if needs else find_repairs(lines[start:end], budget)
        if repairs:
            problem = _explained(repairs, lines[start:end], as_typed[start:end], defined_name(text))
            problems.append(problem.moved_down(start))
        else:
            line, message = _parsers_words(block, text)
            problems.append(Problem(line, message, defined_name(text), needs, as_older))
    return statements, problems


def _explained(repairs: list[Repair], lines: list[str], as_typed: list[str], defines: str | None) -> Problem:
    """The problem that these repairs show, with its lines counted from the top of the block."""
    mends = []
    for repair in repairs:
        cause = repair.cause
        span = _span_as_typed(cause.span, lines[cause.row], as_typed[cause.row])
        mends.append(MendedBlock(1, len(lines), repair.lines, cause.row + 1, cause.message, span, cause.kind))

    likeliest = repairs[0]
    kind, message = likeliest.cause.kind, likeliest.cause.message
    if likeliest.has_rivals and likeliest.cause.in_common:
        kind, message = likeliest.cause.in_common
    if defined_name(lines) is None:  # the slip may be in the word `def`
        defines = defines or defined_name(likeliest.lines)
    return Problem(mends[0].line, message, defines, kind=kind, span=mends[0].span, mends=tuple(mends))


def _span_as_typed(span: Span | None, line: str, as_typed: str) -> Span | None:
    """The span in the line as the learner sees it, with the prompt or common indent that a notebook takes off."""
    if span is None or not as_typed.endswith(line):
        return None
    taken_off = len(as_typed) - len(line)
    return span[0] + taken_off, span[1] + taken_off


def _parsers_words(block: Block, text: list[str]) -> tuple[int, str]:
    """The line where Python stops, and what it says there. Both count lines from the top of the cell."""

    def from_top_of_cell(number: re.Match[str]) -> str:
        return str(block.start + int(number[0]))

    error = error_in(text) or block.error  # the block's own error may be about lines that it swallowed
    assert error
    line = min(block.start + max(error.lineno or 1, 1), block.end)
    words = re.sub(r" \(detected at line \d+\)", "", error.msg)
    words = re.sub(r"(?<=on line )\d+", from_top_of_cell, words)
    words = re.sub(r"[.;] (Perhaps|Maybe|Did you|Is this|perhaps|maybe) .*| here$", "", words)  # Python's guesses
    return line, f"Python cannot read this line: {words.rstrip('.')}."


def _as_older_python(block: list[str], in_notebook: bool) -> tuple[str, ast.Module | None]:
    """What would accept a block that is only too new, and the block in older syntax."""
    text = "\n".join(block)
    for needs, older_text in older_spellings(text, in_notebook):
        with suppress(SyntaxError):
            body = parse(older_text.split("\n"))
            return needs, ast.Module(body, [])
    return "", None
