"""Edits that borrow an expression or a statement of the solution's, put into the learner's own variables.

A learner's `e` stands for the solution's `error` if the two hold the same value. Where nothing of the learner's does,
the solution's definition of `error` is written out.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from gdlab.source.names import bound_names
from grader.execute.runner.fingerprints import OPAQUE, is_commonplace
from grader.tasks.functions.locate.edits import additions
from grader.tasks.functions.locate.edits.edit import Edit, cost_of
from grader.tasks.functions.locate.edits.layout import Layout, Slot
from grader.tasks.functions.locate.edits.vocabulary import Vocabulary
from grader.tasks.functions.locate.sites import Site, Statement, names_made_by, run_children, targets_of
from grader.tasks.functions.locate.study import NUMPY, Form, Study

MAX_LENGTH = 300  # characters of a translation


class Untranslatable(Exception):
    """The solution's code needs a value that the learner's has no way to name."""


class Borrower:
    """Makes the borrowed edits to one version of a learner's code."""

    def __init__(self, solution: Study, study: Study) -> None:
        self.solution = solution
        self.study = study
        self._translations: dict[Statement, dict[str, Site]] = {}

    def expressions(self, words: Vocabulary, root: Site, nearby: dict[str, str]) -> Iterator[Edit]:
        """Each part of a root, replaced by each expression of the solution's that could fit there.

        `nearby` has the learner's own expressions, and the fingerprints that they would have at this root.
        """
        translations = self.translations(root.statement, nearby)
        for site in root.sites:
            form = self.study.form(site.node)
            for text, right_site in translations.items():
                right = self.solution.forms[right_site.number]
                may_fit = form is None or site is root or form.shape == right.shape
                if may_fit and not site.inner_names:
                    edit = borrowed(words.edit(site, "formula", text), text)
                    edit.cost += unlikeness(self.study.excerpt.source(site.node), text)
                    edit.right_site = right_site
                    yield edit

    def terms(self, words: Vocabulary, root: Site) -> list[Edit]:
        """The root, and each of its terms, with one of the solution's expressions added or multiplied in."""
        sites = [site for site in root.sites if site is root or site.parent is root.node]
        texts = [f"({text})" for text in self.translations(root.statement, {})]
        return [borrowed(edit, edit.splices[0].text) for edit in additions.terms(words, sites, texts)]

    def statements(self, layout: Layout) -> Iterator[Edit]:
        """The solution's first few statements whose values the learner's code lacks, put into each gap."""
        for slot in layout.slots:
            host = slot.after or slot.neighbour
            if not self.study.was_reached(slot.neighbour):
                continue
            translators = [Translator(self, host, {}, by_name) for by_name in (False, True)]
            for position, statement in enumerate(self.missing_statements):
                if isinstance(statement.node, ast.Return) and not slot.ends_function:
                    continue
                texts = [translator.statement(statement) for translator in translators]
                for text in dict.fromkeys(filter(None, texts)):
                    if not overwrites(text, slot):
                        edit = borrowed(layout.insertion("insertion", slot, text), text)
                        edit.cost += cost_of("formula") - cost_of("insertion") + 0.3 * position
                        yield edit

    def partial_assignments(self, statement: Statement) -> Iterator[Edit]:
        """An assignment to a whole variable, replaced by one of the solution's to a part of it."""
        if not isinstance(statement.node, ast.Assign | ast.AugAssign):
            return
        translator = Translator(self, statement, {}, by_name=False)
        for right in self.solution.sites.statements:
            if any(isinstance(target, ast.Subscript) for target in targets_of(right.node)):
                text = translator.statement(right)
                if text and text.partition("[")[0] in bound_names(statement.node):
                    splice = self.study.excerpt.replacing(statement.node, text)
                    yield borrowed(Edit("index", statement, statement.node, (splice,), cost_of("formula")), text)

    @cached_property
    def missing_statements(self) -> list[Statement]:
        own_values = set(self.study.log.fingerprints)
        missing = []
        for number, value in zip(self.solution.log.sites, self.solution.log.fingerprints):
            statement = self.solution.sites.all[number].statement
            if value not in own_values and is_short(statement.node):
                missing.append(statement)
        guards = [statement for statement in self.solution.sites.statements if is_short(statement.node)]
        guards = [statement for statement in guards if isinstance(statement.node, ast.If | ast.Return)]
        return list(dict.fromkeys([*list(dict.fromkeys(missing))[:5], *guards]))

    def translations(self, statement: Statement, nearby: dict[str, str]) -> dict[str, Site]:
        """Each of the solution's expressions that can be translated, by its translation."""
        if statement not in self._translations or nearby:
            by_value = Translator(self, statement, nearby, by_name=False)
            by_name = Translator(self, statement, {}, by_name=True)
            self._translations[statement] = by_value.expressions() | by_name.expressions()
        return self._translations[statement]

    @cached_property
    def definitions(self) -> dict[str, Site]:
        """For each of the solution's values, the expression that made it. One that a variable held first has none."""
        first_sites: dict[str, Site] = {}
        log = self.solution.log
        for number, value in zip(log.sites, log.fingerprints):
            first_sites.setdefault(value, self.solution.sites.all[number])
        definitions = {}
        for value, site in first_sites.items():
            is_first_visit = self.solution.forms[site.number].fingerprint == value
            if is_first_visit and value != OPAQUE and not site.inner_names and not isinstance(site.node, ast.Name):
                definitions[value] = site
        return definitions


class Translator:
    """Puts the solution's code into what one of the learner's statements can name."""

    def __init__(self, borrower: Borrower, host: Statement, nearby: dict[str, str], by_name: bool) -> None:
        """`by_name` trusts a variable that has the solution's name for it, whatever it holds at the moment."""
        self.borrower = borrower
        self.solution = borrower.solution
        self.study = borrower.study
        self.host = host
        self.scope = self.study.scope(host)
        self.by_name = by_name
        self.names: dict[str, list[str]] = defaultdict(list)  # by fingerprint
        for name, form in self.scope.items():
            self.names[form.fingerprint].append(name)
        self.nearby = {value: f"({text})" for text, value in reversed(nearby.items()) if not is_commonplace(value)}
        self.done: dict[ast.AST, str] = {}

    def expressions(self) -> dict[str, Site]:
        translations: dict[str, Site] = {}
        for site in self.solution.sites.all:
            if site.inner_names or site.number not in self.solution.forms or isinstance(site.node, ast.Constant):
                continue
            text = self.translation(site.node, site.statement)
            if text and text not in self.scope:
                translations.setdefault(text, site)
        return translations

    def statement(self, statement: Statement) -> str | None:
        """On one line."""
        text = self.translation(statement.node, statement)
        return text and " ".join(line.strip() for line in text.split("\n"))

    def translation(self, node: ast.AST, statement: Statement) -> str | None:
        try:
            if isinstance(node, ast.Name):
                return self.variable(node, statement)
            return self.written_out(node, statement, frozenset())
        except Untranslatable:
            return None

    def written_out(self, node: ast.AST, statement: Statement, inner_names: frozenset[str]) -> str:
        """A node's text, with each of its parts translated."""
        if node not in self.done:
            inner_names |= names_made_by(node)
            excerpt = self.solution.excerpt
            splices = []
            for part in positioned_parts(node):
                splices.append(excerpt.replacing(part, self.part(part, statement, inner_names)))
            self.done[node] = excerpt.source_with(node, splices)
        if len(self.done[node]) > MAX_LENGTH:
            raise Untranslatable
        return self.done[node]

    def part(self, node: ast.AST, statement: Statement, inner_names: frozenset[str]) -> str:
        if isinstance(node, ast.Name):
            return node.id if node.id in inner_names else self.variable(node, statement)
        if isinstance(node, ast.Attribute) and self.is_numpy(node.value, statement):
            return self.study.numpy_prefix + node.attr
        form = self.solution.form(node)
        if form and not inner_names and not self.by_name and is_distinct(node, form):
            for name in self.names[form.fingerprint]:
                return name
        return self.written_out(node, statement, inner_names)

    def variable(self, node: ast.Name, statement: Statement) -> str:
        name = node.id
        form = self.solution.scope(statement).get(name)
        if form is None or form.kind == "function" or ((self.by_name or name == "self") and name in self.scope):
            return name  # such as len, or another task
        holders = self.names[form.fingerprint] if form.fingerprint != OPAQUE else []
        if holders:
            history = self.solution.history(statement, name)
            return max(holders, key=lambda own: (own == name, len(history & self.study.history(self.host, own))))
        if isinstance(node.ctx, ast.Store):
            raise Untranslatable
        if form.fingerprint in self.nearby:
            return self.nearby[form.fingerprint]
        definition = self.borrower.definitions.get(form.fingerprint)
        if definition is None:
            raise Untranslatable
        return f"({self.written_out(definition.node, definition.statement, frozenset())})"

    def is_numpy(self, node: ast.AST, statement: Statement) -> bool:
        form = self.solution.scope(statement).get(getattr(node, "id", ""))
        return form is not None and form.fingerprint == NUMPY


def borrowed(edit: Edit, text: str) -> Edit:
    """The more an edit borrows, the less it is believed."""
    edit.borrowed = True
    edit.cost += len(text) / MAX_LENGTH
    return edit


def unlikeness(old: str, new: str) -> float:
    """From -0.4, for two texts with the same words, to 0.6 for two with none in common."""
    old_words = set(re.findall(r"\w+", old))
    new_words = set(re.findall(r"\w+", new))
    return 0.6 - len(old_words & new_words) / max(len(old_words | new_words), 1)


def is_distinct(node: ast.AST, form: Form) -> bool:
    """Whether a variable that holds this expression's value is likely to mean the same."""
    is_computed_float = form.kind == "float" and not isinstance(node, ast.Constant)
    return is_computed_float or not is_commonplace(form.fingerprint)


def positioned_parts(node: ast.AST) -> Iterator[ast.AST]:
    """The nearest parts of a node that have a place in the text. A comprehension's `for` has none of its own."""
    if isinstance(node, ast.JoinedStr):
        return
    children = [*run_children(node), *(node.body if isinstance(node, ast.If) else [])]
    for child in children:
        if hasattr(child, "lineno"):
            yield child
        else:
            yield from positioned_parts(child)


def overwrites(text: str, slot: Slot) -> bool:
    """Whether a new statement would throw away what the learner's block has worked out, and so locate nothing."""
    if text.startswith("return"):
        return not re.fullmatch(r"[\w, ]+", text)
    targets, is_assignment, value = text.partition(" = ")
    if not is_assignment or "[" in targets:
        return False
    names = set(re.findall(r"\w+", targets)) - set(re.findall(r"\w+", value))
    return not names.isdisjoint(bound_names(*slot.neighbour.block))


def is_short(node: ast.stmt) -> bool:
    """Whether a statement could be the one that is missing."""
    if isinstance(node, ast.If):
        return len(node.body) == 1 and not node.orelse and not hasattr(node.body[0], "body")
    return isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return)
