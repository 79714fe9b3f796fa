"""The log file: a header, the data, one fixed-size record per step, and a word for why it stopped.

Step k is at an offset that arithmetic gives, and a file cut at any byte still holds every step
before the cut. docs/trace-format.md has the layout.
"""

import os
import struct
import tempfile
import threading
import weakref
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Annotated, Any, get_args

import msgspec
import numpy as np

from gdlab.core.objective import Array
from gdlab.errors import InputError, require_readable_format
from gdlab.outputs import TRACE_MAGIC, require_replaceable
from gdlab.trace.checksums import data_check, record_checks
from gdlab.trace.files import open_log, remove_log
from gdlab.trace.records import Run, Stop

VERSION = 2
PREAMBLE = struct.Struct("<8sIIQ")  # magic, version, the header's length, the header's CRC-32
WORD = 8  # bytes in every number

FULL_RECORD_BYTES = 256 * 2**20  # past this, prediction and error are derived on reading
BRIEF_RECORD_BYTES = 2 * 2**20  # ... or past this, in a run that is known to crawl
BLOCK_BYTES = 2**21  # written at a time: few calls to the system, yet within the processor's cache
IN_MEMORY_BYTES = 8 * 2**20  # a log with no path moves to a temporary file past this
MAX_HEADER_BYTES = 16 * 2**20
MAX_RECORD_BYTES = 2**31 - 1  # NumPy's limit

BULKY = ("prediction", "error")
ENDINGS = {stop.encode().ljust(WORD): stop for stop in get_args(Stop)}

Size = Annotated[int, msgspec.Meta(ge=1, le=2**31)]


class Header(msgspec.Struct):
    run: Run
    rows: Size
    columns: Size
    fields: dict[str, Size]  # name -> how many numbers, in the order they lie in a record
    full_steps: Annotated[int, msgspec.Meta(ge=0, le=2**53)]  # later records have no prediction or error
    data_check: int

    def record(self, *, full: bool) -> np.dtype[Any]:
        kept = [(name, width) for name, width in self.fields.items() if full or name not in BULKY]
        return np.dtype([*((name, "<f8", () if name == "cost" else (w,)) for name, w in kept), ("check", "<u8")])


def field_widths(run: Run, rows: int, columns: int) -> dict[str, int]:
    seen = run.batch_size or rows
    return {"next_theta": columns, "gradient": columns, "cost": 1, "batch": seen, "prediction": seen, "error": seen}


def create(path: Path) -> IO[bytes]:
    require_replaceable(path, "trace")
    if path.is_file():
        with suppress(PermissionError):  # the folder is read-only, or another program holds the file
            remove_log(path)  # rather than truncate, so that a Trace still reading it keeps its steps
    return open_log(path, "w+b")


class LogWriter:
    """Appends steps to a log. `recorded` names what each step holds, besides next_theta."""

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
    ) -> None:
        data = [np.asfortranarray(part, dtype="<f8") for part in (X, y, start)]
        widths = field_widths(run, *X.shape)
        fields = {name: width for name, width in widths.items() if name in (*recorded, "next_theta")}
        self.header = Header(run, X.shape[0], X.shape[1], fields, 0, data_check(data, VERSION))
        self.full, self.slim = self.header.record(full=True), self.header.record(full=False)
        full_bytes = BRIEF_RECORD_BYTES if brief else FULL_RECORD_BYTES
        self.header.full_steps = full_bytes // self.full.itemsize
        self.steps = 0

        text = msgspec.json.encode(self.header)
        text += b" " * (-len(text) % WORD)
        self.salt = zlib.crc32(text)
        self.path = None if path is None else Path(path)
        self.file = create(self.path) if self.path else tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        self._write(PREAMBLE.pack(TRACE_MAGIC, VERSION, len(text), self.salt) + text, *(part.T for part in data))

    def blank_block(self, most: int = 4096) -> Array:
        """Records to fill and append, again and again."""
        return np.zeros(max(1, min(most, BLOCK_BYTES // self.full.itemsize)), self.full)

    def append(self, block: Array) -> None:
        room = max(0, self.header.full_steps - self.steps)
        self._append(block[:room])
        if len(block) > room:
            self._append(block[room:][list(self.slim.names or ())].astype(self.slim))

    def finish(self, stop: Stop) -> "Log":
        self._write(stop.encode().ljust(WORD))
        return Log(self.file, self.path)

    def _append(self, records: Array) -> None:
        if len(records):
            records["check"] = record_checks(records, self.steps, self.salt, VERSION)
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
            kept = " The steps written so far can still be replayed." if self.path and self.steps else ""
            raise InputError(
                f"Could not write {self.path or 'the trace'}: {error.strerror}.{kept}",
                "Free some space, or put the trace on another disk.",
            ) from None


class Log:
    """Reads a log, a piece at a time, and checks each piece that it reads."""

    def __init__(self, file: IO[bytes], path: Path | None) -> None:
        self.file, self.path = file, path
        self.lock = threading.Lock()
        weakref.finalize(self, file.close)
        self.size = file.seek(0, os.SEEK_END)
        self.version, self.header, self.salt, self.data_at = self._read_header()
        self.full, self.slim = self.header.record(full=True), self.header.record(full=False)
        n, d = self.header.rows, self.header.columns
        self.records_at = self.data_at + WORD * (n * d + n + d)
        if self.size < self.records_at:
            raise self._damaged("it ends before its data does")
        self.steps, self.stop = self._count_steps()

    @cached_property
    def data(self) -> tuple[Array, Array, Array]:
        """X, y and the first theta."""
        n, d = self.header.rows, self.header.columns
        numbers = np.frombuffer(self._read(self.data_at, self.records_at - self.data_at), "<f8")
        if data_check([numbers], self.version) != self.header.data_check:
            raise self._damaged("its data does not match its checksum")
        return numbers[: n * d].reshape(d, n).T, numbers[n * d : -d], numbers[-d:]

    def blocks(self, first: int, end: int) -> Iterator[Array]:
        """The records of steps first to end − 1, in blocks of bounded size."""
        while first < end:
            full = first < self.header.full_steps
            record = self.full if full else self.slim
            last = min(end, self.header.full_steps) if full else end
            count = max(1, min(last - first, BLOCK_BYTES // record.itemsize))
            block = np.frombuffer(self._read(self._offset(first), count * record.itemsize), record)
            wrong = np.flatnonzero(block["check"] != record_checks(block, first, self.salt, self.version))
            if len(wrong):
                raise self._damaged(f"step {first + wrong[0]} does not match its checksum")
            yield block
            first += count

    def copy_to(self, path: Path) -> None:
        if self.path and path.exists() and os.path.samestat(path.stat(), os.fstat(self.file.fileno())):
            return
        with create(path) as copy:
            for offset in range(0, self.size, BLOCK_BYTES):
                copy.write(self._read(offset, min(BLOCK_BYTES, self.size - offset)))

    def _offset(self, step: int) -> int:
        full = min(step, self.header.full_steps)
        return self.records_at + full * self.full.itemsize + (step - full) * self.slim.itemsize

    def _count_steps(self) -> tuple[int, Stop]:
        steps = min((self.size - self.records_at) // self.full.itemsize, self.header.full_steps)
        if steps == self.header.full_steps:
            steps += (self.size - self._offset(steps)) // self.slim.itemsize
        rest = self.size - self._offset(steps)
        return steps, ENDINGS.get(self._read(self.size - WORD, WORD), "cut-off") if rest == WORD else "cut-off"

    def _read_header(self) -> tuple[int, Header, int, int]:
        if self.size == 0 or not TRACE_MAGIC.startswith(self._read(0, min(self.size, len(TRACE_MAGIC)))):
            raise InputError(f"{self.path} is not a gdlab trace.", "Make one with `gdlab run` or `gdlab trace`.")
        _, version, length, crc = PREAMBLE.unpack(self._read(0, PREAMBLE.size))
        require_readable_format(self.path, version, VERSION)
        if version < 1 or length > MAX_HEADER_BYTES or zlib.crc32(text := self._read(PREAMBLE.size, length)) != crc:
            raise self._damaged("its header does not match its checksum")
        try:
            header = msgspec.json.decode(text, type=Header)
        except (ValueError, RecursionError) as error:
            raise self._damaged(f"its header is wrong ({error})") from None
        if not consistent(header):
            raise self._damaged("the sizes in its header contradict each other")
        return version, header, crc, PREAMBLE.size + length

    def _read(self, offset: int, count: int) -> bytes:
        with self.lock:
            self.file.seek(offset)
            data = self.file.read(count)
        if len(data) < count:
            raise self._damaged("it ends too early")
        return data

    def _damaged(self, how: str) -> InputError:
        return InputError(f"{self.path} is damaged: {how}.", "Copy it again, or repeat the run that made it.")


def consistent(header: Header) -> bool:
    run, fields = header.run, header.fields
    widths = field_widths(run, header.rows, header.columns)
    scaling = [len(values) for values in (run.mean, run.std) if values is not None]
    return (
        len(run.parameters) == header.columns
        and (not scaling or (run.bias and scaling == [len(run.features)] * 2))
        and "next_theta" in fields
        and not {"check", ""} & fields.keys()
        and ("batch" in fields) == (run.batch_size is not None)
        and all(width == widths.get(name, width) for name, width in fields.items())
        and WORD * (sum(fields.values()) + 1) <= MAX_RECORD_BYTES
    )
