"""Find who needs a look from staff, and why."""

import re
from collections.abc import Iterator

from gdlab.text import listed
from grader.classroom.records import Concern, StudentRecord
from grader.classroom.reports.wording import rounded

# A mark is missing or in doubt until a person acts. `gdlab grade` then exits with 1.
URGENT = [
    "unjudged",
    "error",
    "ambiguous",
    "undated",
    "stale override",
    "unused override",
    "outdated",
    "not taken",
    "not uploaded",
    "namesake",
]
KINDS = [*URGENT, "remark", "missing", "package", "time-out", "under half"]  # the most pressing first

NO_MODULE = re.compile(r"No module named '[\w.]+'\.?")


def concerns_about(record: StudentRecord) -> list[Concern]:
    """The concerns that one record shows by itself."""
    reasons = list(doubts_about_mark(record))
    for remark in record.for_staff:
        reasons.append(("remark", remark))
    manual = {task.name for task in record.manual_tasks}
    staff_have_looked = any(adjustment.task not in manual for adjustment in record.adjustments)
    if record.score is not None and not staff_have_looked:
        reasons += cause_of_low_mark(record, record.score)
    return [Concern(record.student, record.name, kind, why) for kind, why in reasons]


def doubts_about_mark(record: StudentRecord) -> Iterator[tuple[str, str]]:
    """The kind and the text of each reason why there is no mark, or why it may not be the one that staff want."""
    if record.status == "unjudged":
        yield "unjudged", why_unjudged(record)
    has_unseen_fault = record.fault and not record.adjustments
    if record.status == "error" or has_unseen_fault:
        _, _, last_line = record.fault.rpartition("\n")
        yield "error", last_line
    if record.status in ("missing", "ambiguous"):
        messages = [notice.message for notice in record.notices]
        yield record.status, " ".join(messages)
    if record.undated:
        yield "undated", record.undated
    if record.stale_override:
        remedy = "Change or delete the override. To keep it as it is, save it in `gdlab review`"
        remedy += "." if record.override and record.override.work else ", or edit its reason."
        yield "stale override", f"{record.stale_override} {remedy}"
    if record.stale_group:
        yield "stale override", f"{record.stale_group} Save the group in `gdlab review`."
    has_bonus = record.override and record.override.bonus
    if (record.adjustments or has_bonus) and record.score is None and not record.tasks:
        remedy = "Give every task in `tasks`, or give `score`."
        yield "unused override", f"It gives some points, but other tasks have no score, so there is no total. {remedy}"
    if record.outdated:
        batch = record.batch or "the submissions that hold this work"
        remedy = f"Grade {batch} again, or set `score` in the overrides."
        yield "outdated", f"{record.outdated} It is left out of the uploads. {remedy}"


def why_unjudged(record: StudentRecord) -> str:
    """What was in gdlab's way, and what staff can do about it."""
    waiting = record.awaiting_staff
    tasks = [task for task in record.unjudged if task.name in waiting]
    roots = [task for task in tasks if not task.after] or tasks
    causes = [task.diagnosis.message for task in roots if task.diagnosis]
    all_waiting = listed(waiting, most=len(waiting))
    remedy = f"There is no mark until the overrides give `score`, or `tasks` for {all_waiting}."
    if record.failing_by("missing-package"):
        for notice in record.notices:
            no_module = NO_MODULE.search(notice.message)
            if no_module:
                causes.append(no_module[0])
        remedy += " If the package is allowed, install it and grade their submission again."
    distinct_causes = dict.fromkeys(causes)
    return " ".join([*distinct_causes, remedy])


def cause_of_low_mark(record: StudentRecord, score: float) -> list[tuple[str, str]]:
    """The kind and the text of the likeliest cause of a low mark, if it deserves a look."""
    # Only a result kept from version 1 lost points for a missing package. Since then such a task is unjudged.
    need_a_package = record.failing_by("missing-package")
    if need_a_package:
        remedy = "If it is allowed, install it and grade again."
        return [("package", f"A module that is not installed here is needed by {listed(need_a_package)}. {remedy}")]
    timed_out = record.failing_by("timeout")
    if timed_out or record.stalled:
        where = listed(timed_out or ["its top-level code"])
        return [("time-out", f"Ran out of time in {where}.")]
    if score < record.max_score / 2:
        short = listed([task.name for task in record.tasks if task.score < task.max_score])
        return [("under half", f"{rounded(score)} of {rounded(record.max_score)}. Short of full points: {short}.")]
    return []
