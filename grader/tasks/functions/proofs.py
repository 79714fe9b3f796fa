"""What SymPy adds to a result: a proof for a task that passes, and the formula that a failing one computes."""

from grader.records.result import Diagnosis
from grader.tasks.examiner import Extras
from grader.tasks.functions.diagnose.algebra import formula_of_code, with_formula
from grader.tasks.functions.observation import Observation
from grader.tasks.functions.runs import FileRuns


def proof_of(runs: FileRuns, observation: Observation, extras: Extras) -> str:
    """What SymPy has proved about a task that passes. Empty if nothing."""
    if observation.kind.task.kind == "formula":
        return observation.trials[0].actual.remark
    if extras.algebra != "always":
        return ""
    formula = formula_of_code(runs, observation.name)
    if formula and formula.equal:
        legend = f", where {formula.legend}" if formula.legend else ""
        return f"Proved equal to {formula.expected} for {formula.shapes}{legend}."
    return ""


def with_algebra(diagnosis: Diagnosis, runs: FileRuns, observation: Observation, extras: Extras) -> Diagnosis:
    """The diagnosis, with the formula that the code computes if that is wanted and can be found."""
    if extras.algebra == "unnamed" and diagnosis.known:
        return diagnosis
    if not observation.only_miscalculates:
        return diagnosis
    formula = formula_of_code(runs, observation.name)
    return with_formula(diagnosis, formula)
