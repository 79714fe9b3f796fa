"""Code that draws random numbers without a seed must get the same mark every time.

The order of a set of strings is fixed too, by PYTHONHASHSEED in the sandbox's environment.
"""

import random
from typing import Any

import numpy.random

from grader.execute.runner.environment.patching import when_imported


def install() -> None:
    entropy = random.Random(0)  # stands in for the system's
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    vars(numpy.random.bit_generator)["randbits"] = entropy.getrandbits  # for default_rng() and its kin
    when_imported("sympy.core.random", lambda module: module.seed(0))
