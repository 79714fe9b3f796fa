"""Who needs a look, and why."""

import re
from collections.abc import Iterator

from grader.classroom.records import Concern, StudentRecord
from grader.records.wording import listed, points

# A mark is missing or in doubt until a person acts. `gdlab grade` then exits with 1.
URGENT = [
    "unjudged",
    "error",
    "ambiguous",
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
    reasons = [*doubts(record), *(("remark", remark) for remark in record.for_staff)]
    if record.score is not None and not record.adjustments:  # with adjustments, staff have looked
        reasons += lost_points(record, record.score)
    return [Concern(record.student, record.name, kind, why) for kind, why in reasons]


def doubts(record: StudentRecord) -> Iterator[tuple[str, str]]:
    """Each reason why there is no mark, or why the mark may not be the one that staff want."""
    if record.status == "unjudged":
        yield "unjudged", why_unjudged(record)
    if record.status == "error" or (record.fault and not record.adjustments):
        yield "error", record.fault.rpartition("\n")[2]
    if record.status in ("missing", "ambiguous"):
        yield record.status, " ".join(notice.message for notice in record.notices)
    if record.stale_override:
        remedy = "Change or delete the override. To keep it as it is, edit its reason."
        yield "stale override", f"{record.stale_override} {remedy}"
    if record.adjustments and record.score is None and not record.tasks:
        remedy = "Give every task in `tasks`, or give `score`."
        yield "unused override", f"It sets some tasks, but the others have no score, so there is no total. {remedy}"
    if record.outdated:
        batch = record.batch or "the submissions that hold this work"
        remedy = f"Grade {batch} again, or set `score` in the overrides."
        yield "outdated", f"{record.outdated} It is left out of the uploads. {remedy}"


def why_unjudged(record: StudentRecord) -> str:
    waiting = record.awaiting_staff
    tasks = [task for task in record.unjudged if task.name in waiting]
    roots = [task for task in tasks if not task.after] or tasks
    causes = [task.diagnosis.message for task in roots if task.diagnosis]
    remedy = f"There is no mark until the overrides give `score`, or `tasks` for {listed(waiting, len(waiting))}."
    if record.failing_by("missing-package"):
        causes += [found[0] for notice in record.notices if (found := NO_MODULE.search(notice.message))]
        remedy += " If the package is allowed, install it and grade their submission again."
    return " ".join([*dict.fromkeys(causes), remedy])


def lost_points(record: StudentRecord, score: float) -> list[tuple[str, str]]:
    """The likeliest cause of a low mark, if it deserves a look."""
    if needy := record.failing_by("missing-package"):
        remedy = "If it is allowed, install it and grade again."
        return [("package", f"A module that is not installed here is needed by {listed(needy)}. {remedy}")]
    timed_out = record.failing_by("timeout")
    if timed_out or record.stalled:
        return [("time-out", f"Ran out of time in {listed(timed_out or ['its top-level code'])}.")]
    if score < record.max_score / 2:
        stuck = listed([task.name for task in record.unfinished])
        return [("under half", f"{points(score)} of {points(record.max_score)}. Unfinished: {stuck}.")]
    return []
