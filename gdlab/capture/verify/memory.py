"""What a rule with a memory makes of each true gradient."""

from dataclasses import replace

import numpy as np

from gdlab.capture.search.methods import adam_noise
from gdlab.core.objective import Array
from gdlab.core.rule import Adam, Momentum, Rule


class RuleFollower:
    """Runs a rule beside the script, at a rate of 1. It is fed the true gradients at the script's thetas."""

    def __init__(self, rule: Rule, start: Array) -> None:
        self.rule = replace(rule, alpha=1.0)
        self.memory = rule.first_memory(start)
        self.count = 0
        self.noise = np.zeros_like(start)  # the largest of any gradient so far

    def headings(self, gradients: Array, noise: Array) -> tuple[Array, Array, dict[str, Array]]:
        """For each further step: what the rate multiplies, how far rounding may take that, and the memory after it."""
        rule = self.rule
        if not rule.remembers:
            return gradients, noise, {}
        headings = np.empty_like(gradients)
        memories = np.empty((len(gradients), len(rule.remembers), gradients.shape[1]))
        for step, gradient in enumerate(gradients):
            self.count += 1
            move, self.memory = rule.move(gradient, self.memory, self.count)
            headings[step] = -move
            memories[step] = self.memory
        by_name = dict(zip(rule.remembers, memories.swapaxes(0, 1)))

        noise = np.maximum(np.maximum.accumulate(noise), self.noise)
        self.noise = noise[-1]
        if isinstance(rule, Adam):
            counts = np.arange(self.count - len(gradients), self.count)[:, None] + 1
            divisors = np.sqrt(by_name["squares"] / (1 - rule.beta2**counts)) + rule.epsilon
            noise = adam_noise(noise, headings, divisors)
        elif isinstance(rule, Momentum) and not rule.averages:
            noise = noise / (1 - rule.beta)
        return headings, noise, by_name
