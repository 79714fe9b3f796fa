"""What is said to a student about their final mark, on their page and in the feedback for Canvas alike."""

from gdlab.text import counted, listed
from grader.classroom.records import StudentRecord
from grader.records.result import RIGHT, TaskResult
from grader.records.wording import TASK_STATUS, points

NO_MARK = {
    "error": "The grader failed on this submission. That says nothing about your code, and is not a zero.",
    "ambiguous": "This is not graded yet. Tell the staff which file is your answer.",
    "missing": "There was no code to grade.",
    "undated": "You have no mark yet. Staff will check when this was handed in.",
}


def rounded(score: float | None) -> str:
    """A score as people write it.

    >>> rounded(49 / 3), rounded(7.0), rounded(None)
    ('16.33', '7', '')
    """
    return points(None if score is None else round(score, 2))


def lead_of(record: StudentRecord) -> str:
    """The first sentence, which must agree with the score beside it."""
    if record.status in NO_MARK:
        return NO_MARK[record.status]
    manual = {task.name for task in record.manual_tasks}
    if record.status == "unjudged":
        waiting = listed([name for name in record.awaiting_staff if name not in manual])
        return f"You have no mark yet, and that is not a zero. gdlab could not judge {waiting}, so staff will look."
    if record.status == "unmarked":
        return f"You have no mark yet. Staff have still to mark {listed(record.awaiting_staff)}."
    if record.total_set_by_staff is not None:
        return "Staff set your mark." + (" Below is what the automatic checks found." if record.tasks else "")
    to_work_on = [task for task in record.tasks if task.score < task.max_score]
    if to_work_on:
        return f"{counted(len(to_work_on), 'task')} to work on. Start with {to_work_on[0].name}."
    if not record.tasks:
        return "Staff set your mark."
    if record.unfinished or record.manual_tasks or record.penalty or record.bonus < 0:
        return "Every task has its full points."
    return "Every task passes. Well done."


def status_of(task: TaskResult, record: StudentRecord) -> str:
    if task.optional and task.status == "unjudged":
        return "not judged"
    if task.name in record.awaiting_staff:
        if record.score is not None:
            return "included in the total that staff set"
        return TASK_STATUS["unmarked" if task.status == "unmarked" else "unjudged"]
    if task.name in record.for_hand_marking:
        return TASK_STATUS["marked"]
    is_set = any(adjustment.task == task.name for adjustment in record.adjustments)
    if is_set and (task.status in RIGHT) != (task.score == task.max_score):
        return TASK_STATUS["marked"]
    return TASK_STATUS[task.status]


def changes_to_mark(record: StudentRecord) -> list[str]:
    """A sentence for each step from the automatic marks to the final one, in order."""
    manual = {task.name for task in record.manual_tasks}
    sentences = []
    for adjustment in record.adjustments:
        if adjustment.task in manual:
            continue
        sentence = f"Staff set {adjustment.task or 'the total'} to {rounded(adjustment.score)}."
        if adjustment.automatic is not None:
            earlier = "The automatic score was" if adjustment.task else "The tasks add up to"
            sentence += f" {earlier} {rounded(adjustment.automatic)}."
        sentences.append(sentence)
    if record.bonus > 0:
        sentences.append(f"Staff added a bonus of {rounded(record.bonus)}.")
    if record.bonus < 0:
        sentences.append(f"Staff took off {rounded(-record.bonus)}.")
    return sentences + lateness_of(record)


def lateness_of(record: StudentRecord) -> list[str]:
    penalty = record.penalty
    override = record.override
    if penalty and record.score is not None:
        before = rounded(record.score + penalty.points)
        taken = f"{penalty.percent:g}% comes off: {before} − {rounded(penalty.points)} = {rounded(record.score)}"
        after = " after your extension" if override and override.due else ""
        return [f"This was handed in {penalty.how_late}{after}, so {taken}."]
    if record.score is None or not override or not record.tasks:
        return []
    if override.late is not None and not override.late:
        return ["Staff count this as on time."]
    if override.due:
        return [f"You had until {override.due.isoformat(' ', 'minutes')}. Nothing comes off for lateness."]
    return []
