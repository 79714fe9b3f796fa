"""What the instructor decides: checks, files, a case's points, shapes, and the price of changing an argument."""

import pytest
from helpers import gdlab

SPLIT = """
    tasks:
      split: {args: [rows, fraction], returns: [train, test], check: is_a_split}
    cases:
      plain: {inputs: {rows: {literal: "[(1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')]"}, fraction: 0.25}}
"""
SPLIT_SOLUTION = """
    import random
    def split(rows, fraction):
        rows = random.sample(rows, len(rows))  # SOLUTION
        return rows[1:], rows[:1]  # SOLUTION
"""
SPLIT_FILES = {
    "checks.py": """
        def is_a_split(result, rows):
            train, test = result
            assert sorted(train + test) == sorted(rows), f"Every row of {rows} belongs in just one part."
            assert len(test) == 1
    """,
    "solution/hidden.yaml": """
        cases: {secret: {inputs: {rows: {literal: "[(7, 'q'), (8, 'SECRET')]"}, fraction: 0.5}}}
    """,
}


def splitting(result):
    return f"def split(rows, fraction):\n    return {result}\n"


def test_a_check_accepts_any_right_answer_and_words_the_feedback(write_exercise, grader_of):
    grade = grader_of(write_exercise(SPLIT, SPLIT_SOLUTION, SPLIT_FILES))
    assert grade(splitting("rows[:-1], rows[-1:]")).score == 1
    assert "belongs in just one part." in grade(splitting("rows, rows[:1]")).text
    assert "`len(test) == 1`" in grade(splitting("rows, []")).text
    only_hidden = grade(splitting("rows[:3], rows[3:] or rows[:1]"))
    assert only_hidden.score == 0 and "SECRET" not in only_hidden.text


def test_a_check_that_crashes_costs_no_point_and_staff_are_told_where(write_exercise, grader_of):
    result = grader_of(write_exercise(SPLIT, SPLIT_SOLUTION, SPLIT_FILES))(
        splitting("tuple(rows[1:]), rows[:1]")
    ).result
    assert (result.status, result.score) == ("unjudged", None)
    [remark] = result.for_staff
    assert "exercise.yaml, line 4, key tasks.split.check" in remark and "checks.py, line 3: TypeError" in remark


def test_a_check_may_return_a_verdict_and_ask_for_the_solutions_result(write_exercise, grader_of):
    spec = "tasks:\n  loss: {variables: [loss], check: is_low}\n"
    folder = write_exercise(
        spec, "loss = 1 / 4", {"checks.py": "def is_low(result, expected):\n    return result <= expected"}
    )
    assert [grader_of(folder)(f"loss = {loss}").score for loss in ("1 / 5", "1 / 3")] == [1, 0]


@pytest.mark.parametrize(
    "draw", ["random.sample(rows, 1)", "[rows[__import__('numpy').random.default_rng().integers(4)]]"]
)
def test_a_random_solution_that_is_judged_by_equality_is_refused(write_exercise, draw):
    solution = f"import random\ndef split(rows, fraction):\n    return rows, {draw}  # SOLUTION\n"
    folder = write_exercise(SPLIT.replace(", check: is_a_split", ""), solution)
    done = gdlab("validate", folder)
    assert done.returncode == 2 and "line 4, key tasks.split" in done.stderr and "`check`" in done.stderr


MEAN = """
    tasks:
      mean: {args: [numbers], points: 2}
    cases:
      empty: {inputs: {numbers: {literal: "[]"}}, points: 0.5}
      plain: {inputs: {numbers: {literal: "[1, 2, 6]"}}}
    seconds: 0.3
"""
MEAN_SOLUTION = "def mean(numbers):\n    return sum(numbers) / len(numbers) if numbers else 0\n"


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("return sum(numbers) / len(numbers)", 1.5),
        ("while not numbers: pass\n    return sum(numbers) / len(numbers)", 1.5),
        ("while not numbers: pass\n    return sum(numbers) / 3", 0),
        ("return sum(numbers)", 0.5),
        ("return 0", 0),
    ],
)
def test_an_edge_case_costs_only_its_own_points(write_exercise, grader_of, body, score):
    hidden = {"solution/hidden.yaml": 'cases: {more: {inputs: {numbers: {literal: "[4, 9]"}}}}'}
    grade = grader_of(write_exercise(MEAN, MEAN_SOLUTION, hidden))
    assert grade(f"def mean(numbers):\n    {body}\n", places=False).score == score


HALVE = "tasks:\n  halve: {args: [w]}\ncases:\n  one: {inputs: {w: [1.0, 3.0]}}\n  whole: {inputs: {w: [1, 3]}}\n"
HALVE_SOLUTION = "def halve(w):\n    return w / 2\n"


@pytest.mark.parametrize(
    ("setting", "score"), [("", 1), ("changed_argument: 0.25\n", 0.75), ("changed_argument: 1\n", 0)]
)
def test_the_price_of_changing_an_argument(write_exercise, grader_of, setting, score):
    graded = grader_of(write_exercise(setting + HALVE, HALVE_SOLUTION))("def halve(w):\n    w /= 2\n    return w\n")
    assert graded.score == score and "the caller's w" in graded.text


@pytest.mark.parametrize(("setting", "scores"), [("", [0, 0]), ("shapes: loose\n", [1, 0])])
def test_a_column_passes_only_where_shapes_are_loose(write_exercise, grader_of, setting, scores):
    grade = grader_of(write_exercise(setting + HALVE, HALVE_SOLUTION))
    results = ["w[:, None] / 2", "w[:, None] / 2 + 0 * w"]
    assert [grade(f"def halve(w):\n    return {result}\n").score for result in results] == scores


PRICE = "files: [helpers.py, data/rate.txt]\ntasks:\n  price: {args: [size]}\ncases:\n  one: {inputs: {size: 2.0}}\n"
PRICE_SOLUTION = "from helpers import rate\ndef price(size):\n    return size * rate()\n"
PRICE_FILES = {"helpers.py": "def rate():\n    return float(open('data/rate.txt').read())\n", "data/rate.txt": "3.5"}


@pytest.mark.parametrize(
    "own_files",
    [
        {},
        {"helpers.py": "def rate():\n    return 1\nraise SystemExit"},
        {"data/rate.txt": "9"},
        {"rate.txt": "9", "helpers-1.py": "rate = 2"},
    ],
)
def test_the_staffs_files_are_there_and_win(write_exercise, grader_of, own_files):
    grade = grader_of(write_exercise(PRICE, PRICE_SOLUTION, PRICE_FILES))
    assert grade("import helpers\ndef price(size):\n    return helpers.rate() * size\n", own_files).score == 1


def test_what_a_student_added_to_a_supplied_module_stays(write_exercise, grader_of):
    grade = grader_of(write_exercise(PRICE, PRICE_SOLUTION, PRICE_FILES))
    own = {
        "helpers.py": "def rate():\n    return 1\ndef float(text):\n    return 0\ndef times(a, b):\n    return a * b\n"
    }
    assert grade("import helpers\ndef price(size):\n    return helpers.times(size, helpers.rate())\n", own).score == 1


def test_two_exercises_may_each_have_a_helpers_module(write_exercise, grader_of):
    for rate in ("2", "5"):
        folder = write_exercise(
            PRICE, PRICE_SOLUTION, PRICE_FILES | {"helpers.py": f"def rate():\n    return {rate}\n"}
        )
        assert grader_of(folder)(f"def price(size):\n    return size * {rate}\n").score == 1


def test_a_call_may_use_keywords_and_names_that_the_learner_has_taken(write_exercise, grader_of):
    spec = "tasks:\n  pairs: {args: [n], call: 'np.array(list(pairs(n, step=2)))'}\ncases:\n  one: {inputs: {n: 5}}\n"
    solution = "def pairs(n, *, step):\n    for k in range(0, n, step):\n        yield k, k + 1\n"
    assert grader_of(write_exercise(spec, solution))(f"list = np = 3\n{solution}").score == 1


BASE = "tasks:\n  f:\n    args: [x]\n%s\ncases:\n  one:\n    inputs:\n      x: %s\n"
CHECKS = """
    def fine(result):
        assert result
    def asks(result, y):
        pass
    def crashes(result):
        result[0]
    def objects(result):
        assert not result, "No."
"""


@pytest.mark.parametrize(
    ("task", "value", "facts"),
    [
        ("    call: f(x", "1", ["line 5, key tasks.f.call", "line 1 of this call"]),
        ("    call: y = f(x)", "1", ["line 5, key tasks.f.call", "ends in an expression"]),
        ("    call: f(xs)", "1", ["line 5, key tasks.f.call", "`xs`", "Did you mean `x`"]),
        ("    call: f(x).size", "1", ["line 5, key tasks.f.call", "AttributeError"]),
        ("    check: gone", "1", ["line 5, key tasks.f.check", "no function `gone`"]),
        ("    check: asks", "1", ["line 5, key tasks.f.check", "checks.py, line 3", "`y`"]),
        ("    check: crashes", "1", ["line 5, key tasks.f.check", "checks.py, line 6", "TypeError"]),
        ("    check: objects", "1", ["line 5, key tasks.f.check", "checks.py, line 8: No."]),
        ("  A.b: {args: [x]}", "1", ["line 5, key tasks.A.b", "`call`"]),
        ("files: [gone.py]", "1", ["line 5, key files.0", "gone.py"]),
        ("files: [../secret.txt]", "1", ["line 5, key files.0", "not inside"]),
        ("files: [solution/lab.py]", "1", ["line 5, key files.0", "cannot be handed out"]),
        ("files: [broken.py]", "1", ["line 5, key files.0", "broken.py, line 2"]),
        ("", "{literal: 'f(1)'}", ["line 9, key cases.one.inputs.x", "not a Python literal"]),
        ("", "{literal: '1', random: normal}", ["line 9, key cases.one.inputs.x", "just one of"]),
        ("", "{table: gone.csv}", ["line 9, key cases.one.inputs.x.table", "gone.csv"]),
        ("", "{table: {a: [1], b: [1, 2]}}", ["line 9, key cases.one.inputs.x", "same length"]),
        ("", "{table: {a: [1]}, column: b}", ["line 9, key cases.one.inputs.x", "no column `b`"]),
        ("", "1\n    points: 2", ["key tasks.f.points", "leaves none"]),
    ],
)
def test_a_staff_fault_is_reported_with_its_file_line_and_key(write_exercise, task, value, facts):
    files = {"checks.py": CHECKS, "broken.py": "a = 1\nb = = 2\n"}
    done = gdlab("validate", write_exercise(BASE % (task, value), "def f(x):\n    return x  # SOLUTION\n", files))
    message = " ".join(done.stderr.split())
    assert done.returncode == 2 and [fact for fact in ["exercise.yaml", *facts] if fact not in message] == [], message
