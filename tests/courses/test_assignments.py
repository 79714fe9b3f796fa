"""Exercises in the forms that real courses set them. The answers here are written in other ways than the solutions."""

import textwrap

import pytest
from helpers import ROOT, gdlab

SAMPLES = ROOT / "tests/courses/samples"
SIX_METHODS = ROOT / "docs/examples/six_methods"
REGRESSION_CLASS = ROOT / "docs/examples/regression_class"


@pytest.mark.parametrize(
    "folder", [SIX_METHODS, REGRESSION_CLASS, *sorted(SAMPLES.iterdir())], ids=lambda path: path.name
)
def test_it_is_valid_and_short(folder):
    done = gdlab("validate", folder, "--no-mutants", "--seeds", 3)
    assert done.returncode == 0, done.stdout + done.stderr
    assert sum(len(path.read_text("utf-8").splitlines()) for path in folder.rglob("*.yaml")) < 60


def sgd(rows):
    return f"""
        import random
        import numpy as np
        def mean_squared_error_sgd(y, tx, w, max_iters, gamma):
            generator = np.random.default_rng()
            order = np.concatenate([generator.permutation(len(y)) for _ in range(max_iters + 1)])
            for k in range(max_iters):
                rows = {rows}
                w -= gamma * tx[rows].T @ (tx[rows] @ w - y[rows]) / len(rows)
            return w.reshape(-1, 1), ((y - tx @ w) ** 2).sum() / (2 * len(y))
    """


def test_any_stochastic_descent_passes_and_no_other_does(grader_of):
    grade = grader_of(SIX_METHODS)
    right = [
        "[random.randrange(len(y))]",
        "np.random.choice(len(y), 1)",
        "generator.integers(len(y), size=1)",
        "[order[k]]",
    ]
    wrong = ["np.arange(len(y))", "order[:2]", "[0]"]
    scores = [grade(sgd(rows), places=False).tasks["mean_squared_error_sgd"].score for rows in right + wrong]
    assert scores == [1, 1, 1, 1, 0, 0, 0]


def test_a_mistake_in_random_code_is_explained_by_the_check_and_located(grader_of):
    code = sgd("[random.randrange(len(y))]").replace("w -= gamma", "w += gamma")
    diagnosis = grader_of(SIX_METHODS)(code).diagnosis("mean_squared_error_sgd")
    assert (diagnosis.id, diagnosis.located, diagnosis.line) == ("check", True, 9)
    assert diagnosis.message == "No 2 steps, each on one row, end at your w."


CLASS = textwrap.dedent("""\
    import numpy as np
    class MyLinearRegression:
        def __init__(self, thetas, alpha=0.01, max_iter=10):
            self.thetas, self.alpha, self.max_iter = thetas, alpha, max_iter
        def _with_ones(self, x):
            return np.hstack([np.ones((len(x), 1)), x]).T
        def predict_(self, x):
            return self._with_ones(x).T @ self.thetas
        def loss_elem_(self, y, y_hat):
            return np.square(y - y_hat)
        def loss_(self, y, y_hat):
            return float(self.loss_elem_(y, y_hat).sum() / (2 * len(y)))
        def fit_(self, x, y):
            for _ in range(self.max_iter):
                self.thetas -= self.alpha * self._with_ones(x) @ (self.predict_(x) - y) / len(x)
            return self
""")


@pytest.fixture
def grade_class(grader_of):
    grade = grader_of(REGRESSION_CLASS)

    def grade_class(*changes):
        code = CLASS
        for old, new in zip(changes[::2], changes[1::2]):
            assert old in code
            code = code.replace(old, new)
        return grade(code)

    return grade_class


def test_a_right_class_passes_though_it_works_in_place(grade_class):
    graded = grade_class()
    assert graded.score == 5 and "changes the caller's thetas" in graded.text


def test_a_wrong_method_costs_once_and_is_located(grade_class):
    graded = grade_class(".T @ self.thetas", ".T @ self.thetas + 1")
    assert graded.statuses == ["failed", "passed", "passed", "follow-through"]
    diagnosis = graded.diagnosis("MyLinearRegression.predict_")
    assert (diagnosis.located, diagnosis.line, diagnosis.place.function) == (True, 8, "predict_")


def test_a_second_mistake_behind_a_wrong_method_is_found(grade_class):
    graded = grade_class(".T @ self.thetas", ".T @ self.thetas + 1", "self.thetas -=", "self.thetas +=")
    assert (graded.score, graded.diagnosis("MyLinearRegression.fit_").line) == (2, 15)


def test_a_method_that_is_missing_gives_its_callers_follow_through(grade_class):
    graded = grade_class("def loss_elem_", "def squared_errors")
    assert graded.statuses == ["passed", "todo", "follow-through", "passed"]


def test_a_known_mistake_in_a_method_is_named(grade_class):
    assert grade_class("(2 * len(y))", "len(y)").diagnosis("MyLinearRegression.loss_").id == "loss-not-halved"


def test_a_wrong_attribute_is_located_and_the_first_wrong_step_named(grade_class):
    graded = grade_class("-= self.alpha *", "-= self.max_iter *")
    diagnosis = graded.diagnosis("MyLinearRegression.fit_")
    assert (diagnosis.line, graded.score) == (15, 3) and "First wrong step: step 0" in graded.text


def test_methods_may_be_inherited(grade_class):
    assert (
        grade_class(
            "class MyLinearRegression:",
            "class Base:",
            "return self\n",
            "return self\nclass MyLinearRegression(Base): pass\n",
        ).score
        == 5
    )


CHECKS_ITS_HINTS = """
def checked(method):
    def call(self, x):
        return method(self, x) if isinstance(x, method.__annotations__["x"]) else None
    return call
class MyLinearRegression:"""


def test_code_may_read_its_type_hints_though_one_is_misspelt(grade_class):
    hinted = "@checked\n    def predict_(self, x: np.ndarray) -> np.ndaray:"
    changes = ("class MyLinearRegression:", CHECKS_ITS_HINTS, "def predict_(self, x):", hinted)
    assert grade_class(*changes).score == 5
    assert grade_class(*changes, "self.thetas -=", "self.thetas +=").diagnosis("MyLinearRegression.fit_").located


def test_a_class_of_another_name_is_pointed_out(grade_class):
    graded = grade_class("class MyLinearRegression", "class MyLR")
    assert graded.score == 0 and "There is no class called MyLinearRegression. This file has `MyLR`" in graded.text


ONE_FEATURE = textwrap.dedent("""\
    from utils import *
    x_train, y_train = load_data()
    def compute_cost(x, y, w, b):
        return sum((w * x[i] + b - y[i]) ** 2 for i in range(len(x))) / (2 * len(x))
    def compute_gradient(x, y, w, b):
        dj_dw = dj_db = 0
        for i in range(len(x)):
            dj_dw += (w * x[i] + b - y[i]) * x[i]
            dj_db += w * x[i] + b - y[i]
        return dj_dw / len(x), dj_db / len(x)
    def gradient_descent(x, y, w, b, cost_function, gradient_function, alpha, num_iters):
        costs = []
        for _ in range(num_iters):
            dj_dw, dj_db = gradient_function(x, y, w, b)
            w, b = w - alpha * dj_dw, b - alpha * dj_db
            costs.append(cost_function(x, y, w, b))
        return w, b, costs, []
""")


def test_functions_that_are_passed_as_arguments_get_follow_through(grader_of):
    graded = grader_of(SAMPLES / "one_feature")(ONE_FEATURE.replace("dj_db / len(x)", "dj_db"))
    assert graded.statuses == ["passed", "failed", "follow-through"]
    assert "Xᵀ(Xθ − y) for the bias, and (1/n)·Xᵀ(Xθ − y) for the rest" in graded.text


def test_sympy_reads_a_cost_with_its_bias_apart(grader_of):
    grade = grader_of(SAMPLES / "one_feature")
    text = grade(ONE_FEATURE.replace("(2 * len(x))", "len(x)")).text
    assert "Your code computes (1/n)·Σ(Xθ − y)² The cost is (1/(2n))·Σ(Xθ − y)²" in text
    assert "Proved equal to (1/n)·Xᵀ(Xθ − y)" in grade(ONE_FEATURE, algebra="always").tasks["compute_gradient"].proof


def test_the_first_wrong_step_of_a_loop_with_its_bias_apart(grader_of):
    graded = grader_of(SAMPLES / "one_feature")(ONE_FEATURE.replace("b - alpha * dj_db", "b - alpha * dj_dw"))
    step = graded.diagnosis("gradient_descent").wrong_step
    # At w = 1.5 and b = 0.5 the errors are 0, -3.5 and -2, so the gradient is -5.5/3 for b and -5 for w.
    assert (step.step, step.X[2], step.convention) == (0, [1, 4], "1/n")
    assert step.thetas[1] == pytest.approx([0.6, 1.6]) and step.right_thetas[1] == pytest.approx([0.5 + 0.11 / 3, 1.6])


def test_roles_hold_whatever_the_arguments_are_called(write_exercise, grader_of):
    spec = """
        tasks:
          slope: {args: [t, phi, v], role: gradient}
          descend: {args: [t, phi, v, max_iters, h], role: loop}
        cases:
          one: {inputs: {t: [1.0, 3.0, 2.0], phi: [[1, 0.5], [1, 2], [1, -1]], v: [0.5, 1.0], max_iters: 3, h: 0.1}}
    """
    solution = """
        def slope(t, phi, v):
            return phi.T @ (phi @ v - t) / len(t)
        def descend(t, phi, v, max_iters, h):
            for _ in range(max_iters):
                v = v - h * slope(t, phi, v)
            return v
    """
    grade = grader_of(write_exercise(spec, solution))
    assert "computes Xᵀ(Xθ − y) The derivative is (1/n)·Xᵀ(Xθ − y)" in grade(solution.replace(" / len(t)", "")).text
    assert grade(solution.replace("v - h", "v + h")).diagnosis("descend").wrong_step.alpha == 0.1


def test_functions_of_data_frames(grader_of):
    solution = (SAMPLES / "house_sales/solution/house_sales.py").read_text("utf-8")
    grade = grader_of(SAMPLES / "house_sales")
    assert grade(solution.replace("<= upper)]", "<= upper)].reset_index(drop=True)")).score == 4
    assert grade(solution.replace("> lower", ">= lower")).score == 3.75
    graded = grade(solution.replace("are bedrooms", "are bathrooms"))
    assert graded.score == 3 and "result['Bedrooms'].iloc[0] is 5, and should be 3." in graded.text


@pytest.mark.parametrize(
    "old, new",
    [
        ('["Log Sale Price"].agg(metric)', '.agg(metric)["Log Sale Price"]'),
        ('["Log Sale Price"].agg(metric)', '.median()["Log Sale Price"]'),
        ("by_code.nlargest(n)", "by_code.sort_values(0, False).head(n)"),
        ("data.groupby", 'data.drop("Description", 1).groupby'),
    ],
)
def test_code_for_an_older_pandas_is_left_to_a_person(grader_of, old, new):
    solution = (SAMPLES / "house_sales/solution/house_sales.py").read_text("utf-8")
    graded = grader_of(SAMPLES / "house_sales")(solution.replace(old, new))
    assert graded.score is None and graded.diagnosis("find_expensive_neighborhoods").id == "library-version"


@pytest.mark.parametrize(
    "kept, change",
    [
        ("(data[variable] >= lower) & (data[variable] <= upper)", "operator"),
        ("(lower <= data[variable]) & (upper >= data[variable])", "operator"),
        ("data[variable].between(lower, upper)", None),
    ],
)
def test_a_bound_that_is_wrongly_included_is_not_called_a_wrong_number(grader_of, kept, change):
    code = f"def remove_outliers(data, variable, lower, upper):\n    return data[{kept}]"
    graded = grader_of(SAMPLES / "house_sales")(code)
    assert graded.tasks["remove_outliers"].score == 0.75 and "95001" not in graded.text
    if change:
        assert graded.diagnosis("remove_outliers").place.change == change


@pytest.mark.parametrize(
    "folder",
    [SIX_METHODS, REGRESSION_CLASS, SAMPLES / "one_feature", SAMPLES / "house_sales"],
    ids=lambda path: path.name,
)
def test_a_bundle_has_all_that_checking_needs(folder, tmp_path):
    assert gdlab("release", folder, "--out", tmp_path / "bundle").returncode == 0
    assert not list((tmp_path / "bundle").rglob("more_sales.csv"))
    [solution] = (folder / "solution").glob("*.py")
    assert gdlab("check", cwd=tmp_path / "bundle").returncode == 1
    (tmp_path / "bundle" / solution.name).write_bytes(solution.read_bytes())
    done = gdlab("check", solution.name, cwd=tmp_path / "bundle")
    assert done.returncode == 0 and f"Hand in: {solution.name}\n" in done.stdout, done.stdout + done.stderr
