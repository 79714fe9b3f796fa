"""Read what a learner types, without ever waiting for it.

A thread could wait, but not on Windows: while one thread is reading standard input, no other can load NumPy.
"""

import os
import re
import select
import sys

import click

STDIN = 0
CHUNK = 4096  # bytes
BACKSPACE = "\b"


class Keyboard:
    """The lines of standard input, which may be a terminal or, as in some editors and in Git Bash, a pipe."""

    def __init__(self) -> None:
        self.is_open = sys.stdin is not None
        self._typed = ""
        self._read()

    def next_line(self) -> str | None:
        """The oldest finished line that has not been taken yet."""
        if "\n" not in self._typed:
            self._read()
        if "\n" not in self._typed:
            return None
        line, self._typed = self._typed.split("\n", 1)
        return line

    def _read(self) -> None:
        """Take in whatever has been typed."""
        if not self.is_open:
            return
        try:
            if sys.platform == "win32" and os.isatty(STDIN):
                self._edit(console_keys())
            elif input_is_ready():
                data = os.read(STDIN, CHUNK)
                self._typed += data.decode(errors="replace")
                self.is_open = bool(data)
        except OSError:
            self.is_open = False

    def _edit(self, keys: str) -> None:
        """Add and show these keys. Taken one at a time, they bypass the console's own echo and Backspace."""
        for key in keys.replace("\r", "\n"):
            is_line_empty = not self._typed or self._typed.endswith("\n")
            if key == BACKSPACE and not is_line_empty:
                self._typed = self._typed[:-1]
                click.echo("\b \b", nl=False)
            elif key == "\n" or key.isprintable():
                self._typed += key
                click.echo(key, nl=False)


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    def input_is_ready() -> bool:
        """Whether a read would return at once. Raises OSError unless standard input is a pipe that is still open."""
        pipe = wintypes.HANDLE(msvcrt.get_osfhandle(STDIN))
        waiting = wintypes.DWORD()
        peek = ctypes.windll.kernel32.PeekNamedPipe
        if not peek(pipe, None, 0, None, ctypes.byref(waiting), None):
            raise ctypes.WinError()
        return waiting.value > 0

    def console_keys() -> str:
        """The characters typed since the last call."""
        codes = b""
        while msvcrt.kbhit():
            codes += msvcrt.getch()
        # Other keys come as a prefix and a letter: Up ends in H, and Page Down in Q.
        characters = re.sub(rb"[\x00\xe0].", b"", codes, flags=re.DOTALL)
        return characters.decode("ascii", errors="replace")

else:

    def input_is_ready() -> bool:
        """Whether a read would return at once."""
        readable, _, _ = select.select([STDIN], [], [], 0)
        return bool(readable)
