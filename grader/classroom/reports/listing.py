"""A student's work as HTML, with places in its code marked. All of their text is escaped here."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from html import escape as escape_html

from markupsafe import Markup

from gdlab.text import printable
from grader.classroom.records import StudentRecord
from grader.classroom.work.pieces import Code, Picture, Piece, Printed, Work, WorkFile
from grader.records.result import Diagnosis, TaskResult

Faults = Mapping[int, list[TaskResult]]  # by the line that they are at


def work_html(work: Work, faults: Faults) -> Markup:
    """Every file, with the faulty places marked in the graded one."""
    parts = []
    for file in work.files:
        parts.append(f'<h3 class="file"><bdi>{escape(file.name)}</bdi></h3>')
        parts += [piece_html(piece, faults) for piece in file.pieces]
        faults = {}
    return Markup("\n".join(parts))


def shared_code_html(work: Work, lines: Collection[int]) -> Markup:
    """The graded file's code, with these lines tinted."""
    cells = [piece for file in work.files[:1] for piece in file.pieces if isinstance(piece, Code)]
    return Markup("\n".join(code_html(cell, {}, lines) for cell in cells))


def faults_in(file: WorkFile, record: StudentRecord) -> Faults:
    """The failed tasks whose diagnosis points at a line of this file."""
    lines = [line for piece in file.pieces if isinstance(piece, Code) for line in piece.lines]
    faults = defaultdict(list)
    for task in record.tasks:
        diagnosis = task.diagnosis
        if task.status != "failed" or not diagnosis or not diagnosis.line or diagnosis.line > len(lines):
            continue
        if diagnosis.code and diagnosis.code in lines[diagnosis.line - 1]:
            faults[diagnosis.line].append(task)
    return faults


def piece_html(piece: Piece, faults: Faults) -> str:
    if isinstance(piece, Code):
        return code_html(piece, faults)
    if isinstance(piece, Picture):
        return f'<img class="figure" alt="A picture in the work" src="{escape_html(piece.address)}">'
    if isinstance(piece, Printed):
        return f'<pre class="printed">{escape(piece.text)}</pre>'
    return f'<div class="prose">{piece.html}</div>'


def code_html(code: Code, faults: Faults, tinted: Collection[int] = ()) -> str:
    label = f'<p class="cell">Cell {code.cell}</p>' if code.cell else ""
    return f'{label}<pre class="listing">{"".join(rows_of(code, faults, tinted))}</pre>'


def rows_of(code: Code, faults: Faults, tinted: Collection[int]) -> Iterator[str]:
    for number, line in enumerate(code.lines, start=code.lines_before + 1):
        tasks = faults.get(number)
        if not tasks:
            style = ' class="shared"' if number in tinted else ""
            yield f"<span{style}>{escape(line)}\n</span>"
            continue
        assert tasks[0].diagnosis
        links = ""
        for task in tasks:
            name = escape(task.name)
            links += f'<a id="line-of-{name}" href="#{name}" data-task="{name}" aria-label="About {name}"></a>'
        diagnosis = tasks[0].diagnosis
        only_begins_the_task = not diagnosis.located and line.lstrip().startswith("def ")
        style = "task-start" if only_begins_the_task else "faulty"
        yield f'<span class="{style}">{with_place_marked(line, diagnosis)}{links}\n</span>'


def with_place_marked(line: str, diagnosis: Diagnosis) -> str:
    if not diagnosis.place:
        return escape(line)
    indent = line.index(diagnosis.code)
    start = indent + diagnosis.place.start
    end = indent + diagnosis.place.end
    return f"{escape(line[:start])}<mark>{escape(line[start:end])}</mark>{escape(line[end:])}"


def escape(text: str) -> str:
    return escape_html(printable(text))
