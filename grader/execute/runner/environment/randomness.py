"""Make random numbers that have no seed the same every time, so that the mark is too.

The order of a set of strings is fixed as well, by PYTHONHASHSEED in the sandbox's environment.
"""

import random
from typing import Any

import numpy.random  # NumPy would put this off until its first use, and so repeat it in every child

from grader.execute.runner.environment.on_import import when_imported
from grader.execute.runner.patches import runner_patches

entropy = random.Random()  # stands in for the system's


def seed_all(seed: int) -> None:
    """Start every source of random numbers afresh."""
    for generator in (random, numpy.random, entropy):
        generator.seed(seed)


def install() -> None:
    entropy.seed(0)
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None:
            a = entropy.getrandbits(64)
        seed(self, a, version)

    runner_patches.set(random.Random, "seed", seed_repeatably)
    shared_generator = vars(random)["_inst"]  # the one behind random.random() and its kin
    runner_patches.set_function(random, "seed", shared_generator.seed)
    # For default_rng() and its kin.
    runner_patches.set(numpy.random.bit_generator, "randbits", entropy.getrandbits)
    when_imported("sympy.core.random", seed_sympy)


def seed_sympy(module: Any) -> None:
    for generator in vars(module).values():
        if isinstance(generator, random.Random):
            runner_patches.change(generator, generator.getstate, generator.setstate, generator.getstate())
    module.seed(0)
