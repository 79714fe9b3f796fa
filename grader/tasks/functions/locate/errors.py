"""Python's own errors in a beginner's words, from the values that the failing expression really had."""

import ast
import builtins
import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from gdlab.source.names import bound_names
from gdlab.source.outline import Outline
from gdlab.text import counted, with_and
from grader.records.outcome import Failure
from grader.records.result import Diagnosis
from grader.tasks.failures import exception_text
from grader.tasks.functions.locate.edits.spellings import USUAL_IMPORTS
from grader.tasks.functions.locate.edits.vocabulary import operands_of
from grader.tasks.functions.locate.sites import Statement
from grader.tasks.functions.locate.study import Form, Study
from grader.tasks.meanings import meaning_of

MAX_NAME = 40  # characters of an expression, for it to be quoted whole
SHAPE_ERROR = re.compile("broadcast|not aligned|core dimension|dimensions|same shape|cannot reshape|size of axis")
QUOTED_NAME = re.compile(r"'(\w+)'")


@dataclass(frozen=True)
class Operand:
    """A part of what failed, and the value that it had."""

    text: str
    form: Form

    @property
    def name(self) -> str:
        return quoted(self.text)

    @property
    def shape(self) -> str:
        if self.form.kind == "array":
            return f"{self.name} has shape {tuple(self.form.shape)}"
        return f"{self.name} has length {self.form.shape[0]}"


@dataclass(frozen=True)
class Scene:
    """What failed, and with which values."""

    failure: Failure
    node: ast.AST  # an expression, or else the statement
    statement: Statement
    operands: list[Operand]
    study: Study
    outline: Outline

    def of_kind(self, *kinds: str) -> list[Operand]:
        return [operand for operand in self.operands if operand.form.kind in kinds]


def quoted(code: str) -> str:
    text = " ".join(code.split())
    return f"`{text}`" if len(text) <= MAX_NAME else f"`{text[: MAX_NAME - 1]}…`"


def is_shape_error(failure: Failure | None) -> bool:
    return failure is not None and failure.name == "ValueError" and SHAPE_ERROR.search(failure.text) is not None


def in_plain_words(diagnosis: Diagnosis, study: Study, outline: Outline) -> Diagnosis:
    """The diagnosis, with our words in place of Python's where the values or the error's text show what is meant."""
    scene = scene_of(study, outline)
    if scene is None:
        return diagnosis
    for describe in DESCRIPTIONS:
        words = describe(scene)
        if words:
            return reworded(diagnosis, scene.failure, words, keeps_pythons=describe is not shapes)
    return diagnosis


def reworded(diagnosis: Diagnosis, failure: Failure, words: str, keeps_pythons: bool) -> Diagnosis:
    """NumPy's words for shapes that do not fit add nothing to ours. Any others are worth learning to read."""
    pythons = exception_text(failure, 300)
    details = [detail for detail in diagnosis.details if detail != pythons]
    if keeps_pythons:
        details.insert(0, f"Python's words: {pythons}")
    if diagnosis.known:
        return replace(diagnosis, details=[words, *details])
    if diagnosis.id == "exception":
        return replace(diagnosis, message=words, details=details)
    return diagnosis


def scene_of(study: Study, outline: Outline) -> Scene | None:
    failure = study.log.failure
    statement = study.failed_statement
    if failure is None or failure.kind != "exception" or statement is None:
        return None
    site = study.failed_site
    node = site.node if site else statement.node
    last_forms = dict(study.log.last_forms)
    scope = study.scope(statement)
    operands = []
    for part in parts_of(node):
        inner = study.sites.by_node.get(part)
        form = last_forms.get(inner.number) if inner else scope.get(getattr(part, "id", ""))
        if form and (form.shape or form.kind not in ("list", "tuple")):
            operands.append(Operand(study.excerpt.source(part), form))
    return Scene(failure, node, statement, operands, study, outline)


def parts_of(node: ast.AST) -> list[ast.expr]:
    """The values that an expression or a statement works on, from left to right."""
    match node:
        case ast.Call(callee, [ast.Tuple(items) | ast.List(items), *_]) if isinstance(callee, ast.Attribute):
            return items
        case ast.Call(callee, arguments):
            return [callee.value if isinstance(callee, ast.Attribute) else callee, *arguments]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Subscript(value) | ast.Attribute(value) | ast.For(iter=value):
            return [value]
        case ast.AugAssign(target, _, value) | ast.Assign([ast.Subscript() as target], value):
            return [target.value if isinstance(target, ast.Subscript) else target, value]
        case ast.Assign(_, value):
            return [value]
    return operands_of(node)


def unknown_name(scene: Scene) -> str | None:
    match = QUOTED_NAME.search(scene.failure.text)
    if scene.failure.name != "NameError" or not match:
        return None
    return unknown_name_text(match[1], scene.study.scope(scene.statement))


def unknown_name_text(name: str, names_with_values: Iterable[str]) -> str:
    if name in USUAL_IMPORTS:
        return f"`{name}` means nothing yet: no `{USUAL_IMPORTS[name]}` has run before this line."
    words = f"Nothing is called `{name}` when this line runs."
    names = {other.lower(): other for other in names_with_values}
    for near in difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.75):
        words += f" The nearest name that has a value is `{names[near]}`."
    return words


def hidden_or_unset_variable(scene: Scene) -> str | None:
    match = QUOTED_NAME.search(scene.failure.text)
    if scene.failure.name != "UnboundLocalError" or not match:
        return None
    name = match[1]
    function = scene.statement.function
    if name in scene.outline.functions or hasattr(builtins, name):
        return f"{function} has a variable called `{name}`. All through {function}, that hides the function `{name}`."
    return f"{function} uses its variable `{name}` before any of its lines has set it."


def not_a_function(scene: Scene) -> str | None:
    if not isinstance(scene.node, ast.Call) or not scene.failure.text.endswith("object is not callable"):
        return None
    callee = scene.study.excerpt.source(scene.node.func)
    if isinstance(scene.node.func, ast.Name) and (callee in scene.outline.functions or hasattr(builtins, callee)):
        return f"`{callee}` is a variable here, and that hides the function `{callee}`."
    if callee in scene.outline.functions or not re.search("float|int|ndarray|list|tuple", scene.failure.text):
        return None
    name = quoted(callee)
    words = f"{name} is not a function, but Python takes the bracket after it for a call."
    if re.search("float|int|ndarray", scene.failure.text):
        words += " To multiply, write `*` before the bracket."
    if re.search("ndarray|list|tuple", scene.failure.text):
        words += " To pick an entry, use square brackets."
    return words


def wrong_count_of_names(scene: Scene) -> str | None:
    if not isinstance(scene.node, ast.Assign) or "to unpack" not in scene.failure.text:
        return None
    names = counted(len(bound_names(scene.node.targets[0])), "name")
    for operand in scene.of_kind("tuple", "list", "array"):
        if operand.form.shape and isinstance(scene.node.targets[0], ast.Tuple):
            return f"{operand.name} gives {counted(operand.form.shape[0], 'value')}, and the left side has {names}."
    return None


def none_or_uncalled(scene: Scene) -> str | None:
    for operand in scene.of_kind("none"):
        if "NoneType" in scene.failure.text:
            return f"{operand.name} is None."
    for operand in scene.of_kind("function"):
        is_callee = isinstance(scene.node, ast.Call) and operand.text == scene.study.excerpt.source(scene.node.func)
        if not is_callee and re.search("'(builtin_function_or_)?method'|'function'", scene.failure.text):
            return f"{operand.name} is a function, and not its result. Only brackets after it call it."
    return None


def tuple_in_use(scene: Scene) -> str | None:
    if scene.failure.name == "IndexError" or not re.search("tuple|inhomogeneous", scene.failure.text):
        return None
    for operand in scene.of_kind("tuple"):
        return f"{operand.name} is a tuple of {counted(operand.form.shape[0], 'value')}."
    return None


def shapes(scene: Scene) -> str | None:
    operands = [operand for operand in scene.of_kind("array", "list") if operand.form.shape]
    if not is_shape_error(scene.failure) or len(operands) < 2:
        return None
    if (
        isinstance(scene.node, ast.Assign | ast.AugAssign)
        and "[" in scene.study.excerpt.source(scene.node).split("=")[0]
    ):
        return None  # the shape of the part that is assigned to was not seen, and Python's words have it
    facts = with_and([operand.shape for operand in operands[:4]])
    match scene.node:
        case ast.Call(ast.Name(name)) if name in scene.outline.functions:
            return f"The shapes that are passed to {name} do not fit there: {facts}."
    words = f"The shapes do not fit: {facts}."
    if re.search("not aligned|core dimension", scene.failure.text):
        words += " In a matrix product, the last size of the left side must be the first size of the right."
    return words


def index_too_far(scene: Scene) -> str | None:
    if scene.failure.name != "IndexError" or not isinstance(scene.node, ast.Subscript):
        return None
    for operand in scene.of_kind("array", "list", "tuple"):
        if "too many indices" in scene.failure.text:
            return f"{operand.shape}, and this gives it more indexes than it has axes."
        if "out of" in scene.failure.text:
            return f"{operand.shape}, and this index is past its end. Indexes start at 0."
    return None


def list_for_array(scene: Scene) -> str | None:
    if scene.failure.name in ("TypeError", "AttributeError") and re.search("'list'|sequence", scene.failure.text):
        for operand in scene.of_kind("list"):
            return f"{operand.name} is a plain list, and this does not work on a list as it does on a NumPy array."
    return None


def array_for_one_value(scene: Scene) -> str | None:
    if re.search("converted to Python scalars|truth value of an array|element with a sequence", scene.failure.text):
        arrays = scene.of_kind("array")
        if len(arrays) == 1:
            return f"{arrays[0].shape}, and this can take only one value at a time."
    return None


def floats_into_integers(scene: Scene) -> str | None:
    if isinstance(scene.node, ast.AugAssign) and re.search("Cannot cast ufunc.*float.*int", scene.failure.text):
        target = scene.study.excerpt.source(scene.node.target)
        return f"`{target}` is an array of integers. This line writes into it, and it cannot hold fractions."
    return None


def by_its_text_alone(scene: Scene) -> str | None:
    return meaning_of(scene.failure)


DESCRIPTIONS: list[Callable[[Scene], str | None]] = [
    unknown_name,
    hidden_or_unset_variable,
    not_a_function,
    wrong_count_of_names,
    none_or_uncalled,
    tuple_in_use,
    shapes,
    index_too_far,
    list_for_array,
    array_for_one_value,
    floats_into_integers,
    by_its_text_alone,
]
