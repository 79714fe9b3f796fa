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
    import subprocess

    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def decode(data: bytes) -> str:
    """A file's text, in the first encoding that fits. Judging by how the text reads would take `θ = −1` for noise."""
    from charset_normalizer import from_bytes

    return str(from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100).best())


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end]), error.end


SPELL_OUT = "gdlab-spell-out"  # an `errors=` handler for output streams
codecs.register_error(SPELL_OUT, _spell_out)
