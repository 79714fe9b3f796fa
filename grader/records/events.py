"""What the runner may do for a learner's code, or refuse it. The runner imports this, so it imports nothing heavy."""

from typing import Literal

EventKind = Literal["found", "not-handed-in", "several", "left-out", "network", "process"]
