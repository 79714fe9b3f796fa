"""The sink that turns captured steps into traces."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import digits
from typing import cast

import numpy as np
from msgspec.structs import replace

from gdlab.capture.sink import Block, Doubt, Ending, FileLine, FoundFit, Miss, Tape, keep_steps
from gdlab.capture.verify.audit import Audit
from gdlab.capture.verify.held import HeldParameters
from gdlab.core.objective import Array
from gdlab.core.scales import Scale
from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.trace import CodeLine, LogWriter, Run, Trace, load
from gdlab.trace.compare import Departure
from gdlab.trace.log import BULKY, Header, Log, field_widths
from gdlab.trace.records import Stop

STOPS: dict[Ending, Stop] = {
    "finished": "finished",
    "interrupted": "crashed",
    "data-changed": "cut-off",
    "lost": "cut-off",
}
ENDING_NOTES = {
    "data-changed": "The data changed while the loop ran, so the trace ends before it did.",
    "lost": "The parameters could no longer be read, so the trace ends before the loop did.",
}
HELD_NO_LONGER = "A parameter that was held began to move, so the trace ends before the loop did."
RESET = "The loop's last pass sets theta to another value. That is no step, and the trace leaves it out."
RULE_NAMES = {"momentum": "momentum", "adam": "Adam"}

CodeAt = Callable[[FileLine], CodeLine]  # gives a line's text, and its place as the learner's editor shows it


@dataclass(frozen=True)
class Capture:
    """One fit that a script ran."""

    trace: Trace
    loop: str  # "lab.py:14"
    departure: Departure | None  # the first step that is not gradient descent on the trace's data
    unfollowed: int | None = None  # the first step of an update that gdlab does not know, and so does not judge


class TraceBuilder:
    """Writes a trace for each fit. The first goes to `path`, the second to NAME.fit2.gdtrace beside it, and so on."""

    wants_only_least_squares = False

    def __init__(self, name: str, code_at: CodeAt, path: Path | None = None) -> None:
        self.name = name
        self.code_at = code_at
        self.path = path.absolute() if path else None
        self.captures: list[Capture] = []
        self.misses: list[Miss] = []
        self.error: InputError | OSError | None = None  # kept until the script is over
        self.writer: LogWriter | None = None

    def begin(self, found: FoundFit) -> None:
        self.found = found
        self.writer = None
        self.records: Array = np.empty(0)
        self.code = {}
        for quantity, first_line in found["lines"].items():
            further_lines = found["further_lines"].get(quantity, [])
            lines = [self.code_at(first_line)]
            lines += map(self.code_at, further_lines)
            self.code[quantity] = joined(lines)
        self.held = HeldParameters(found)
        self.is_held_no_longer = False
        self.first_run = self.settings_as_found()
        rule = replace(self.first_run, alpha=1.0).rule
        assert rule
        entry_places = [self.code_at(line).where for line in found["entry_lines"]]
        with np.errstate(all="ignore"):
            self.audit = Audit(found, self.first_run.objective, rule, entry_places)

    def blank_block(self, widths: dict[str, int], steps: int) -> Block:
        """Views of the log's own records, so each number is copied once on its way from the script to the file."""
        run = self.first_run
        if self.held.entries or run.remembers:  # then the records are not as wide as the script's values
            return Tape().blank_block(widths, steps)
        rows, columns = self.found["X"].shape
        fields = {}
        all_widths = field_widths(run, rows, columns)
        for name, width in all_widths.items():
            if name in widths:
                fields[name] = width
        header = Header(run, rows, columns, fields, full_steps=0, data_check=0)
        record = header.record(full=True)
        self.records = np.zeros(steps, record)
        block = {}
        for name, width in widths.items():
            block[name] = self.records[name].reshape(steps, width)
        return block

    def steps(self, block: Block, doubt: Doubt) -> None:
        if self.error or self.is_held_no_longer:
            return
        if self.held.entries:
            are_held = self.held.steps_while_held(block)
            self.is_held_no_longer = not are_held.all()
            block = keep_steps(block, are_held)
        if len(block["next_theta"]) == 0:
            return
        with np.errstate(all="ignore"):
            block = self.audit.accept(block, doubt)
        block = self.held.without_them(block, self.first_run)
        try:
            if self.writer is None:
                self.writer = self.new_writer(self.next_path(), "finished")
            if self.records.dtype != self.writer.full:
                self.records = self.writer.blank_block()
            append(self.writer, block, self.records)
        except (InputError, OSError) as error:
            self.error = error

    def end(self, ending: Ending) -> None:
        writer = self.writer
        self.writer = None
        if self.error or writer is None:
            return
        try:
            log = writer.finish("cut-off" if self.is_held_no_longer else STOPS[ending])
            if self.has_outdated_header(log, ending):
                log = self.rewrite(log, ending)
        except (InputError, OSError) as error:
            self.error = error
            return
        loop = self.code_at(self.found["loop"])
        trace = Trace(log)
        departure = self.audit.departure
        unfollowed = departure.step if departure and not self.audit.fault else None
        capture = Capture(trace, loop.where, self.audit.fault, unfollowed)
        self.captures.append(capture)

    def miss(self, miss: Miss) -> None:
        if miss not in self.misses:
            self.misses.append(miss)

    def next_path(self) -> Path | None:
        if self.path is None or not self.captures:
            return self.path
        number = len(self.captures) + 1
        return self.path.with_suffix(f".fit{number}{self.path.suffix}")

    def new_writer(self, path: Path | None, ending: Ending) -> LogWriter:
        found = self.found
        strayed = self.audit.strayed
        recorded = [name for name in found["recorded"] if name not in strayed]
        run = self.settings(ending)
        return LogWriter(path, run, *self.held.data(), recorded)

    def has_outdated_header(self, log: Log, ending: Ending) -> bool:
        """Whether the header must be written again. It comes first, but some of it is known only at the end."""
        has_strayed_fields = not self.audit.strayed.isdisjoint(log.header.fields)
        return has_strayed_fields or log.header.run != self.settings(ending)

    def rewrite(self, log: Log, ending: Ending) -> Log:
        """Replace a log by a copy that has the right header."""
        if log.path is None:
            return self.copy(log, None, ending)
        with written_whole(log.path) as draft:
            new_log = self.copy(log, draft, ending)
            log.file.close()
            new_log.file.close()
        return load(log.path).log

    def copy(self, log: Log, path: Path | None, ending: Ending) -> Log:
        if self.audit.strayed and log.steps > log.header.full_steps:
            self.audit.strayed |= set(BULKY)  # narrower records would claim more of them than the old log has
        writer = self.new_writer(path, ending)
        blank = writer.blank_block()
        for records in log.blocks(0, log.steps):
            names = records.dtype.names or ()
            block = {name: records[name] for name in names}
            append(writer, block, blank)
        return writer.finish(log.stop)

    def settings_as_found(self) -> Run:
        """The run's settings, before any step has been checked."""
        found = self.found
        return Run(
            name=self.name,
            features=found["features"],
            target=found["names"]["y"],
            bias=found["bias"],
            alpha=found["alpha"],
            convention=cast(Scale, found["convention"]),
            batch_size=found["batch_size"],
            origin="script",
            cost_history=found["cost_history"],
            names=found["names"],
            code=self.code,
            **found["settings"],
        )

    def settings(self, ending: Ending) -> Run:
        """The run's settings, as far as they are known now."""
        audit = self.audit
        fault = audit.fault
        is_unfollowed = audit.departure is not None and fault is None
        is_right: bool | None = fault is None
        if is_unfollowed or (fault and fault.kind == "nearly"):
            is_right = None
        alpha = None if audit.rate_change or is_unfollowed else audit.alpha
        run = replace(self.first_run, alpha=alpha, update_is_right=is_right, notes=self.notes(ending))
        return self.held.run_without_them(run)

    def notes(self, ending: Ending) -> list[str]:
        audit = self.audit
        notes = list(self.found["notes"])
        if audit.rate_change and not (audit.departure and not audit.fault):
            step, rate = audit.rate_change
            start = f"starts at {audit.alpha:.6g} and " if audit.alpha else ""
            notes.append(f"The rate changes: α {start}is {rate:.6g} at step {step:,}.")
        if audit.departure:
            notes.append(self.departure_note(audit.departure))
        if audit.has_idle_passes:
            notes.append("Passes of the loop that made no update are not counted as steps.")
        if audit.ends_with_a_reset:
            notes.append(RESET)
        if self.is_held_no_longer:
            notes.append(HELD_NO_LONGER)
        elif ending in ENDING_NOTES:
            notes.append(ENDING_NOTES[ending])
        return notes

    def departure_note(self, departure: Departure) -> str:
        if departure.kind == "nearly":
            return f"Nearly gradient descent, as with finite differences or rounded constants. {departure}"
        if self.audit.fault:
            return f"Not gradient descent on this data. {departure}"
        run = self.first_run
        seen = self.found["unfamiliar"]
        if run.remembers:
            seen = f"It is {RULE_NAMES[run.update]} until step {departure.step:,}, and from there on it is not."
        return f"gdlab cannot follow this update, so it is not judged. {seen}"


def joined(lines: list[CodeLine]) -> CodeLine:
    """Several lines of code as one.

    >>> joined([CodeLine("lab.py:9", "dw = e @ x  # slope"), CodeLine("lab.py:10", "db = sum(e)")])
    CodeLine(where='lab.py:9, 10', text='dw = e @ x; db = sum(e)')
    """
    first, *others = lines
    if not others:
        return first
    file = first.where.rstrip(digits)
    other_numbers = [line.where.removeprefix(file) for line in others]
    where = ", ".join([first.where, *other_numbers])
    statements = [without_comment(line.text) for line in lines]
    return CodeLine(where, "; ".join(statements))


def without_comment(text: str) -> str:
    code, _, _ = text.partition(" #")
    return code.rstrip()


def append(writer: LogWriter, block: Block, blank: Array) -> None:
    """Write a block's steps, as many at a time as fit into the `blank` records."""
    steps = len(block["next_theta"])
    for start in range(0, steps, len(blank)):
        records = blank[: steps - start]
        end = start + len(records)
        for name in writer.header.fields:
            if name in block:
                records[name] = block[name][start:end]
            else:
                records[name] = np.nan
        writer.append(records)
