"""Parameters that a script holds fixed. The trace is of the others, for which those are a part of the data."""

import numpy as np
from msgspec.structs import replace

from gdlab.capture.sink import Block, FoundFit
from gdlab.core.objective import Array
from gdlab.trace import Run

MOST_NAMED = 5


class HeldParameters:
    """Takes them out of a fit's data, settings and steps. With none, it changes nothing."""

    def __init__(self, found: FoundFit) -> None:
        self.found = found
        self.entries = found["held"]
        self.values = found["start"][self.entries]
        is_linear = found["settings"].get("model", "linear") == "linear"
        # In a linear model their terms can be taken from y. Inside a sigmoid they cannot.
        self.are_left_out = bool(self.entries) and (is_linear or not self.values.any())
        entries = range(len(found["start"]))
        self.kept = [entry for entry in entries if entry not in self.entries or not self.are_left_out]

    def data(self) -> tuple[Array, Array, Array]:
        """X, y and the first theta of the trace."""
        X, y, start = self.found["X"], self.found["y"], self.found["start"]
        if not self.are_left_out:
            return X, y, start
        return X[:, self.kept], y - X[:, self.entries] @ self.values, start[self.kept]

    def steps_while_held(self, block: Block) -> Array:
        """For each step, whether they have still not moved."""
        are_held = (block["next_theta"][:, self.entries] == self.values).all(axis=1)
        return np.logical_and.accumulate(are_held)

    def without_them(self, block: Block, run: Run) -> Block:
        if not self.are_left_out:
            return block
        narrowed = {name: block[name][:, self.kept] for name in ("next_theta", *run.remembers)}
        return block | narrowed

    def run_without_them(self, run: Run) -> Run:
        if not self.entries:
            return run
        held = [f"{run.parameter_names[entry]} is held at {value:g}" for entry, value in zip(self.entries, self.values)]
        note = f"{', '.join(held[:MOST_NAMED])}: no step moves {'it' if len(held) == 1 else 'them'}."
        notes = [f"{note} The other parameters are judged on their own.", *run.notes]
        if not self.are_left_out:
            return replace(run, alpha=None, notes=[*notes, "The best possible cost is that with every parameter free."])

        features = [run.parameters[entry] for entry in self.kept]
        has_bias = run.bias and 0 in self.kept
        target = run.target
        names = dict(run.names)
        held_names = [run.parameter_names[entry] for entry in self.entries]
        if "theta" in names:
            names["theta"] = ", ".join(name for name in names["theta"].split(", ") if name not in held_names)
        for entry, value in zip(self.entries, self.values):
            if value:
                is_bias = run.bias and entry == 0
                target += f" − {run.parameter_names[entry]}" + ("" if is_bias else f"·{run.parameters[entry]}")
                names.pop("prediction", None)
        return replace(
            run,
            features=features[1:] if has_bias else features,
            bias=has_bias,
            target=target,
            parameter_names=[run.parameter_names[entry] for entry in self.kept],
            names=names,
            code={role: line for role, line in run.code.items() if role in (*names, "next_theta")},
            notes=notes,
        )
