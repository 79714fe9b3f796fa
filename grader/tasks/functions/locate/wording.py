"""What a student is told of a mend: its place, the values there, and its kind. Never the mend itself."""

import ast

import numpy as np
from msgspec.structs import replace

from gdlab.core.difference import Sample, remark_on_layout, shapes_text
from gdlab.source.names import last_name
from gdlab.text import with_and
from grader.exercise.load import Exercise
from grader.records.outcome import Value
from grader.records.result import Diagnosis, Place
from grader.tasks.functions.locate.edits.edit import EditKind
from grader.tasks.functions.locate.errors import is_shape_error
from grader.tasks.functions.locate.excerpt import Excerpt, FileExcerpt, diff_of
from grader.tasks.functions.locate.search import Mend, Step
from grader.tasks.functions.locate.study import Sighting, Study
from grader.tasks.functions.locate.subject import Subject
from grader.tasks.showing import written, written_value

MAX_VARIABLES_TEXT = 110  # characters; longer ones are in the case that is shown below
MAX_VALUE_TEXT = 120
OF_THE_RESULT = ("It is", "It holds", "It has", "Its fractions", "Every entry")  # how such messages begin

# For each kind of edit: the words for "gdlab tried your code with …", and what to ask oneself.
CHANGES: dict[EditKind, tuple[str, str]] = {
    "operator": ("another operator here", "What does each operator here do to the values on its two sides?"),
    "number": ("another number here", "Which number does the task call for here, and why?"),
    "name": ("another name here", "What does each name here hold when this line runs?"),
    "value": ("another value in its place", "What does each variable hold when this line runs?"),
    "operation": ("one more operation on this", "What must still be done to this value before it is used?"),
    "function": ("another function here", "What exactly does the function that is called here work out?"),
    "argument": ("other arguments here", "What does this function do with each argument, and with one left out?"),
    "index": ("other indexes here", "Which entries does this pick, and which does the task need?"),
    "order": ("the same parts in another order", "Which of these parts has to come first, and why?"),
    "grouping": ("the same parts grouped in another way", "Which operation does Python do first here?"),
    "extra": ("a part of this taken out", "Which part of this does the task not ask for?"),
    "term": ("one more term or factor here", "Term by term, what does the formula have that this does not?"),
    "formula": ("this part rewritten", "Work this part out by hand. What should it give?"),
    "brackets": ("other brackets here", "Round brackets call or group, and square ones pick. Which is meant here?"),
    "call": ("brackets after this, to call it", "Is this the function itself, or what it gives when it is called?"),
    "unpacking": ("these values unpacked", "How many values come back here, and how many names take them?"),
    "copy": ("a copy of this in its place", "Which other name holds this very object, and what changes it later?"),
    "result": ("other values returned here", "Which values does the task ask for, and in which order?"),
    "assignment": ("the value stored in another way", "Which variable does this line change, and which object?"),
    "parameter": ("the arguments in place of this and other fixed values", "Which arguments does no line use?"),
    "move": ("this statement in another place", "When should this run, and how many times?"),
    "indentation": ("this statement indented otherwise", "Which block should this be part of?"),
    "removal": ("this statement taken out", "What does this statement change, and does the task ask for that?"),
    "insertion": ("one more statement next to this one", "What has to happen here that no line does yet?"),
    "guard": ("an empty argument dealt with before this", "What should come of an empty one, and which lines run?"),
    "import": ("its import added", "Where does this name get its meaning?"),
    "shadowing": ("another name for this variable", "What else goes by this name?"),
    "spelling": ("this name spelt as the task has it", "Letter by letter, which name does the task ask for?"),
    "leftover": ("this line deleted", "Is your code above this line, or below it?"),
    "syntax": ("that mended", "Sign by sign, how does Python read this line?"),
}


def with_mend(
    diagnosis: Diagnosis, mend: Mend, lines: list[str], sighting: Sighting | None, subject: Subject, exercise: Exercise
) -> Diagnosis:
    """The diagnosis, pointed at the mend's first place. `lines` are those of the mended file."""
    excerpt = subject.excerpt
    first = mend.steps[0]
    edit = first.edit
    node = edit.node
    if sighting and edit.site:
        site = first.study.telling_site(edit.site)
        node = site.node if site else node
    if edit.kind == "formula" and first_wrong_line(node, first.study) is not node:
        node = first_wrong_line(node, first.study)
        sighting = None
    line, start, end = position_of(node, first.study.excerpt, excerpt)
    change, question = CHANGES[edit.kind]

    if diagnosis.id == "returns":  # several values together are no array, and have no shape to compare
        sighting = None
    sentences = [values_text(sighting, node)] if sighting else []
    sentences.append(proof_text(change, mend, subject, exercise))
    message = " ".join(filter(None, sentences))
    is_about_shapes = subject.may_quote and shows_wrong_shape(diagnosis, first.study, sighting)
    place = Place(edit.statement.function, start, end, edit.kind, message, is_about_shapes)
    diagnosis = with_own_message(diagnosis, edit.kind, place, subject)
    if diagnosis.line != line and first.study.failed_statement and subject.may_quote:
        diagnosis = with_place_of_error(diagnosis, first.study, subject)
    return replace(
        diagnosis,
        located=True,
        line=line,
        place=place,
        question=diagnosis.question if diagnosis.known else question,
        fix=diff_of(subject.source.name, excerpt.file_lines, lines),
    )


def shows_wrong_shape(diagnosis: Diagnosis, study: Study, sighting: Sighting | None) -> bool:
    """Whether the result, the error or the value at the mend's place shows one."""
    if diagnosis.id == "shape" or is_shape_error(study.log.failure):
        return True
    if sighting is None or not (sighting.value.numeric and sighting.other.numeric):
        return False
    return bool(sighting.value.data.ndim != sighting.other.data.ndim)


def first_wrong_line(node: ast.AST, study: Study) -> ast.AST:
    """Of a sum that runs over several lines, the first term that is not right."""
    if not isinstance(node, ast.BinOp) or node.lineno == node.right.lineno:
        return node
    left = study.form(node.left)
    return node.right if left and study.is_telling(left.fingerprint) else first_wrong_line(node.left, study)


def with_place_of_error(diagnosis: Diagnosis, study: Study, subject: Subject) -> Diagnosis:
    """Say where an error was raised, since the diagnosis now points at the line that caused it."""
    statement = study.failed_statement
    failure = study.log.failure
    if statement is None or failure is None or failure.kind != "exception":
        return diagnosis
    node = study.failed_site.node if study.failed_site else statement.node
    line, _, _ = position_of(node, study.excerpt, subject.excerpt)
    raised = f"The error shows at {subject.source.where(line)}"
    details = [detail.replace("when this line calls it", "when that line calls it") for detail in diagnosis.details]
    if diagnosis.id == "exception":
        return replace(diagnosis, message=f"{raised}. {diagnosis.message}", details=details)
    return replace(diagnosis, details=[f"{raised}.", *details])


def with_own_message(diagnosis: Diagnosis, kind: EditKind, place: Place, subject: Subject) -> Diagnosis:
    """Where the mend shows more than the results did, say that instead."""
    if kind == "leftover":
        message = "This `raise NotImplementedError` is still there, and stops your code."
        return replace(diagnosis, id="raise-left-in", message=message)
    if kind == "spelling":
        message = f"The task asks for `{subject.unset}`, and this line gives its value to another name."
        return replace(diagnosis, id="misspelt-name", message=message)
    _, _, pattern = diagnosis.message.partition("It is ")
    is_said_of_place = pattern and f"This is {pattern}" in place.message
    if diagnosis.id == "entry" or (is_said_of_place and not diagnosis.known):
        return replace(diagnosis, message=place.message)
    if diagnosis.message.startswith(OF_THE_RESULT) and not diagnosis.known:
        return replace(diagnosis, message=f"result: {diagnosis.message}")  # or "it" would seem to mean the place
    return diagnosis


def position_of(node: ast.AST, version: Excerpt, excerpt: FileExcerpt) -> tuple[int, int, int]:
    """The file's line on which a node begins, and the columns of that line's text that it takes up."""
    start, end = version.span(node)
    line, column = excerpt.position(version.first_offset(start))
    text = excerpt.file_lines[line - 1]
    margin = len(text) - len(text.lstrip())
    last_column = min(column + end - start, len(text.rstrip()))
    return line, max(column - margin, 0), max(last_column - margin, 0)


def proof_text(change: str, mend: Mend, subject: Subject, exercise: Exercise) -> str:
    """What was tried, and what came of it."""
    first_line, *lines = [line_of(step, subject) for step in mend.steps]
    changes = [change]
    for line in dict.fromkeys(lines):
        where = "in this line" if line == first_line else f"at {subject.source.where(line)}"
        changes.append(f"a further change {where}")
    if mend.steps[0].edit.parts:
        changes[0] += " and wherever it is repeated"
    if subject.earlier_line:
        changes.append(f"the mistake at {subject.source.where(subject.earlier_line)} put right")
    if subject.substitution:
        changes.append("the tasks that it calls put right")
    return tried_text(with_and(changes), exercise)


def tried_text(change: str, exercise: Exercise) -> str:
    """It must not read as if the code passed already."""
    cases = "every case" if exercise.solution else "every case that you have"
    return f"gdlab tried your code with {change}. Such a change would make {cases} pass."


def line_of(step: Step, subject: Subject) -> int:
    line, _, _ = position_of(step.edit.node, step.study.excerpt, subject.excerpt)
    return line


def values_text(sighting: Sighting, node: ast.AST) -> str:
    """Such as "With theta = [1, 2] this is 9, and should be 5." Empty if the values do not fit in a sentence."""
    actual = sighting.value
    right = sighting.other
    if actual.original or right.original or not (actual.numeric and right.numeric):
        texts = written_value(actual), written_value(right)
        fits = "other" not in (actual.kind, right.kind) and len("".join(texts)) <= MAX_VALUE_TEXT
        return f"This is {texts[0]}, and should be {texts[1]}." if fits and texts[0] != texts[1] else ""
    if isinstance(node, ast.Call) and last_name(node.func) == "range":
        return f"This counts {counting(actual.data)}, and should count {counting(right.data)}."
    if actual.data.shape != right.data.shape:
        sample = Sample(actual.data, right.data)  # of one case, on which a sum or a mean may be right by chance
        return f"This is {shapes_text(sample)}. {remark_on_layout([sample])}".strip()
    actual_text, right_text = differing_texts(actual.data, right.data)
    if isinstance(node, ast.Compare | ast.BoolOp) and actual.data.ndim == 0:
        actual_text, right_text = f"this is {bool(actual.data)}", str(bool(right.data))
    if actual_text == right_text:
        return ""

    conditions = []
    if sighting.visit > 1:
        conditions.append(f"on pass {sighting.visit},")
    variables = variables_text(sighting.variables)
    if variables and not isinstance(node, ast.Name):
        conditions.append(f"with {variables},")
    text = " ".join([*conditions, f"{actual_text}, and should be {right_text}."])
    return text[0].upper() + text[1:]


def counting(numbers: np.ndarray) -> str:
    """
    >>> counting(np.arange(3)), counting(np.arange(1, 10))
    ('0, 1, 2', '1, 2, … 9')
    """
    texts = [f"{number:g}" for number in numbers.flat]
    return ", ".join(texts if len(texts) <= 4 else [*texts[:2], f"… {texts[-1]}"]) or "nothing"


def differing_texts(actual: np.ndarray, right: np.ndarray) -> tuple[str, str]:
    """Two values of one shape: in full, or else by the first entry in which they differ."""
    actual_text = written(actual, digits=4)
    right_text = written(right, digits=4)
    if actual_text != right_text and len(actual_text + right_text) <= MAX_VALUE_TEXT:
        return f"this is {actual_text}", right_text
    differs = ~np.isclose(actual, right, rtol=1e-8, atol=0, equal_nan=True)
    if not differs.any():
        return "", ""
    index = np.unravel_index(differs.argmax(), differs.shape)
    subject = f"entry [{', '.join(map(str, index))}] of this" if index else "this"
    return f"{subject} is {written(actual[index])}", written(right[index])


def variables_text(variables: dict[str, Value]) -> str:
    texts = []
    for name, value in variables.items():
        if value.kind != "other" and name.isidentifier():
            texts.append(f"{name} = {written(value.as_python(as_pandas=False), digits=4)}")
    text = with_and(texts) if texts else ""
    return text if len(text) <= MAX_VARIABLES_TEXT else ""
