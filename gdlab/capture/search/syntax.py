"""What the text of a loop or function suggests. It orders the search and labels the result; the values decide."""

import ast
from dataclasses import dataclass, field

from gdlab.capture.search.slices import slices_in
from gdlab.capture.sink import FileLine
from gdlab.source.names import assigned_first, in_running_order, last_name, last_names_in, unpacked

Assignment = ast.Assign | ast.AugAssign | ast.AnnAssign


@dataclass(frozen=True)
class WrittenSum:
    """The names in a sum. In w * x + b, w and x are multiplied and b is added."""

    multiplied: set[str]
    added: set[str]


@dataclass
class CodeFacts:
    """How a loop or function uses its names. These are last names: `self.w`, `w[j]` and `params["w"]` are all "w"."""

    file: str
    node: ast.stmt
    mentioned: set[str] = field(default_factory=set)
    consulted: set[str] = field(default_factory=set)  # read, and not only to be added or appended to
    multiplied: set[str] = field(default_factory=set)
    assigned: dict[str, int] = field(default_factory=dict)  # name -> the line that last sets it
    updated: dict[str, int] = field(default_factory=dict)  # the same for p = p ± … and p ±= …
    in_updates: set[str] = field(default_factory=set)  # the names on such lines: the rate is one
    scratch: set[str] = field(default_factory=set)  # set before they are read, so no state lives in them
    slices: list[str] = field(default_factory=list)  # such as X[i:i + size]: a batch that has no name
    histories: dict[str, str] = field(default_factory=dict)  # t[k + 1] = t[k] - … gives {"t[k + 1]": "t[k]"}
    literals: list[float] = field(default_factory=list)
    sums: list[WrittenSum] = field(default_factory=list)
    differences: list[WrittenSum] = field(default_factory=list)  # such as y - w * x - b
    called: set[str] = field(default_factory=set)  # a power of 0.5 counts as "sqrt"
    inputs: dict[str, set[str]] = field(default_factory=dict)  # variable or function -> the names it is made from

    @property
    def where(self) -> FileLine:
        return self.file, self.node.lineno

    def biases_of(self, weights: set[str]) -> set[str]:
        """The names that are added to a product with one of these."""
        biases: set[str] = set()
        for total in self.sums:
            if total.multiplied & weights:
                biases |= total.added
        return biases

    def partners_of(self, names: set[str]) -> set[str]:
        """The biases of these names if they are weights, and their weights if they are biases."""
        partners = self.biases_of(names)
        for total in self.sums:
            if total.added & names:
                partners |= total.multiplied
        return partners


def combined(parts: list[CodeFacts]) -> CodeFacts:
    """The facts of a loop and its helpers, as if all their code stood in the loop, which comes first."""
    loop = parts[0]
    whole = CodeFacts(loop.file, loop.node)
    for part in parts:
        whole.mentioned |= part.mentioned
        whole.consulted |= part.consulted
        whole.multiplied |= part.multiplied
        whole.assigned |= part.assigned
        whole.updated |= part.updated
        whole.in_updates |= part.in_updates
        whole.scratch |= part.scratch
        whole.slices += part.slices
        whole.histories |= part.histories
        whole.literals += part.literals
        whole.sums += part.sums
        whole.differences += part.differences
        whole.called |= part.called
        for name, inputs in part.inputs.items():
            whole.inputs[name] = whole.inputs.get(name, set()) | inputs
    return whole


def facts_of(node: ast.stmt, file: str) -> CodeFacts:
    facts = CodeFacts(file, node)
    facts.scratch = assigned_first(node)
    facts.slices = slices_in(node)
    receivers: set[ast.AST] = set()  # the nodes that say only where a result goes
    in_updates: set[ast.AST] = set()
    for part in in_running_order(node, while_test_last=True):
        if isinstance(part, ast.Call | ast.BinOp | ast.stmt):
            note_flow(facts, part)
        name = last_name(part)
        if name:
            facts.mentioned.add(name)
            if part not in receivers:
                facts.consulted.add(name)

        if isinstance(part, ast.BinOp):
            if isinstance(part.op, ast.Mult | ast.MatMult):
                facts.multiplied.add(last_name(part.left))
                facts.multiplied.add(last_name(part.right))
            elif isinstance(part.op, ast.Add) and part not in in_updates:
                facts.sums.append(written_sum(part))
            elif isinstance(part.op, ast.Sub) and len(terms(part)) > 2:
                facts.differences.append(written_sum(part))
        elif isinstance(part, ast.Constant) and isinstance(part.value, int | float):
            facts.literals.append(part.value)
        elif isinstance(part, Assignment) and part.value:
            receivers.update(receivers_in(part))
            is_an_update = note_assignment(facts, part, part.value)
            if is_an_update:
                in_updates.update(ast.walk(part))
        elif isinstance(part, ast.Call) and last_name(part.func) == "append":
            history = getattr(part.func, "value", part)
            facts.assigned[last_name(history)] = part.lineno
            receivers.update(ast.walk(part.func))
    return facts


def note_flow(facts: CodeFacts, node: ast.AST) -> None:
    """Add what a node calls, and what it makes from what. The second value that f returns goes by "f#1"."""

    def note(name: str, inputs: set[str]) -> None:
        facts.inputs.setdefault(name, set()).update(inputs)

    if isinstance(node, ast.Call):
        facts.called.add(last_name(node.func))
        match node:
            case ast.Call(ast.Attribute(history, "append"), [entry]):
                note(last_name(history), inputs_of(entry))
    elif is_root(node):
        facts.called.add("sqrt")
    elif isinstance(node, ast.Return) and node.value and isinstance(facts.node, ast.FunctionDef):
        note(facts.node.name, inputs_of(node.value))
        for position, item in enumerate(unpacked(node.value)):
            note(f"{facts.node.name}#{position}", inputs_of(item))
    elif isinstance(node, Assignment) and node.value:
        for target in targets_of(node):
            items = unpacked(target)
            for item, inputs in zip(items, inputs_of_items(node.value, len(items))):
                note(last_name(item), inputs)


def inputs_of_items(value: ast.expr, count: int) -> list[set[str]]:
    """What each of so many variables is made from, when a value is unpacked into them."""
    if count > 1 and isinstance(value, ast.Call):
        function = last_name(value.func)
        arguments = inputs_of(value) - {function}
        return [arguments | {f"{function}#{position}"} for position in range(count)]
    if count > 1 and len(unpacked(value)) == count:
        return [inputs_of(item) for item in unpacked(value)]
    return [inputs_of(value)] * count


def inputs_of(value: ast.expr) -> set[str]:
    return {"sqrt" if is_root(part) else last_name(part) for part in ast.walk(value)} - {""}


def is_root(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(_, ast.Pow(), ast.Constant(0.5) | ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(2))):
            return True
    return False


def written_sum(node: ast.BinOp) -> WrittenSum:
    multiplied: set[str] = set()
    for term in terms(node):
        if isinstance(term, ast.BinOp | ast.Call):
            multiplied |= last_names_in(term)
    return WrittenSum(multiplied, added=names_of_each(terms(node)))


def receivers_in(node: Assignment) -> list[ast.AST]:
    """The parts of `total[j] = total[j] + …` that say only where the result goes: both `total[j]`s, and `total`."""
    target = targets_of(node)[0]
    outermost = [target]
    if isinstance(node, ast.Assign):
        first_term = terms(node.value)[0]
        if last_name(first_term) == last_name(target):
            outermost.append(first_term)

    receivers: list[ast.AST] = []
    for part in outermost:
        receivers.append(part)
        while isinstance(part, ast.Subscript):
            part = part.value
            receivers.append(part)
    return receivers


def note_assignment(facts: CodeFacts, node: Assignment, value: ast.expr) -> bool:
    """Add what an assignment shows to the facts. Returns whether it updates a variable from its old value."""
    targets = targets_of(node)
    assigned: set[str] = set()
    for target in targets:
        assigned |= names_of_each(unpacked(target))
    facts.assigned |= dict.fromkeys(assigned, node.lineno)

    updated = assigned
    if not isinstance(node, ast.AugAssign):
        updated = assigned & names_of_terms(value)
    if not updated:
        return False
    facts.updated |= dict.fromkeys(updated, node.lineno)
    facts.in_updates |= last_names_in(value)

    new = targets[0]
    old = terms(value)[0]
    if are_other_rows(new, old):
        new_row = ast.unparse(new)
        facts.histories[new_row] = ast.unparse(old)
    return True


def are_other_rows(one: ast.expr, other: ast.expr) -> bool:
    """Whether both are subscripts, with different indices."""
    if not isinstance(one, ast.Subscript):
        return False
    if not isinstance(other, ast.Subscript):
        return False
    return ast.dump(one.slice) != ast.dump(other.slice)


def targets_of(node: Assignment) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    return [node.target]


def terms(node: ast.expr) -> list[ast.expr]:
    """The parts of a sum or difference, from left to right."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        return [*terms(node.left), node.right]
    return [node]


def names_of_terms(value: ast.expr) -> set[str]:
    """The names that stand alone as terms: w and b, in `w - rate * dw, b - rate * db`."""
    names: set[str] = set()
    for item in unpacked(value):
        names |= names_of_each(terms(item))
    return names


def names_of_each(nodes: list[ast.expr]) -> set[str]:
    names = {last_name(node) for node in nodes}
    return names - {""}
