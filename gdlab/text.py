"""Prepare text for a person to read: safe for any terminal, whoever wrote it."""

import codecs
import os
import re
import unicodedata
from collections.abc import Sequence

# Control characters and the marks that reverse the direction of text. Newline and tab are harmless.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

FORMULA_STARTS = ("=", "+", "-", "@")
DASH_OR_NUMBER = re.compile(r"-|-?\d[\d.,]*")

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]

SPELLINGS = {
    "θ": "theta", "α": "alpha", "ŷ": "y^", "Σ": "sum", "∂": "d", "∇": "grad ", "λ": "lambda",
    "−": "-", "–": "-", "×": "x", "·": "*", "≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-",
    "ᵀ": "'", "²": "^2", "½": "1/2", "√": "sqrt", "∞": "inf", "→": "->", "←": "<-", "↑": "up", "↓": "down",
    "β": "beta", "σ": "sigma", "ε": "eps", "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "✓": "ok", "✗": "X", "○": "-", "─": "-", "│": "|",
}  # fmt: skip


def printable(text: str) -> str:
    r"""Show control characters instead of letting a terminal obey them.

    >>> print(printable("\x1b[2Jname"))
    \x1b[2Jname
    """
    return CONTROLS.sub(_escaped, text)


def _escaped(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode()


def as_spreadsheet_text(cell: str) -> str:
    """The cell in a form that a spreadsheet will show, and not work out.

    >>> as_spreadsheet_text("=1+1"), as_spreadsheet_text("-2.5")
    ("'=1+1", '-2.5')
    """
    starts_like_formula = cell.lstrip().startswith(FORMULA_STARTS)
    if starts_like_formula and not DASH_OR_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def in_ascii(text: str) -> str:
    """Spell out mathematics for a console that cannot draw it.

    >>> in_ascii("θ₁ − α·g"), in_ascii("xᵢₖθₖ")
    ('theta1 - alpha*g', 'x_ik*theta_k')
    """
    text = re.sub("([ᵢⱼₖ]+)(?=θ)", r"\1*", text)  # a product needs its sign once subscripts are plain letters
    text = re.sub("([ᵢⱼₖ]+)", r"_\1", text)
    return "".join(_letter_in_ascii(letter) for letter in text)


def _letter_in_ascii(letter: str) -> str:
    if letter in SPELLINGS:
        return SPELLINGS[letter]
    decomposed = unicodedata.normalize("NFKD", letter)  # é becomes e and an accent, and ₁ becomes 1
    plain = decomposed.encode("ascii", "ignore").decode()
    return plain or "?"


def counted(count: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "step"), counted(2000, "step")
    ('1 step', '2,000 steps')
    """
    if count != 1:
        noun += "s"
    return f"{count:,} {noun}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first few names, with commas between them.

    >>> listed(["a", "b", "c"], most=2), listed([])
    ('a, b and 1 more', 'nothing')
    """
    text = ", ".join(names[:most]) or "nothing"
    left_out = len(names) - most
    if left_out > 0:
        text += f" and {left_out:,} more"
    return text


def with_and(names: list[str]) -> str:
    """A list, as a sentence has it.

    >>> with_and(["a", "b", "c"]), with_and(["a"])
    ('a, b and c', 'a')
    """
    *others, last = names
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def paragraphs(*texts: str) -> str:
    """The texts that are not empty, with a blank line between them."""
    return "\n\n".join(text for text in texts if text)


def one_line(error: Exception) -> str:
    """An error's cause and remedy as one paragraph, for a report."""
    return " ".join(str(error).splitlines())


def command_line(*words: object) -> str:
    """A command to paste into this system's shell, whatever its paths hold."""
    import shlex

    quote = quoted_for_windows if os.name == "nt" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def quoted_for_windows(word: str) -> str:
    r"""A path as one word in the Command Prompt, PowerShell and Git Bash, any of which the reader may be using.

    >>> print(*map(quoted_for_windows, ["run.gdtrace", "Q&A(2).py", r"line\line.py", "Ann's $5.csv"]))
    run.gdtrace "Q&A(2).py" "line\line.py" 'Ann''s $5.csv'
    """
    if re.fullmatch(r"[\w./:+-]+", word):
        return word
    if re.search('[$`"“”„]', word):
        # PowerShell obeys these even between double quotes. No spelling suits all three shells, and it is the default.
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    if word.endswith("\\"):
        word += "."  # or the backslash would escape the closing quote
    return f'"{word}"'


def change_folder_command(folder: str | os.PathLike[str]) -> str:
    """A command that goes to the folder. The Command Prompt's `cd` does not go to another drive."""
    drive, _ = os.path.splitdrive(os.path.abspath(folder))
    current_drive, _ = os.path.splitdrive(os.getcwd())
    if drive.lower() == current_drive.lower():
        return command_line("cd", folder)
    return command_line("pushd", folder)


def decode(data: bytes) -> str:
    """A file's text, in the first encoding that fits. Judging by how the text reads would take `θ = −1` for noise."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100)
    return str(readings.best())


def with_plain_newlines(text: str) -> str:
    """The text with the line ends that Python reads, whichever system saved it."""
    return re.sub("\r\n?", "\n", text)


def spelled_for(stream: object, text: str) -> str:
    """The text, with whatever this stream's encoding lacks spelled out. A pipe on Windows lacks θ."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL_OUT).decode(encoding)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    unwritable = error.object[error.start : error.end]
    return in_ascii(unwritable), error.end


SPELL_OUT = "gdlab-spell-out"  # an `errors=` handler for output streams
codecs.register_error(SPELL_OUT, _spell_out)
