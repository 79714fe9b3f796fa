"""The blocks around a broken one that belong to the same slip. A lost indent or quote cuts one block into several."""

import ast
import re

from gdlab.source.broken.blocks import DEFINES, Block, defined_name
from gdlab.source.scanner import indent, is_blank, statement_end

RETURNS = re.compile(r"\s*return\b")
COMPOUND = re.compile(r"(def|if|for|while|try|with)\b")
LIKE_A_FUNCTION = re.compile(r"(?!(if|for|while|with)\b)(\w+ +)?\w+ *\(.*:")  # with its `def` misspelt or left out
BEGINS_A_SECTION = re.compile(r"(def|class|import)\s|from [\w.]+ import |@|if __name__")
TRIPLE_QUOTE = re.compile(r"""[rRfF]?(\"\"\"|''')""")
ROW_OF_DATA = re.compile(r"""[-(\[{\d"']""")
MAX_NEIGHBOURS = 40


def join_pieces(blocks: list[Block], lines: list[str]) -> list[Block]:
    """The blocks, with the pieces that one slip made joined again, so that the slip is reported once."""
    joined: list[Block] = []
    for block in blocks:
        first_piece = _first_piece(joined, block, lines)
        if first_piece is None:
            joined.append(block)
            continue
        first = joined[first_piece]
        joined[first_piece:] = [Block(first.start, block.end, [], first.error or block.error)]
    return joined


def _first_piece(earlier: list[Block], block: Block, lines: list[str]) -> int | None:
    """The index of the earlier block that this one is a piece of, if any."""
    if earlier and earlier[-1].error and _is_left_open_by(earlier[-1], block, lines):
        return len(earlier) - 1
    if block.error is None:
        return None
    if _has_stray_return(lines[block.start : block.end]):
        return _cut_off_function(earlier, block, lines)
    if _is_indented(block, lines):
        return _header_without_body(earlier, block, lines)
    return None


def _is_indented(block: Block, lines: list[str]) -> bool:
    line = lines[block.start]
    return bool(indent(line)) and not DEFINES.match(line)


def _header_without_body(earlier: list[Block], indented: Block, lines: list[str]) -> int | None:
    """The index of the `for` or `if` whose body lost its indent at first, and has it again in this block."""
    below = indented
    for index in _indexes_above(len(earlier)):
        block = earlier[index]
        if _has_two_empty_lines(lines, block, below):
            return None
        if block.error:
            return index if _ends_with_header(block, lines) else None
        if COMPOUND.match(lines[block.start]):
            return None
        below = block
    return None


def _ends_with_header(block: Block, lines: list[str]) -> bool:
    """Whether a block ends with a colon, or is only a header that lacks one."""
    end = _end_of_code(block, lines)
    last_code = lines[end - 1].partition("#")[0]
    is_lone_header = end == block.start + 1 and COMPOUND.match(last_code) is not None
    return is_lone_header or last_code.rstrip().endswith(":")


def _is_left_open_by(broken: Block, block: Block, lines: list[str]) -> bool:
    """Whether a block is more of the text, or more of the rows, that the broken block above it began."""
    line = lines[block.start]
    if BEGINS_A_SECTION.match(line) or block.start - broken.start > MAX_NEIGHBOURS:
        return False
    text = lines[broken.start : broken.end]
    _, is_closed = statement_end(text, 0)
    if is_closed:
        return False
    if TRIPLE_QUOTE.match(text[0]):
        return block.error is not None or _is_one_word(block)
    return text[-1].rstrip().endswith((",", "[", "(")) and ROW_OF_DATA.match(line) is not None


def _is_one_word(block: Block) -> bool:
    match block.statements:
        case [ast.Expr(ast.Name())]:
            return True
    return False


def _has_stray_return(text: list[str]) -> bool:
    if LIKE_A_FUNCTION.match(text[0]) or any(map(DEFINES.match, text)):
        return False
    return any(map(RETURNS.match, text))


def _cut_off_function(earlier: list[Block], stray: Block, lines: list[str]) -> int | None:
    """The index of the function that a lost indent cut short, before it came to this `return`."""
    below = stray
    for index in _indexes_above(len(earlier)):
        block = earlier[index]
        if defined_name(lines[block.start : block.end]):
            return index if _lacks_last_return(block) else None
        is_far_above = _has_two_empty_lines(lines, block, below)
        if is_far_above or BEGINS_A_SECTION.match(lines[block.start]):
            return None
        below = block
    return None


def _has_two_empty_lines(lines: list[str], above: Block, below: Block) -> bool:
    between = lines[_end_of_code(above, lines) : below.start]
    return any(not one.strip() and not other.strip() for one, other in zip(between, between[1:]))


def _lacks_last_return(block: Block) -> bool:
    match block.statements:
        case [ast.FunctionDef(body=body)]:
            return not isinstance(body[-1], ast.Return)
    return block.error is not None


def lines_to_mend(blocks: list[Block], index: int, lines: list[str]) -> tuple[int, int]:
    """The lines in which to look for a broken block's cause: its own, and sound ones that may have lost an indent."""
    block = blocks[index]
    start = block.start
    end = _end_of_code(block, lines)
    if _is_indented(block, lines):
        start = _start_of_compound_above(blocks, index, lines)
    if _ends_with_header(block, lines):
        end = _end_of_paragraph_below(blocks, index, lines)
    return start, end


def _start_of_compound_above(blocks: list[Block], index: int, lines: list[str]) -> int:
    """Where the loop or function begins that an indented block may be the rest of. Else, the statement above it."""
    for above in _indexes_above(index):
        block = blocks[above]
        if block.error or _has_two_empty_lines(lines, block, blocks[above + 1]):
            break
        if COMPOUND.match(lines[block.start]):
            return block.start
    has_sound_block_above = index > 0 and blocks[index - 1].error is None
    return blocks[index - 1].start if has_sound_block_above else blocks[index].start


def _end_of_paragraph_below(blocks: list[Block], index: int, lines: list[str]) -> int:
    """Where the sound blocks end that follow this one, up to the first empty line among them."""
    end = _end_of_code(blocks[index], lines)
    for count, block in enumerate(blocks[index + 1 : index + MAX_NEIGHBOURS]):
        follows_empty_line = any(not line.strip() for line in lines[end : block.start])
        if block.error or BEGINS_A_SECTION.match(lines[block.start]) or (count > 0 and follows_empty_line):
            break
        if _has_two_empty_lines(lines, blocks[index + count], block):
            break
        end = _end_of_code(block, lines)
    return end


def _indexes_above(index: int) -> range:
    return range(index - 1, max(index - MAX_NEIGHBOURS, -1), -1)


def _end_of_code(block: Block, lines: list[str]) -> int:
    """Where a block ends, without the empty lines and comments that follow it."""
    if block.statements:
        return block.statements[-1].end_lineno or block.end
    end = block.end
    while is_blank(lines[end - 1]):
        end -= 1
    return end
