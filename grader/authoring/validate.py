"""Prove that an exercise grades as its author means it to."""

from collections.abc import Iterator

from grader.authoring.bench import Bench
from grader.authoring.checks import ExerciseCheck, check_solution, check_starter_file, check_starter_score
from grader.authoring.lesson_pictures import check_lesson
from grader.authoring.mistakes import check_mistakes, require_mistakes_end
from grader.authoring.mutants import check_mutants
from grader.authoring.seeds import check_seeds
from grader.authoring.soundness import require_checks_hold, require_steady
from grader.authoring.starter import starter_of
from grader.exercise.load import Exercise


def checks_of(exercise: Exercise, seeds: int, mutate: bool) -> Iterator[ExerciseCheck]:
    """Make every check, and yield each as soon as it is made."""
    with Bench(exercise) as bench:
        basics = basic_checks(bench)
        yield from basics
        solution_check = basics[0]
        if solution_check.problems:  # nothing else can be judged
            return
        mistakes_check, need_hidden = check_mistakes(bench.key)
        yield mistakes_check
        if not exercise.spec.is_script:
            yield check_seeds(exercise, seeds, need_hidden)
        if mutate:
            yield check_mutants(bench)


def basic_checks(bench: Bench) -> list[ExerciseCheck]:
    """What must hold before anything is handed out. The check of the solution comes first."""
    starter = starter_of(bench.exercise)  # refuses a misplaced marker before anything is run
    require_steady(bench)
    if not bench.exercise.spec.is_script:
        require_checks_hold(bench)
        require_mistakes_end(bench.cases)
    return [
        check_solution(bench),
        check_starter_file(bench.exercise),
        check_starter_score(bench, starter),
        check_lesson(bench.exercise),
    ]
