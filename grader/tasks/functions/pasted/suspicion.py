"""The record of right values that seem to be pasted in, and the test that proves it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from grader.execute.code import Code
from grader.records.outcome import Value
from grader.records.result import Diagnosis
from grader.tasks.examiner import Explanation
from grader.tasks.functions.diagnose.typed_in import is_distinctive
from grader.tasks.functions.long_run import FORMULA_NUMBERS
from grader.tasks.functions.observation import Observation

NUMBER = re.compile(rb"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")

PASTED = Diagnosis(
    "constant",
    "Its numbers are typed into your files. With other inputs, it does not give the right result.",
    question="Can your code work them out from the data instead?",
)
UNPROVEN = Diagnosis(
    "unproven",
    "It is right as it stands, but was not when gdlab changed its inputs. Staff will see whether it is computed.",
    our_limit=True,
)


@dataclass(frozen=True)
class Suspicion:
    """Right values that did not follow when the inputs were changed."""

    parts: list[int]  # their places among the task's values
    is_proved: bool  # their numbers are written in the learner's files

    def explanation(self, code: Code, observation: Observation) -> Explanation:
        """Only the values that are right and not suspected earn their share."""
        diagnosis = PASTED if self.is_proved else UNPROVEN
        name = observation.kind.names[0]
        line = code.outline.line_of(name)
        computed = observation.right_parts - set(self.parts)
        computed_share = len(computed) / len(observation.parts)
        share = min(observation.share, computed_share)
        return Explanation(replace(diagnosis, line=line), share)


def is_typed(value: Value, files: Mapping[str, bytes]) -> bool:
    """Whether a value is unusual, and each of its numbers is written somewhere in these files."""
    if not is_unusual(value):
        return False
    written = set()
    for content in files.values():
        for digits in NUMBER.findall(content):
            written.add(float(digits))
    magnitudes = set(np.abs(value.data).flat)
    return magnitudes <= written


def is_unusual(value: Value) -> bool:
    """Whether a right program would hardly hold these numbers. It may well hold a 2 or a 0.5."""
    if not value.numeric:
        return False
    if is_distinctive(value.data):
        return True
    numbers = set(value.data.flat)
    return len(numbers.difference(FORMULA_NUMBERS)) > 2
