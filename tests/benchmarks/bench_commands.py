"""Every command as a whole process, against starting Python and importing NumPy."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from timing import GDLAB, command, row, side_by_side

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "tests/grading/samples/corpus"
FILES = {"passing": "s003", "failing loop": "s001", "failing gradient": "s009"}
NUMPY = command(sys.executable, "-c", "import numpy")


def against_numpy(folder, line, target=None, name=None, rounds=9):
    """`{}` in the line stands for a name that is new each time."""
    fresh = count()

    def run():
        words = line.replace("{}", f"new{next(fresh)}").split()
        command(GDLAB, *words, cwd=folder, statuses=(0, 1))()

    ours, numpy = side_by_side(run, NUMPY, rounds=rounds)
    row(name or f"`gdlab {line}`", ours, "NumPy", numpy, target)


def watch_rerun(folder, kind):
    """From saving the file to the new score."""
    path = folder / kind.replace(" ", "-") / "multivariate.py"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([GDLAB, "check", path, "--watch"], **options) as process:

        def save_and_wait(save=True):
            if save:
                path.write_text(f"{path.read_text()}\nSAVED = {time.time()}\n")
            next(line for line in process.stdout if "Score" in line)

        save_and_wait(save=False)
        ours, numpy = side_by_side(save_and_wait, NUMPY)
        process.terminate()
    row(f"`gdlab check --watch`, a rerun, {kind}", ours, "NumPy", numpy, 2)


def house(number):
    size = 40 + number * 37 % 101
    return f"{size},{'ABC'[number % 3]},{3 * size + number % 17},{'yes' if size + number % 40 > 110 else 'no'}\n"


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, student in FILES.items():
            shutil.copytree(CORPUS / student, folder / kind.replace(" ", "-"))
        shutil.copytree(ROOT / "docs/examples/logistic", folder / "logistic")
        shutil.copytree(ROOT / "docs/examples/six_methods", folder / "six_methods")
        command(GDLAB, "run", "housing", "--trace", "a", cwd=folder)()
        command(GDLAB, "run", "housing", "--alpha", "0.2", "--trace", "b", cwd=folder)()

        (folder / "houses.csv").write_text("size,town,price,sold\n" + "".join(map(house, range(200))))
        command(GDLAB, "run", "houses.csv", "--target", "price", "--trace", "c", cwd=folder)()
        command(GDLAB, "grade", "multivariate", CORPUS, "--out", "marks", cwd=folder)()
        command(GDLAB, "site", "--out", "public", cwd=folder)()  # which fetches the site's parts, if they are new

        against_numpy(folder, "--help", 1.5)
        against_numpy(folder, "run housing", 3)
        against_numpy(folder, "replay a --step 500", 3, "`gdlab replay --step`")
        for kind in FILES:
            line = f"check {kind.replace(' ', '-')}/multivariate.py"
            against_numpy(folder, line, {"passing": 5, "failing gradient": 6}.get(kind, 10), f"`gdlab check`, {kind}")
        for kind in FILES:
            watch_rerun(folder, kind)
        others = {
            "hint": "hint failing-loop/multivariate.py",
            "run, logistic with Adam and --test": "run houses.csv --model logistic --rule adam --test 0.2 --trace t{}",
            "predict": "predict c houses.csv",
            "diff": "diff a b",
            "replay --html": "replay a --html {}.html",
            "plot": "plot a -o {}.png",
            "plot, a GIF": "plot a -o {}.gif",
            "sweep": "sweep housing",
            "derive": "derive",
            "derive --check": "derive --check X.T@error",
            "demo": "demo",
            "start": "start {}",
            "new": "new a{}",
            "new --from": "new b{} --from six_methods/solution/implementations.py",
            "schema": "schema exercise",
            "validate": "validate ./logistic",
            "validate, six methods and a check": "validate ./six_methods",
            "release": "release ./logistic --out r{}",
            "review --update, 51 students": "review marks --update",
            "site, the whole course": "site --out public",
        }
        for title, line in others.items():
            against_numpy(folder, line, name=re.sub(r"^[^,]+", r"`gdlab \g<0>`", title), rounds=3)


if __name__ == "__main__":
    main()
