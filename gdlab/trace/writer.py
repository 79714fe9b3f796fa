"""Write a log file, a block of steps at a time. log.py describes the file, and reads it."""

import os
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.outputs import TRACE_MAGIC
from gdlab.trace.checksums import data_check, record_checks
from gdlab.trace.files import create_log
from gdlab.trace.log import BLOCK_BYTES, PREAMBLE, VERSION, WORD, Header, Log, ending_for, field_widths
from gdlab.trace.records import Run, Stop

FULL_RECORD_BYTES = 256 * 2**20  # past this, prediction and error are derived on reading
BRIEF_RECORD_BYTES = 2 * 2**20  # ... or past this, in a run that is known to be long
IN_MEMORY_BYTES = 8 * 2**20  # a log with no path moves to a temporary file past this


class LogWriter:
    """Appends steps to a log. `recorded` names what each step holds, besides next_theta and the rule's memory."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None,
        run: Run,
        X: Array,
        y: Array,
        start: Array,
        recorded: Sequence[str],
        *,
        brief: bool = False,
        test: tuple[Array, Array] | None = None,
    ) -> None:
        data = [np.asfortranarray(part, dtype="<f8") for part in (X, y, start, *(test or ()))]
        self.header = header_for(run, data, recorded, brief)
        self.full = self.header.record(full=True)
        self.slim = self.header.record(full=False)
        self.steps = 0

        text = msgspec.json.encode(self.header)
        text += b" " * (-len(text) % WORD)
        self.header_check = zlib.crc32(text)
        preamble = PREAMBLE.pack(TRACE_MAGIC, VERSION, len(text), self.header_check)

        self.path = None if path is None else Path(path)
        self.file = new_file(self.path)
        by_column = [part.T for part in data]
        self._write(preamble + text, *by_column)

    def blank_block(self, most: int = 4096) -> Array:
        """Records to fill and append, again and again."""
        count = min(most, BLOCK_BYTES // self.full.itemsize)
        return np.zeros(max(1, count), self.full)

    def append(self, block: Array) -> None:
        """Write these records. Those past the header's `full_steps` lose their prediction and error."""
        room = max(0, self.header.full_steps - self.steps)
        self._append(block[:room])
        rest = block[room:]
        if len(rest):
            slim_fields = list(self.slim.names or ())
            self._append(rest[slim_fields].astype(self.slim))

    def finish(self, stop: Stop) -> Log:
        """Write why the run stopped, and hand the file over for reading."""
        self._write(ending_for(stop))
        return Log(self.file, self.path)

    def _append(self, records: Array) -> None:
        if len(records) == 0:
            return
        records["check"] = record_checks(records, self.steps, self.header_check, VERSION)
        self._write(records.view(np.uint8))
        self.steps += len(records)

    def _write(self, *parts: Any) -> None:
        try:
            for part in parts:
                self.file.write(part)
            self.file.flush()
        except OSError as error:
            with suppress(OSError):
                self.file.close()
            cause = f"Could not write {self.path or 'the trace'}: {error.strerror}."
            if self.path and self.steps:
                cause += " The steps written so far can still be replayed."
            raise InputError(cause, "Free some space, or put the trace on another disk.") from None


def header_for(run: Run, data: list[Array], recorded: Sequence[str], brief: bool) -> Header:
    """`data` holds X, y, the first theta, and any held-out X and y."""
    rows, columns = data[0].shape
    fields = {}
    for name, width in field_widths(run, rows, columns).items():
        if name in ("next_theta", *run.remembers, *recorded):
            fields[name] = width
    check = data_check(data, VERSION)
    header = Header(run, rows, columns, fields, full_steps=0, data_check=check)
    header.test_rows = len(data[4]) if data[3:] else 0

    full_bytes = BRIEF_RECORD_BYTES if brief else FULL_RECORD_BYTES
    header.full_steps = full_bytes // header.record(full=True).itemsize
    return header


def new_file(path: Path | None) -> IO[bytes]:
    if path is None:
        return tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)
    return create_log(path)
