"""Sum up how a task fails, so that answers which fail alike can be grouped, however they are written."""

import re

import numpy as np
from xxhash import xxh3_64

from grader.records.outcome import HUGE, Value
from grader.tasks.functions.observation import Observation, Trial

DIGITS = 6
NEAR_ZERO = 1e-9
OFF_ROUND = np.pi / 3  # a round number may lie on the very edge between two roundings, and this moves it off


def behaviour_of(observation: Observation) -> str:
    """A digest of which cases fail, and what came of each. Empty if none does."""
    if not observation.failures:
        return ""
    digest = xxh3_64()
    for trial in observation.failures:
        digest.update(trial.call.name.encode())
        digest.update(outcome_bytes(trial))
    return digest.hexdigest()[:8]


def outcome_bytes(trial: Trial) -> bytes:
    failure = trial.actual.failure
    if failure:
        return repr((failure.kind, failure.name, failure.text)).encode()
    if trial.objection:  # the result may be random, so only the check's wording counts
        return repr(re.sub(r"[-+.\d]+(e[-+]\d+)?", "", trial.objection.message)).encode()
    return b"".join(bytes([part]) + value_bytes(trial.actual.parts[part]) for part in trial.wrong)


def value_bytes(value: Value) -> bytes:
    """The same for values that differ only by rounding errors."""
    if not value.numeric:
        return repr(value.original or value.data).encode()
    shape = repr(value.data.shape).encode()
    largest = np.abs(value.data).max(initial=NEAR_ZERO)
    if not largest < HUGE:  # or it is NaN. Its digits then depend on the order of a sum
        return shape
    unit = max(10.0 ** (np.floor(np.log10(largest * OFF_ROUND)) - DIGITS + 1), NEAR_ZERO)
    units = np.round(value.data * OFF_ROUND / unit).astype(np.int64)
    return shape + repr(float(unit)).encode() + units.tobytes()
