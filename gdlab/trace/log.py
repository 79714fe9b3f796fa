"""The log file, and how to read it: a header, the data, one fixed-size record per step, and why the run stopped.

Step k is at an offset that arithmetic gives, and a file cut at any byte still holds every step
before the cut. docs/trace-format.md has the layout.
"""

import os
import struct
import threading
import weakref
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Annotated, Any, get_args

import msgspec
import numpy as np

from gdlab.core.objective import Array
from gdlab.data.encoding import Encoding
from gdlab.errors import InputError, require_readable_format
from gdlab.outputs import TRACE_MAGIC
from gdlab.trace.checksums import data_check, record_checks
from gdlab.trace.files import create_log
from gdlab.trace.records import Run, Stop

VERSION = 2
PREAMBLE = struct.Struct("<8sIIQ")  # magic, version, the header's length, the header's CRC-32
WORD = 8  # bytes in every number

BLOCK_BYTES = 2**21  # handled at a time: few calls to the system, yet within the processor's cache
MAX_HEADER_BYTES = 16 * 2**20
MAX_RECORD_BYTES = 2**31 - 1  # NumPy's limit

BULKY = ("prediction", "error")  # a full record has these fields, and a slim one does not

Size = Annotated[int, msgspec.Meta(ge=1, le=2**31)]
StepCount = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Header(msgspec.Struct, forbid_unknown_fields=True):
    """What a log says of itself. A key that we do not know might change what the numbers mean, so it is refused."""

    run: Run
    rows: Size
    columns: Size
    fields: dict[str, Size]  # name -> how many numbers, in the order they lie in a record
    full_steps: StepCount  # later records are slim
    data_check: int
    test_rows: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0  # held out. They follow the first theta

    def record(self, *, full: bool) -> np.dtype[Any]:
        """The NumPy type of one step's record."""
        layout: list[tuple[Any, ...]] = []
        for name, width in self.fields.items():
            if name in BULKY and not full:
                continue
            shape = () if name == "cost" else (width,)
            layout.append((name, "<f8", shape))
        layout.append(("check", "<u8"))
        return np.dtype(layout)


def field_widths(run: Run, rows: int, columns: int) -> dict[str, int]:
    """How many numbers each field of a record holds."""
    rows_per_step = run.batch_size or rows
    return {
        "next_theta": columns,
        "gradient": columns,
        **dict.fromkeys(run.remembers, columns),
        "cost": 1,
        "batch": rows_per_step,
        "prediction": rows_per_step,
        "error": rows_per_step,
    }


def ending_for(stop: Stop) -> bytes:
    """The last word of a log that stopped for this reason."""
    return stop.encode().ljust(WORD)


STOPS_BY_ENDING: dict[bytes, Stop] = {ending_for(stop): stop for stop in get_args(Stop)}


class Log:
    """Reads a log, a piece at a time, and checks each piece that it reads."""

    def __init__(self, file: IO[bytes], path: Path | None) -> None:
        self.file = file
        self.path = path
        self.lock = threading.Lock()
        weakref.finalize(self, file.close)
        self.size = file.seek(0, os.SEEK_END)

        self.version, header_length, self.header_check = self._read_preamble()
        self.header = self._read_header(header_length)
        self.full = self.header.record(full=True)
        self.slim = self.header.record(full=False)

        n = self.header.rows
        d = self.header.columns
        self.data_at = PREAMBLE.size + header_length
        self.records_at = self.data_at + WORD * (n * d + n + d + self.header.test_rows * (d + 1))
        if self.size < self.records_at:
            raise self._damaged("it ends before its data does")
        self.steps = self._count_steps()
        self.stop = self._read_stop()

    @cached_property
    def data(self) -> tuple[Array, Array, Array]:
        """X, y and the first theta."""
        n = self.header.rows
        d = self.header.columns
        columns, y, start, _ = np.split(self._numbers, [n * d, n * d + n, n * d + n + d])
        return columns.reshape(d, n).T, y, start

    @property
    def test_data(self) -> tuple[Array, Array]:
        """X and y of the rows that were held out."""
        n = self.header.test_rows
        d = self.header.columns
        columns, y = np.split(self._numbers[len(self._numbers) - n * (d + 1) :], [n * d])
        return columns.reshape(d, n).T, y

    @cached_property
    def _numbers(self) -> Array:
        content = self._read(self.data_at, self.records_at - self.data_at)
        numbers = np.frombuffer(content, "<f8")
        if data_check([numbers], self.version) != self.header.data_check:
            raise self._damaged("its data does not match its checksum")
        return numbers

    def blocks(self, first: int, end: int) -> Iterator[Array]:
        """The records of steps first to end − 1, in blocks of bounded size."""
        while first < end:
            block = self._read_block(first, end)
            checks = record_checks(block, first, self.header_check, self.version)
            wrong = np.flatnonzero(block["check"] != checks)
            if len(wrong):
                raise self._damaged(f"step {first + wrong[0]} does not match its checksum")
            yield block
            first += len(block)

    def copy_to(self, path: Path) -> None:
        if self._is_at(path):
            return
        with create_log(path) as copy:
            for offset in range(0, self.size, BLOCK_BYTES):
                count = min(BLOCK_BYTES, self.size - offset)
                copy.write(self._read(offset, count))

    def _is_at(self, path: Path) -> bool:
        """Whether the path leads to the very file that is being read."""
        if self.path is None or not path.exists():
            return False
        open_file = os.fstat(self.file.fileno())
        return os.path.samestat(path.stat(), open_file)

    def _read_block(self, first: int, end: int) -> Array:
        """One or more records from step `first` on, all full or all slim."""
        record = self.slim
        if first < self.header.full_steps:
            record = self.full
            end = min(end, self.header.full_steps)
        most = max(1, BLOCK_BYTES // record.itemsize)
        count = min(end - first, most)
        content = self._read(self._offset(first), count * record.itemsize)
        return np.frombuffer(content, record)

    def _offset(self, step: int) -> int:
        """Where a step's record starts."""
        full_steps = min(step, self.header.full_steps)
        full_bytes = full_steps * self.full.itemsize
        slim_bytes = (step - full_steps) * self.slim.itemsize
        return self.records_at + full_bytes + slim_bytes

    def _count_steps(self) -> int:
        """How many complete records the file holds."""
        full_steps = self.header.full_steps
        slim_bytes = self.size - self._offset(full_steps)
        if slim_bytes >= 0:
            return full_steps + slim_bytes // self.slim.itemsize
        return (self.size - self.records_at) // self.full.itemsize

    def _read_stop(self) -> Stop:
        ending_at = self._offset(self.steps)
        if self.size - ending_at != WORD:
            return "cut-off"
        ending = self._read(ending_at, WORD)
        return STOPS_BY_ENDING.get(ending, "cut-off")

    def _read_preamble(self) -> tuple[int, int, int]:
        """The format's version, the header's length and the header's checksum."""
        magic = self._read(0, min(self.size, len(TRACE_MAGIC)))
        if not magic or not TRACE_MAGIC.startswith(magic):
            raise InputError(f"{self.path} is not a gdlab trace.", "Make one with `gdlab run` or `gdlab trace`.")
        preamble = self._read(0, PREAMBLE.size)
        _, version, header_length, header_check = PREAMBLE.unpack(preamble)
        require_readable_format(self.path, version, VERSION)
        if version < 1 or header_length > MAX_HEADER_BYTES:
            raise self._damaged("its header does not match its checksum")
        return version, header_length, header_check

    def _read_header(self, length: int) -> Header:
        text = self._read(PREAMBLE.size, length)
        if zlib.crc32(text) != self.header_check:
            raise self._damaged("its header does not match its checksum")
        try:
            header = msgspec.json.decode(text, type=Header)
        except (ValueError, RecursionError) as error:
            if str(error).startswith("Object contains unknown field"):
                cause = f"{self.path} has a setting that this gdlab does not know, and so might misread ({error})."
                raise InputError(cause, "Upgrade gdlab.") from None
            raise self._damaged(f"its header is wrong ({error})") from None
        if not (run_fits_data(header) and fields_fit_run(header)):
            raise self._damaged("the sizes in its header contradict each other")
        return header

    def _read(self, offset: int, count: int) -> bytes:
        with self.lock:
            self.file.seek(offset)
            content = self.file.read(count)
        if len(content) < count:
            raise self._damaged("it ends too early")
        return content

    def _damaged(self, how: str) -> InputError:
        return InputError(f"{self.path} is damaged: {how}.", "Copy it again, or repeat the run that made it.")


def run_fits_data(header: Header) -> bool:
    """Whether the run names each column, and has a mean and a deviation for every feature or for none."""
    run = header.run
    if len(run.parameters) != header.columns:
        return False
    if run.encoding and not encoding_fits(run.encoding, len(run.features)):
        return False
    if run.mean is None and run.std is None:
        return True
    if run.mean is None or run.std is None or not run.bias:
        return False
    return len(run.mean) == len(run.std) == len(run.features)


def encoding_fits(encoding: Encoding, feature_count: int) -> bool:
    plain_count = len(encoding.plain_names)
    places = {place for power in encoding.powers for place in power}
    return plain_count + len(encoding.powers) == feature_count and places <= set(range(plain_count))


def fields_fit_run(header: Header) -> bool:
    """Whether a record has the fields that this run needs, each of the right width."""
    fields = header.fields
    if "next_theta" not in fields or "check" in fields or "" in fields:
        return False
    if not fields.keys() >= set(header.run.remembers):
        return False
    has_batches = header.run.batch_size is not None
    if has_batches != ("batch" in fields):
        return False
    widths = field_widths(header.run, header.rows, header.columns)
    for name, width in fields.items():
        if name in widths and width != widths[name]:
            return False
    words = sum(fields.values()) + 1  # the last is the checksum
    return WORD * words <= MAX_RECORD_BYTES
