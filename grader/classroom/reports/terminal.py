"""What `gdlab grade` prints. Only staff read it."""

from collections import defaultdict
from textwrap import indent, shorten

from gdlab.errors import InputError
from gdlab.text import counted
from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.reports.overview import Overview
from grader.records.result import Submission
from grader.records.wording import listed, points

MOST = 20  # lines of a list; the class report has them all


def class_text(run: ClassRun, overview: Overview, redone: int) -> str:
    total = overview.statuses.total()
    statuses = ", ".join(f"{count:,} {status}" for status, count in overview.statuses.most_common())
    head = [f"{run.setup.exercise}: {counted(total, 'student')}, {statuses}."]
    if redone < total:
        head.append(f"{redone:,} done now, {total - redone:,} kept from the last run.")
    if run.kept:
        head.append(f"From earlier batches, and still in the results: {listed(sorted(run.kept))}.")
    if overview.scores:
        mean, median = points(round(overview.mean, 1)), points(overview.median)
        head.append(f"Mean {mean} and median {median}, out of {points(run.max_score)}.")
    mistakes = [f"{len(each.students):>4}  {each.id} ({listed(each.tasks)})" for each in overview.mistakes[:5]]
    notes = [shorten(warning, 600, placeholder=" ... (see the report)") for warning in run.warnings]
    if overview.statuses["ambiguous"]:
        notes.append("To choose between a student's files, name one in the overrides file and run again.")
    if run.skipped:
        notes.append(f"Not taken for submissions: {listed(run.skipped)}.")
    if run.public_solution:
        notes.append("This exercise's solution is public: it ships with gdlab. For credit, see `gdlab new`.")
    if not run.setup.confined:
        notes.append("The code ran unconfined: it could have read the answers or changed these results.")
    sections = [
        "\n".join(head),
        section("Commonest mistakes", mistakes),
        section("Needs a look", concern_lines(overview.concerns), most=None),
        section("Changed since the last run", [f"{c.student}: {c.before} -> {c.after}" for c in run.changes]),
        "\n".join(notes),
        section("To upload", run.upload_steps),
    ]
    return "\n\n".join(filter(None, sections))


def concern_lines(concerns: list[Concern]) -> list[str]:
    """Students with the same concern share a line. Each kind has its own limit, so that none hides another."""
    students: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for concern in concerns:
        if concern.kind != "under half":
            who = concern.student if concern.name in ("", concern.student) else f"{concern.student} {concern.name}"
            students[concern.kind][concern.why].append(who)
    lines = []
    for kind, by_reason in students.items():
        of_kind = [f"{listed(who, MOST)}: {kind}. {shorten(why, 600)}" for why, who in by_reason.items()]
        lines += first_lines(of_kind, MOST)
    return lines


def first_lines(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most:
        return lines
    return [*lines[:most], f"and {len(lines) - most:,} more in the report"]


def section(title: str, lines: list[str], most: int | None = MOST) -> str:
    return f"{title}:\n" + indent("\n".join(first_lines(lines, most)), "  ") if lines else ""


def inspection_text(record: StudentRecord, submission: Submission | None, run: ClassRun) -> str:
    """For a regrade request: the code as graded, what the student was told, and every failing case."""
    from grader.marking.terminal import result_text

    sections = [f"{record.student} {record.name}".strip() + f", graded with seed {run.setup.seed}"]
    if submission:
        sections += [f"{record.file}, SHA-256 {record.sha256}", numbered_code(submission)]
    sections += [result_text(record), record.fault, *record.for_staff]
    for task in record.tasks:
        for case in task.evidence:
            parts = {"inputs": case.inputs, "expected": case.expected, "actual": case.actual}
            body = "\n".join(f"  {label}:\n{indent(text, '    ')}" for label, text in parts.items())
            sections.append(f"{task.name} fails the {'hidden' if case.hidden else 'visible'} case {case.case}\n{body}")
    sections += [
        f"Override of {each.task or 'the total'}: {points(each.score)} in place of "
        f"{points(each.automatic) or 'no score'}. {record.reason}"
        for each in record.adjustments
    ]
    return "\n\n".join(filter(None, sections))


def numbered_code(submission: Submission) -> str:
    from gdlab.source import parse_source

    try:
        lines = parse_source(submission.name, submission.files[submission.name]).lines
    except InputError as error:
        return error.cause
    return "\n".join(f"{number:>4}  {line}".rstrip() for number, line in enumerate(lines, 1))
