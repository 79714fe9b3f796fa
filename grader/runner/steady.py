"""Make a whole script run the same way every time, and as it would on the learner's own machine."""

import random
import sys
import time
from typing import Any

import numpy.random

NOTEBOOK_DEPTH = 3_000  # IPython raises Python's limit of recursion to this
SPARE_DEPTH = 100  # for the runner's own calls, and the tracer's


def fix_unseeded_generators() -> None:
    """default_rng(), Random() and seed() would each ask the system for a seed, and so differ from run to run."""
    seeds = random.Random(0)
    vars(numpy.random.bit_generator)["randbits"] = seeds.getrandbits
    plain_seed = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(generator, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    random.seed = seed.__get__(vars(random)["_inst"])  # the module's own generator


def skip_sleeps() -> None:
    """A pause is for a person who watches the output."""
    time.sleep = lambda seconds: None


def leave_room_for_recursion(notebook: bool) -> None:
    """The script's limit of recursion should count the script's own calls only."""
    set_limit = sys.setrecursionlimit
    sys.setrecursionlimit = lambda limit: set_limit(limit + SPARE_DEPTH)
    if notebook:
        set_limit(NOTEBOOK_DEPTH)
