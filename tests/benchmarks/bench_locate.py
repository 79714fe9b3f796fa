"""How well and how fast mistakes are located: python tests/benchmarks/bench_locate.py [SET...]

A set is a folder like those in tests/locating/samples. A mistake's time is that of grading its file with locating on,
less that with it off, shared among the file's mistakes.
"""

import statistics
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from timing import duration, side_by_side

from grader.exercise.load import find_exercise
from grader.local import local_grader

sys.path.append(str(Path(__file__).parents[1]))
from labelled_sets import SETS, has_only_an_entry, judged, submissions_of


def measured(folder):
    counts = Counter()
    times = []
    with local_grader(find_exercise(str(folder / "exercise"))) as grader:
        for submission, mistakes in submissions_of(folder):
            grade = partial(grader.grade, submission, fixes=True)
            result = grade()
            with_places, without = side_by_side(grade, partial(grade, places=False), rounds=3)
            for mistake in mistakes:
                counts[judged(result, mistake, mistakes)] += 1
                counts["entry"] += has_only_an_entry(result, mistake)
                times.append((with_places - without) / len(mistakes))
    return counts, times


print("| Set | Mistakes | At a labelled line | At a wrong one | Only an entry | Median | Longest |")
for folder in map(Path, sys.argv[1:] or sorted(SETS.iterdir())):
    counts, times = measured(folder)
    shares = [f"{counts[key]} ({counts[key] / len(times):.0%})" for key in ("right", "wrong", "entry")]
    cells = [f"`{folder.name}`", str(len(times)), *shares, duration(statistics.median(times)), duration(max(times))]
    print(f"| {' | '.join(cells)} |", flush=True)
