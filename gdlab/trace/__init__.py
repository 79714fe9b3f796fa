"""A run of gradient descent, kept step by step."""

from gdlab.trace.log import LogWriter
from gdlab.trace.records import QUANTITIES, CodeLine, Run, Step
from gdlab.trace.trace import Trace, load, trace_of

__all__ = ["QUANTITIES", "CodeLine", "LogWriter", "Run", "Step", "Trace", "load", "trace_of"]
