"""A run of gradient descent, kept step by step."""

from gdlab.trace.records import QUANTITIES, CodeLine, Run, Step
from gdlab.trace.trace import Trace, load, trace_of
from gdlab.trace.writer import LogWriter

__all__ = ["QUANTITIES", "CodeLine", "LogWriter", "Run", "Step", "Trace", "load", "trace_of"]
