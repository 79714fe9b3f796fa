"""A learner's own signs and names. The log keeps gdlab's signs, and every view turns them back here."""

from dataclasses import replace

from gdlab.trace import Run, Step


def in_own_signs(step: Step, run: Run) -> Step:
    """The step with its error, gradient and memory as the run's author has them."""
    if run.error_sign == run.gradient_sign == 1:
        return step
    memory_signs = [run.sign_of(name) for name in run.remembers]
    return replace(
        step,
        error=run.error_sign * step.error,
        gradient=run.gradient_sign * step.gradient,
        memory=tuple(sign * part for sign, part in zip(memory_signs, step.memory)),
        next_memory=tuple(sign * part for sign, part in zip(memory_signs, step.next_memory)),
    )


def sum_sign(run: Run) -> int:
    """The sign before Σ e·x in the run's gradient. Flipping both e and g leaves it as it was."""
    return run.error_sign * run.gradient_sign


def theta_names(run: Run) -> list[str]:
    """What to call each entry of theta: the learner's name for it, or else that of its column."""
    if len(run.parameter_names) == len(run.parameters):
        return run.parameter_names
    return run.parameters


def theta_label(name: str) -> str:
    """What to call a parameter on an axis.

    >>> theta_label("size"), theta_label("theta[0]")
    ('θ size', 'theta[0]')
    """
    says_theta = name.lower().startswith(("theta", "θ"))
    return name if says_theta else f"θ {name}"


def class_names(run: Run) -> list[str]:
    """What to call the two classes of a logistic run."""
    if has_named_classes(run):
        return run.classes
    return [f"{run.target} = 0", f"{run.target} = 1"]


def has_named_classes(run: Run) -> bool:
    return len(run.classes) == 2 and run.classes != ["0", "1"]
