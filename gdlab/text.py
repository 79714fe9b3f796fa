"""Text on its way to a person: safe for any terminal, whoever wrote it."""

import codecs
import os
import re
import unicodedata

# Control characters and the marks that reverse the direction of text. Newline and tab are harmless.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]

SPELLINGS = {
    "θ": "theta", "α": "alpha", "ŷ": "y^", "Σ": "sum", "∂": "d", "∇": "grad ", "λ": "lambda",
    "−": "-", "–": "-", "×": "x", "·": "*", "≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-",
    "ᵀ": "'", "²": "^2", "½": "1/2", "√": "sqrt", "∞": "inf", "→": "->", "←": "<-", "↑": "up", "↓": "down",
    "✓": "ok", "✗": "X", "○": "-", "─": "-", "│": "|",
}  # fmt: skip


def printable(text: str) -> str:
    r"""Show control characters instead of letting a terminal obey them.

    >>> print(printable("\x1b[2Jname"))
    \x1b[2Jname
    """
    return CONTROLS.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def in_ascii(text: str) -> str:
    """Spell out mathematics for a console that cannot draw it.

    >>> in_ascii("θ₁ − α·g"), in_ascii("xᵢₖθₖ")
    ('theta1 - alpha*g', 'x_ik*theta_k')
    """
    text = re.sub("([ᵢⱼₖ]+)(?=(θ)?)", lambda found: f"_{found[1]}{'*' if found[2] else ''}", text)
    return "".join(
        SPELLINGS.get(letter) or unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode() or "?"
        for letter in text
    )


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "step"), counted(2000, "step")
    ('1 step', '2,000 steps')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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
    return command_line("cd" if drive.lower() == current_drive.lower() else "pushd", folder)


def decode(data: bytes) -> str:
    """A file's text, in the first encoding that fits. Judging by how the text reads would take `θ = −1` for noise."""
    from charset_normalizer import from_bytes

    return str(from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100).best())


def spelled_for(stream: object, text: str) -> str:
    """The text, with whatever this stream's encoding lacks spelled out. A pipe on Windows lacks θ."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL_OUT).decode(encoding)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end]), error.end


SPELL_OUT = "gdlab-spell-out"  # an `errors=` handler for output streams
codecs.register_error(SPELL_OUT, _spell_out)
