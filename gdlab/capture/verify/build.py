"""The sink that turns captured steps into traces."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import digits

import numpy as np

from gdlab.capture.sink import Array, Ending, FileLine, FoundFit, Miss
from gdlab.capture.verify.audit import Audit
from gdlab.errors import InputError
from gdlab.outputs import written_whole
from gdlab.trace import CodeLine, LogWriter, Run, Trace, load
from gdlab.trace.compare import Departure
from gdlab.trace.log import BULKY, Header, Log, field_widths

ENDINGS = {
    "data-changed": "The data changed while the loop ran, so the trace ends before it did.",
    "lost": "The parameters could no longer be read, so the trace ends before the loop did.",
}


@dataclass(frozen=True)
class Capture:
    """One fit that a script ran."""

    trace: Trace
    loop: str  # "lab.py:14"
    departure: Departure | None  # the first step that is not gradient descent on the trace's data


class TraceBuilder:
    """The first fit goes to `path`, the second to NAME.fit2.gdtrace beside it, and so on."""

    def __init__(self, name: str, code_at: Callable[[FileLine], CodeLine], path: Path | None = None) -> None:
        self.name, self.code_at, self.path = name, code_at, path and path.absolute()
        self.captures: list[Capture] = []
        self.misses: list[Miss] = []
        self.error: InputError | OSError | None = None  # kept until the script is over
        self.writer: LogWriter | None = None

    def begin(self, found: FoundFit) -> None:
        self.found, self.writer = found, None
        self.records: Array = np.empty(0)
        self.code = {
            name: joined([self.code_at(line) for line in (first, *found["further_lines"].get(name, ()))])
            for name, first in found["lines"].items()
        }
        with np.errstate(all="ignore"):
            self.audit = Audit(found)

    def blank_block(self, widths: dict[str, int], steps: int) -> dict[str, Array]:
        """Views of the log's own records, so each number is copied once on its way from the script to the file."""
        run, (rows, columns) = self.run("finished"), self.found["X"].shape
        fields = {name: width for name, width in field_widths(run, rows, columns).items() if name in widths}
        self.records = np.zeros(steps, Header(run, rows, columns, fields, 0, 0).record(full=True))
        return {name: self.records[name].reshape(steps, width) for name, width in widths.items()}

    def steps(self, block: dict[str, Array], doubt: str) -> None:
        if self.error or not len(block["next_theta"]):
            return
        with np.errstate(all="ignore"):
            block = self.audit.accept(block, doubt)
        try:
            if not self.writer:
                self.writer = self.open(self.next_path(), "finished")
            if self.records.dtype != self.writer.full:
                self.records = self.writer.blank_block()
            append(self.writer, block, self.records)
        except (InputError, OSError) as error:
            self.error = error

    def end(self, ending: Ending) -> None:
        writer, self.writer = self.writer, None
        if self.error or not writer:
            return
        try:
            log = writer.finish(
                "finished" if ending == "finished" else "crashed" if ending == "interrupted" else "cut-off"
            )
            if log.header.run != self.run(ending) or self.audit.stale & log.header.fields.keys():
                log = self.rewrite(log, ending)
        except (InputError, OSError) as error:
            self.error = error
        else:
            self.captures.append(Capture(Trace(log), self.code_at(self.found["loop"]).where, self.audit.departure))

    def miss(self, miss: Miss) -> None:
        if miss not in self.misses:
            self.misses.append(miss)

    def next_path(self) -> Path | None:
        if not (self.path and self.captures):
            return self.path
        return self.path.with_suffix(f".fit{len(self.captures) + 1}{self.path.suffix}")

    def open(self, path: Path | None, ending: Ending) -> LogWriter:
        found = self.found
        recorded = [name for name in found["recorded"] if name not in self.audit.stale]
        return LogWriter(path, self.run(ending), found["X"], found["y"], found["start"], recorded)

    def rewrite(self, log: Log, ending: Ending) -> Log:
        """The header comes first in a log, but some of what it says is known only at the end."""
        if log.path is None:
            return self.copy(log, None, ending)
        with written_whole(log.path) as draft:
            new = self.copy(log, draft, ending)
            log.file.close()
            new.file.close()
        return load(log.path).log

    def copy(self, log: Log, draft: Path | None, ending: Ending) -> Log:
        if self.audit.stale and log.steps > log.header.full_steps:
            self.audit.stale |= set(BULKY)  # narrower records would claim more of them than the old log has
        writer = self.open(draft, ending)
        blank = writer.blank_block()
        for records in log.blocks(0, log.steps):
            append(writer, {name: records[name] for name in records.dtype.names or ()}, blank)
        return writer.finish(log.stop)

    def run(self, ending: Ending) -> Run:
        found, audit = self.found, self.audit
        return Run(
            name=self.name,
            features=found["features"],
            target=found["names"]["y"],
            bias=found["bias"],
            alpha=None if audit.rate_change else audit.alpha,
            convention=found["convention"],  # type: ignore[arg-type]
            batch_size=found["batch_size"],
            origin="script",
            cost_history=found["cost_history"],
            names=found["names"],
            code=self.code,
            notes=self.notes(ending),
        )

    def notes(self, ending: Ending) -> list[str]:
        found, audit = self.found, self.audit
        notes = [
            f"The script's {found['names'][name]} has the opposite sign. The trace uses error = prediction − y."
            for name in found["flipped"][:1]
        ]
        if audit.rate_change:
            step, rate = audit.rate_change
            start = f"starts at {audit.alpha:.6g} and " if audit.alpha else ""
            notes.append(f"The rate changes: α {start}is {rate:.6g} at step {step:,}.")
        if audit.departure:
            notes.append(f"Not gradient descent on this data. {audit.departure}")
        if audit.idle:
            notes.append("Passes of the loop that made no update are not counted as steps.")
        return notes + ([ENDINGS[ending]] if ending in ENDINGS else [])


def joined(lines: list[CodeLine]) -> CodeLine:
    """
    >>> joined([CodeLine("lab.py:9", "dw = e @ x  # slope"), CodeLine("lab.py:10", "db = sum(e)")])
    CodeLine(where='lab.py:9, 10', text='dw = e @ x; db = sum(e)')
    """
    first, *others = lines
    if not others:
        return first
    file = first.where.rstrip(digits)
    where = ", ".join([first.where, *(line.where.removeprefix(file) for line in others)])
    return CodeLine(where, "; ".join(line.text.partition(" #")[0].rstrip() for line in lines))


def append(writer: LogWriter, block: dict[str, Array], blank: Array) -> None:
    for first in range(0, len(block["next_theta"]), len(blank)):
        records = blank[: len(block["next_theta"]) - first]
        for name in writer.header.fields:
            records[name] = block[name][first : first + len(records)] if name in block else np.nan
        writer.append(records)
