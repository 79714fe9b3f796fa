"""`role` on ridge, logistic regression, momentum and Adam, under signatures that give no hint."""

import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from grader.authoring.bundle import write_bundle
from grader.authoring.checks import note_on_role
from grader.exercise.key import Key
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission, WrongStep
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.long_run import is_steady, long_call
from grader.tasks.wrong_step import traces

FOLDER = Path(__file__).parent / "samples" / "roles"
RIGHT = (FOLDER / "solution" / "roles.py").read_text(encoding="utf-8")
LOG_LOSS = "(1/n)·Σ[y·ln σ(Xθ) + (1 − y)·ln(1 − σ(Xθ))]"


@pytest.fixture(scope="module")
def grader():
    with local_grader(find_exercise(FOLDER), seed=1) as grader:
        yield grader


def graded(grader, old="", new="", algebra="failures"):
    assert old in RIGHT
    submission = Submission("someone", "roles.py", {"roles.py": RIGHT.replace(old, new).encode()})
    return {task.name: task for task in grader.grade(submission, algebra=algebra, places=False).tasks}


def test_right_costs_and_gradients_are_proved(grader):
    usual = "-np.mean(labels * np.log(p) + (1 - labels) * np.log(1 - p))"
    tasks = graded(grader, usual, "np.mean(np.logaddexp(0, X @ theta) - labels * (X @ theta))", "always")
    for name, formula in {
        "ridge_cost": "(1/(2n))·Σ(Xθ − y)² + (1/(2n))·λ·(θ₁² + θ₂² + …)",
        "ridge_gradient": "(2/n)·Xᵀ(Xθ − y) + 2·λ·θ",
        "line_gradient": "(1/n)·Xᵀ(Xθ − y)",
        "log_loss": f"−{LOG_LOSS}",
        "logistic_gradient": "(1/n)·Xᵀ(σ(Xθ) − y) + (1/n)·λ·[0, θ₁, θ₂, …]",
    }.items():
        assert tasks[name].proof.startswith(f"Proved equal to {formula} for")
    assert tasks["absolute_cost"].proof == ""


@pytest.mark.parametrize(
    "task, old, new, computes",
    [
        ("ridge_cost", "np.sum(theta[1:] ** 2)", "np.sum(theta**2)", "(1/(2n))·Σ(Xθ − y)² + (1/(2n))·λ·θᵀθ"),
        ("ridge_gradient", "2 * strength * theta", "strength * theta", "(2/n)·Xᵀ(Xθ − y) + λ·θ"),
        ("log_loss", "-np.mean(labels", "np.mean(labels", LOG_LOSS),
        ("log_loss", "np.log(1 - p))", "np.where(labels == 1, 1, p))", None),
        ("logistic_gradient", "np.exp(-(f", "np.exp((f", "(1/n)·Xᵀ(σ(−Xθ) − y) + (1/n)·λ·[0, θ₁, θ₂, …]"),
        ("logistic_gradient", "features @ w + b", "features @ w", None),
    ],
)
def test_a_wrong_formula_is_written_out_or_not_mentioned(grader, task, old, new, computes):
    details = graded(grader, old, new)[task].diagnosis.details
    said = [line.removeprefix("Your code computes").strip() for line in details if line.startswith("Your code")]
    assert said == ([computes] if computes else [])


LOOPS = [
    ("ridge_descent", "np.r_[0, theta[1:]]", "theta", 0, {"l2": 0.4, "l2_on_bias": False, "alpha": 0.05}),
    ("momentum", "gamma * velocity + ", "", 1, {"update": "momentum", "beta": 0.8, "convention": "1/n"}),
    (
        "adam",
        "(1 - gamma**t)",
        "(1 - gamma)",
        1,
        {"model": "logistic", "update": "adam", "beta2": 0.99, "l2_as_written": (0.7, "1/(2n)"), "l2_on_bias": True},
    ),
]


@pytest.mark.parametrize("task, old, new, step, settings", LOOPS)
def test_a_replay_has_the_solutions_objective_and_rule(grader, task, old, new, step, settings):
    wrong = graded(grader, old, new)[task].diagnosis.wrong_step
    assert wrong.step == step
    own, right = traces(wrong, task)
    assert {name: getattr(right.run, name) for name in settings} == settings
    for recorded in right:
        move, memory = right.run.rule.move(recorded.gradient, recorded.memory, recorded.index + 1)
        assert np.allclose(recorded.theta + move, recorded.next_theta)
        assert np.allclose(memory, recorded.next_memory)
    assert not np.allclose(own[step].next_theta, right[step].next_theta)


FORMULA = "X.T @ (sigmoid(X @ theta) - y) / n + lam / n * mask * theta"


def assert_formulas_are_held_to_the_solutions_cost(grader):
    assert graded(grader, FORMULA, "(1/m)(Xᵀ(h − y) + λθ̃)")["formula"].status == "passed"
    assert "penalises the bias" in graded(grader, "mask * theta", "theta")["formula"].diagnosis.message


def test_a_formula_is_held_to_the_solutions_cost(grader):
    assert_formulas_are_held_to_the_solutions_cost(grader)


def test_a_bundle_finds_the_same_descent_and_cost(grader, tmp_path):
    staff = shutil.copytree(FOLDER, tmp_path / "staff")
    (staff / "roles.py").write_text("")
    write_bundle(find_exercise(staff), tmp_path / "out")
    task, old, new, *_ = LOOPS[-1]
    with local_grader(find_exercise(tmp_path / "out"), seed=1) as students:
        assert_formulas_are_held_to_the_solutions_cost(students)
        wrong_step = graded(students, old, new)[task].diagnosis.wrong_step
    assert wrong_step and wrong_step == graded(grader, old, new)[task].diagnosis.wrong_step


def test_the_long_run_finds_the_rate_by_what_it_does(grader):
    tasks = graded(grader, "for _ in range(iterations):", "for _ in range(min(iterations, 500)):")
    assert tasks["momentum"].diagnosis.id == tasks["ridge_descent"].diagnosis.id == "late"


def test_a_long_run_that_rounding_changes_is_not_held_against_anyone():
    cases = Cases(Key(find_exercise(FOLDER)))
    call = long_call(cases, "adam")
    assert is_steady(cases, call)
    assert not is_steady(cases, call.varied("wild", eta=3.0, b2=0.9))


def test_validate_says_which_roles_do_nothing():
    cases = Cases(Key(find_exercise(FOLDER)))
    assert [name for name in cases.kinds if note_on_role(cases, name)] == ["absolute_cost", "sign_descent"]


def test_an_old_record_is_plain_least_squares():
    old = {"step": 0, "quantity": "next_theta", "message": "", "X": [[1.0], [1.0]], "y": [1.0, 3.0], "alpha": 0.25}
    old |= {"convention": "2/n", "thetas": [[0.0], [2.0]], "right_thetas": [[0.0], [1.0]]}
    _, right = traces(msgspec.convert(old, WrongStep), "loop")
    assert right.run.is_least_squares and right[0].gradient.tolist() == [-4.0]
