"""Check and Hint. The marks and the words are those of the command line."""

from functools import lru_cache
from typing import Any

import msgspec

from gdlab.text import with_and, with_plain_newlines
from grader.browser.course import exercise_named, submission_of
from grader.browser.players import player_after_check
from grader.browser.replies import CheckReply, HintReply, Note, Span, TaskReport, span_in
from grader.browser.unchecked import BrowserGrader, checked_part, is_unchecked
from grader.marking.terminal import SYMBOLS, headline, quotes_code, score_line, shown_question
from grader.records.result import RIGHT, Diagnosis, Result, TaskResult
from grader.records.wording import sentences_of
from grader.student.advice import action_on, bundle_caveat, has_task_with_status, to_fix_next, unjudged_advice
from grader.student.hints import next_hint, revealed_hints
from grader.student.progress import VERSION, Progress

HOW_TO_ASK = "press Hint again."
NOTHING_CHECKED = "No task of this exercise could be checked here."

graders: dict[str, BrowserGrader] = {}  # of the exercises that have been asked about


def check(exercise: str, code: str) -> CheckReply:
    grader = grader_for(exercise)
    result = result_of(exercise, code)
    checked = checked_part(result)
    lines = lines_of(code)
    task = to_fix_next(checked)

    notices = [Note(notice.message, span_in(lines, notice.line, end=0)) for notice in result.notices]
    caveat = bundle_caveat(grader.exercise, checked)
    if caveat:
        notices.append(Note(caveat))
    return CheckReply(
        passed=passes_here(checked),
        score=score_text(result),
        advice=advice_on(result),
        tasks=[task_report(each, lines) for each in result.tasks],
        fix_next=task.name if task else None,
        span=span_of(task.diagnosis, lines) if task else None,
        notices=notices,
        printed=result.output if has_task_with_status(result, "failed") else "",
        player=player_after_check(grader.grader, submission_of(grader.exercise, code), checked),
    )


def hint(exercise: str, code: str, progress: Any = None) -> HintReply:
    """`progress` is what the last reply had, or None at first."""
    spec = exercise_named(exercise).spec
    result = result_of(exercise, code)
    checked = checked_part(result)
    shown = progress_from(progress)
    task = to_fix_next(checked)
    if task is None:
        ending = advice_on(result) if checked != result else next_hint(spec, checked, shown, HOW_TO_ASK)
        return HintReply(None, None, [], ending, shown)
    hints, ending = revealed_hints(spec, task, shown, HOW_TO_ASK)
    return HintReply(task.name, span_of(task.diagnosis, lines_of(code)), hints, ending, shown)


def grader_for(exercise: str) -> BrowserGrader:
    if exercise not in graders:
        graders[exercise] = BrowserGrader(exercise_named(exercise))
    return graders[exercise]


@lru_cache(maxsize=1)  # a hint is mostly for the code that has just been checked
def result_of(exercise: str, code: str) -> Result:
    grader = grader_for(exercise)
    return grader.grade(submission_of(grader.exercise, code))


def lines_of(code: str) -> list[str]:
    return with_plain_newlines(code).split("\n")


def progress_from(stored: Any) -> Progress:
    """What the page has kept. A damaged record, or one of another version, counts as a fresh start."""
    try:
        progress = msgspec.convert(stored, Progress)
    except msgspec.ValidationError:
        return Progress()
    return progress if progress.version == VERSION else Progress()


def passes_here(checked: Result) -> bool:
    return checked.passed and any(task.status in RIGHT for task in checked.tasks)


def score_text(result: Result) -> str:
    checked = checked_part(result)
    text = score_line(checked)
    unchecked_points = result.max_score - checked.max_score
    if result.tasks and unchecked_points:
        text += f". Another {unchecked_points:g} cannot be checked here"
    return text


def advice_on(result: Result) -> str:
    """What to do next, or how things stand if there is nothing to do."""
    checked = checked_part(result)
    task = to_fix_next(checked)
    if task and not checked.passed:
        return unjudged_advice(task) if task.status == "unjudged" else f"Next: {action_on(task)}."
    if not passes_here(checked):
        return NOTHING_CHECKED
    unchecked = [each.name for each in result.tasks if is_unchecked(each)]
    if task:
        return f"Every required task that was checked passes. If you like, {action_on(task)}."
    if unchecked:
        return f"Every task that can be checked here passes. That leaves out {with_and(unchecked)}."
    return "Every task passes."


def task_report(task: TaskResult, lines: list[str]) -> TaskReport:
    report = TaskReport(
        task.name, task.status, SYMBOLS[task.status], headline_of(task), task.score, task.max_score, task.optional
    )
    diagnosis = task.diagnosis
    if diagnosis is None:
        return report
    report = msgspec.structs.replace(report, span=span_of(diagnosis, lines))
    if task.same_as:  # the headline says all
        return report
    return msgspec.structs.replace(
        report, sentences=sentences_of(diagnosis), details=diagnosis.details, question=shown_question(diagnosis)
    )


def headline_of(task: TaskResult) -> str:
    """As in a terminal, but with no file's name, since the editor holds just one."""
    if is_unchecked(task):
        return "cannot be checked in the browser" + (" (optional)" if task.optional else "")
    if task.diagnosis and task.diagnosis.line:
        diagnosis = msgspec.structs.replace(task.diagnosis, where=f"line {task.diagnosis.line}")
        task = msgspec.structs.replace(task, diagnosis=diagnosis)
    return headline(task).strip()


def span_of(diagnosis: Diagnosis | None, lines: list[str]) -> Span | None:
    """The faulty expression, or else the line that a terminal would quote, or else only where to look."""
    if diagnosis is None:
        return None
    place = diagnosis.place
    if place and place.end > place.start:
        return span_in(lines, diagnosis.line, place.start, place.end)
    is_at_fault = diagnosis.status == "failed" and quotes_code(diagnosis)
    return span_in(lines, diagnosis.line, end=None if is_at_fault else 0)
