"""The text that `gdlab grade` prints. Only staff read it."""

from collections import defaultdict
from textwrap import indent, shorten

from gdlab.errors import InputError
from gdlab.text import counted, listed, paragraphs
from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.reports.groups import Group
from grader.classroom.reports.overview import ClassOverview
from grader.classroom.reports.wording import rounded
from grader.records.result import Evidence, Submission
from grader.records.wording import points

# The class report has all that these leave out.
MOST_ENTRIES = 20  # of a list
MOST_MISTAKES = 5
LONGEST_NOTE = 600  # characters


def class_text(run: ClassRun, overview: ClassOverview, graded_count: int | None) -> str:
    """The summary of a run. `graded_count` is how many students it graded, if it was to grade any."""
    commonest = overview.groups[:MOST_MISTAKES]
    mistakes = [mistake_line(mistake) for mistake in commonest]
    changes = [f"{change.student}: {change.before} -> {change.after}" for change in run.changes]
    similar = [f"{alike.share:.0%}  {listed(alike.students)}" for alike in run.similar]
    return paragraphs(
        "\n".join(summary_lines(run, overview, graded_count)),
        section("Commonest mistakes", mistakes),
        section("Needs a look", concern_lines(overview.concerns)),
        section("Similar code, side by side in staff/copies.html", first_lines(similar)),
        section("Changed since the last run", first_lines(changes)),
        "\n".join(note_lines(run, overview)),
        section("To upload", run.upload_steps),
    )


def summary_lines(run: ClassRun, overview: ClassOverview, graded_count: int | None) -> list[str]:
    total = overview.statuses.total()
    counts = overview.statuses.most_common()
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts)
    lines = [f"{run.setup.exercise}: {counted(total, 'student')}, {statuses}."]
    with_work = total - overview.with_no_file
    if graded_count is not None and graded_count < with_work:
        lines.append(f"{graded_count:,} done now, {with_work - graded_count:,} kept from the last run.")
    if run.kept:
        lines.append(f"From earlier batches, and still in the results: {listed(sorted(run.kept))}.")
    if overview.scores:
        mean = points(round(overview.mean, 1))
        so_far = " so far" if overview.statuses["unmarked"] else ""
        lines.append(f"Mean {mean} and median {rounded(overview.median)}{so_far}, out of {points(run.max_score)}.")
    return lines


def mistake_line(group: Group) -> str:
    return f"{len(group.students):>4}  {group.title} ({group.task})"


def note_lines(run: ClassRun, overview: ClassOverview) -> list[str]:
    notes = []
    for warning in run.warnings:
        notes.append(shorten(warning, LONGEST_NOTE, placeholder=" ... (see the report)"))
    if overview.statuses["ambiguous"]:
        notes.append("To choose between a student's files, name one in the overrides file and run again.")
    if run.skipped:
        notes.append(f"Not taken for submissions: {listed(run.skipped)}.")
    if run.public_solution:
        notes.append("This exercise's solution is public: it ships with gdlab. For credit, see `gdlab new`.")
    if not run.setup.confined:
        notes.append("The code ran unconfined: it could have read the answers or changed these results.")
    return notes


def concern_lines(concerns: list[Concern]) -> list[str]:
    """The concerns, kind by kind. Each kind has its own limit, so that none hides another."""
    by_kind = defaultdict(list)
    for concern in concerns:
        if concern.kind != "under half":
            by_kind[concern.kind].append(concern)
    lines = []
    for kind, of_kind in by_kind.items():
        lines += first_lines(lines_of_kind(kind, of_kind))
    return lines


def lines_of_kind(kind: str, concerns: list[Concern]) -> list[str]:
    """A line for each reason, with all the students who share it."""
    students_by_reason = defaultdict(list)
    for concern in concerns:
        who = concern.student
        if concern.name not in ("", concern.student):
            who += f" {concern.name}"
        students_by_reason[concern.why].append(who)
    lines = []
    for why, students in students_by_reason.items():
        lines.append(f"{listed(students, MOST_ENTRIES)}: {kind}. {shorten(why, LONGEST_NOTE)}")
    return lines


def first_lines(lines: list[str]) -> list[str]:
    """The start of a long list, and how much is left out."""
    left_out = len(lines) - MOST_ENTRIES
    if left_out <= 0:
        return lines
    return [*lines[:MOST_ENTRIES], f"and {left_out:,} more in the report"]


def section(title: str, lines: list[str]) -> str:
    """The lines under a title, or "" if there are none."""
    if not lines:
        return ""
    body = indent("\n".join(lines), "  ")
    return f"{title}:\n{body}"


def inspection_text(record: StudentRecord, submission: Submission | None, run: ClassRun) -> str:
    """What --only shows, for a regrade request: the code as graded, the feedback, and every failing case."""
    from grader.marking.terminal import result_text

    who = f"{record.student} {record.name}".strip()
    texts = [f"{who}, graded with seed {run.setup.seed}"]
    if submission:
        texts.append(f"{record.file}, SHA-256 {record.sha256}")
        texts.append(numbered_code(submission))
    texts += [result_text(record), record.fault, *record.for_staff]
    for task in record.tasks:
        if task.diagnosis and task.diagnosis.fix and not task.same_as:
            texts.append(f"{task.name} passes with this change:\n{indent(task.diagnosis.fix, '  ')}")
        for evidence in task.evidence:
            texts.append(evidence_text(task.name, evidence))
    for adjustment in record.adjustments:
        what = adjustment.task or "the total"
        automatic = points(adjustment.automatic) or "no score"
        texts.append(f"Override of {what}: {points(adjustment.score)} in place of {automatic}. {record.reason}")
    return paragraphs(*texts)


def evidence_text(task: str, evidence: Evidence) -> str:
    kind = "hidden" if evidence.hidden else "visible"
    lines = [f"{task} fails the {kind} case {evidence.case}"]
    parts = {
        "inputs": evidence.inputs,
        "expected": evidence.expected,
        "actual": evidence.actual,
    }
    for heading, text in parts.items():
        lines.append(f"  {heading}:")
        lines.append(indent(text, "    "))
    return "\n".join(lines)


def numbered_code(submission: Submission) -> str:
    """The graded file with its line numbers, or why it cannot be read."""
    from gdlab.source import parse_source

    try:
        source = parse_source(submission.name, submission.files[submission.name])
    except InputError as error:
        return error.cause
    lines = []
    for number, line in enumerate(source.lines, start=1):
        lines.append(f"{number:>4}  {line}".rstrip())
    return "\n".join(lines)
