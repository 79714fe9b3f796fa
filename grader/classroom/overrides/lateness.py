"""What the late policy takes from one student. A time is never guessed: where one is needed, staff are asked."""

from datetime import timedelta
from math import ceil

from gdlab.text import counted
from grader.classroom.decisions import LatePolicy, Override
from grader.classroom.records import Penalty, StudentRecord

PERIODS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


def penalty_for(record: StudentRecord, score: float, override: Override, policy: LatePolicy) -> Penalty | None:
    """What comes off this score. None for work that is on time. Ask `why_undated` first."""
    periods = periods_late(record, override, policy)
    if not periods:
        return None
    percent = min(policy.most, policy.percent * periods)
    how_late = f"{counted(periods, policy.per)} late" if policy.per else "late"
    return Penalty(how_late, percent, round(score * percent / 100, 6))


def periods_late(record: StudentRecord, override: Override, policy: LatePolicy) -> int:
    """How many times the percentage is taken."""
    if override.late is not None and override.late is not True:  # staff have counted
        return int(override.late) if policy.per else min(override.late, 1)
    delay = delay_of(record, override, policy)
    if delay is None:
        return int(override.late or record.late)
    if delay <= timedelta(minutes=policy.grace_minutes):
        return int(override.late is True)
    return ceil(delay / PERIODS[policy.per]) if policy.per else 1


def delay_of(record: StudentRecord, override: Override, policy: LatePolicy) -> timedelta | None:
    due = override.due or policy.due
    if due is None or record.submitted is None:
        return None
    return record.submitted - due


def why_undated(record: StudentRecord, override: Override, policy: LatePolicy) -> str:
    """Why the penalty depends on a time that is not known, or "" if it does not."""
    staff_have_counted = override.late is not None and override.late is not True
    if staff_have_counted or delay_of(record, override, policy) is not None:
        return ""
    if not (override.late or record.late):
        return ""
    cause = "The work is flagged as late, but the download does not say when it came"
    if policy.per:
        return f"{cause}. Give the number of {policy.per}s, as in `late: 2`, or `late: false`."
    if override.late is None and (override.due or policy.grace_minutes):
        allowance = "extension" if override.due else "grace period"
        return f"{cause}, so it may be within the {allowance}. Give `late: true` or `late: false`."
    return ""


def is_lateness_unknown(record: StudentRecord, policy: LatePolicy) -> bool:
    """Whether nothing says if this work was late, so that the policy passes it by."""
    override = record.override or Override()
    if record.source == "gradebook" or record.flags_lateness or override.late is not None:
        return False
    return delay_of(record, override, policy) is None
